// Clips that move a small part of a large rig, which every stage works on apart from the rest.
#include "bake/compact/compact.h"
#include "bake/compare/compare.h"
#include "bake/motion/excerpt.h"
#include "bake/pipeline.h"
#include "bake/rig/sampling.h"
#include "bake/settings.h"
#include "bake/unbake/unbake.h"
#include "formats/base/codes/clip.h"
#include "rbk/mesh.h"
#include "tests/bake/clip/played_rig.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

constexpr uint32_t kDoor = 290, kHandle = 291, kLamp = 7;

Clip swing_of(uint32_t joint, Vec3 axis, double angle) {
    const Quat q = axis_angle(axis, angle);
    return {.name = "swing" + std::to_string(joint),
            .duration = 1,
            .tracks = {{joint, Property::kRotation, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, q.x, q.y, q.z, q.w}}}};
}

// Upright triangles of 2 m in a row along X, 10 cm apart. The door carries a handle, and swings towards -Z.
Scene level_with_a_door() {
    Scene level{.file = "level.glb", .metres_per_unit = 1, .nodes = {{"level"}}};
    for (uint32_t joint = 1; joint < 300; ++joint) {
        const double x = joint == kHandle ? 1 : 0.1 * joint;
        level.nodes.push_back({"prop" + std::to_string(joint),
                               joint == kHandle ? kDoor : 0,
                               {{x, 0, 0}, axis_angle({1, 0, 0}, joint > 9 && joint < 99 ? 1e-6 * joint : 0)}});
        level.meshes.push_back({.node = joint, .indices = {0, 1, 2}, .positions = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}}});
    }
    level.clips = {swing_of(kDoor, {0, 1, 0}, kPi / 2), swing_of(kLamp, {1, 0, 0}, 1)};
    return level;
}

TEST(MovingPart, HasWhatFollowsTheClipAndWhatThatHangsFrom) {
    Scene level = level_with_a_door();
    level.skins = {{"rope", {5, kHandle}, {{}, {}}}};
    level.meshes[19].skin = 0;
    const Followers followers(level);
    const Extent extent = followers.extent(followers.moved_joints(level.clips[0])).value_or(Extent{});
    EXPECT_EQ(extent.joints, (std::vector<uint32_t>{0, 5, 20, kDoor, kHandle}));
    EXPECT_EQ(extent.meshes, (std::vector<uint32_t>{19, kDoor - 1, kHandle - 1}));
    EXPECT_EQ(Excerpt(level, extent).rig().skins[0].joints, (std::vector<uint32_t>{1, 4}));
    EXPECT_FALSE(followers.extent(followers.moved_joints(swing_of(0, {0, 1, 0}, 1))));
}

TEST(MovingPart, KeepsTheBoundInTheWholeLevel) {
    const PlayedRig played(level_with_a_door());
    Random random(1);
    for (const uint32_t clip : {0, 1}) EXPECT_LE(played.worst_errors(random, 20, clip).vertices, 1e-4);
    EXPECT_EQ(played.info(0).worst_joint, kHandle);
    EXPECT_EQ(played.info(1).worst_joint, kLamp);
}

TEST(MovingPart, TheBoundCoversAStillPropThatFloat32CannotPlace) {
    Scene level = level_with_a_door();
    level.nodes[100].rest.translation.x = 20000.001;
    const PlayedRig played(level);
    EXPECT_TRUE(raised(played.diagnostics, codes::kBoundRaised, {"swing290"}));
    EXPECT_LE(played.errors_at(0.5).vertices, played.info().bound);
}

TEST(MovingPart, TheBoxHoldsAllAndOnlyTheDoorComesBackWithATrack) {
    Diagnostics diagnostics;
    const Settings settings;
    Prepared prepared = prepare({{level_with_a_door()}}, settings, {}, diagnostics).value_or(Prepared{});
    const Bytes bytes = bake(prepared, settings, {}, diagnostics).value_or(Bytes{});
    rbk_asset asset;
    ASSERT_EQ(rbk_open(bytes.data(), bytes.size(), 0, &asset), RBK_OK) << listed(diagnostics);
    rbk_box box{};
    rbk_clip_bounds(&asset, 0, &box);
    EXPECT_NEAR(box.low[0], 0.05, 0.05);
    EXPECT_NEAR(box.high[0], 32.05, 0.05);
    EXPECT_NEAR(box.low[2], -3.05, 0.05);
    const Clip door = unbake_scene(asset, {}).clips.at(0);
    ASSERT_EQ(door.tracks.size(), 1u);
    EXPECT_EQ(door.tracks[0].target, kDoor);
}

TEST(MovingPart, ADiffSeesWhatEitherClipMovesAndWhatStandsElsewhere) {
    const Scene was = level_with_a_door();
    Scene now = was;
    now.clips[0].tracks.push_back(swing_of(140, {0, 1, 0}, kPi / 3).tracks[0]);
    now.nodes[200].rest.translation.y = 0.5;
    Comparison comparison;
    compare_scenes(was, now, true, {}, comparison);
    EXPECT_NEAR(comparison.movements.at(1).metres, 2, 1e-9);
    EXPECT_EQ(comparison.movements.at(1).joint, "prop140");
    EXPECT_NEAR(comparison.movements.at(2).metres, 0.5, 1e-9);
    EXPECT_EQ(comparison.movements.at(2).joint, "prop200");
}

TEST(MovingPart, CompactKeysStayOnTheirJoint) {
    Scene level = level_with_a_door();
    Diagnostics diagnostics;
    const RotationCodes codes = compact_clips(level, std::vector<CodecSettings>(2), {}, diagnostics);
    const Affine handle = JointCurves(level, level.clips[0]).model(kHandle, 1);
    EXPECT_TRUE(near(transform_point(handle, {2, 0, 0}), {29, 0, -3}, 1e-4));
    for (const auto& [joint, keys] : codes[0]) EXPECT_EQ(joint, kDoor);
}

}  // namespace
}  // namespace rigbake::test
