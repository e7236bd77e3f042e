// Fitted weights against keeping the heaviest, on real rigs whose weights have been smoothed to eight influences.
#include <algorithm>
#include <cstdio>
#include <map>

#include "formats/base/codes/mesh.h"
#include "tests/bake/mesh/rigs.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"

namespace rigbake::test {
namespace {

constexpr uint32_t kSmoothedInfluences = 8;

// By vertex, the first one at its position.
std::vector<size_t> first_at_each_position(const Mesh& mesh) {
    std::map<std::array<float, 3>, size_t> seen;
    std::vector<size_t> firsts;
    firsts.reserve(mesh.positions.size());
    for (const Vec3f p : mesh.positions)
        firsts.push_back(seen.emplace(std::array{p.x, p.y, p.z}, firsts.size()).first->second);
    return firsts;
}

// Averages each position's weights with its neighbours', again and again, and keeps the heaviest eight.
void smooth_weights(Mesh& mesh, size_t slots, int rounds) {
    const std::vector<size_t> firsts = first_at_each_position(mesh);
    std::vector<float> weights(firsts.size() * slots);
    for (size_t i = 0; i < mesh.influences.size(); ++i) {
        weights[i / mesh.influences_per_vertex * slots + mesh.influences[i].joint] += mesh.influences[i].weight;
    }
    for (int round = 0; round < rounds; ++round) {
        std::vector<float> sums = weights, counts(firsts.size(), 1);
        for (size_t i = 0; i < mesh.indices.size(); ++i) {
            const size_t to = firsts[mesh.indices[i]], from = firsts[mesh.indices[i / 3 * 3 + (i + 1) % 3]];
            float* sum = &sums[to * slots];
            const float* more = &weights[from * slots];
            for (size_t slot = 0; slot < slots; ++slot) sum[slot] += more[slot];
            counts[to] += 1;
        }
        for (size_t i = 0; i < sums.size(); ++i) weights[i] = sums[i] / counts[i / slots];
    }
    mesh.influences.clear();
    mesh.influences_per_vertex = kSmoothedInfluences;
    for (const size_t first : firsts) {
        float* row = &weights[first * slots];
        std::vector<float> left(row, row + slots);
        for (uint32_t i = 0; i < kSmoothedInfluences; ++i) {
            const auto heaviest = std::max_element(left.begin(), left.end());
            mesh.influences.push_back({static_cast<uint32_t>(heaviest - left.begin()), *heaviest});
            *heaviest = 0;
        }
    }
}

struct ErrorTally {
    double squares = 0, worst = 0;

    void add(const BakedRig& baked, const Pose& pose) {
        for (uint32_t mesh = 0; mesh < baked.rig.meshes.size(); ++mesh) {
            if (baked.info(mesh).limited_count == 0) continue;
            for (const double error : baked.errors(pose, mesh))
                squares += error * error, worst = std::max(worst, error);
        }
    }
};

struct ErrorRatios {
    double rms, worst;
};

ErrorRatios error_ratios(const BakedRig& fitted, const BakedRig& heaviest, const std::vector<Pose>& poses) {
    ErrorTally ours, theirs;
    for (const Pose& pose : poses) ours.add(fitted, pose), theirs.add(heaviest, pose);
    return {std::sqrt(ours.squares / theirs.squares), ours.worst / theirs.worst};
}

Scene smoothed_rig(const std::string& path, int rounds) {
    Diagnostics ignored;
    Scene rig = load_rig(path, ignored);
    for (Mesh& mesh : rig.meshes) {
        if (mesh.skin != kNone) smooth_weights(mesh, rig.skins[mesh.skin].joints.size(), rounds);
    }
    number_vertices(rig);
    return rig;
}

// Fits to the even or the odd clips, and judges on the others.
void expect_fit_beats_heaviest(Scene rig, size_t fitted_half) {
    const std::string path = rig.file;
    std::vector<Pose> unseen, bends;
    const std::vector<Clip> clips = std::move(rig.clips);
    rig.clips.clear();
    Random random(7);
    const size_t poses_a_clip = 40 / (clips.size() / 2) + 1;
    for (size_t i = 0; i < clips.size(); ++i) {
        if (i % 2 == fitted_half) {
            rig.clips.push_back(clips[i]);
            continue;
        }
        for (size_t k = 0; k < poses_a_clip; ++k)
            unseen.push_back(evaluate_clip(rig, clips[i], random.uniform(0, clips[i].duration)));
    }
    while (bends.size() < 24) bends.push_back(random_bends(rig, random, 45));

    // A tight tolerance keeps rounding out of the comparison.
    const BakedRig fitted(rig, {.tolerance_metres = 1e-6}),
        heaviest(rig, {.tolerance_metres = 1e-6, .fit_weights = false});
    const ErrorRatios on_clips = error_ratios(fitted, heaviest, unseen),
                      on_bends = error_ratios(fitted, heaviest, bends);

    std::printf("%s: clips RMS %.2f, worst %.2f; bends RMS %.2f, worst %.2f\n",
                path.substr(path.rfind('/') + 1).c_str(), on_clips.rms, on_clips.worst, on_bends.rms, on_bends.worst);
    EXPECT_LE(on_clips.rms, 0.75) << path;
    EXPECT_LE(on_bends.rms, 1.0) << path;
    EXPECT_LE(on_clips.worst, 1.1) << path;
    EXPECT_LE(on_bends.worst, 1.1) << path;
}

Scene wide_tube_with_clip() {
    Scene rig = tube_rig({.joints = 8, .rings = 25, .bone = 0.2, .spread = 3.5});
    rig.clips = {turning_clip("bend", 3, {1, 0, 0}, 70)};
    rig.clips[0].tracks.push_back(turning_clip("", 5, {0, 0, 1}, -50).tracks[0]);
    number_vertices(rig);
    return rig;
}

// The sample's mesh is finer beside its bones than the corpus's, so its weights take longer to spread to eight.
TEST(MeshFit, BeatsTheHeaviestOnUnseenClipsOfTheSample) {
    const Scene rig = smoothed_rig(source_path("samples/character.glb"), 64);
    for (const size_t half : {0, 1}) expect_fit_beats_heaviest(rig, half);
}

TEST(MeshFit, BeatsTheHeaviestOnUnseenClipsOfTheCorpus) {
    for (const std::string name : {"horse", "kaiju", "spider", "dragon", "Fox"}) {
        const std::string path = corpus_path("corpus/gltf/" + name + ".glb");
        if (path.empty()) GTEST_SKIP() << "no corpus";
        const Scene rig = smoothed_rig(path, 4);
        for (const size_t half : {0, 1}) expect_fit_beats_heaviest(rig, half);
    }
}

TEST(MeshFit, ReportsTheErrorsThatPlayingTheClipShows) {
    const Scene rig = wide_tube_with_clip();
    const BakedRig fitted(rig, {.tolerance_metres = 1e-7});
    const BakedRig heaviest(rig, {.tolerance_metres = 1e-7, .fit_weights = false});
    const rbk_mesh_info info = fitted.info();
    for (const auto& [baked, reported] : {std::pair(&fitted, info.limit_error), {&heaviest, info.heaviest_error}}) {
        constexpr int kSteps = 50;
        ErrorTally tally, end;
        for (int i = 0; i < kSteps; ++i) tally.add(*baked, evaluate_clip(rig, rig.clips[0], (i + 0.5) / kSteps));
        end.add(*baked, evaluate_clip(rig, rig.clips[0], 1));
        EXPECT_NEAR(std::sqrt(tally.squares / kSteps / info.limited_count), reported.rms, 0.03 * reported.rms);
        EXPECT_NEAR(end.worst, reported.worst, 0.01 * reported.worst);
    }
    EXPECT_LT(info.limit_error.rms, 0.5 * info.heaviest_error.rms);
    EXPECT_TRUE(raised(fitted.diagnostics, codes::kInfluencesLimited, {"Tube", "up to 7", "fitted", "RMS"}));
}

TEST(MeshFit, KeepsTheHeaviestWhenThereAreNoClips) {
    Scene rig = tube_rig({.joints = 6});
    rig.meshes[0].influences_per_vertex = 5;
    rig.meshes[0].influences.clear();
    for (size_t i = 0; i < rig.meshes[0].positions.size(); ++i) {
        rig.meshes[0].influences.insert(rig.meshes[0].influences.end(),
                                        {{0, 0.1f}, {5, 0.3f}, {2, 0.25f}, {3, 0.2f}, {1, 0.15f}});
    }
    const BakedRig baked(rig, {.tolerance_metres = 1e-4});
    const std::array<float, 4> weights = baked.read(RBK_WEIGHTS, 0), joints = baked.read(RBK_JOINTS, 0);
    const std::array<uint16_t, 4> expected_slots{5, 2, 3, 1};
    for (size_t i = 0; i < 4; ++i) {
        EXPECT_NEAR(weights[i], (0.3 - 0.05 * i) / 0.9, 2e-5);
        EXPECT_EQ(baked.draws()[0].slots[static_cast<size_t>(joints[i])], expected_slots[i]);
    }
    EXPECT_GT(baked.info().limit_error.rms, 0.001);
    EXPECT_TRUE(
        raised(baked.diagnostics, codes::kInfluencesLimited, {"72 vertices", "0.1 of weight", "generated bends"}));
}

TEST(MeshFit, HonoursEachLimitAndGainsFromEachInfluence) {
    double fewer = HUGE_VAL;
    for (uint32_t limit = 1; limit <= 4; ++limit) {
        const BakedRig baked(wide_tube_with_clip(), {.max_influences = limit});
        EXPECT_EQ(baked.info().influences, limit);
        EXPECT_EQ(baked.format(RBK_WEIGHTS) == RBK_FORMAT_NONE, limit == 1);
        EXPECT_EQ(bool(quiet(baked.diagnostics)), limit < 4);
        const double error = largest(baked.errors(evaluate_clip(baked.rig, baked.rig.clips[0], 1)));
        EXPECT_LT(error, fewer);
        fewer = error;
    }
}

// The second mesh is the first again with weights that an exporter rounded differently, and a far vertex that would
// give it a different grid of its own.
TEST(MeshFit, KeepsSeamsShutWithinAndBetweenMeshes) {
    Scene rig = wide_tube_with_clip();
    Mesh twin = rig.meshes[0];
    Random random(3);
    for (size_t i = 0; i < twin.influences.size(); ++i) {
        const bool is_over = twin.influences[i - i % twin.influences_per_vertex + 4].weight > 0;
        if (is_over) twin.influences[i].weight *= narrow(random.uniform(0.995, 1.005));
    }
    twin.positions[0].x = 0.777f;
    rig.meshes.push_back(twin);
    const BakedRig baked(rig);
    const Pose pose = random_bends(rig, random, 90);
    std::vector<Vec3> first(twin.positions.size());
    const std::vector<rbk_vertex> a = baked.skin(pose), b = baked.skin(pose, Skinning::kLinear, 1);
    const std::vector<uint32_t> a_sources = baked.source_vertices(0), b_sources = baked.source_vertices(1);
    for (size_t i = 0; i < a.size(); ++i) first[a_sources[i]] = position_of(a[i]);
    for (size_t i = 0; i < b.size(); ++i) {
        EXPECT_EQ(position_of(b[i]) == first[b_sources[i]], b_sources[i] != 0) << b_sources[i];
    }
}

}  // namespace
}  // namespace rigbake::test
