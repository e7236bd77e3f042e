// Physics from a skeleton: ragdolls and secondary motion.
#include <algorithm>
#include <complex>

#include "bake/physics/constraints.h"
#include "bake/physics/ragdoll.h"
#include "bake/physics/spring.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/physics.h"
#include "tests/bake/physics/support.h"
#include "tests/support/places.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

/// Two capsules end to end along Y, with an elbow at y = 1 that a clip bends about Z from 0 to 90 degrees.
Source bending_arm() {
    Source source;
    const TriangleMesh limb = transformed(capsule_mesh(0.1, 0.4), to_affine({{0, 0.5, 0}}));
    add_node(source, "lower", {{0, 1, 0}}, add_node(source, "upper", {}, kNone, limb), limb);
    const double half = std::sqrt(0.5);
    source.scene.clips.push_back(
        {.name = "bend",
         .duration = 1,
         .tracks = {{1, Property::kRotation, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, 0, 0, half, half}}}});
    return source;
}

std::vector<rbk_matrix> runtime_matrices(const std::vector<Affine>& model) {
    std::vector<rbk_matrix> matrices;
    matrices.reserve(model.size());
    for (const Affine& matrix : model) matrices.push_back(to_runtime(matrix));
    return matrices;
}

void expect_sound_ragdoll(const Cooked& cooked, uint32_t fewest, uint32_t most) {
    EXPECT_FALSE(cooked.diagnostics.has(codes::kBodiesOverlap) || cooked.diagnostics.has(codes::kMassRatio))
        << listed(cooked.diagnostics);
    const uint32_t bodies = cooked.count(RBK_PHYSICS_BODY);
    EXPECT_GE(bodies, fewest);
    EXPECT_LE(bodies, most);
    ASSERT_EQ(cooked.count(RBK_PHYSICS_CONSTRAINT), bodies - 1);
    for (uint32_t i = 0; i + 1 < bodies; ++i) {
        rbk_constraint_info c{sizeof(c)};
        rbk_constraint_describe(cooked.handle(), i, &c);
        EXPECT_LT(c.body_a, c.body_b);
        EXPECT_TRUE(
            near(cooked.placed(c.body_a, c.frame_a).position, cooked.placed(c.body_b, c.frame_b).position, 1e-5));
    }
}

TEST(Ragdoll, RecoversCapsulesMassesAndAHingeFromSkinAndClips) {
    const Cooked cooked(R"({"ragdoll": {"mass": 10, "margin": 5}})", {bending_arm()});
    EXPECT_TRUE(quiet(cooked.diagnostics));
    const rbk_collider_info lower = cooked.collider("lower");
    EXPECT_TRUE(near({lower.radius, lower.half_height, 0}, {0.1, 0.4, 0}, 0.02));
    EXPECT_TRUE(near(cooked.placed(lower).position, {0, 1.5, 0}, 0.005));
    EXPECT_LT(std::max(lower.uncovered, lower.bulge), 0.025);
    EXPECT_NEAR(cooked.body("upper").mass, 5, 0.1);
    EXPECT_FLOAT_EQ(cooked.body("upper").mass + cooked.body("lower").mass, 10);

    const rbk_constraint_info elbow = cooked.constraint("lower");
    EXPECT_EQ(elbow.type, RBK_CONSTRAINT_TYPE_HINGE);
    EXPECT_NEAR(elbow.angular[0].high, radians(50), 1e-6);
    const Rigid a = cooked.placed(elbow.body_a, elbow.frame_a), b = cooked.placed(elbow.body_b, elbow.frame_b);
    EXPECT_TRUE(near(a.position, {0, 1, 0}, 1e-6));
    EXPECT_TRUE(near(rotation_vector(a.rotation * conjugate(b.rotation)), {0, 0, radians(45)}, 1e-6));
}

TEST(Ragdoll, TheRecipeCanChangeItsPartsAndValidateSeesLimitsThatAreTooTight) {
    const Cooked cooked(
        R"({"ragdoll": true, "physics": {"bodies": {"lower": {"drag": 4}}, "constraints": {"lower": {"limits": [-15, 15]}}}})",
        {bending_arm()});
    EXPECT_EQ(cooked.body("lower").drag, 4);
    EXPECT_TRUE(raised(cooked.diagnostics, codes::kLimitExceeded, {"'bend'", "'lower'", "30 degrees"}));
    EXPECT_EQ(Cooked(R"({"ragdoll": {"joints": "upper"}})", {bending_arm()}).count(RBK_PHYSICS_BODY), 1u);
    EXPECT_NEAR(Cooked(R"({"ragdoll": {"skip": "lower"}})", {bending_arm()}).collider("upper").half_height, 0.4, 0.02);
    EXPECT_TRUE(raised(Cooked(R"({"ragdoll": {"clips": "bent"}})", {bending_arm()}).diagnostics, codes::kUnknownName,
                       {"'bend'"}));
}

TEST(PhysicsRecipe, ABodyOnAJointThatClipsMoveIsKinematicUnlessItIsWeighed) {
    const auto type_of = [](const char* joint, const std::string& keys) {
        const std::string body = std::string("\"") + joint + R"(": {"shape": "capsule")" + keys + "}";
        return Cooked(R"({"physics": {"bodies": {)" + body + "}}}", {bending_arm()}).body(joint).type;
    };
    EXPECT_EQ(type_of("upper", ""), RBK_BODY_TYPE_STATIC);
    EXPECT_EQ(type_of("lower", ""), RBK_BODY_TYPE_KINEMATIC);
    EXPECT_EQ(type_of("lower", R"(, "mass": 1)"), RBK_BODY_TYPE_DYNAMIC);
    EXPECT_EQ(type_of("lower", R"(, "type": "static")"), RBK_BODY_TYPE_STATIC);
}

TEST(Ragdoll, ConesHoldEveryTurnAndLittleMore) {
    Random random(6);
    for (int round = 0; round < 30; ++round) {
        // An ellipse of 0.8 by 0.36 radians with a twist of 0.3, about any axes, and away from the rest pose.
        const Quat frame = random.rotation(), middle = from_rotation_vector(random.point(0.8));
        std::vector<Quat> turns;
        for (int i = 0; i < 72; ++i) {
            const Quat swing = from_rotation_vector({0, 0.8 * std::cos(i * kPi / 36), 0.36 * std::sin(i * kPi / 36)});
            turns.push_back(middle * frame * swing * axis_angle({1, 0, 0}, i % 2 ? 0.3 : -0.3) * conjugate(frame));
        }
        const physics::Constraint cone = physics::fit_limits(turns, rotate(frame, {1, 0, 0}), 0);
        EXPECT_TRUE(near({cone.angular[0].high, cone.angular[1].high, cone.angular[2].high}, {0.3, 0.8, 0.36}, 0.02));
        for (const Quat turn : turns) {
            ASSERT_LT(
                physics::angle_beyond_limits(cone, conjugate(cone.frames[0].rotation) * turn * cone.frames[1].rotation),
                1e-9);
        }
    }
}

TEST(Ragdoll, TheSampleGetsOneWithOrWithoutSkinAndClips) {
    Source source = imported("samples/character.glb");
    const Cooked skinned(R"({"ragdoll": true})", {source});
    EXPECT_TRUE(quiet(skinned.diagnostics));
    expect_sound_ragdoll(skinned, 11, 22);
    for (const char* limb : {"upper_arm_l", "forearm_l", "thigh_r", "shin_r"}) EXPECT_GT(skinned.body(limb).mass, 0);
    EXPECT_EQ(skinned.constraint("shin_l").type, RBK_CONSTRAINT_TYPE_HINGE);
    EXPECT_TRUE(
        quiet(Cooked(R"({"ragdoll": true, "secondary_motion": {"tail_1": {"frequency": 2}}})", {source}).diagnostics));
    EXPECT_EQ(skinned.bytes, Cooked(R"({"ragdoll": true})", {source}).bytes);
    source.scene.meshes.clear();
    source.scene.clips.clear();
    const Cooked bare(R"({"ragdoll": true})", {source});
    expect_sound_ragdoll(bare, 9, 22);
    rbk_constraint_info first{sizeof(first)};
    rbk_constraint_describe(bare.handle(), 0, &first);
    EXPECT_NEAR(first.angular[1].high, radians(30), 1e-6);
}

/// The body that the constraint of `body` hangs it from.
std::string parent_body(const Cooked& cooked, const char* body) {
    return rbk_physics_name(cooked.handle(), RBK_PHYSICS_BODY, cooked.constraint(body).body_a);
}

TEST(Ragdoll, BonesThatStartAtTheHipsMakeOnePelvisAndThighsKeepTheirJoints) {
    Source source;
    const uint32_t hips = add_node(source, "hips", {{0, 1, 0}});
    const auto add_chain = [&](const std::string& side, Vec3 first, Vec3 next) {
        const uint32_t upper = add_node(source, "upper" + side, {first}, add_node(source, "spoke" + side, {}, hips));
        add_node(source, "end" + side, {next}, add_node(source, "lower" + side, {next}, upper));
    };
    add_chain("_l", {0.1, -0.05, 0}, {0, -0.45, 0});
    add_chain("_r", {-0.1, -0.05, 0}, {0, -0.45, 0});
    add_chain("_back", {0, 0.1, 0}, {0, 0.3, 0});
    const Cooked cooked(R"({"ragdoll": true})", {source});
    expect_sound_ragdoll(cooked, 7, 7);
    for (const char* limb : {"upper_l", "upper_r", "upper_back"}) EXPECT_EQ(parent_body(cooked, limb), "hips");
}

TEST(Ragdoll, RigidMeshesThatHangFromBonesGiveThoseBonesTheirBodies) {
    Source source;
    const TriangleMesh limb = transformed(capsule_mesh(0.1, 0.4), to_affine({{0, 0.5, 0}}));
    const uint32_t upper = add_node(source, "upper");
    add_node(source, "upper_mesh", {}, upper, limb);
    add_node(source, "lower_mesh", {}, add_node(source, "lower", {{0, 1, 0}}, upper), limb);
    const Cooked cooked(R"({"ragdoll": true})", {source});
    expect_sound_ragdoll(cooked, 2, 2);
    EXPECT_EQ(parent_body(cooked, "lower"), "upper");
}

TEST(Ragdoll, RealRigsGetSoundOnes) {
    for (const char* name : {"gltf/Knight.glb", "gltf/horse.glb", "gltf/RobotExpressive.glb", "bvh/cmu_12_01.bvh"}) {
        const std::string path = corpus_path(std::string("corpus/") + name);
        if (path.empty()) GTEST_SKIP() << "no corpus";
        SCOPED_TRACE(name);
        expect_sound_ragdoll(Cooked(R"({"ragdoll": true})", {imported(path)}), 8, 30);
    }
}

TEST(PhysicsPose, GoesFromJointsToBodiesAndBackUnderScaleAndMirrors) {
    Random random(7);
    for (const Vec3 scale : {Vec3{1, 1, 1}, Vec3{0.01, 0.01, 0.01}, Vec3{2, -2, 2}}) {
        Source source = bending_arm();
        source.scene.nodes[0].parent = add_node(source, "root", {{1, 2, 3}, random.rotation(), scale});
        add_node(source, "hand", {{0, 1, 0}}, 1);
        const Cooked cooked(R"({"ragdoll": true})", {source});
        Pose moved = rest_pose(cooked.rig);
        moved.joints[1] = {random.point(), random.rotation()};
        moved.joints[2].rotation = random.rotation();
        const std::vector<Affine> expected = model_pose(cooked.rig, moved.joints);

        std::vector<rbk_matrix> model = runtime_matrices(expected);
        std::vector<rbk_placement> bodies(2);
        ASSERT_EQ(rbk_physics_place_bodies(cooked.handle(), model.data(), 4, bodies.data(), 2), RBK_OK);
        EXPECT_TRUE(near(to_vec3(bodies[1].position), transform_point(expected[2], {0, 0.5, 0}), 0.005 * scale.x));
        std::vector<rbk_transform> pose(rbk_rest_pose(&cooked.asset), rbk_rest_pose(&cooked.asset) + 4);
        model.assign(4, {});
        EXPECT_EQ(rbk_physics_pose_joints(cooked.handle(), bodies.data(), 1, pose.data(), model.data(), 4),
                  RBK_ERROR_CAPACITY);
        ASSERT_EQ(rbk_physics_pose_joints(cooked.handle(), bodies.data(), 2, pose.data(), model.data(), 4), RBK_OK);
        for (size_t joint = 0; joint < 4; ++joint) {
            EXPECT_TRUE(near(transform_point(from_runtime(model[joint]), {1, 2, 3}),
                             transform_point(expected[joint], {1, 2, 3}), 2e-5));
        }
    }
}

/// The settled offset of a spring whose target moves by `exp(i drive t)`.
std::complex<double> spring_response(double frequency, double damping, double drive) {
    const double w = 2 * kPi * frequency;
    return drive * drive / std::complex<double>(w * w - drive * drive, 2 * damping * w * drive);
}

TEST(SecondaryMotion, AKickRingsDownAsTheClosedFormSays) {
    std::vector<Vec3> targets(31);
    for (size_t i = 1; i < targets.size(); ++i) targets[i].x = (i - 1.0) / 30;
    const std::vector<Vec3> offsets = physics::spring_offsets({2, 0.25}, targets, 1.0 / 30, std::nullopt);
    const double w = 4 * kPi, damped = w * std::sqrt(1 - 0.0625);
    for (size_t i = 1; i < offsets.size(); ++i) {
        const double t = (i - 1.0) / 30;
        EXPECT_NEAR(offsets[i].x, -std::exp(-0.25 * w * t) * std::sin(damped * t) / damped, 1e-12);
    }
}

TEST(SecondaryMotion, ALoopThatTurnsSettlesIntoTheSteadyState) {
    // A quarter of a circle, so lightly damped that one pass is far from settled.
    std::vector<Vec3> targets;
    for (int i = 0; i <= 200; ++i) targets.push_back({std::cos(i * kPi / 400), std::sin(i * kPi / 400), 0});
    const std::vector<Vec3> offsets =
        physics::spring_offsets({1, 0.02}, targets, 1.0 / 200, axis_angle({0, 0, 1}, kPi / 2));
    for (size_t i = 0; i < offsets.size(); i += 50) {
        const std::complex<double> expected =
            spring_response(1, 0.02, kPi / 2) * std::complex<double>(targets[i].x, targets[i].y);
        EXPECT_TRUE(near(offsets[i], {expected.real(), expected.imag(), 0}, 1e-5));
    }
}

/// Hips that sway along X by `sway` sin(2 pi t) while they travel along Z, with a tail of two joints that hangs down.
Source swaying_tail(double sway) {
    Source source;
    add_node(source, "tip", {{0, -1, 0}}, add_node(source, "tail", {}, add_node(source, "hips")));
    Track track{0, Property::kTranslation};
    for (int i = 0; i <= 120; ++i) {
        track.times.push_back(i / 120.0);
        track.values.insert(track.values.end(), {sway * std::sin(i * kPi / 60), 0, i / 60.0});
    }
    source.scene.clips = {{.name = "walk", .duration = 1, .tracks = {track}}, {.name = "pose"}};
    return source;
}

TEST(SecondaryMotion, SwingAndShiftFollowTheSteadyStateAndLoopsStillClose) {
    const Cooked swing(R"({"secondary_motion": {"tail": {"frequency": 2, "damping": 0.3}}})", {swaying_tail(0.01)});
    const Cooked shift(
        R"({"secondary_motion": {"tail": {"frequency": 2, "damping": 0.3, "type": "shift", "gravity_factor": 0.1}}})",
        {swaying_tail(0.01)});
    for (const double t : {0.0, 0.1, 0.35, 0.8}) {
        const double lag = (0.01 * spring_response(2, 0.3, 2 * kPi) * std::polar(1.0, 2 * kPi * t)).imag();
        EXPECT_TRUE(near(rotation_vector(evaluate_clip(swing.rig, swing.rig.clips[0], t).joints[1].rotation),
                         {0, 0, lag}, 1e-5));
        EXPECT_TRUE(near(evaluate_clip(shift.rig, shift.rig.clips[0], t).joints[1].translation,
                         {lag, -0.981 / (16 * kPi * kPi), 0}, 1e-5));
    }
    const Pose first = evaluate_clip(swing.rig, swing.rig.clips[0], 0),
               last = evaluate_clip(swing.rig, swing.rig.clips[0], 1);
    EXPECT_NE(first.joints[2].rotation, Quat{});
    EXPECT_EQ(first.joints[1], last.joints[1]);
    EXPECT_EQ(first.joints[2], last.joints[2]);
}

TEST(SecondaryMotion, ALoopThatIsOnlyNearlyClosedGainsNoPop) {
    const auto added_seam = [](double degrees_apart) {
        Source source = swaying_tail(0.1);
        const Quat q = axis_angle({0, 1, 0}, radians(degrees_apart));
        source.scene.clips[0].tracks.push_back(
            {0, Property::kRotation, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, q.x, q.y, q.z, q.w}});
        const Cooked cooked(R"({"secondary_motion": {"tail": {"frequency": 2}}})", {source});
        const auto tail_at = [&](double t) {
            return evaluate_clip(cooked.rig, cooked.rig.clips[0], t).joints[1].rotation;
        };
        return angle_between(tail_at(0), tail_at(1));
    };
    EXPECT_LT(added_seam(2), 1e-6);
    EXPECT_GT(added_seam(40), 0.01);
}

TEST(SecondaryMotion, KeepsToItsLimitsAndItsClips) {
    const Cooked wild(R"({"secondary_motion": {"tail": {"frequency": 1, "damping": 0.05, "max_angle": 20}}})",
                      {swaying_tail(1)});
    double widest = 0;
    for (int i = 0; i <= 120; ++i)
        widest = std::max(widest,
                          angle_between(evaluate_clip(wild.rig, wild.rig.clips[0], i / 120.0).joints[1].rotation, {}));
    EXPECT_LT(widest, radians(20));
    EXPECT_GT(widest, radians(19.9));
    EXPECT_EQ(
        Cooked(R"({"secondary_motion": {"tail": {"clips": "pose"}}})", {swaying_tail(1)}).rig.clips[0].tracks.size(),
        1u);
    EXPECT_TRUE(raised(Cooked(R"({"secondary_motion": {"tale": {}}})", {swaying_tail(1)}).diagnostics,
                       codes::kUnknownName, {"'tail'"}));
    Source lone;
    add_node(lone, "belly");
    EXPECT_TRUE(
        raised(Cooked(R"({"secondary_motion": {"belly": {}}})", {lone}).diagnostics, codes::kBadValue, {"shift"}));
}

}  // namespace
}  // namespace rigbake::test
