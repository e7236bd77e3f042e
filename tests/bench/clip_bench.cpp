// Sizes, sampling and compression of clips, against uncompressed frames.
#include <algorithm>
#include <stdexcept>

#include "bake/clip/compress.h"
#include "bake/rig/sampling.h"
#include "formats/rbk/container.h"
#include "formats/rbk/skeleton.h"
#include "rbk/clip.h"
#include "tests/bench/bench.h"
#include "tests/bench/yardstick.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

constexpr size_t kPoseQueries = 2000, kCrowd = 1000;
constexpr int kTimingRounds = 150;

const BakedBenchFile& baked_clips(const BenchFile& file) {
    const BakedBenchFile& baked = bake_for_bench(file, Value::object({{"meshes", false}, {"error_at", "joints"}}));
    if (baked.rig.clips.empty()) throw std::runtime_error("the file has no clips");
    return baked;
}

void append_raw_frame(const Scene& rig, const Clip& clip, double seconds, std::vector<Trs>& frames) {
    for (const Transform& joint : evaluate_clip(rig, clip, seconds).joints) {
        const Vec3f t = narrow(joint.translation), s = narrow(joint.scale);
        const Quat q = joint.rotation;
        frames.push_back({{t.x, t.y, t.z}, {narrow(q.x), narrow(q.y), narrow(q.z), narrow(q.w)}, {s.x, s.y, s.z}});
    }
}

/// Poses at random times, grouped by clip, from the baked clips or from their raw frames.
class PoseWork {
public:
    explicit PoseWork(const BenchFile& file)
        : baked_(baked_clips(file)), rate_(static_cast<float>(file.rate)), pose_(joints()), raw_pose_(joints()) {
        Random random(1);
        for (const Clip& clip : baked_.rig.clips) {
            const auto index = static_cast<uint32_t>(clips_.size());
            rbk_clip_get(&asset(), index, &clips_.emplace_back());
            raw_.emplace_back();
            counts_.push_back(static_cast<int>(std::lround(clip.duration * file.rate)) + 1);
            for (int frame = 0; frame < counts_.back(); ++frame)
                append_raw_frame(baked_.rig, clip, frame / file.rate, raw_.back());
            for (size_t i = 0; i <= kPoseQueries / baked_.rig.clips.size(); ++i)
                queries_.emplace_back(index, random.uniform(0, clip.duration));
        }
    }

    // Never inlined, so that callgrind can count it by name.
    [[gnu::noinline]] void sample_poses() {
        for (const auto& [clip, seconds] : queries_) rbk_clip_sample(&clips_[clip], seconds, pose_.data(), joints());
    }

    void sample_joints_in_turn() {
        uint32_t joint = 0;
        for (const auto& [clip, seconds] : queries_) {
            rbk_clip_sample_joint(&clips_[clip], seconds, joint, pose_.data());
            if (++joint == joints()) joint = 0;
        }
    }

    void sample_yardstick() {
        for (const auto& [clip, seconds] : queries_) {
            yardstick_sample(raw_[clip].data(), static_cast<int>(joints()), counts_[clip], rate_,
                             static_cast<float>(seconds), raw_pose_.data());
        }
    }

    const rbk_asset& asset() const { return baked_.file.asset(); }
    uint32_t joints() const { return static_cast<uint32_t>(baked_.rig.nodes.size()); }
    const std::vector<rbk_transform>& pose() const { return pose_; }
    double queries() const { return static_cast<double>(queries_.size()); }
    double frames() const {
        double total = 0;
        for (const int count : counts_) total += count;
        return total;
    }

private:
    const BakedBenchFile& baked_;
    float rate_;
    std::vector<rbk_transform> pose_;
    std::vector<Trs> raw_pose_;
    std::vector<rbk_clip> clips_;
    std::vector<std::vector<Trs>> raw_;
    std::vector<int> counts_;
    std::vector<std::pair<uint32_t, double>> queries_;
};

void report_speed(benchmark::State& state, const BenchFile& file, const char* figure, LeastTimes times, double calls) {
    state.counters["ns"] = times.work / calls * 1e9;
    report_figure(state, file, figure, "yardsticks", times.work / times.yardstick);
}

void bench_pose(benchmark::State& state, const BenchFile& file) {
    PoseWork work(file);
    state.counters["poses"] = work.queries();
    report_speed(state, file, "A pose at a random time",
                 time_by_turns(
                     state, [&] { work.sample_poses(); }, [&] { work.sample_yardstick(); }),
                 work.queries());
}

void bench_joint(benchmark::State& state, const BenchFile& file) {
    PoseWork work(file);
    report_speed(state, file, "One joint at a random time",
                 time_by_turns(
                     state, [&] { work.sample_joints_in_turn(); }, [&] { work.sample_yardstick(); }),
                 work.queries());
}

void bench_local_to_model(benchmark::State& state, const BenchFile& file) {
    PoseWork work(file);
    work.sample_poses();
    std::vector<rbk_matrix> model(work.joints());
    const auto convert = [&, calls = static_cast<size_t>(work.queries())] {
        for (size_t i = 0; i < calls; ++i)
            rbk_local_to_model(&work.asset(), work.pose().data(), model.data(), work.joints());
    };
    report_speed(state, file, "Local to model", time_by_turns(state, convert, [&] { work.sample_yardstick(); }),
                 work.queries());
}

// One skeleton with a copy of a clip for each character, as far as a modest file allows.
Bytes crowd_file(const Scene& rig) {
    constexpr size_t kMostBytes = 64 << 20;
    Diagnostics diagnostics;
    const BakedClips clips = compress_clips(
        rig, std::vector<CodecSettings>(rig.clips.size(), {.error_at = ErrorAt::kJoints}), {}, diagnostics);
    FileWriter writer;
    write_skeleton({rig.nodes, rig.morphs}, writer);
    for (size_t count = 0, bytes = 0; count < kCrowd && bytes < kMostBytes; count += clips.clips.size()) {
        write_clips(clips, writer);
        for (const BakedClip& clip : clips.clips) bytes += clip.chunk.size();
    }
    return std::move(writer).finish().value_or(Bytes{});
}

void bench_cold_crowd(benchmark::State& state, const BenchFile& file) {
    const Scene& rig = baked_clips(file).rig;
    const Bytes bytes = crowd_file(rig);
    rbk_asset asset;
    if (rbk_open(bytes.data(), bytes.size(), 0, &asset) != RBK_OK) throw std::runtime_error("the crowd does not open");
    const auto joints = static_cast<uint32_t>(rig.nodes.size());
    Random random(2);
    std::vector<rbk_clip> clips(kCrowd);
    std::vector<double> times;
    std::vector<std::vector<Trs>> raw(kCrowd);  // the two frames that each character reads
    for (uint32_t i = 0; i < kCrowd; ++i) {
        const uint32_t index = i % rbk_count(&asset, RBK_CLIP);
        const Clip& clip = rig.clips[index % rig.clips.size()];
        rbk_clip_get(&asset, index, &clips[i]);
        times.push_back(random.uniform(0, clip.duration));
        for (const double ahead : {0.0, 1 / file.rate}) append_raw_frame(rig, clip, times.back() + ahead, raw[i]);
    }
    // Out of order, as a game's characters would be; otherwise the hardware fetches the next one's frames ahead.
    std::vector<size_t> order(kCrowd);
    for (size_t i = 0; i < kCrowd; ++i) order[i] = i, std::swap(order[i], order[random.below(i + 1)]);

    std::vector<rbk_transform> pose(joints);
    std::vector<Trs> raw_pose(joints);
    Bytes ballast(size_t{128} << 20);
    const auto sample = [&] {
        for (const size_t i : order) rbk_clip_sample(&clips[i], times[i], pose.data(), joints);
    };
    const auto yardstick = [&] {
        for (const size_t i : order)
            yardstick_sample(raw[i].data(), static_cast<int>(joints), 2, 1, 0.4f, raw_pose.data());
    };
    const auto empty_caches = [&] {
        for (size_t i = 0; i < ballast.size(); i += 64) ++ballast[i];
        benchmark::DoNotOptimize(ballast.data());
    };
    report_speed(state, file, "A pose with a cold cache", time_by_turns(state, sample, yardstick, empty_caches),
                 kCrowd);
}

// With their names and directory entries.
double bytes_in_file(const BakedClips& clips) {
    size_t bytes = 0;
    for (const BakedClip& clip : clips.clips)
        bytes += clip.chunk.size() + clip.name.size() + 1 + sizeof(rbk::layout::Entry);
    return static_cast<double>(bytes);
}

FileBenchmark bench_compress(const char* label, CodecSettings settings) {
    return [label, settings](benchmark::State& state, const BenchFile& file) {
        PoseWork work(file);
        const Scene& rig = baked_clips(file).rig;
        BakedClips clips;
        const auto compress = [&] {
            Diagnostics diagnostics;
            clips = compress_clips(rig, std::vector(rig.clips.size(), settings), {}, diagnostics);
        };
        // The yardstick is short, so several runs of it share a round.
        constexpr int kYardstickRuns = 10;
        const LeastTimes times = time_by_turns(state, compress, [&] {
            for (int run = 0; run < kYardstickRuns; ++run) work.sample_yardstick();
        });
        const double yardstick_pose = times.yardstick / (kYardstickRuns * work.queries());
        report_figure(state, file, std::string("Compression ") + label, "poses_per_frame",
                      times.work / work.frames() / yardstick_pose);
        report_figure(state, file, std::string("Clips ") + label, "bytes", bytes_in_file(clips), Summary::kTotal);
    };
}

[[maybe_unused]] const bool kClipBenchmarks =
    add_file_benchmark("pose", kTimingRounds, bench_pose) &&
    add_file_benchmark("joint", kTimingRounds / 3, bench_joint) &&
    add_file_benchmark("local_to_model", kTimingRounds, bench_local_to_model) &&
    add_file_benchmark("cold_crowd", 10, bench_cold_crowd) &&
    add_file_benchmark("compress_joints", 3, bench_compress("at joints, 0.1 mm", {1e-4, ErrorAt::kJoints})) &&
    add_file_benchmark("compress_vertices", 3, bench_compress("at vertices, 0.1 mm", {1e-4, ErrorAt::kVertices})) &&
    add_file_benchmark("compress_1mm", 1, bench_compress("at joints, 1 mm", {1e-3, ErrorAt::kJoints}));

}  // namespace
}  // namespace rigbake::test
