// Constraints and ragdolls in the Bullet library, beyond the hinges and springs of mechanics_test.cpp.
#include "rbk/clip.h"
#include "tests/bake/physics/running.h"

namespace rigbake::test {
namespace {

using bullet::ForceMode;

/// A ball of 1 kg and 0.1 kg m^2 at the origin, without gravity, held to the world.
std::string held_ball(const std::string& constraint, const std::string& body = "") {
    return R"("gravity": [0, 0, 0], "bodies": {"ball": {"shape": "sphere", "radius": 0.5, "mass": 1, "sleep": "never")" +
           body + R"(}}, "constraints": {"tie": {"body": "ball", )" + constraint + "}}";
}

void load(Running& scene, Vec3 force, Vec3 torque, uint32_t steps) {
    for (uint32_t step = 0; step < steps; ++step) {
        scene.world.push(0, simulate::vector_of(force), ForceMode::kForce);
        scene.world.turn(0, simulate::vector_of(torque), ForceMode::kForce);
        scene.run(1);
    }
}

Vec3 turn_of(const Running& scene) {
    return rotation_vector(to_quat(scene.body("ball").placement.rotation)) * degrees(1);
}

TEST(Constraints, AFixedPairMovesAsOneBody) {
    Running scene(
        R"("gravity": [0, 0, 0], "bodies": {"a": {"shape": "box", "size": [1, 1, 1], "mass": 1}, "b": {"shape": "box", "size": [1, 1, 1], "mass": 3, "position": [0.5, 0, 0]}},
        "constraints": {"weld": {"type": "fixed", "body": "a", "to": "b"}})");
    scene.world.push(0, {0, 4, 0}, ForceMode::kImpulse, bullet::Vector{0.375f, 0, 0});
    scene.run(50);
    EXPECT_TRUE(near(scene.position("a"), {0, 1, 0}, 1e-3));
    EXPECT_TRUE(near(scene.position("b"), {0.5, 1, 0}, 1e-3));
    EXPECT_TRUE(scene.log.empty());
}

TEST(Constraints, EachConfigurableAxisIsLockedLimitedOrFree) {
    Running scene(held_ball(R"("type": "configurable", "linear": {"x": "free", "y": {"limits": [-0.1, 0.4]}})"));
    load(scene, {1, 5, 5}, {1, 1, 1}, 50);
    EXPECT_TRUE(near(scene.position("ball"), {kDt * kDt * 50 * 51 / 2, 0.4, 0}, 1e-3));
    EXPECT_TRUE(near(turn_of(scene), {}, 0.1));
    EXPECT_TRUE(near(vec3_of(scene.constraint().force), {0, -5, -5}, 0.01));
}

TEST(Constraints, AWideLimitHoldsAboutEveryAxis) {
    for (size_t axis = 0; axis < 3; ++axis) {
        for (const double sign : {1.0, -1.0}) {
            Running scene(held_ball(fmt::format(
                R"("type": "configurable", "linear": {{"x": "free"}}, "angular": {{"{}": {{"limits": [-90, 135]}}}})",
                "xyz"[axis])));
            Vec3 along;
            along[axis] = sign;
            load(scene, {}, along, 100);
            EXPECT_TRUE(near(turn_of(scene), along * (sign > 0 ? 135 : 90), 0.1)) << axis;
        }
    }
}

TEST(Constraints, ALinearMotorLiftsOnlyWhatItsForceCan) {
    for (const double pull : {5.0, 12.0}) {
        Running scene(
            held_ball(R"("type": "configurable", "linear": {"y": {"motor": {"velocity": 0.5, "force": 10}}})"));
        load(scene, {0, -pull, 0}, {}, 50);
        EXPECT_NEAR(scene.velocity("ball").y, pull < 10 ? 0.5 : 10 - pull, 1e-3);
    }
}

TEST(Constraints, AConeHoldsItsAngleInEveryDirectionAndItsTwist) {
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 0, -1}, normalised(Vec3{1, 0, 1}), Vec3{0, 1, 0}}) {
        Running scene(held_ball(R"("type": "cone", "swing": [45, 45], "limits": [-20, 20])"));
        load(scene, {}, axis, 100);
        EXPECT_TRUE(near(turn_of(scene), axis * (axis.y > 0 ? 20 : 45), 0.1));
    }
}

TEST(Constraints, ARopeIsSlackUntilItsLength) {
    Running scene(held_ball(R"("type": "spring", "to_anchor": [0, 1, 0], "limits": [0.5, 2])"));
    load(scene, {0, -10, 0}, {}, 10);
    EXPECT_NEAR(scene.velocity("ball").y, -2, 1e-4);
    load(scene, {0, -10, 0}, {}, 90);
    EXPECT_NEAR(scene.position("ball").y, -1, 1e-4);
    load(scene, {0, 10, 0}, {}, 40);
    EXPECT_NEAR(scene.position("ball").y, 0.5, 1e-4);
}

TEST(Constraints, TorqueIsJudgedAboutTheAnchorAndApartFromForce) {
    // 10 N on an arm of 2 m.
    for (const double break_torque : {19.8, 20.2}) {
        Running scene(held_ball(
            filled(R"("type": "fixed", "anchor": [-2, 0, 0], "break_force": 11, "break_torque": @)", {break_torque}),
            R"(, "inertia": [4, 4, 4])"));
        load(scene, {0, -10, 0}, {}, 20);
        EXPECT_EQ(scene.constraint().broken, break_torque < 20);
    }
}

TEST(Constraints, ALockedBodyStillBreaksItsConstraintToAnother) {
    for (const char* sides : {R"("body": "ball", "to": "post")", R"("body": "post", "to": "ball")"}) {
        Running scene(fmt::format(
            R"("bodies": {{"ball": {{"shape": "sphere", "radius": 0.5, "mass": 2, "lock": ["z", "rotation_x"]}},
            "post": {{"shape": "box", "size": [1, 1, 1], "position": [0, 0.5, 0]}}}},
            "constraints": {{"tie": {{"type": "fixed", {}, "break_force": 19}}}})",
            sides));
        scene.run(5);
        EXPECT_TRUE(scene.constraint().broken) << sides;
    }
}

TEST(Constraints, BodiesCollideOnceTheirConstraintBreaks) {
    Running scene(R"("bodies": {"box": {"shape": "box", "size": [1, 1, 1], "position": [0, 1, 0], "mass": 2},
        "floor": {"shape": "plane"}}, "constraints": {"weld": {"type": "fixed", "body": "box", "to": "floor", "break_force": 19}})");
    scene.run(100);
    const std::vector<bullet::Event> breaks = scene.logged(bullet::EventType::kBreak);
    ASSERT_EQ(breaks.size(), 1u);
    EXPECT_TRUE(breaks[0].constraint == 0 && breaks[0].body == scene["box"] && breaks[0].other == scene["floor"]);
    EXPECT_NEAR(scene.position("box").y, 0.5, 0.002);
}

TEST(Constraints, ARagdollTakesAPoseWithItsSpeedAndGivesItBack) {
    const Cooked& ragdoll = sample_ragdoll();
    const uint32_t joints = rbk_count(&ragdoll.asset, RBK_JOINT),
                   forearm = rbk_find(&ragdoll.asset, RBK_JOINT, "forearm_l");
    std::vector<rbk_transform> pose(rbk_rest_pose(&ragdoll.asset), rbk_rest_pose(&ragdoll.asset) + joints);
    store_floats(pose[forearm].rotation, to_quat(pose[forearm].rotation) * axis_angle({1, 0, 0}, 0.3));
    std::vector<rbk_matrix> now(joints), earlier(joints), read(joints);
    rbk_local_to_model(&ragdoll.asset, pose.data(), now.data(), joints);
    pose[0].translation[2] -= 0.3f;
    rbk_local_to_model(&ragdoll.asset, pose.data(), earlier.data(), joints);

    bullet::World world = world_for(ragdoll);
    const bullet::Instance instance = add_to(world, ragdoll, placed_at({5, 0, 0}, axis_angle({0, 1, 0}, kPi / 2)));
    EXPECT_FALSE(world.start_from_pose(instance, now.data(), nullptr, 0, joints - 1));
    ASSERT_TRUE(world.start_from_pose(instance, now.data(), earlier.data(), 0.1f, joints));
    for (uint32_t i = 0; const auto body = world.body(i); ++i)
        EXPECT_TRUE(near(vec3_of(body->velocity), {3, 0, 0}, 1e-3)) << i;

    pose.assign(rbk_rest_pose(&ragdoll.asset), rbk_rest_pose(&ragdoll.asset) + joints);
    for (const int steps : {0, 10}) {
        for (int step = 0; step < steps; ++step) world.step();
        world.accumulate(kDt * 0.9999);
        ASSERT_TRUE(world.read_pose(instance, pose.data(), read.data(), joints));
        const Vec3 flown{0, -kG * kDt * kDt * steps * (steps + 1) / 2, 3 * steps * kDt};
        for (const char* name : {"hips", "hand_l", "foot_r"}) {
            const uint32_t joint = rbk_find(&ragdoll.asset, RBK_JOINT, name);
            EXPECT_TRUE(
                near(from_runtime(read[joint]).origin, from_runtime(now[joint]).origin + flown, steps ? 0.05 : 1e-4))
                << name;
        }
        world.accumulate(kDt * 0.0001);
    }
}

}  // namespace
}  // namespace rigbake::test
