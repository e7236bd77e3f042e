// The Bullet library against the closed forms of mechanics. Each step adds gravity to the velocity and then moves.
#include "formats/base/euler.h"
#include "tests/bake/physics/running.h"

namespace rigbake::test {
namespace {

using bullet::EventType;
using bullet::ForceMode;

/// The mean time between the rising zero crossings of `measure`.
double period_of(Running& scene, uint32_t steps, const std::function<double()>& measure) {
    std::vector<double> crossings;
    for (uint32_t step = 0; step < steps; ++step) {
        const double before = measure();
        scene.run(1);
        const double after = measure();
        if (before < 0 && after >= 0) crossings.push_back((step + before / (before - after)) * kDt);
    }
    return crossings.size() < 3 ? 0
                                : (crossings.back() - crossings.front()) / static_cast<double>(crossings.size() - 1);
}

/// A body whose centre is half a metre above a slope.
std::string on_slope(double angle, const std::string& shape) {
    const double x = -0.5 * std::sin(radians(angle)), y = 0.5 * std::cos(radians(angle));
    return filled(R"("materials": {"default": {"static_friction": 0.6, "dynamic_friction": 0.4}}, "bodies": {
        "slope": {"shape": "box", "size": [40, 1, 10], "position": [@, @, 0], "rotation": [0, 0, @]},
        "it": {"mass": 2, "position": [@, @, 0], "rotation": [0, 0, @], )",
                  {-x, -y, angle, x, y, angle}) +
           shape + "}}";
}

constexpr const char* kUnitCube = R"("shape": "box", "size": [1, 1, 1])";

/// About its hinge: m (w^2 / 3 + t^2 / 12).
constexpr double kDoorInertia = 20 * (1.0 / 3 + 0.05 * 0.05 / 12);

std::string hinged_door(const std::string& hinge) {
    return R"("bodies": {"door": {"shape": "box", "size": [1, 2, 0.05], "position": [0.5, 1, 0], "mass": 20, "sleep": "never"}},
        "constraints": {"hinge": {"type": "hinge", "body": "door", "anchor": [0, 1, 0], )" +
           hinge + "}}";
}

/// Returns the widest angle on the way.
double twist_door(Running& scene, float torque, uint32_t steps) {
    double widest = 0;
    for (uint32_t step = 0; step < steps; ++step) {
        scene.world.turn(0, {0, torque, 0}, ForceMode::kForce);
        scene.run(1);
        const Vec3 centre = scene.position("door");
        widest = std::max(widest, std::abs(std::atan2(-centre.z, centre.x)));
    }
    return widest;
}

TEST(Mechanics, FreeFall) {
    Running scene(R"("bodies": {"ball": {"shape": "sphere", "radius": 0.5, "mass": 1}})");
    scene.run(50);
    EXPECT_TRUE(near(scene.position("ball"), {0, -kG * kDt * kDt * 50 * 51 / 2, 0}, 1e-4));
}

TEST(Mechanics, TheFourForceModes) {
    for (const auto& [mode, pushes, speed] : {std::tuple{ForceMode::kForce, 50, 5.0},
                                              {ForceMode::kAcceleration, 50, 10.0},
                                              {ForceMode::kImpulse, 1, 5.0},
                                              {ForceMode::kVelocityChange, 1, 10.0}}) {
        Running scene(
            R"("gravity": [0, 0, 0], "bodies": {"ball": {"shape": "sphere", "radius": 0.5, "mass": 2, "sleep": "asleep"}})");
        for (int step = 0; step < 60; ++step) {
            if (step < pushes) scene.world.push(0, {10, 0, 0}, mode);
            scene.run(1);
        }
        EXPECT_TRUE(near(scene.velocity("ball"), {speed, 0, 0}, 1e-4)) << static_cast<int>(mode);
    }
}

TEST(Mechanics, DragSlowsAndSetsATerminalSpeed) {
    Running scene(R"("bodies": {"ball": {"shape": "sphere", "radius": 0.5, "mass": 3, "drag": 2, "angular_drag": 4,
        "velocity": [10, 0, 0], "angular_velocity": [0, 0, 720]}})");
    scene.run(50);
    EXPECT_NEAR(scene.velocity("ball").x, 10 * std::pow(0.96, 50), 1e-3);
    EXPECT_NEAR(scene.spin("ball").z, 4 * kPi * std::pow(0.92, 50), 1e-3);
    scene.run(350);
    EXPECT_NEAR(scene.velocity("ball").y, -kG * 0.96 / 2, 1e-3);
}

TEST(Mechanics, StaticFrictionHoldsBelowItsAngle) {
    for (const double angle : {30.5, 31.5}) {
        Running scene(on_slope(angle, kUnitCube));
        const Vec3 start = scene.position("it");
        scene.run(100);
        const double moved = distance(scene.position("it"), start);
        EXPECT_TRUE(angle < degrees(std::atan(0.6)) ? moved < 0.001 : moved > 1) << angle << ": " << moved;
    }
}

TEST(Mechanics, DynamicFrictionSetsTheAccelerationDownASlope) {
    Running scene(on_slope(35, kUnitCube));
    scene.run(100);
    const double expected = kG * (std::sin(radians(35)) - 0.4 * std::cos(radians(35)));
    EXPECT_NEAR(length(scene.velocity("it")) / 2, expected, 0.02 * expected);
}

TEST(Mechanics, FrictionStopsASlidingBox) {
    Running scene(on_slope(0, std::string(kUnitCube) + R"(, "velocity": [5, 0, 0])"));
    scene.run(100);
    const double expected = 25 / (2 * 0.4 * kG) - 5 * kDt / 2;
    EXPECT_TRUE(near(scene.position("it"), {expected, 0.5, 0}, 0.01 * expected));
}

TEST(Mechanics, ASolidBallRollsDownASlope) {
    Running scene(on_slope(20, R"("shape": "sphere", "radius": 0.5)"));
    scene.run(100);
    const double expected = 5.0 / 7 * kG * std::sin(radians(20));
    EXPECT_NEAR(length(scene.velocity("it")) / 2, expected, 0.001 * expected);
}

TEST(Mechanics, BounceIsTheSameWhereverTheStepLands) {
    constexpr uint32_t kBalls = 200;
    const auto height = [](uint32_t ball) { return 1 + 4.0 * ball / (kBalls - 1); };
    std::string bodies;
    for (uint32_t i = 0; i < kBalls; ++i) {
        bodies += filled(R"("b@": {"shape": "sphere", "radius": 0.25, "mass": 1, "position": [@, @, @]},)",
                         {1.0 * i, 1.0 * (i % 15) - 7, height(i) + 0.25, std::floor(i / 15.0) - 7});
    }
    Running scene(R"("materials": {"default": {"bounce": 0.8}}, "bodies": {)" + bodies +
                  R"("floor": {"shape": "box", "size": [20, 1, 20], "position": [0, -0.5, 0]}})");
    std::vector<double> before(kBalls), ratio(kBalls), top(kBalls);
    for (int step = 0; step < 100; ++step) {
        scene.run(1);
        for (uint32_t i = 0; i < kBalls; ++i) {
            const double rising = scene.velocity(i).y;
            if (ratio[i] == 0 && rising > 0) ratio[i] = -rising / before[i];
            if (ratio[i] > 0) top[i] = std::max(top[i], scene.position(i).y - 0.25);
            before[i] = rising;
        }
    }
    for (uint32_t i = 0; i < kBalls; ++i) {
        EXPECT_NEAR(ratio[i], 0.8, 1e-3) << height(i);
        EXPECT_NEAR(top[i] / (0.64 * height(i)), 1, 0.03) << height(i);
    }
}

TEST(Mechanics, AnElasticHitKeepsMomentumAndEnergy) {
    Running scene(R"("gravity": [0, 0, 0], "materials": {"default": {"bounce": 1}}, "bodies": {
        "light": {"shape": "sphere", "radius": 0.5, "mass": 1, "position": [-2.03, 0, 0], "velocity": [4, 0, 0]},
        "heavy": {"shape": "sphere", "radius": 0.5, "mass": 3}})");
    scene.run(30);
    EXPECT_TRUE(near(scene.velocity("light"), {-2, 0, 0}, 1e-4));
    EXPECT_TRUE(near(scene.velocity("heavy"), {2, 0, 0}, 1e-4));
}

TEST(Mechanics, ARestingCubePressesWithItsWeightAndSleeps) {
    Running scene(on_slope(0, kUnitCube));
    scene.run(96);
    EXPECT_TRUE(near(scene.position("it"), {0, 0.5, 0}, 0.001));
    EXPECT_NEAR(scene.log.back().impulse / kDt, 2 * kG, 0.001 * 2 * kG);
    EXPECT_FALSE(scene.body("it").asleep);
    scene.run(11);
    EXPECT_TRUE(scene.body("it").asleep);
}

TEST(Mechanics, ATriggerFollowsItsShapeStepByStep) {
    Running scene(R"("gravity": [0, 0, 0], "bodies": {"zone": {"shape": "sphere", "radius": 1, "trigger": true},
        "ball": {"shape": "sphere", "radius": 0.25, "mass": 1, "position": [-3.01, 0, 0], "velocity": [2, 0, 0]},
        "in_its_box": {"shape": "sphere", "radius": 0.25, "mass": 1, "position": [-3, 1, 1], "velocity": [2, 0, 0]}})");
    std::string found;
    for (int step = 1; step <= 150; ++step) {
        scene.run(1);
        found += scene.world.events().empty() ? '.' : "???ESX?"[static_cast<int>(scene.log.back().type)];
    }
    // The surfaces cross between steps 44 and 45, and between 106 and 107.
    EXPECT_EQ(found, std::string(44, '.') + 'E' + std::string(61, 'S') + 'X' + std::string(43, '.'));
    for (const bullet::Event& event : scene.log)
        EXPECT_TRUE(event.body == scene["zone"] && event.other == scene["ball"]);
    EXPECT_TRUE(near(scene.velocity("ball"), {2, 0, 0}, 0));
}

TEST(Mechanics, EachOf32LayersStopsOrPasses) {
    const auto name = [](int layer) { return layer % 32 == 0 ? "\"default\"" : fmt::format("\"l{}\"", layer); };
    for (const bool ignored : {false, true}) {
        std::string layers, bodies;
        for (int i = 0; i < 32; ++i) {
            layers += fmt::format(R"({}{}: {{"ignores": [{}]}})", i ? "," : "", name(i), name(ignored ? i + 1 : i));
            bodies += fmt::format(
                R"({0}"ball{1}": {{"shape": "sphere", "radius": 0.25, "mass": 1, "position": [{1}, 0.5, 0], "layer": {2}}},
                "pad{1}": {{"shape": "box", "size": [0.9, 0.5, 1], "position": [{1}, -0.25, 0], "layer": {3}}})",
                i ? "," : "", i, name(i), name(i + 1));
        }
        Running scene(fmt::format(R"("layers": {{{}}}, "bodies": {{{}}})", layers, bodies));
        scene.run(50);
        for (uint32_t i = 0; i < 32; ++i)
            EXPECT_NEAR(scene.position(2 * i).y, ignored ? 0.5 - 5.0031 : 0.25, 0.002) << i;
    }
}

TEST(Mechanics, APendulumKeepsItsPeriod) {
    const double angle = radians(10);
    Running scene(filled(
        R"("bodies": {"bob": {"shape": "sphere", "radius": 0.05, "mass": 1, "position": [@, @, 0], "sleep": "never"}},
        "constraints": {"pivot": {"type": "hinge", "body": "bob", "anchor": [0, 0, 0], "axis": [0, 0, 1]}})",
        {std::sin(angle), -std::cos(angle)}));
    const double expected = 2 * kPi * std::sqrt(1.001 / kG) * (1 + angle * angle / 16);
    EXPECT_NEAR(period_of(scene, 500, [&] { return scene.position("bob").x; }), expected, 0.001 * expected);
}

TEST(Mechanics, AMotorSpeedsADoorUpAndThenHoldsItsSpeed) {
    Running scene(hinged_door(filled(R"("motor": {"velocity": @, "force": 5})", {degrees(2)})));
    scene.run(50);
    EXPECT_NEAR(scene.spin("door").y, 5 / kDoorInertia, 0.005 * 5 / kDoorInertia);
    scene.run(200);
    EXPECT_NEAR(scene.spin("door").y, 2, 0.01);
}

TEST(Mechanics, ALimitStopsADoor) {
    Running scene(hinged_door(R"("limits": [-30, 90])"));
    EXPECT_NEAR(degrees(twist_door(scene, 50, 150)), 90, 0.1);
    EXPECT_NEAR(degrees(scene.constraint().angles.x), 90, 0.1);
    twist_door(scene, -50, 150);
    EXPECT_NEAR(degrees(scene.constraint().angles.x), -30, 0.1);
}

TEST(Mechanics, ASpringSwingsADoorAndBalancesATorque) {
    Running swinging(hinged_door(R"("spring": {"stiffness": 50, "target": 10})"));
    const double period = 2 * kPi * std::sqrt(kDoorInertia / 50);
    EXPECT_NEAR(period_of(swinging, 500, [&] { return swinging.spin("door").y; }), period, 0.005 * period);
    Running damped(hinged_door(R"("spring": {"stiffness": 50, "damping": 30})"));
    twist_door(damped, 10, 400);
    EXPECT_NEAR(damped.constraint().angles.x, 0.2, 0.001);
}

TEST(Mechanics, AWeightOnASpringHasItsPeriodAndItsSag) {
    const auto hanging = [](double stiffness, double damping) {
        return filled(
            R"("bodies": {"weight": {"shape": "sphere", "radius": 0.1, "mass": 1, "position": [0, -1, 0], "sleep": "never"}},
            "constraints": {"coil": {"type": "spring", "body": "weight", "to_anchor": [0, 0, 0],
                                     "spring": {"stiffness": @, "damping": @}}})",
            {stiffness, damping});
    };
    Running free(hanging(100, 0));
    EXPECT_NEAR(period_of(free, 250, [&] { return free.velocity("weight").y; }), 2 * kPi / 10, 0.005 * 2 * kPi / 10);
    for (const double stiffness : {1e2, 1e3, 1e4, 1e5}) {
        Running damped(hanging(stiffness, 10));
        damped.run(200);
        EXPECT_NEAR(-1 - damped.position("weight").y, kG / stiffness, 0.005 * kG / stiffness) << stiffness;
    }
}

TEST(Mechanics, AConstraintBreaksAtItsForceInAnyDirection) {
    for (const Vec3 direction : {Vec3{1, 0, 0}, Vec3{1, 1, 1} / std::sqrt(3.0)}) {
        for (const double force : {99.0, 101.0}) {
            Running scene(R"("gravity": [0, 0, 0], "bodies": {"box": {"shape": "box", "size": [1, 1, 1], "mass": 5}},
                "constraints": {"weld": {"type": "fixed", "body": "box", "break_force": 100}})");
            for (int step = 0; step < 20; ++step) {
                scene.world.push(0, simulate::vector_of(direction * force), ForceMode::kForce);
                scene.run(1);
            }
            EXPECT_EQ(scene.constraint().broken, force > 100);
            EXPECT_EQ(scene.logged(EventType::kBreak).size(), force > 100 ? 1u : 0u);
            // It holds for the step in which it breaks.
            EXPECT_NEAR(length(scene.velocity("box")), force > 100 ? 19 * kDt * force / 5 : 0, 1e-3);
        }
    }
}

TEST(Mechanics, ContinuousCollisionStopsEveryFastBall) {
    const auto passing = [](const char* continuous) {
        std::string bodies;
        for (int i = 0; i < 50; ++i) {
            bodies +=
                filled(
                    R"("b@": {"shape": "sphere", "radius": 0.05, "mass": 0.1, "position": [@, @, 0], "velocity": [100, 0, 0],
                "continuous": )",
                    {1.0 * i, -5.01 - 0.04 * i, 0.2 * i - 5}) +
                continuous + "},";
        }
        Running scene(R"("gravity": [0, 0, 0], "bodies": {)" + bodies +
                      R"("wall": {"shape": "box", "size": [0.05, 12, 4]}})");
        scene.run(20);
        int passed = 0;
        for (uint32_t i = 0; i < 50; ++i) passed += scene.position(i).x > 0;
        return passed;
    };
    EXPECT_EQ(passing("true"), 0);
    EXPECT_GE(passing("false"), 45);
}

TEST(Mechanics, ACharacterStandsStillOnASlopeAndWalksItAtFullSpeed) {
    for (const double angle : {30.0, -30.0}) {
        Running scene(filled(R"("bodies": {"slope": {"shape": "box", "size": [40, 1, 10], "rotation": [0, 0, @]}},
            "characters": {"hero": {"position": [0, @, 0], "speed": 3}})",
                             {angle, 0.8 / std::cos(radians(angle)) - 0.3}));
        const Vec3 start = scene.position("hero");
        scene.run(150);
        EXPECT_TRUE(near(scene.position("hero"), start, 0.001)) << angle;
        scene.world.steer(0, {1, 0, 0}, false);
        scene.run(100);
        EXPECT_TRUE(near(scene.position("hero") - start,
                         Vec3{std::cos(radians(angle)), std::sin(radians(angle)), 0} * 6, 0.001))
            << angle;
    }
}

TEST(Mechanics, AJumpIsLowerIfItIsReleasedEarly) {
    const auto rise = [](double speed) { return speed * speed / (2 * kG) - speed * kDt / 2; };
    const double speed_at_release = 5 - 10 * kG * kDt;
    for (const auto& [held, expected] :
         {std::pair{50, rise(5)}, {10, rise(5) - rise(speed_at_release) + rise(speed_at_release / 2)}}) {
        Running scene(R"("bodies": {"floor": {"shape": "plane"}}, "characters": {"hero": {}})");
        scene.run(5);
        double top = 0;
        for (int step = 0; step < 80; ++step) {
            scene.world.steer(0, {}, step < held);
            scene.run(1);
            top = std::max(top, scene.position("hero").y - 0.9);
        }
        EXPECT_NEAR(top, expected, 0.002) << held;
        EXPECT_EQ(scene.character().ground, scene["floor"]);
    }
}

TEST(Mechanics, ADroppedRagdollEndsWholeAndAsleep) {
    const Cooked& ragdoll = sample_ragdoll();
    for (int drop = 0; drop < 20; ++drop) {
        bullet::World world = world_for(ragdoll);
        add_to(world, ragdoll, placed_at({0, 2, 0}, from_euler({18.0 * drop + 5, 47.0 * drop, 7.0 * drop})));
        world.add_floor(0);
        for (int step = 0; step < 500; ++step) world.step();
        double widest = 0, awake = 0;
        for (uint32_t i = 0; const auto constraint = world.constraint(i); ++i)
            widest = std::max<double>(widest, constraint->gap);
        for (uint32_t i = 0; const auto body = world.body(i); ++i) {
            awake += !body->asleep;
            EXPECT_GE(body->placement.position[1], 0) << drop;
        }
        EXPECT_LT(widest, 0.005) << drop;
        EXPECT_EQ(awake, 0) << drop;
    }
}

}  // namespace
}  // namespace rigbake::test
