#include "formats/base/codes/scene.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/input.h"
#include "formats/scene/check.h"
#include "formats/scene/edit.h"
#include "tests/support/expect.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

Diagnostics faults_after(void (*damage)(Scene&)) {
    Scene scene{.nodes = {{"Hips"}, {"Arm", 0}},
                .meshes = {{.name = "Body", .indices = {0, 1, 2}, .positions = {{}, {}, {}}}}};
    scene.clips.push_back(
        {.name = "wave",
         .duration = 1,
         .tracks = {{1, Property::kRotation, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, 0, 0, 1, 0}}}});
    Diagnostics found;
    EXPECT_TRUE(check_scene(scene, found));
    damage(scene);
    EXPECT_FALSE(check_scene(scene, found));
    return found;
}

TEST(CheckScene, NamesEachFaultAndItsPlace) {
    EXPECT_TRUE(raised(faults_after([](Scene& s) { s.nodes[0].parent = 1; }), codes::kBadHierarchy, {"'Hips'"}));
    EXPECT_TRUE(
        raised(faults_after([](Scene& s) { s.meshes[0].indices[2] = 3; }), codes::kBadIndex, {"'Body'", "vertex 3"}));
    EXPECT_TRUE(
        raised(faults_after([](Scene& s) { s.meshes[0].positions[1].y = NAN; }), codes::kNotFinite, {"vertex 1"}));
    EXPECT_TRUE(raised(faults_after([](Scene& s) { s.clips[0].tracks[0].times[1] = -1; }), codes::kKeyOrder,
                       {"'wave'", "'Arm'", "key 1"}));
    EXPECT_TRUE(
        raised(faults_after([](Scene& s) { s.clips[0].tracks[0].values[3] = 0; }), codes::kZeroRotation, {"key 0"}));
    EXPECT_TRUE(raised(faults_after([](Scene& s) { s.clips[0].tracks[0].values.pop_back(); }), codes::kMalformed));
    EXPECT_TRUE(raised(faults_after([](Scene& s) { s.nodes.resize(70000); }), codes::kOverLimit, {"65535"}));
}

TEST(Evaluate, CubicSlopesAreScaledByTheKeyInterval) {
    // The parabola 3t(2 - t) has slopes 6 and -6 at its ends.
    const Track track{0, Property::kWeight, Interpolation::kCubic, {0, 2}, {0, 0, 6, -6, 0, 0}};
    EXPECT_DOUBLE_EQ(evaluate_track(track, 0.5)[0], 2.25);
    EXPECT_DOUBLE_EQ(evaluate_track(track, 1)[0], 3);
}

TEST(Evaluate, AJumpHasTwoSides) {
    const Track step{0, Property::kWeight, Interpolation::kStep, {0, 1}, {5, 7}};
    const Track doubled{0, Property::kWeight, Interpolation::kLinear, {0, 1, 1, 2}, {0, 5, 7, 0}};
    for (const Track& track : {step, doubled}) {
        EXPECT_EQ(evaluate_track(track, 1, Side::kBefore)[0], 5);
        EXPECT_EQ(evaluate_track(track, 1, Side::kAfter)[0], 7);
    }
}

Track random_keys(Random& random, Property property, Interpolation interpolation) {
    Track track{0, property, interpolation, {random.uniform(0, 0.4)}};
    while (track.times.size() < 4) track.times.push_back(track.times.back() + random.uniform(0.05, 0.2));
    track.values.resize(track.times.size() * component_count(property) *
                        (interpolation == Interpolation::kCubic ? 3 : 1));
    for (double& value : track.values) value = random.uniform(-1, 1);
    return track;
}

TEST(Edit, CuttingAndPremultiplyingLoseNothingBetweenKeys) {
    Random random(4);
    const Scene scene{.nodes = {{"a"}}};
    for (int round = 0; round < 300; ++round) {
        Clip clip{.duration = 1};
        for (const Property property : {Property::kTranslation, Property::kRotation, Property::kScale}) {
            clip.tracks.push_back(random_keys(random, property, static_cast<Interpolation>(round % 3)));
        }
        const double start = random.uniform(0, 0.9), end = random.uniform(start, 1), time = random.uniform(start, end);
        const Affine above = to_affine({random.point(), random.rotation(), Vec3{1, 1, 1} * (round % 2 ? 2 : -0.5)});
        Clip edited = cut_clip(clip, start, end);
        for (Track& track : edited.tracks) premultiply(as_similarity(above).value(), track);
        const Vec3 point = random.point();
        ASSERT_TRUE(near(transform_point(to_affine(evaluate_clip(scene, edited, time - start).joints[0]), point),
                         transform_point(above * to_affine(evaluate_clip(scene, clip, time).joints[0]), point), 1e-10))
            << round;
    }
    EXPECT_FALSE(as_similarity(to_affine({{}, {}, {1, 1, 1.01}})));
}

}  // namespace
}  // namespace rigbake::test
