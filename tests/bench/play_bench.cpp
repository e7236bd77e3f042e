// Blending against the yardstick's sampling of the same joints, and opening an asset.
#include <benchmark/benchmark.h>

#include <ctime>
#include <map>

#include "bake/pipeline.h"
#include "bake/settings.h"
#include "formats/import.h"
#include "rbk/play.h"
#include "tests/bench/yardstick.h"
#include "tests/support/memory_files.h"
#include "tests/support/places.h"

namespace rigbake::test {
namespace {

// Empty if the file, which is in the corpus unless it is the sample, is not there.
const Bytes& baked_for_play_bench(const std::string& name) {
    static std::map<std::string, Bytes> baked;
    const std::string path = name.starts_with("samples/") ? source_path(name) : corpus_path(name);
    if (path.empty() || baked.contains(name)) return baked[name];
    MemoryFiles files;
    const Bytes bytes = read_file(path);
    Diagnostics diagnostics;
    const std::optional<Source> source = import_file({path, bytes, files}, diagnostics);
    const Settings settings{.inputs = {{path}}};
    return baked[name] = source ? bake({*source}, settings, {}, diagnostics).value_or(Bytes{}) : Bytes{};
}

bool open_for_play_bench(benchmark::State& state, const Bytes& bytes, rbk_asset& asset) {
    if (rbk_open(bytes.data(), bytes.size(), 0, &asset) == RBK_OK) return true;
    state.SkipWithError("the file is not there");
    return false;
}

// The two take turns, and the quickest round of each counts, so that a busy machine does not skew the ratio.
void play_blend_two_poses(benchmark::State& state, const char* name) {
    constexpr int kBlendsInRound = 2000;
    rbk_asset asset;
    rbk_clip clip;
    if (!open_for_play_bench(state, baked_for_play_bench(name), asset) || rbk_clip_get(&asset, 0, &clip)) return;
    const uint32_t joints = rbk_count(&asset, RBK_JOINT);
    std::vector<rbk_transform> poses(size_t{2} * joints), out(joints);
    rbk_clip_sample(&clip, 0, poses.data(), joints);
    rbk_clip_sample(&clip, rbk_clip_duration(&clip) / 2, &poses[joints], joints);
    std::vector<float> frames;
    for (const rbk_transform& joint : poses) {
        frames.insert(frames.end(), joint.translation, joint.translation + 3);
        frames.insert(frames.end(), joint.rotation, joint.rotation + 4);
        frames.insert(frames.end(), joint.scale, joint.scale + 3);
    }
    const std::vector<float> mask(joints, 0.5f);
    double yardstick = HUGE_VAL, plain = HUGE_VAL, masked = HUGE_VAL;
    const auto time = [&](double& quickest, const auto& blend) {
        const std::clock_t start = std::clock();
        for (int i = 0; i < kBlendsInRound; ++i) blend(static_cast<float>(i) / kBlendsInRound);
        quickest =
            std::min(quickest, static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC / kBlendsInRound);
    };
    while (state.KeepRunning()) {
        time(yardstick, [&](float u) {
            yardstick_sample(reinterpret_cast<const Trs*>(frames.data()), static_cast<int>(joints), 2, 1, u,
                             reinterpret_cast<Trs*>(out.data()));
        });
        time(plain, [&](float u) { rbk_blend(&asset, poses.data(), &poses[joints], u, nullptr, out.data(), joints); });
        time(masked,
             [&](float u) { rbk_blend(&asset, poses.data(), &poses[joints], u, mask.data(), out.data(), joints); });
    }
    state.counters["blend_ns"] = plain;
    state.counters["yardsticks"] = plain / yardstick;
    state.counters["masked_yardsticks"] = masked / yardstick;
}
BENCHMARK_CAPTURE(play_blend_two_poses, sample, "samples/character.glb");
BENCHMARK_CAPTURE(play_blend_two_poses, knight, "corpus/gltf/Knight.glb");

void play_open(benchmark::State& state, const char* name, uint32_t flags) {
    const Bytes& bytes = baked_for_play_bench(name);
    rbk_asset asset;
    if (!open_for_play_bench(state, bytes, asset)) return;
    while (state.KeepRunning()) benchmark::DoNotOptimize(rbk_open(bytes.data(), bytes.size(), flags, &asset));
    state.counters["bytes"] = static_cast<double>(bytes.size());
}
BENCHMARK_CAPTURE(play_open, sample, "samples/character.glb", 0)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(play_open, knight, "corpus/gltf/Knight.glb", 0)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(play_open, knight_checksum, "corpus/gltf/Knight.glb", RBK_OPEN_CHECKSUM)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace rigbake::test
