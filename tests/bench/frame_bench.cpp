// The whole frame of a crowd, natively and in WebAssembly. frame/crowd.h says what a frame is.
#include <stdexcept>

#include "rbk/clip.h"
#include "tests/bench/bench.h"
#include "tests/bench/frame/crowd.h"
#include "tests/bench/yardstick.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

constexpr int kFrameRounds = 40;

// Each joint as it rests, in two frames.
std::vector<Trs> resting_frames(const rbk_asset& asset) {
    std::vector<Trs> frames;
    for (uint32_t i = 0, joints = rbk_count(&asset, RBK_JOINT); i < 2 * joints; ++i) {
        const auto& [q, t, s] = rbk_rest_pose(&asset)[i % joints];
        frames.push_back({{t[0], t[1], t[2]}, {q[0], q[1], q[2], q[3]}, {s[0], s[1], s[2]}});
    }
    return frames;
}

double webassembly_nanoseconds(const Bytes& file, FrameWay way) {
    const Scratch folder;
    const std::string baked = folder.write("crowd.rbk", {reinterpret_cast<const char*>(file.data()), file.size()});
    // The copy's extension tells Node.js that it is a module.
    const std::string script = folder.write("run.mjs", read_text(source_path("tests/bench/frame/run.js")));
    const Outcome ran = run_program(
        {"node", script, build_path("tests/frame.wasm"), baked, std::to_string(way), std::to_string(kFrameRounds / 2)});
    if (ran.exit_code != 0) throw std::runtime_error("this needs Node.js, Clang and LLD: " + ran.err);
    return ran.json().number();
}

FileBenchmark bench_frame(const char* label, FrameWay way, bool in_webassembly) {
    return [=](benchmark::State& state, const BenchFile& file) {
        const OpenAsset& baked = bake_for_bench(file, Value::object({{"error_at", "joints"}})).file;
        const Bytes& bytes = baked.bytes();
        Bytes memory(make_frame_crowd(bytes.data(), bytes.size(), nullptr));
        if (memory.empty()) throw std::runtime_error("the file has no clips");
        auto* crowd = reinterpret_cast<FrameCrowd*>(memory.data());
        make_frame_crowd(bytes.data(), bytes.size(), crowd);
        if (play_frame(crowd, way) != kFrameCharacters) throw std::runtime_error("a call of the frame fails");

        std::vector<Trs> frames = resting_frames(baked.asset()), pose(frames.size() / 2);
        const auto yardstick = [&] {
            for (uint32_t i = 0; i < kFrameCharacters; ++i)
                yardstick_sample(frames.data(), static_cast<int>(pose.size()), 2, 1, 0.4f, pose.data());
        };
        const LeastTimes least = time_by_turns(
            state, [&] { play_frame(crowd, way); }, yardstick);
        const double native = least.work / kFrameCharacters * 1e9;
        const double nanoseconds = in_webassembly ? webassembly_nanoseconds(bytes, way) : native;
        const std::string figure = std::string(in_webassembly ? "A frame in WebAssembly, " : "A frame, ") + label;
        report_figure(state, file, figure, "ns", nanoseconds);
        report_figure(state, file, figure, "yardsticks", nanoseconds / native * least.work / least.yardstick);
    };
}

bool add_frame_benchmarks(const char* name, const char* wasm_name, const char* label, FrameWay way) noexcept {
    return add_file_benchmark(name, kFrameRounds, bench_frame(label, way, false)) &&
           add_file_benchmark(wasm_name, kFrameRounds, bench_frame(label, way, true));
}

[[maybe_unused]] const bool kFrameBenchmarks =
    add_frame_benchmarks("frame_mixers", "frame_mixers_wasm", "mixers in batches", kMixersInBatches) &&
    add_frame_benchmarks("frame_clips", "frame_clips_wasm", "clips in batches", kClipsInBatches) &&
    add_frame_benchmarks("frame_alone", "frame_alone_wasm", "mixers one by one", kMixersOneByOne);

}  // namespace
}  // namespace rigbake::test
