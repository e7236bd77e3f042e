// Linear and dual quaternion skinning against closed forms, and the judgements of how a skin deforms.
#include <algorithm>

#include "formats/base/codes/mesh.h"
#include "tests/bake/mesh/rigs.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

Scene numbered_tube(const Tube& tube = {}) {
    Scene rig = tube_rig(tube);
    number_vertices(rig);
    return rig;
}

Pose twisted_pose(const Scene& rig, double angle_degrees) {
    Pose pose = rest_pose(rig);
    pose.joints[1].rotation = axis_angle({0, 1, 0}, radians(angle_degrees));
    return pose;
}

double distance_from_axis(const rbk_vertex& vertex) { return std::hypot(vertex.position[0], vertex.position[2]); }

TEST(MeshSkinning, ACylinderTwistedHalfATurnKeepsItsRadiusOnlyWithDualQuaternions) {
    const BakedRig baked(numbered_tube());
    const Pose pose = twisted_pose(baked.rig, 180);
    const std::vector<rbk_vertex> linear = baked.skin(pose), dual = baked.skin(pose, Skinning::kDual);
    const std::vector<uint32_t> sources = baked.source_vertices();
    for (size_t i = 0; i < sources.size(); ++i) {
        const double y = baked.rig.meshes[0].positions[sources[i]].y, weight = std::clamp(2 * y - 0.5, 0.0, 1.0);
        EXPECT_NEAR(distance_from_axis(linear[i]), 0.1 * std::abs(1 - 2 * weight), 0.0005);
        EXPECT_NEAR(distance_from_axis(dual[i]), 0.1, 1e-5);
        EXPECT_NEAR(dual[i].position[1], y, 1e-5);
        EXPECT_NEAR(length(normal_of(dual[i])), 1, 0.007);
    }
}

// Whole turns are added to both joints, so their quaternions come out with either sign.
TEST(MeshSkinning, DualQuaternionsBlendTheShortWay) {
    const BakedRig baked(numbered_tube(), {.tolerance_metres = 1e-5});
    const std::vector<uint32_t> sources = baked.source_vertices();
    for (int step = 0; step < 24; ++step) {
        const double base = 30.0 * step, twist = step % 2 ? 170 : -100;
        Pose pose = twisted_pose(baked.rig, twist + 360 * (step % 3));
        pose.joints[0].rotation = axis_angle({0, 1, 0}, radians(base));
        const std::vector<rbk_vertex> found = baked.skin(pose, Skinning::kDual);
        for (size_t i = 0; i < sources.size(); ++i) {
            const Vec3 bound = widen(baked.rig.meshes[0].positions[sources[i]]);
            if (bound.y != 0.5) continue;
            ASSERT_TRUE(
                near(position_of(found[i]), rotate(axis_angle({0, 1, 0}, radians(base + twist / 2)), bound), 2e-5));
        }
    }
}

TEST(MeshSkinning, ScalingOrMirroringTheWholeRigCarriesTheDualResultWithIt) {
    const BakedRig baked(numbered_tube({.joints = 4, .rings = 13, .spread = 2}));
    Random random(6);
    Pose pose = random_bends(baked.rig, random, 50);
    pose.joints[0] = {};
    const std::vector<rbk_vertex> plain = baked.skin(pose, Skinning::kDual);
    for (const Vec3 scale : {Vec3{0.01, 0.01, 0.01}, {100, 100, 100}, {-1, 1, 1}, {2, -2, 2}}) {
        pose.joints[0] = {random.point(scale.z), random.rotation(), scale};
        const std::vector<rbk_vertex> found = baked.skin(pose, Skinning::kDual);
        for (size_t i = 0; i < found.size(); ++i) {
            ASSERT_TRUE(near(position_of(found[i]), transform_point(to_affine(pose.joints[0]), position_of(plain[i])),
                             1e-5 * scale.z));
        }
    }
}

TEST(MeshSkinning, AStretchedJointDeformsAsInLinearSkinningUntilItTurns) {
    const BakedRig baked(numbered_tube({.joints = 3, .rings = 13}));
    for (const Vec3 scale : {Vec3{2, 0.5, 1.5}, {0, 1, 1}, {0, 0, 0}}) {
        Pose pose = rest_pose(baked.rig);
        pose.joints[1].scale = scale;
        const std::vector<rbk_vertex> linear = baked.skin(pose), dual = baked.skin(pose, Skinning::kDual);
        for (size_t i = 0; i < dual.size(); ++i) ASSERT_TRUE(near(position_of(dual[i]), position_of(linear[i]), 1e-5));
    }
    // A joint that is twice as thick and twisted: half way, the tube is one and a half times as thick.
    Pose pose = twisted_pose(baked.rig, 150);
    pose.joints[1].scale = {2, 1, 2};
    const std::vector<rbk_vertex> found = baked.skin(pose, Skinning::kDual);
    const std::vector<uint32_t> sources = baked.source_vertices();
    for (size_t i = 0; i < found.size(); ++i) {
        if (sources[i] / 8 != 4) continue;
        EXPECT_NEAR(distance_from_axis(found[i]), 0.15, 0.0003);
    }
}

TEST(MeshSkinning, BothMethodsAgreeWhereOneJointHasAllTheWeight) {
    Scene rig = numbered_tube({.joints = 4});
    rig.meshes.push_back(rig.meshes[0]);
    rig.meshes[1].skin = kNone, rig.meshes[1].node = 3, rig.meshes[1].influences_per_vertex = 0;
    rig.meshes[1].influences.clear();
    const BakedRig baked(rig, {.max_influences = 1});
    Random random(8);
    for (uint32_t trial = 0; trial < 20; ++trial) {
        Pose pose = random_bends(rig, random, 180);
        for (Transform& joint : pose.joints) joint.scale = random.point(1.5);
        const auto linear = baked.skin(pose, Skinning::kLinear, trial % 2),
                   dual = baked.skin(pose, Skinning::kDual, trial % 2);
        for (size_t i = 0; i < dual.size(); ++i) {
            ASSERT_TRUE(near(position_of(dual[i]), position_of(linear[i]), 2e-5));
            ASSERT_TRUE(near(normal_of(dual[i]), normal_of(linear[i]), 2e-5));
        }
        EXPECT_LE(largest(baked.errors(pose, 1)), 0.0005);
    }
}

// A direction is skinned as the difference of two points is, which gives a reference for normals and tangents.
TEST(MeshSkinning, NormalsAndTangentsAreMorphedAndTurnedInEveryFormat) {
    Scene rig = numbered_tube({.joints = 5, .rings = 12, .spread = 2});
    rig.morphs = {{"dent", 0}};
    rig.meshes[0].targets = {{0, {9, 40}, {{0.1f, 0, 0}, {0, 0, -0.05f}}, {{0, 0.5f, 0}, {-0.2f, 0, 0.1f}}}};
    Scene along_normals = rig, along_tangents = rig;
    for (size_t i = 0; i < rig.meshes[0].positions.size(); ++i) {
        const Vec3 point = widen(rig.meshes[0].positions[i]);
        along_normals.meshes[0].positions[i] = narrow(point + widen(rig.meshes[0].normals[i]));
        along_tangents.meshes[0].positions[i] =
            narrow(point + Vec3{rig.meshes[0].tangents[i][0], 0, rig.meshes[0].tangents[i][2]});
    }
    along_normals.meshes[0].targets[0].positions = {{0.1f, 0.5f, 0}, {-0.2f, 0, 0.05f}};
    Random random(12);
    for (const double tolerance : {0.02, 0.0005, 1e-7}) {
        const BakedRig baked(rig, {.tolerance_metres = tolerance});
        const std::vector<uint32_t> sources = baked.source_vertices();
        for (const double morph : {0.0, -1.0}) {
            Pose pose = random_bends(rig, random, 40);
            pose.weights = {morph};
            const auto deformed = [&](const Scene& s) {
                return deform_mesh(s, s.meshes[0], model_pose(s, pose.joints), pose.weights);
            };
            const std::vector<Vec3> points = deformed(rig), normals = deformed(along_normals),
                                    tangents = deformed(along_tangents);
            std::vector<float> t;
            const std::vector<rbk_vertex> found = baked.skin(pose, Skinning::kLinear, 0, 0, &t);
            for (size_t i = 0; i < found.size(); ++i) {
                const uint32_t source = sources[i];
                ASSERT_TRUE(near(position_of(found[i]), points[source], tolerance + 2e-6));
                ASSERT_TRUE(near(normal_of(found[i]), normals[source] - points[source], 0.012));
                ASSERT_TRUE(near({t[4 * i], t[4 * i + 1], t[4 * i + 2]}, tangents[source] - points[source], 0.012));
                ASSERT_EQ(t[4 * i + 3], rig.meshes[0].tangents[source][3]);
            }
        }
    }
}

TEST(MeshSkinning, DualQuaternionsTurnTangentsWithTheSurface) {
    const BakedRig baked(numbered_tube());
    std::vector<float> t;
    const std::vector<rbk_vertex> found = baked.skin(twisted_pose(baked.rig, 140), Skinning::kDual, 0, 0, &t);
    for (size_t i = 0; i < found.size(); ++i) {
        const Vec3 out{found[i].position[0] * 10, 0, found[i].position[2] * 10};
        EXPECT_TRUE(near(normal_of(found[i]), out, 0.007));
        EXPECT_TRUE(near({t[4 * i], t[4 * i + 1], t[4 * i + 2]}, {-out.z, 0, out.x}, 0.007));
        EXPECT_EQ(std::abs(t[4 * i + 3]), 1);
    }
}

TEST(MeshJudging, ValidateFindsLostVolume) {
    Scene rig = tube_rig({});
    // Half way between two joints that differ by a turn, the square of the cosine of half of it is left.
    rig.clips = {turning_clip("nod", 1, {1, 0, 0}, 90), turning_clip("wring", 1, {0, 1, 0}, 160)};
    EXPECT_TRUE(quiet(BakedRig(rig).diagnostics));
    EXPECT_TRUE(raised(BakedRig(rig, {}, {.lint = true}).diagnostics, codes::kVolumeLoss,
                       {"'wring'", "1.000 s", "97%", "'j0' and 'j1'"}));
    rig.clips.pop_back();
    EXPECT_TRUE(quiet(BakedRig(rig, {}, {.lint = true}).diagnostics));
    EXPECT_TRUE(raised(BakedRig(rig, {.max_volume_loss = 0.4}, {.lint = true}).diagnostics, codes::kVolumeLoss,
                       {"'nod'", "50%"}));
}

TEST(MeshJudging, SelfIntersectionIsFoundOnRequest) {
    Scene rig = tube_rig({.joints = 6, .rings = 25, .radius = 0.05});
    rig.clips = {turning_clip("sway", 3, {1, 0, 0}, 60), {.name = "knot", .duration = 1}};
    // Three right angles, with a longer first leg, bring the tip back through the second bone.
    for (const uint32_t joint : {2, 3, 4})
        rig.clips[1].tracks.push_back(turning_clip("", joint, {0, 0, 1}, 90).tracks[0]);
    EXPECT_TRUE(quiet(BakedRig(rig, {}, {.lint = true}).diagnostics));
    const BakedRig baked(rig, {.check_intersections = true});
    EXPECT_TRUE(raised(baked.diagnostics, codes::kSelfIntersection, {"'knot'", "passes through"}));
    EXPECT_EQ(baked.diagnostics.all().size(), 1u) << listed(baked.diagnostics);

    // A second tube that crosses the first at rest is how the model was made.
    rig.clips.pop_back();
    rig.meshes.push_back(rig.meshes[0]);
    for (Vec3f& position : rig.meshes[1].positions) position = {position.x + 0.04f, position.y, position.z + 0.013f};
    EXPECT_TRUE(quiet(BakedRig(rig, {.check_intersections = true}).diagnostics));
}

}  // namespace
}  // namespace rigbake::test
