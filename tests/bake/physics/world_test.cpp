// What a game does to a running world, and what it hears back.
#include "tests/bake/physics/running.h"

namespace rigbake::test {
namespace {

using bullet::EventType;
using bullet::ForceMode;

/// A 2 kg unit cube called "box" on a slab called "floor". Each argument adds members to a JSON object.
std::string box_on_floor(const std::string& box = "", const std::string& bodies = "") {
    return R"("layers": {"props": {}}, "bodies": {"floor": {"shape": "box", "size": [40, 1, 40], "position": [0, -0.5, 0]},
        "box": {"shape": "box", "size": [1, 1, 1], "position": [0, 0.5, 0], "mass": 2, "layer": "props")" +
           box + "}" + bodies + "}";
}

TEST(World, TheAccumulatorGivesWholeStepsAndEachBodyItsOwnInterpolation) {
    Running scene(
        R"("gravity": [0, 0, 0], "bodies": {"none": {"shape": "sphere", "radius": 0.5, "interpolation": "none"}, "behind": {"shape": "sphere", "radius": 0.5, "position": [0, 2, 0]},
        "ahead": {"shape": "sphere", "radius": 0.5, "interpolation": "extrapolate", "position": [0, 4, 0]},
        "*": {"mass": 1, "velocity": [3, 0, 0]}})");
    uint32_t steps = 0;
    for (int frame = 1; frame <= 144; ++frame) {
        const uint32_t due = scene.world.accumulate(1.0 / 144);
        scene.run(due);
        steps += due;
        const double seconds = frame / 144.0;
        EXPECT_NEAR(scene.body("none").drawn.position[0], 3 * steps * kDt, 1e-5);
        EXPECT_NEAR(scene.body("behind").drawn.position[0], 3 * std::max(0.0, seconds - kDt), 1e-5);
        EXPECT_NEAR(scene.body("ahead").drawn.position[0], 3 * seconds, 1e-5);
    }
    EXPECT_EQ(steps, 50u);
    EXPECT_EQ(scene.world.accumulate(60, 5), 5u);
    EXPECT_EQ(scene.world.accumulate(0.01), 0u);
}

TEST(World, TakesItsStepAndGravityFromTheAsset) {
    Running scene(
        R"("step_rate": 120, "gravity": [3, 0, 0], "bodies": {"half": {"shape": "sphere", "radius": 0.5, "gravity_factor": 0.5},
        "rail": {"shape": "sphere", "radius": 0.5, "position": [0, 5, 0], "lock": ["x", "rotation_z"]}, "*": {"mass": 1}})");
    scene.world.turn(scene["rail"], {1, 0, 1}, ForceMode::kVelocityChange);
    scene.run(120);
    EXPECT_TRUE(near(scene.velocity("half"), {1.5, 0, 0}, 1e-5));
    EXPECT_TRUE(near(scene.position("rail"), {0, 5, 0}, 0));
    EXPECT_TRUE(near(scene.spin("rail"), {1, 0, 0}, 1e-5));
}

TEST(World, APushOffCentreTurnsAHullByItsTrueInertia) {
    Running scene(R"("gravity": [0, 0, 0], "bodies": {"gem": {"mass": 1, "shape": "hull",
        "points": [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]]}})");
    scene.world.push(0, {0, 0.1f, 0}, ForceMode::kImpulse, bullet::Vector{1, 0, 0});
    scene.run(1);
    // An octahedron's moment is m r^2 / 5.
    EXPECT_TRUE(near(scene.spin("gem"), {0, 0, 0.1 / 0.2}, 1e-4));
    EXPECT_TRUE(near(scene.velocity("gem"), {0, 0.1, 0}, 1e-6));
}

TEST(World, AnExplosionFadesWithDistanceAndHeedsLayers) {
    Running scene(
        R"("gravity": [0, 0, 0], "layers": {"safe": {}}, "bodies": {"near": {"shape": "sphere", "radius": 0.25, "position": [1, 0, 0], "sleep": "asleep"},
        "far": {"shape": "sphere", "radius": 0.25, "position": [0, 0, -3]}, "beyond": {"shape": "sphere", "radius": 0.25, "position": [0, 4.5, 0]}, "spared": {"shape": "sphere", "radius": 0.25, "position": [-1, 0, 0], "layer": "safe"},
        "*": {"mass": 2}})");
    EXPECT_TRUE(scene.world.explode({}, 4, 8, ForceMode::kImpulse, 1));
    scene.run(1);
    EXPECT_TRUE(near(scene.position("near"), {1 + 3 * kDt, 0, 0}, 1e-5));
    EXPECT_TRUE(near(scene.velocity("far"), {0, 0, -1}, 1e-5));
    EXPECT_TRUE(near(scene.velocity("beyond"), {}, 0));
    EXPECT_TRUE(near(scene.velocity("spared"), {}, 0));
}

TEST(World, ABodySleepsUntilItIsWokenOrHit) {
    Running scene(
        R"("bodies": {"woken": {"sleep": "asleep", "shape": "sphere", "radius": 0.5}, "hit": {"sleep": "asleep", "shape": "sphere", "radius": 0.5, "position": [5, 0, 0]},
        "hammer": {"shape": "sphere", "radius": 0.5, "position": [5, 10, 0]}, "drifter": {"shape": "sphere", "radius": 0.5, "position": [0, 0, 9], "gravity_factor": 0, "velocity": [0.2, 0, 0]},
        "*": {"mass": 1}})");
    scene.run(50);
    EXPECT_TRUE(near(scene.position("woken"), {}, 0));
    EXPECT_TRUE(near(scene.position("hit"), {5, 0, 0}, 0));
    EXPECT_TRUE(scene.world.set_asleep(scene["woken"], false));
    scene.run(150);
    EXPECT_NEAR(scene.velocity("woken").y, -3 * kG, 1e-3);
    EXPECT_LT(scene.position("hit").y, -10);
    EXPECT_NEAR(scene.position("drifter").x, 0.8, 1e-4);
    EXPECT_TRUE(scene.world.set_asleep(scene["woken"], true));
    const Vec3 stopped = scene.position("woken");
    scene.run(10);
    EXPECT_TRUE(near(scene.position("woken"), stopped, 0));
}

TEST(World, ABodySwitchesBetweenKinematicAndDynamic) {
    Running scene(box_on_floor(R"(, "type": "kinematic")"));
    EXPECT_FALSE(scene.world.push(1, {0, 1, 0}, ForceMode::kImpulse));
    EXPECT_TRUE(scene.world.teleport(1, placed_at({0, 8, 0})));
    scene.run(10);
    EXPECT_TRUE(scene.world.set_kinematic(1, false));
    scene.run(50);
    EXPECT_NEAR(scene.position("box").y, 8 - 5.0031, 1e-4);
    EXPECT_TRUE(scene.world.set_kinematic(1, true));
    scene.run(50);
    EXPECT_NEAR(scene.position("box").y, 8 - 5.0031, 1e-4);
    EXPECT_TRUE(scene.world.set_kinematic(1, false));
    scene.run(150);
    EXPECT_NEAR(scene.position("box").y, 0.5, 0.002);
    EXPECT_FALSE(scene.world.set_kinematic(scene["floor"], true));
}

TEST(World, AKinematicBodyTravelsAndCarriesWhatRestsOnIt) {
    Running scene(box_on_floor("", R"(, "floor*": {"travel": [2, 1, 0], "travel_seconds": 2})"));
    for (const double seconds : {1.0, 2.0, 3.0}) {
        scene.run(50);
        const Vec3 moved = Vec3{2, 1, 0} * ((1 - std::cos(kPi * seconds / 2)) / 2);
        EXPECT_TRUE(near(scene.position("floor"), moved - Vec3{0, 0.5, 0}, 1e-4));
        EXPECT_TRUE(near(scene.position("box"), moved + Vec3{0, 0.5, 0}, 0.005));
    }
}

TEST(World, AMovedBodyPushesOneThatSleeps) {
    Running scene(
        box_on_floor(R"(, "sleep": "asleep")",
                     R"(, "ram": {"type": "kinematic", "shape": "box", "size": [1, 1, 1], "position": [-2, 0.5, 0]})"));
    for (int step = 1; step <= 150; ++step) {
        EXPECT_TRUE(scene.world.move(scene["ram"], placed_at({-2 + step * kDt, 0.5, 0})));
        scene.run(1);
    }
    scene.run(50);
    EXPECT_TRUE(near(scene.position("ram"), {1, 0.5, 0}, 1e-6));
    // It coasts on from 1 m/s.
    EXPECT_NEAR(scene.position("box").x, 2 + 1 / (2 * 0.6 * kG) - kDt / 2, 0.01);
}

TEST(World, ASleepingBodyFallsWhenItsSupportGoes) {
    for (const bool teleports : {true, false}) {
        Running scene(box_on_floor("", R"(, "floor*": {"type": "kinematic"})"));
        scene.run(150);
        ASSERT_TRUE(scene.body("box").asleep);
        teleports ? scene.world.teleport(0, placed_at({0, -100, 0})) : scene.world.move(0, placed_at({0, -100, 0}));
        scene.run(50);
        EXPECT_LT(scene.position("box").y, -4) << teleports;
    }
}

TEST(World, PairsAndLayersAreIgnoredEvenWhileTheyTouch) {
    for (const bool by_layer : {false, true}) {
        Running scene(box_on_floor());
        const auto ignore = [&](bool ignored) {
            return by_layer ? scene.world.ignore_layers(1, 0, ignored) : scene.world.ignore_bodies(1, 0, ignored);
        };
        scene.run(150);
        EXPECT_TRUE(ignore(true));
        scene.run(50);
        EXPECT_NEAR(scene.position("box").y, 0.5 - 5.0031, 0.001);
        EXPECT_EQ(scene.logged(EventType::kCollisionExit).size(), 1u);
        EXPECT_TRUE(ignore(false));
        scene.world.teleport(1, placed_at({0, 0.6, 0}));
        scene.world.set_velocity(1, {}, {});
        scene.run(50);
        EXPECT_NEAR(scene.position("box").y, 0.5, 0.001);
    }
    Running baked(box_on_floor() + R"(, "ignored_pairs": [["box", "floor"]])");
    baked.run(50);
    EXPECT_NEAR(baked.position("box").y, 0.5 - 5.0031, 0.001);
}

TEST(World, ACollisionEntersStaysAndExitsWithItsPointsNormalAndSpeed) {
    Running scene(box_on_floor());
    scene.world.teleport(1, placed_at({3, 1.5, 0}));
    uint32_t steps = 0;
    for (; scene.log.empty() && steps < 50; ++steps) scene.run(1);
    ASSERT_EQ(scene.log.size(), 1u);
    const bullet::Event hit = scene.log[0];
    EXPECT_TRUE(hit.type == EventType::kCollisionEnter && hit.body == scene["box"] && hit.other == scene["floor"]);
    EXPECT_NEAR(steps * kDt, std::sqrt(2 / kG), 2 * kDt);
    EXPECT_TRUE(near(vec3_of(hit.normal), {0, 1, 0}, 1e-5));
    EXPECT_TRUE(near(vec3_of(hit.relative_velocity), {0, -kG * kDt * (steps - 1), 0}, 1e-4));
    ASSERT_EQ(hit.point_count, 4u);
    for (const bullet::Vector point : hit.points)
        EXPECT_TRUE(near({std::abs(point.x - 3), point.y, std::abs(point.z)}, {0.5, 0, 0.5}, 0.06));

    scene.run(200);
    EXPECT_EQ(scene.logged(EventType::kCollisionStay).size(), 200u);
    scene.world.push(1, {0, 5, 0}, ForceMode::kVelocityChange);
    scene.run(10);
    EXPECT_EQ(scene.logged(EventType::kCollisionEnter).size(), 1u);
    EXPECT_EQ(scene.log.back().type, EventType::kCollisionExit);
}

TEST(World, EachColliderOfACompoundHasItsOwnMaterialAndLayer) {
    Running scene(
        R"("layers": {"ghost": {"only": ["ghost"]}}, "materials": {"rubber": {"bounce": 0.5, "bounce_combine": "maximum"}},
        "bodies": {"a": {"shape": "sphere", "radius": 0.25, "position": [0, 1.25, 0]}, "b": {"shape": "sphere", "radius": 0.25, "position": [2, 1.25, 0]}, "c": {"shape": "sphere", "radius": 0.25, "position": [4, 1.25, 0]},
        "*": {"mass": 1}, "ground": {"colliders": [
            {"name": "dead", "shape": "box", "size": [2, 1, 2], "position": [0, -0.5, 0]},
            {"name": "lively", "shape": "box", "size": [2, 1, 2], "position": [2, -0.5, 0], "material": "rubber"},
            {"name": "hole", "shape": "box", "size": [2, 1, 2], "position": [4, -0.5, 0], "layer": "ghost"}]}})");
    scene.run(34);
    EXPECT_NEAR(scene.position("a").y, 0.25, 0.005);
    EXPECT_NEAR(scene.position("b").y, 0.25 + 0.25, 0.03);
    EXPECT_LT(scene.position("c").y, -1);
    const std::vector<bullet::Event> hits = scene.logged(EventType::kCollisionEnter);
    ASSERT_EQ(hits.size(), 2u);
    EXPECT_EQ(hits[1].other_collider, scene.cooked.find(RBK_PHYSICS_COLLIDER, "lively"));
}

TEST(World, FrictionCombinesInFourWaysWithinAnAssetAndBetweenTwo) {
    const std::string floor =
        R"("floor": {"shape": "box", "size": [40, 1, 40], "position": [0, -0.5, 0], "material": "rough"})";
    const std::string box =
        R"("box": {"shape": "box", "size": [1, 0.2, 1], "position": [0, 0.1, 0], "mass": 1, "velocity": [5, 0, 0]})";
    for (const auto& [mode, friction] :
         {std::pair{"average", 0.6}, {"minimum", 0.4}, {"multiply", 0.32}, {"maximum", 0.8}}) {
        const std::string materials = fmt::format(
            R"("materials": {{"default": {{"friction": 0.4, "friction_combine": "{}"}}, "rough": {{"friction": 0.8}}}})",
            mode);
        Running together(fmt::format(R"({}, "bodies": {{{}, {}}})", materials, box, floor));
        const Cooked ground(fmt::format(R"({{"physics": {{{}, "bodies": {{{}}}}}}})", materials, floor));
        Running apart(fmt::format(R"({}, "bodies": {{{}}})", materials, box));
        add_to(apart.world, ground);
        for (Running* scene : {&together, &apart}) {
            scene->run(25);
            EXPECT_NEAR(scene->velocity("box").x, 5 - friction * kG / 2, 0.02) << mode;
        }
    }
}

TEST(World, FrictionCanDependOnTheDirection) {
    for (const Vec3 heading : {Vec3{1, 0, 0}, Vec3{0, 0, 1}}) {
        Running scene(box_on_floor(R"(, "friction_scale": [0.1, 1, 1])"));
        scene.world.set_velocity(1, simulate::vector_of(heading * 5), {});
        scene.run(25);
        EXPECT_NEAR(length(scene.velocity("box")), 5 - (heading.x > 0 ? 0.1 : 1) * 0.6 * kG / 2, 0.05) << heading.x;
    }
}

/// A square of 20 m in 800 triangles, as the members of a body.
std::string tiled_ground() {
    std::string points, triangles;
    for (int i = 0; i < 21 * 21; ++i) {
        points += fmt::format("{}[{}, 0, {}]", i ? "," : "", i % 21 - 10, i / 21 - 10);
        if (i % 21 == 20 || i / 21 == 20) continue;
        triangles += fmt::format("{0}[{1}, {3}, {2}], [{2}, {3}, {4}]", i ? "," : "", i, i + 1, i + 21, i + 22);
    }
    return fmt::format(R"("shape": "mesh", "points": [{}], "triangles": [{}])", points, triangles);
}

TEST(World, EveryShapeRestsAtItsHeightOnEveryGround) {
    const std::string bodies = R"("bodies": {"box": {"shape": "box", "size": [1, 1, 1], "position": [-4.2, 0.6, 0.3]},
        "ball": {"shape": "sphere", "radius": 0.5, "position": [-2, 0.6, 0]},
        "pill": {"shape": "capsule", "radius": 0.5, "height": 2, "position": [0.1, 0.6, 0], "rotation": [90, 0, 0]},
        "can": {"shape": "cylinder", "radius": 0.6, "height": 1, "position": [2.4, 0.6, 0.2]},
        "gem": {"shape": "hull", "position": [4, 0.1, 0], "points": [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1], [0.5, 2, 0.5]]},
        "pair": {"position": [7, 0.6, 0], "colliders": [{"shape": "box", "size": [1, 1, 1], "position": [0, 0, -1]},
                                                        {"shape": "box", "size": [1, 1, 1], "position": [0, 0, 1]}]},
        "*": {"mass": 5}, "ground": {)";
    for (const std::string& ground :
         {tiled_ground(), std::string(R"("shape": "plane")"),
          std::string(R"("shape": "box", "size": [20, 1, 20], "position": [0, -0.5, 0])")}) {
        Running scene(bodies + ground + "}}");
        scene.run(200);
        for (uint32_t i = 0; i < 6; ++i) {
            EXPECT_NEAR(scene.position(i).y, 0.5, 0.003) << i << ground.substr(0, 18);
            EXPECT_TRUE(scene.body(i).asleep) << i << ground.substr(0, 18);
        }
    }
}

TEST(World, NothingHopsOnTheEdgesInsideAMesh) {
    for (
        const char* shape :
        {R"("shape": "sphere", "radius": 0.25)", R"("shape": "box", "size": [0.5, 0.5, 0.5])",
         R"("shape": "cylinder", "radius": 0.3, "height": 0.5)",
         R"("shape": "hull", "points": [[0, -0.25, 0], [1, -0.25, 0], [0, -0.25, 1], [1, -0.25, 1], [0.5, 0.75, 0.5]])"}) {
        Running scene(fmt::format(R"("materials": {{"default": {{"friction": 0}}}}, "bodies": {{"ground": {{{}}},
            "it": {{{}, "mass": 1, "position": [-8, 0.25, 0.3]}}}})",
                                  tiled_ground(), shape));
        scene.run(25);
        scene.world.set_velocity(1, {5, 0, 0}, {});
        double worst = 0;
        for (int step = 0; step < 100; ++step) {
            scene.run(1);
            worst = std::max(worst, distance(scene.velocity("it"), {5, 0, 0}));
        }
        EXPECT_LT(worst, 0.1) << shape;
    }
}

TEST(World, AStackOfTenStands) {
    std::string bodies;
    for (int i = 0; i < 10; ++i)
        bodies += filled(R"(, "c@": {"shape": "box", "size": [1, 1, 1], "position": [0, @, 0], "mass": 2})",
                         {1.0 * i, i + 1.5});
    Running scene(box_on_floor("", bodies));
    scene.run(500);
    EXPECT_TRUE(near(scene.position("c8"), {0, 9.5, 0}, 0.05));
}

TEST(World, AFastBodyKeepsItsBounceAndPassesTriggersAndIgnoredWalls) {
    Running scene(
        R"("gravity": [0, 0, 0], "materials": {"default": {"bounce": 0.8}}, "ignored_pairs": [["shot", "veil"]], "bodies": {
        "veil": {"shape": "box", "size": [0.05, 4, 4], "position": [-6, 0, 0]}, "gate": {"shape": "box", "size": [0.05, 4, 4], "position": [-3, 0, 0], "trigger": true}, "wall": {"shape": "box", "size": [0.05, 4, 4]},
        "shot": {"shape": "sphere", "radius": 0.05, "mass": 0.1, "position": [-9.3, 0, 0], "velocity": [100, 0, 0], "continuous": true}})");
    scene.run(8);
    EXPECT_TRUE(near(scene.velocity("shot"), {-80, 0, 0}, 0.1));
    ASSERT_EQ(scene.logged(EventType::kCollisionEnter).size(), 1u);
    EXPECT_EQ(scene.logged(EventType::kCollisionEnter)[0].other, scene["wall"]);
}

TEST(World, ATriggerNoticesWhatIsWhollyInsideAndHeedsLayers) {
    Running scene(R"("gravity": [0, 0, 0], "layers": {"unseen": {"ignores": ["default"]}}, "bodies": {
        "seen": {"shape": "sphere", "radius": 0.1, "mass": 1}, "hidden": {"shape": "sphere", "radius": 0.1, "mass": 1, "position": [1, 0, 0], "layer": "unseen"},
        "lift": {"shape": "sphere", "radius": 0.1, "type": "kinematic", "position": [-1, -5, 0], "velocity": [0, 4, 0]},
        "zone": {"trigger": true, "points": [[-9, -1, -9], [9, -1, -9], [0, -1, 9], [0, 2, 0]]}})");
    scene.run(150);
    const std::vector<bullet::Event> entered = scene.logged(EventType::kTriggerEnter),
                                     left = scene.logged(EventType::kTriggerExit);
    ASSERT_TRUE(entered.size() == 2 && left.size() == 1);
    EXPECT_TRUE(entered[0].other == scene["seen"] && entered[1].other == scene["lift"] &&
                left[0].other == scene["lift"]);
    EXPECT_TRUE(scene.body("seen").asleep);
    EXPECT_EQ(scene.log.back().type, EventType::kTriggerStay);
}

TEST(World, CopiesOfAnAssetAreNumberedInTurnAndRunAlike) {
    Running scene(R"("bodies": {"bob": {"shape": "sphere", "radius": 0.1, "mass": 1, "position": [1, 0, 0]}},
        "constraints": {"pivot": {"type": "hinge", "body": "bob", "anchor": [0, 0, 0], "axis": [0, 0, 1]}})");
    const Quat turn = axis_angle({0, 1, 0}, 1);
    const bullet::Instance copy = add_to(scene.world, scene.cooked, placed_at({10, 2, 0}, turn));
    EXPECT_TRUE(copy.first_body == 1 && copy.first_collider == 1 && copy.first_constraint == 1);
    scene.run(30);
    EXPECT_LT(scene.position("bob").y, -0.9);
    EXPECT_TRUE(near(scene.position(copy.first_body), Vec3{10, 2, 0} + rotate(turn, scene.position("bob")), 1e-3));
}

TEST(World, ARemovedCopyLeavesTheOthersAndNeedsItsBytesNoLonger) {
    Running scene(box_on_floor());
    scene.world.teleport(1, placed_at({0, 2.6, 0}));
    const std::string table = R"({"physics": {"bodies": {"zone": {"shape": "sphere", "radius": 9, "trigger": true},
        "top": {"mass": 9, "points": [[-2, 2, -2], [2, 2, -2], [0, 2, 3], [0, 1, 0]]}},
        "constraints": {"weld": {"type": "fixed", "body": "top"}}, "characters": {"guest": {"position": [5, 0, 0]}}}})";
    for (int round = 0; round < 2; ++round) {
        auto cooked = std::make_unique<Cooked>(table);
        const bullet::Instance copy = add_to(scene.world, *cooked);
        scene.world.teleport(1, placed_at({0, 2.6, 0}));
        scene.run(200);
        EXPECT_NEAR(scene.position("box").y, 2.5, 0.01);
        EXPECT_TRUE(scene.world.remove(copy));
        cooked.reset();
        EXPECT_FALSE(scene.world.remove(copy) || scene.world.body(copy.first_body) ||
                     scene.world.constraint(copy.first_constraint) || scene.world.character(copy.first_character) ||
                     scene.world.steer(copy.first_character, {}, true) ||
                     scene.world.push(copy.first_body + 1, {}, ForceMode::kForce) ||
                     scene.world.ignore_bodies(1, copy.first_body));
        scene.log.clear();
        scene.run(100);
        EXPECT_NEAR(scene.position("box").y, 0.5, 0.005);
        EXPECT_EQ(scene.logged(EventType::kCollisionExit).size(), 2u);
        EXPECT_EQ(scene.logged(EventType::kTriggerExit).size(), 3u);
        EXPECT_EQ(scene.world.ray({0, 9, 0}, {0, -9, 0}, nullptr, 0), 2u);
    }
}

TEST(World, APileFallsTheSameWayTwice) {
    std::string bodies;
    for (int i = 0; i < 20; ++i) {
        bodies += filled(
            R"(, "c@": {"shape": "box", "size": [1, 0.6, 0.8], "position": [@, @, 0], "rotation": [@, 0, 20], "mass": 2})",
            {1.0 * i, 0.3 * (i % 3), 2 + 1.4 * i, 31.0 * i});
    }
    Running first(box_on_floor("", bodies)), second(box_on_floor("", bodies));
    first.run(150);
    second.run(150);
    for (uint32_t i = 0; i < 22; ++i) EXPECT_TRUE(near(first.position(i), second.position(i), 0));
    EXPECT_EQ(first.log.size(), second.log.size());
}

TEST(World, RefusesBadIndicesAndNumbersAndChangesNothing) {
    Running scene(box_on_floor());
    bullet::World& world = scene.world;
    EXPECT_FALSE(world.body(2) || world.constraint(0) || world.character(0) || world.steer(0, {}, true) ||
                 world.push(9, {}, ForceMode::kForce) || world.push(0, {}, ForceMode::kForce) ||
                 world.ignore_bodies(1, 1) || world.ignore_layers(0, 32) || world.move(1, bullet::kOrigin) ||
                 world.remove({}));
    EXPECT_FALSE(world.push(1, {NAN, 0, 0}, ForceMode::kImpulse) ||
                 world.turn(1, {0, INFINITY, 0}, ForceMode::kImpulse) || world.set_velocity(1, {}, {NAN, 0, 0}) ||
                 world.teleport(1, {}) || world.explode({}, NAN, 1, ForceMode::kImpulse) || world.accumulate(NAN) ||
                 world.add(scene.cooked.asset, {}));
    EXPECT_FALSE(bullet::World::create(Cooked("{}", {imported("tests/data/cases/clean.gltf")}).asset));
    scene.run(10);
    EXPECT_TRUE(near(scene.position("box"), {0, 0.5, 0}, 1e-3));
}

}  // namespace
}  // namespace rigbake::test
