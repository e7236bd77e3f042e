// Physics from a recipe alone, and what `validate` finds in it.
#include "formats/base/codes/input.h"
#include "formats/base/codes/physics.h"
#include "tests/bake/physics/support.h"
#include "tests/support/places.h"

namespace rigbake::test {
namespace {

std::string physics_recipe(const std::string& members) { return R"({"physics": {)" + members + "}}"; }
std::string bodies_recipe(const std::string& bodies, const std::string& more = "") {
    return physics_recipe(R"("bodies": {)" + bodies + "}" + (more.empty() ? "" : ", " + more));
}
std::string door_recipe(const std::string& constraint) {
    return bodies_recipe(R"("door": {"shape": "box", "size": [1, 2, 0.05], "position": [0.5, 1, 0], "mass": 20},
                            "post": {"shape": "sphere", "radius": 0.1, "position": [0.5, 4, 0]})",
                         R"("constraints": {"c": {"body": "door", )" + constraint + "}}");
}

TEST(PhysicsRecipe, AnAssetWithoutPhysicsHasNoChunk) {
    const Cooked cooked("{}");
    rbk_physics physics;
    EXPECT_EQ(rbk_physics_get(&cooked.asset, &physics), RBK_ERROR_NOT_FOUND);
}

TEST(PhysicsRecipe, EveryKeyOfABodyAndTheWorldReachesTheRuntime) {
    const Cooked cooked(bodies_recipe(
        R"("crate": {"shape": "box", "size": [1, 2, 3], "position": [4, 5, 6], "rotation": [90, 90, 0], "density": 2,
                     "velocity": [1, 2, 3], "angular_velocity": [0, 180, 0], "drag": 2, "angular_drag": 3,
                     "gravity_factor": 0.5, "lock": ["z", "rotation_x"], "sleep": "asleep", "sleep_speed": 0.25,
                     "sleep_angular_speed": 90, "interpolation": "extrapolate", "continuous": true, "friction_scale": [1, 0, 2]},
           "lift": {"shape": "cylinder", "radius": 1, "height": "20cm", "travel": [0, 3, 0], "travel_seconds": 4})",
        R"("gravity": [0, -20, 0], "step_rate": 60, "iterations": 8, "bounce_threshold": 2, "queries_hit_triggers": false)"));
    EXPECT_TRUE(quiet(cooked.diagnostics));
    rbk_world_info world{sizeof(world)};
    ASSERT_EQ(rbk_world_describe(cooked.handle(), &world), RBK_OK);
    EXPECT_TRUE(near({world.gravity[1], world.step_rate, world.bounce_threshold}, {-20, 60, 2}, 0));
    EXPECT_EQ(world.iterations + world.flags, 8u);

    const rbk_body_info crate = cooked.body("crate"), lift = cooked.body("lift");
    EXPECT_EQ(crate.type, RBK_BODY_TYPE_DYNAMIC);
    EXPECT_EQ(crate.flags, uint32_t{RBK_BODY_STARTS_ASLEEP | RBK_BODY_EXTRAPOLATE | RBK_BODY_CONTINUOUS});
    EXPECT_EQ(crate.locks, uint32_t{RBK_LOCK_Z | RBK_LOCK_ROTATION_X});
    EXPECT_TRUE(near({crate.mass, crate.volume, crate.swept_radius}, {12, 6, 0.4}, 1e-6));
    EXPECT_TRUE(near(to_vec3(crate.inertia), {13, 10, 5}, 1e-6));
    EXPECT_TRUE(near(rigid_of(crate.placement) * Vec3{0, 1, 0}, {5, 5, 6}, 1e-6));
    EXPECT_TRUE(near(to_vec3(crate.velocity), {1, 2, 3}, 0));
    EXPECT_TRUE(near(to_vec3(crate.angular_velocity), {0, kPi, 0}, 1e-6));
    EXPECT_TRUE(near({crate.drag, crate.angular_drag, crate.gravity_factor}, {2, 3, 0.5}, 0));
    EXPECT_TRUE(near({crate.sleep_speed, crate.sleep_angular_speed, 0}, {0.25, kPi / 2, 0}, 1e-6));
    EXPECT_TRUE(near(to_vec3(crate.friction_scale), {1, 0, 2}, 1e-6));
    EXPECT_EQ(to_quat(cooked.collider("crate").placement.rotation), Quat{});
    EXPECT_EQ(lift.type, RBK_BODY_TYPE_KINEMATIC);
    EXPECT_TRUE(near({lift.travel[1], lift.travel_seconds, cooked.collider("lift").half_height}, {3, 4, 0.1}, 1e-6));
}

TEST(PhysicsRecipe, ACompoundMovesToItsCentreOfMassAndItsPartsStayPut) {
    const Cooked cooked(bodies_recipe(R"("bell": {"mass": 9, "position": [0, 10, 0], "continuous": true, "colliders": [
        {"name": "small", "shape": "sphere", "radius": 1}, {"name": "big", "shape": "sphere", "radius": 2, "position": [5.4, 7.2, 0]}]})"));
    const rbk_body_info bell = cooked.body("bell");
    EXPECT_TRUE(near(to_vec3(bell.placement.position), {4.8, 16.4, 0}, 1e-5));
    // 0.4 (1 + 8 * 4) about the line between them, and 1 * 64 + 8 * 1 more across it.
    EXPECT_TRUE(near(to_vec3(bell.inertia), {13.2, 85.2, 85.2}, 1e-4));
    EXPECT_TRUE(near(cooked.placed(cooked.collider("big")).position, {5.4, 17.2, 0}, 1e-5));
    EXPECT_TRUE(near((rigid_of(bell.placement) * rigid_of(bell.origin)) * Vec3{1, 0, 0}, {1, 10, 0}, 1e-5));
    EXPECT_TRUE(raised(cooked.diagnostics, codes::kCompoundContinuous, {"bell"}));
}

TEST(PhysicsRecipe, ASingleHullNeedsNoCompoundAndEqualHullsAreStoredOnce) {
    const std::string spike =
        R"("points": [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]], "density": 6, "continuous": true)";
    const Cooked cooked(bodies_recipe(R"("a": {)" + spike +
                                      R"(}, "b": {"position": [9, 1, 2], "rotation": [10, 20, 30], )" + spike + "}"));
    EXPECT_TRUE(quiet(cooked.diagnostics));
    EXPECT_FLOAT_EQ(cooked.body("a").mass, 6);
    EXPECT_TRUE(near(to_vec3(cooked.body("a").placement.position), {0.25, 0.5, 0.75}, 1e-6));
    const rbk_collider_info hull = cooked.collider("a");
    EXPECT_TRUE(near(cooked.placed(hull) * to_vec3(hull.vertices + 9), {0, 0, 3}, 1e-5));
    EXPECT_EQ(hull.vertices, cooked.collider("b").vertices);
}

TEST(PhysicsRecipe, ThirtyTwoLayersHaveASymmetricMatrix) {
    std::string layers = R"("l1": {"only": ["l2", "l31"]}, "l2": {"ignores": ["l1", "default"]})";
    for (int i = 3; i < 32; ++i) layers += R"(, "l)" + std::to_string(i) + R"(": {})";
    const Cooked cooked(physics_recipe(R"("layers": {)" + layers + "}"));
    EXPECT_EQ(rbk_physics_layer_mask(cooked.handle(), 0), ~0b110u);
    EXPECT_EQ(rbk_physics_layer_mask(cooked.handle(), 1), 1u << 31);
    EXPECT_EQ(rbk_physics_layer_mask(cooked.handle(), 2), ~0b11u);
    EXPECT_EQ(rbk_physics_layer_mask(cooked.handle(), 31), ~0u);
    EXPECT_EQ(rbk_physics_layer_mask(cooked.handle(), 32), 0u);
    EXPECT_TRUE(raised(Cooked(physics_recipe(R"("layers": {"more": {}, )" + layers + "}")).diagnostics,
                       codes::kOverLimit, {"32"}));
}

TEST(PhysicsRecipe, MaterialsCombineInUnitysOrder) {
    const Cooked cooked(physics_recipe(R"("materials": {
        "mean": {"static_friction": 0.8, "dynamic_friction": 0.2, "bounce": 0.5},
        "min": {"friction": 0.5, "friction_combine": "minimum"}, "times": {"friction": 0.25, "friction_combine": "multiply"},
        "max": {"friction": 0.1, "friction_combine": "maximum", "bounce": 0.75, "bounce_combine": "maximum"}},
        "characters": {"hero": {}})"));
    const rbk_surface mean = cooked.surface("mean", "default");
    EXPECT_TRUE(near({mean.static_friction, mean.dynamic_friction, mean.bounce}, {0.7, 0.4, 0.25}, 1e-7));
    EXPECT_FLOAT_EQ(cooked.surface("mean", "min").static_friction, 0.5);
    EXPECT_FLOAT_EQ(cooked.surface("times", "min").static_friction, 0.125);
    EXPECT_FLOAT_EQ(cooked.surface("times", "max").static_friction, 0.25);
    EXPECT_FLOAT_EQ(cooked.surface("max", "default").bounce, 0.75);
    EXPECT_EQ(cooked.surface("max", "character").static_friction, 0);
}

TEST(PhysicsRecipe, AHingeTurnsAboutXOfFramesThatMeet) {
    const Cooked cooked(door_recipe(R"("type": "hinge", "anchor": [0, 1, 0], "axis": [0, 2, 0], "limits": [-45, 90],
        "motor": {"velocity": 180, "force": 5}, "spring": {"stiffness": 50, "damping": 2, "target": 90}, "break_force": 100)"));
    const rbk_constraint_info hinge = cooked.constraint("c");
    EXPECT_EQ(hinge.type, RBK_CONSTRAINT_TYPE_HINGE);
    EXPECT_EQ(hinge.body_a, RBK_NONE);
    for (const Rigid frame : {cooked.placed(hinge.body_a, hinge.frame_a), cooked.placed(hinge.body_b, hinge.frame_b)}) {
        EXPECT_TRUE(near(frame * Vec3{1, 0, 0}, {0, 2, 0}, 1e-6));
    }
    const rbk_freedom turn = hinge.angular[0];
    EXPECT_TRUE(near({turn.low, turn.high, turn.motor_velocity}, {-kPi / 4, kPi / 2, kPi}, 1e-6));
    EXPECT_TRUE(near({turn.motor_force, turn.spring_stiffness, turn.spring_target}, {5, 50, kPi / 2}, 1e-6));
    EXPECT_EQ(hinge.angular[1].high + hinge.linear[2].high, 0);
    EXPECT_EQ(hinge.break_force, 100);
    EXPECT_EQ(hinge.break_torque, RBK_UNLIMITED);
}

TEST(PhysicsRecipe, SpringsConesAndConfigurableConstraints) {
    const rbk_constraint_info spring =
        Cooked(door_recipe(R"("type": "spring", "to": "post", "spring": {"stiffness": 100})")).constraint("c");
    EXPECT_TRUE(near({spring.distance.low, spring.distance.high, spring.distance.limit_stiffness}, {3, 3, 100}, 0));
    EXPECT_EQ(spring.linear[0].high, RBK_UNLIMITED);

    // The twist range is made symmetric, so the start lies 20 degrees below its middle.
    const Cooked socket(door_recipe(R"("type": "cone", "swing": [30, 60], "limits": [-10, 50])"));
    const rbk_constraint_info cone = socket.constraint("c");
    EXPECT_TRUE(
        near({cone.angular[0].high, cone.angular[1].high, cone.angular[2].high}, Vec3{1, 1, 2} * radians(30), 1e-6));
    const Rigid relative =
        inverted(socket.placed(cone.body_a, cone.frame_a)) * socket.placed(cone.body_b, cone.frame_b);
    EXPECT_TRUE(near(rotation_vector(relative.rotation), {radians(-20), 0, 0}, 1e-6));

    const Cooked screw(
        door_recipe(R"("type": "configurable", "linear": {"y": {"limits": [0, 2]}}, "angular": {"y": "free"})"));
    const rbk_constraint_info six = screw.constraint("c");
    EXPECT_EQ(six.type, RBK_CONSTRAINT_TYPE_CONFIGURABLE);
    EXPECT_TRUE(near(rotate(to_quat(six.frame_a.rotation), {1, 0, 0}), {0, 1, 0}, 1e-6));
    EXPECT_TRUE(near({six.linear[0].high, six.linear[1].high, six.angular[1].high}, {2, 0, 0}, 0));
    EXPECT_EQ(six.angular[0].high, RBK_UNLIMITED);
    EXPECT_EQ(Cooked(door_recipe(R"("type": "configurable")")).constraint("c").type, RBK_CONSTRAINT_TYPE_FIXED);
}

TEST(PhysicsRecipe, ACharacterStandsOnItsPosition) {
    const Cooked cooked(physics_recipe(
        R"("characters": {"hero": {"position": [1, 2, 3], "height": 2, "radius": 0.5, "max_slope": 45}})"));
    rbk_character_info hero{sizeof(hero)};
    ASSERT_EQ(rbk_character_describe(cooked.handle(), 0, &hero), RBK_OK);
    EXPECT_FLOAT_EQ(hero.max_slope, kPi / 4);
    EXPECT_TRUE(near(to_vec3(cooked.body("hero").placement.position), {1, 3, 3}, 0));
    EXPECT_EQ(cooked.collider("hero").half_height, 0.5);
    EXPECT_EQ(cooked.body("hero").locks, uint32_t{RBK_LOCK_ROTATION_X | RBK_LOCK_ROTATION_Y | RBK_LOCK_ROTATION_Z});
}

TEST(PhysicsRecipe, MistakesNameTheirPlaceAndCure) {
    const std::string ball = R"("shape": "sphere", "radius": 1)";
    const struct {
        std::string recipe;
        Code code;
        const char* words;
    } cases[] = {
        {bodies_recipe(R"("a": {"shape": "box", "radius": 1})"), codes::kBadValue, "'size'"},
        {bodies_recipe(R"("a": {"shape": "box", "size": [1, 0, 1]})"), codes::kBadValue, "physics.bodies.a.size"},
        {bodies_recipe(R"("a": {"shape": "capsule", "radius": 1, "height": 1})"), codes::kBadValue, "twice the radius"},
        {bodies_recipe(R"("a": {"mass": 1})"), codes::kBadValue, "no mesh to fit"},
        {bodies_recipe(R"("a": {"shape": "plane", "mass": 1})"), codes::kBadValue, "cannot move"},
        {bodies_recipe(R"("a": {"points": [[0,0,0],[1,0,0],[0,1,0]], "triangles": [[0,1,3]]})"), codes::kBadValue,
         "3 points"},
        {bodies_recipe(R"("a": {"points": [[0,0,0],[1,0,0],[0,1,0]]})"), codes::kFlatCollider, "2.00 mm"},
        {bodies_recipe(R"("a": {"points": [[0,0,0],[1,0,0],[2,0,0]]})"), codes::kEmptyCollider, "no area"},
        {bodies_recipe(R"("a": {"trigger": true, "mass": 1, )" + ball + "}"), codes::kBadValue, "trigger"},
        {bodies_recipe(R"("a": {"travel": [1, 0, 0], "type": "static", )" + ball + "}"), codes::kBadValue, "kinematic"},
        {bodies_recipe(R"("a": {"velocity": [1, 0, 0], )" + ball + "}"), codes::kIdleSetting, "'velocity'"},
        {bodies_recipe(R"("a": {"travel_seconds": 1, "mass": 1, )" + ball + "}"), codes::kIdleSetting, "a 'travel'"},
        {bodies_recipe(R"("a": {"material": "defalt", )" + ball + "}"), codes::kUnknownName, "did you mean 'default'"},
        {bodies_recipe(R"("a": {"position": [1e9, 0, 0], )" + ball + "}"), codes::kOverLimit, "10,000 km"},
        {bodies_recipe(R"("a*": {"mass": 1})"), codes::kUnknownName, "'a*'"},
        {bodies_recipe(R"("a": {"mas": 1})"), codes::kUnknownKey, "'mass'"},
        {door_recipe(R"("type": "fixed", "limits": [0, 1])"), codes::kBadValue, "'limits' does not apply"},
        {door_recipe(R"("type": "hinge", "limits": [1, 0])"), codes::kBadValue, "lower first"},
        {door_recipe(R"("type": "hinge", "axis": [0, 0, 0])"), codes::kBadValue, "no direction"},
        {door_recipe(R"("type": "hinge", "to": "pots")"), codes::kUnknownName, "'post'"},
        {door_recipe(R"("type": "hinge", "to": "door")"), codes::kIdleConstraint, "left out"},
        {door_recipe(R"("to": "post")"), codes::kBadValue, "'type'"},
        {R"({"ragdoll": true})", codes::kNoRagdoll, "first input"},
    };
    for (const auto& each : cases)
        EXPECT_TRUE(raised(Cooked(each.recipe).diagnostics, each.code, {each.words})) << each.recipe;
}

TEST(PhysicsLint, FindsBodiesInsideEachOtherButNotThoseThatRest) {
    for (const char* floor :
         {R"("shape": "plane")", R"("shape": "box", "size": [200, 1, 200], "position": [0, -0.5, 0])",
          R"("points": [[-9, 0, -9], [0, 0, 9], [9, 0, -9]], "triangles": [[0, 1, 2]])"}) {
        const auto lint = [&](const char* height, const std::string& more = "") {
            return Cooked(bodies_recipe(
                              std::string(R"("floor": {)") + floor +
                                  R"(}, "crate": {"shape": "box", "size": [1, 1, 1], "mass": 1, "position": [0, )" +
                                  height + ", 0]}",
                              more))
                .diagnostics;
        };
        EXPECT_TRUE(quiet(lint("0.495")));
        EXPECT_TRUE(raised(lint("0.48"), codes::kBodiesOverlap, {"'crate'", "'floor'"}));
        EXPECT_TRUE(quiet(lint("0.2", R"("ignored_pairs": [["crate", "fl*"]])")));
        EXPECT_TRUE(quiet(lint("0.2", R"("layers": {"default": {"ignores": "default"}})")));
        EXPECT_TRUE(quiet(lint("0.2", R"("constraints": {"c": {"type": "fixed", "body": "crate", "to": "floor"}})")));
    }
}

TEST(PhysicsLint, FindsExtremeMassRatios) {
    const auto lint = [](const std::string& mass) {
        return Cooked(
                   bodies_recipe(
                       R"("link": {"shape": "sphere", "radius": 1, "mass": 1}, "weight": {"shape": "sphere", "radius": 1, "mass": )" +
                           mass + "}",
                       R"("constraints": {"c": {"type": "cone", "body": "link", "to": "weight"}})"))
            .diagnostics;
    };
    EXPECT_TRUE(quiet(lint("20")));
    EXPECT_TRUE(raised(lint("100"), codes::kMassRatio, {"'weight' is 100 times"}));
}

TEST(PhysicsLint, FindsThinFastBodies) {
    const auto lint = [](const std::string& keys) {
        return Cooked(
                   bodies_recipe(
                       R"("wall": {"shape": "box", "size": [9, 0.05, 9]}, "shot": {"shape": "sphere", "radius": 0.05, "mass": 1, )" +
                       keys + "}"))
            .diagnostics;
    };
    EXPECT_TRUE(raised(lint(R"("position": [0, 1, 0], "velocity": [0, -100, 0])"), codes::kThinFastBody,
                       {"'shot'", "continuous"}));
    EXPECT_TRUE(quiet(lint(R"("position": [0, 1, 0], "velocity": [0, -100, 0], "continuous": true)")));
    // 15 cm a step is 7.5 m/s, which a fall of 2.9 m gives.
    EXPECT_TRUE(quiet(lint(R"("position": [0, 2.7, 0])")));
    EXPECT_TRUE(raised(lint(R"("position": [0, 3, 0])"), codes::kThinFastBody));
}

TEST(PhysicsLint, ThePlatformerIsClean) {
    const Cooked level(read_text(source_path("samples/platformer.json")));
    EXPECT_TRUE(quiet(level.diagnostics));
    EXPECT_TRUE(level.body("goal").flags & RBK_BODY_TRIGGER);
    EXPECT_TRUE(level.layers_meet("sensors", "player"));
    EXPECT_FALSE(level.layers_meet("props", "sensors"));
    EXPECT_EQ(level.collider("crate_top").material, level.find(RBK_PHYSICS_MATERIAL, "wood"));
}

}  // namespace
}  // namespace rigbake::test
