// Blending against the yardstick's sampling of the same joints, and opening an asset.
#include <benchmark/benchmark.h>

#include <ctime>

#include "bake/motion/library.h"
#include "bake/pipeline.h"
#include "formats/rbk/convert.h"
#include "rbk/play.h"
#include "tests/bench/bench.h"
#include "tests/bench/yardstick.h"
#include "tests/support/places.h"

namespace rigbake::test {
namespace {

// Empty if the file, which is in the corpus unless it is the sample, is not there.
const Bytes& baked_for_play_bench(const std::string& name) {
    static const Bytes kAbsent;
    const std::string path = name.starts_with("samples/") ? source_path(name) : corpus_path(name);
    return path.empty() ? kAbsent : bake_for_bench({name, path}).file.bytes();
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

// A body whose joints stand in another order than the clips', so that no track goes to its own index.
Bytes reordered_body(const rbk_asset& library) {
    BakedAsset body;
    std::vector<Node>& joints = body.skeleton.joints = {{"a socket"}};
    for (uint32_t i = 0; const char* name = rbk_name(&library, RBK_JOINT, i); ++i) {
        const uint32_t parent = rbk_joint_parent(&library, i);
        joints.push_back({name, parent == RBK_NONE ? kNone : parent + 1, from_runtime(rbk_rest_pose(&library)[i])});
    }
    for (uint32_t i = 0; const char* name = rbk_name(&library, RBK_MORPH, i); ++i)
        body.skeleton.morphs.push_back({name, rbk_morph_joint(&library, i) + 1});
    return write_asset(body).value_or(Bytes{});
}

// Every clip in turn: through a binding, as a ratio to the same clip in its own file.
void play_bound_clips(benchmark::State& state, const char* name, bool in_mixer) {
    constexpr size_t kClipsInRound = 80, kFramesOfClip = 24;
    rbk_asset library, body;
    if (!open_for_play_bench(state, baked_for_play_bench(name), library)) return;
    const Bytes body_bytes = reordered_body(library);
    if (!open_for_play_bench(state, body_bytes, body)) return;
    const LibraryBinding binding({"body", body}, {name, library});
    std::vector<rbk_clip> own(rbk_count(&library, RBK_CLIP)), bound(own);
    for (uint32_t i = 0; i < own.size(); ++i) {
        rbk_clip_get(&library, i, &own[i]);
        rbk_binding_clip(binding.get(), i, &bound[i]);
    }
    std::vector<rbk_transform> joints(rbk_count(&body, RBK_JOINT));
    std::vector<float> morphs(rbk_count(&body, RBK_MORPH));
    const rbk_pose_buffers pose{joints.data(), morphs.data(), rbk_count(&body, RBK_JOINT), rbk_count(&body, RBK_MORPH)};
    Bytes memory(rbk_mixer_size(&body));
    const auto play = [&](const rbk_asset& character, const std::vector<rbk_clip>& clips) {
        rbk_mixer* mixer = nullptr;
        rbk_mixer_create(&character, memory.data(), memory.size(), &mixer);
        for (size_t round = 0; round < kClipsInRound; ++round) {
            const rbk_clip& clip = clips[round % clips.size()];
            if (in_mixer) rbk_mixer_play(mixer, &clip, RBK_WRAP_LOOP, 0.2, RBK_EASE_SMOOTH);
            for (uint32_t frame = 0; frame < kFramesOfClip; ++frame) {
                rbk_step step{sizeof(step)};
                if (in_mixer) rbk_mixer_advance(mixer, 1.0 / 60, &step);
                in_mixer ? rbk_mixer_sample(mixer, &pose)
                         : rbk_clip_sample(&clip, frame / 30.0, pose.joints, pose.joint_capacity);
            }
        }
    };
    const LeastTimes least = time_by_turns(
        state, [&] { play(body, bound); }, [&] { play(library, own); });
    state.counters["own_ns"] = least.yardstick * 1e9 / (kClipsInRound * kFramesOfClip);
    state.counters["own_clips"] = least.work / least.yardstick;
}
BENCHMARK_CAPTURE(play_bound_clips, sample, "samples/character.glb", false);
BENCHMARK_CAPTURE(play_bound_clips, knight, "corpus/gltf/Knight.glb", false);
BENCHMARK_CAPTURE(play_bound_clips, sample_in_mixer, "samples/character.glb", true);
BENCHMARK_CAPTURE(play_bound_clips, knight_in_mixer, "corpus/gltf/Knight.glb", true);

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
