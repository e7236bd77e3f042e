// The character controller. The default one is 1.8 m tall and 0.3 m in radius, walks at 4 m/s and jumps at 5.
#include "tests/bake/physics/running.h"

namespace rigbake::test {
namespace {

/// `bodies` and `hero` are members of JSON objects.
std::string hero_among(const std::string& bodies, const std::string& hero = "") {
    return R"("bodies": {"floor": {"shape": "box", "size": [60, 1, 60], "position": [0, -0.5, 0]})" +
           (bodies.empty() ? "" : "," + bodies) + R"(}, "characters": {"hero": {)" + hero + "}}";
}

Vec3 soles(const Running& scene) { return scene.position("hero") - Vec3{0, 0.9, 0}; }

void hold(Running& scene, bullet::Vector walk, bool jump, uint32_t steps) {
    scene.world.steer(0, walk, jump);
    scene.run(steps);
}

constexpr const char* kWallAtOne = R"("wall": {"shape": "box", "size": [1, 40, 40], "position": [1.5, 0, 0]})";

TEST(Character, KnowsItsGroundAndJumpsOnlyFromIt) {
    Running scene(hero_among("", R"("position": [0, 2, 0])"));
    hold(scene, {}, true, 10);
    EXPECT_EQ(scene.character().ground, RBK_NONE);
    EXPECT_NEAR(scene.velocity("hero").y, -10 * kG * kDt, 1e-4);
    scene.run(90);
    EXPECT_EQ(scene.character().ground, scene["floor"]);
    EXPECT_TRUE(near(vec3_of(scene.character().normal), {0, 1, 0}, 1e-3));
    EXPECT_TRUE(near(soles(scene), {}, 0.003));
}

TEST(Character, KeepsItsFootingOnACompound) {
    Running scene(
        R"("bodies": {"island": {"colliders": [{"shape": "box", "size": [20, 0.3, 6], "position": [0, -0.15, 0]},
        {"shape": "sphere", "radius": 1, "position": [0, -2, 0]}]}}, "characters": {"hero": {"position": [-4, 0, 0], "height": 1.7}})");
    hold(scene, {1, 0, 0}, false, 100);
    EXPECT_EQ(scene.logged(bullet::EventType::kCollisionStay).size(), 99u);
}

TEST(Character, SlidesAlongAWallAndReportsTheHit) {
    Running scene(hero_among(kWallAtOne));
    hold(scene, {1, 0, 1}, false, 100);
    EXPECT_TRUE(near(soles(scene), {0.7, 0, 8 / std::sqrt(2.0)}, 0.005));
    const bullet::Event hit = scene.logged(bullet::EventType::kCollisionEnter).back();
    EXPECT_TRUE(hit.body == scene["hero"] && hit.other == scene["wall"]);
    EXPECT_TRUE(near(vec3_of(hit.normal), {-1, 0, 0}, 1e-3));
}

TEST(Character, JumpsOffAWallEvenWhileItSteersIntoIt) {
    for (const double wall_jump_speed : {3.0, 0.0}) {
        Running scene(hero_among(kWallAtOne, filled(R"("wall_jump_speed": @)", {wall_jump_speed})));
        hold(scene, {1, 0, 0}, true, 26);
        hold(scene, {1, 0, 0}, false, 1);
        EXPECT_EQ(scene.character().wall, scene["wall"]);
        EXPECT_TRUE(near(vec3_of(scene.character().normal), {-1, 0, 0}, 1e-3));
        hold(scene, {1, 0, 0}, true, 10);
        const Vec3 expected = wall_jump_speed > 0 ? Vec3{-3, 5 - 10 * kG * kDt, 0} : Vec3{0, 5 - 37 * kG * kDt, 0};
        EXPECT_TRUE(near(scene.velocity("hero"), expected, 0.02));
        EXPECT_NEAR(soles(scene).x, 0.7 - wall_jump_speed * 10 * kDt, 0.01);
    }
}

TEST(Character, CannotJumpAgainAwayFromAWall) {
    Running scene(hero_among(kWallAtOne, R"("position": [0.55, 0, 0])"));
    hold(scene, {}, true, 26);
    hold(scene, {}, false, 1);
    hold(scene, {}, true, 1);
    EXPECT_EQ(scene.character().wall, RBK_NONE);
    EXPECT_TRUE(near(scene.velocity("hero"), {0, 5 - 28 * kG * kDt, 0}, 1e-3));
}

TEST(Character, ClimbsAShaftFromWallToWall) {
    Running scene(hero_among(std::string(kWallAtOne) +
                             R"(, "other": {"shape": "box", "size": [1, 40, 40], "position": [-1.5, 0, 0]})"));
    hold(scene, {1, 0, 0}, true, 20);
    const double first = soles(scene).y;
    for (const float side : {-1.0f, 1.0f, -1.0f, 1.0f}) {
        scene.world.steer(0, {}, false);
        hold(scene, {side, 0, 0}, true, 20);
        EXPECT_EQ(scene.character().wall, scene[side > 0 ? "wall" : "other"]);
    }
    const double each = 5 * 20 * kDt - kG * kDt * kDt * 20 * 21 / 2;
    EXPECT_NEAR(soles(scene).y - first, 4 * each, 0.02);
}

TEST(Character, WalksUpALedgeNoTallerThanItsStep) {
    for (const double speed : {0.5, 4.0, 9.0}) {
        for (const double height : {0.05, 0.15, 0.29, 0.33, 0.5}) {
            Running scene(hero_among(
                filled(R"("ledge": {"shape": "box", "size": [20, @, 9], "position": [11, 0, 0]})", {2 * height}),
                filled(R"("speed": @)", {speed})));
            hold(scene, {1, 0, 0}, false, static_cast<uint32_t>(4 / speed / kDt));
            EXPECT_NEAR(soles(scene).y, height < 0.3 ? height : 0, 0.005) << height << " at " << speed;
            EXPECT_NEAR(soles(scene).x, height < 0.3 ? 4 : 0.7, height < 0.3 ? 0.2 : 0.005)
                << height << " at " << speed;
        }
    }
}

TEST(Character, StaysOnTheGroundDownStairsButFallsOffACliff) {
    Running scene(hero_among(R"("stairs": {"colliders": [{"shape": "box", "size": [2, 4.8, 4]},
        {"shape": "box", "size": [3, 4.4, 4]}, {"shape": "box", "size": [6, 4, 4]}]})",
                             R"("position": [0, 2.4, 0], "speed": 2)"));
    scene.world.steer(0, {1, 0, 0}, false);
    for (int step = 0; step < 65; ++step) {
        scene.run(1);
        EXPECT_EQ(scene.character().ground, scene["stairs"]) << step;
    }
    EXPECT_NEAR(soles(scene).y, 2, 0.005);
    scene.run(25);
    EXPECT_EQ(scene.character().ground, RBK_NONE);
    EXPECT_GT(soles(scene).y, 1);
    scene.run(50);
    EXPECT_EQ(scene.character().ground, scene["floor"]);
}

TEST(Character, ClimbsOnlySlopesWithinItsLimit) {
    for (const double angle : {48.0, 53.0, 75.0}) {
        Running scene(
            hero_among(filled(R"("hill": {"shape": "plane", "position": [1, 0, 0], "rotation": [0, 0, @]})", {angle})));
        hold(scene, {1, 0, 0}, false, 100);
        // Its capsule meets the hill short of the foot.
        const double level = 1 - 0.3 * std::tan(radians(angle / 2));
        EXPECT_NEAR(soles(scene).y, angle < 50 ? (8 - level) * std::sin(radians(angle)) : 0, angle < 50 ? 0.1 : 0.01)
            << angle;
    }
}

TEST(Character, SlidesDownASlopeThatIsTooSteep) {
    Running scene(
        R"("bodies": {"hill": {"shape": "plane", "rotation": [0, 0, 60]}}, "characters": {"hero": {"position": [0, 0.3, 0]}})");
    scene.run(50);
    EXPECT_EQ(scene.character().ground, RBK_NONE);
    // As a block without friction would.
    EXPECT_TRUE(near(scene.velocity("hero"), Vec3{-0.5, -std::sqrt(0.75), 0} * (kG * std::sqrt(0.75)), 0.1));
}

TEST(Character, RidesAPlatformAndKeepsItsSpeedInAJump) {
    Running scene(hero_among(R"("floor*": {"type": "kinematic", "velocity": [2, 0.5, 0]})"));
    scene.run(50);
    EXPECT_TRUE(near(soles(scene), {2, 0.5, 0}, 0.005));
    hold(scene, {}, true, 25);
    EXPECT_TRUE(near(soles(scene), {3, 0.75 + 1.2242, 0}, 0.005));
    scene.run(75);
    EXPECT_TRUE(near(soles(scene), {6, 1.5, 0}, 0.005));
}

TEST(Character, IsThrownByAPushAndStoppedByACeiling) {
    Running scene(hero_among(R"("roof": {"shape": "box", "size": [2, 1, 2], "position": [0, 2.8, 0]})"));
    hold(scene, {}, true, 12);
    EXPECT_LT(scene.velocity("hero").y, 0);
    EXPECT_LT(scene.logged(bullet::EventType::kCollisionEnter).back().normal.y, -0.7);
    scene.world.teleport(scene["hero"], placed_at({9, 0.9, 0}));
    scene.run(30);
    scene.world.push(scene["hero"], {2, 8, 0}, bullet::ForceMode::kVelocityChange);
    scene.run(20);
    EXPECT_TRUE(near(scene.velocity("hero"), {2, 8 - 20 * kG * kDt, 0}, 0.01));
}

TEST(Character, AirControlBlendsItsSteeringWithItsTakeOff) {
    Running scene(hero_among("", R"("air_control": 0.25)"));
    hold(scene, {1, 0, 0}, true, 5);
    hold(scene, {0, 0, 1}, true, 5);
    EXPECT_TRUE(near(scene.velocity("hero"), {3, 5 - 10 * kG * kDt, 1}, 1e-3));
}

TEST(Character, PushesACrateAlong) {
    Running scene(hero_among(R"("crate": {"shape": "box", "size": [2, 1, 2], "position": [2, 0.5, 0], "mass": 10})",
                             R"("speed": 1)"));
    hold(scene, {1, 0, 0}, false, 150);
    EXPECT_GT(soles(scene).x, 2.5);
    EXPECT_NEAR(scene.position("crate").x - soles(scene).x, 1.3, 0.02);
}

}  // namespace
}  // namespace rigbake::test
