// Physics that comes with a scene: the glTF extensions and node names.
#include "formats/base/codes/input.h"
#include "formats/base/codes/physics.h"
#include "formats/base/codes/rig.h"
#include "tests/bake/physics/support.h"

namespace rigbake::test {
namespace {

constexpr const char* kImplicitShapes = R"("KHR_implicit_shapes": {"shapes": [
    {"type": "box"}, {"type": "sphere"}, {"type": "capsule", "capsule": {"height": 1}},
    {"type": "cylinder", "cylinder": {"height": 3, "radiusBottom": 1, "radiusTop": 0}},
    {"type": "plane"}, {"type": "plane", "plane": {"sizeX": 4, "sizeZ": 2}}]})";

std::string gltf_document(const std::string& nodes, const std::string& shared = "", const std::string& more = "") {
    return std::string(R"({"extensions": {)") + kImplicitShapes + R"(, "KHR_physics_rigid_bodies": {)" + shared +
           R"(}}, "nodes": [)" + nodes + "]" + more + "}";
}

std::vector<Source> with_gltf(Source source, const std::string& document) {
    EXPECT_TRUE(quiet(add_gltf_physics(source, document)));
    return {source};
}

Source named_nodes(std::initializer_list<const char*> names) {
    Source source;
    for (const char* name : names) add_node(source, name, {{3.0 * source.scene.nodes.size(), 0, 0}});
    return source;
}

/// A ball of 2 kg at x = 3 on a constraint to the world at the origin.
std::vector<Source> jointed(const std::string& rules) {
    Source source = named_nodes({"pivot", "ball"});
    add_node(source, "socket", {{-3, 0, 0}}, 1);
    return with_gltf(source, gltf_document(R"({"joint": {"connectedNode": 2, "joint": 0}},
        {"motion": {"mass": 2}, "collider": {"geometry": {"shape": 1}}}, {})",
                                           R"("physicsJoints": [{)" + rules + "}]"));
}
constexpr const char* kBallAndSocket = R"({"linearAxes": [0, 1, 2], "min": 0, "max": 0})";

TEST(GltfPhysics, ScaleIsAppliedAndDistortedShapesBecomeHulls) {
    Source source;
    add_node(source, "box", {.scale = {1, -2, 3}});
    add_node(source, "egg", {.scale = {2, 4, 2}});
    add_node(source, "pill", {.scale = {2, 2, 2}});
    add_node(source, "cone");
    add_node(source, "ground", {.scale = {1, -1, 1}});
    add_node(source, "mat", {.scale = {2, 1, 1}});
    add_node(source, "off", {.scale = {0, 0, 0}});
    const Cooked cooked(
        "{}", with_gltf(source, gltf_document(R"({"collider": {"shape": 0}}, {"collider": {"geometry": {"shape": 1}}},
        {"collider": {"shape": 2}}, {"collider": {"shape": 3}}, {"collider": {"shape": 4}}, {"collider": {"shape": 5}}, {"collider": {"shape": 0}})")));
    EXPECT_TRUE(quiet(cooked.diagnostics));
    EXPECT_TRUE(near(to_vec3(cooked.collider("box").half_extents), {0.5, 1, 1.5}, 1e-6));
    EXPECT_EQ(cooked.collider("egg").shape, RBK_SHAPE_HULL);
    EXPECT_TRUE(near(to_vec3(cooked.collider("egg").half_extents), {1, 2, 1}, cooked.collider("egg").uncovered));
    EXPECT_TRUE(near({cooked.collider("pill").radius, cooked.collider("pill").half_height, 0}, {0.5, 1, 0}, 1e-6));
    // A pyramid on a polygon of 24 sides.
    EXPECT_NEAR(cooked.body("cone").volume, 12 * std::sin(kPi / 12), 1e-5);
    EXPECT_TRUE(near(cooked.placed(cooked.collider("ground")) * Vec3{0, 1, 0}, {0, -1, 0}, 1e-6));
    EXPECT_TRUE(near(to_vec3(cooked.collider("mat").half_extents), {4, 0, 1}, 1e-6));
    EXPECT_EQ(cooked.count(RBK_PHYSICS_BODY), 6u);
}

TEST(GltfPhysics, CollidersAndTriggersBelongToTheNearestMotion) {
    Source source;
    source.scene.metres_per_unit = 0.5;
    const uint32_t cart = add_node(source, "cart", {{0, 10, 0}, axis_angle({0, 1, 0}, kPi / 2), {2, 2, 2}});
    add_node(source, "load", {{0, 1, 0}}, cart);
    add_node(source, "rider", {{0, 4, 0}}, cart);
    const uint32_t sensor = add_node(source, "sensor", {}, cart);
    add_node(source, "left", {{1, 0, 0}}, sensor);
    add_node(source, "right", {{-1, 0, 0}}, sensor);
    const Cooked cooked(R"({"physics": {"bodies": {"cart": {"drag": 3}}}})", with_gltf(source, gltf_document(R"(
        {"motion": {"mass": 7, "centerOfMass": [1, 0, 0], "inertiaDiagonal": [4, 0, 8], "inertiaOrientation": [1, 0, 0, 0],
                    "linearVelocity": [2, 0, 0], "angularVelocity": [0, 0, 3], "gravityFactor": -1}, "collider": {"shape": 0}},
        {"collider": {"shape": 1}}, {"motion": {"mass": 0}, "collider": {"shape": 0}},
        {"trigger": {"nodes": [4, 5]}}, {"trigger": {"geometry": {"shape": 1}}}, {"trigger": {"geometry": {"shape": 1}}})")));
    const rbk_body_info body = cooked.body("cart"), trigger = cooked.body("sensor");
    EXPECT_EQ(body.collider_count, 2u);
    EXPECT_TRUE(near({body.mass, body.drag, body.gravity_factor}, {7, 3, -1}, 0));
    EXPECT_TRUE(near(to_vec3(body.placement.position), {0, 5, -1}, 1e-6));
    EXPECT_TRUE(near(rotate(to_quat(body.placement.rotation), {0, 1, 0}), {0, -1, 0}, 1e-6));
    EXPECT_TRUE(near(to_vec3(body.inertia), {1, 0, 2}, 0));
    EXPECT_TRUE(near(to_vec3(body.velocity), {0, 0, -1}, 1e-6));
    EXPECT_TRUE(near(to_vec3(body.angular_velocity), {3, 0, 0}, 1e-6));
    EXPECT_TRUE(near(cooked.placed(cooked.collider("load")).position, {0, 6, 0}, 1e-6));
    EXPECT_FLOAT_EQ(cooked.collider("load").radius, 0.5);
    EXPECT_EQ(cooked.body("rider").locks, uint32_t{RBK_LOCK_X | RBK_LOCK_Y | RBK_LOCK_Z});
    EXPECT_TRUE(trigger.flags & RBK_BODY_TRIGGER);
    EXPECT_EQ(trigger.collider_count, 2u);
    EXPECT_EQ(trigger.carrier, cooked.find(RBK_PHYSICS_BODY, "cart"));
}

TEST(GltfPhysics, AGeometryNodeOutsideTheSceneIsATemplateAndIsNotDrawn) {
    Source source;
    add_node(source, "rock", {{5, 0, 0}, {}, {-2, 2, 2}}, kNone, box_mesh({1, 1, 1}));
    add_node(source, "part", {{0, 1, 0}}, add_node(source, "template", {{0, 99, 0}}), box_mesh({1, 1, 1}));
    const Cooked cooked("{}", with_gltf(source, gltf_document(R"({"collider": {"geometry": {"node": 1}}})", "",
                                                              R"(, "scenes": [{"nodes": [0]}])")));
    ASSERT_EQ(cooked.rig.meshes.size(), 1u);
    EXPECT_EQ(cooked.rig.meshes[0].name, "rock");
    const Cooked boxed(R"({"physics": {"bodies": {"rock": {"shape": "box"}}}})",
                       with_gltf(source, gltf_document(R"({"collider": {"geometry": {"node": 1}}})")));
    EXPECT_TRUE(near(boxed.placed(boxed.collider("rock")).position, {5, 2, 0}, 1e-6));
    const rbk_collider_info rock = cooked.collider("rock");
    ASSERT_EQ(rock.triangle_count, 12u);
    const auto corner = [&](size_t i) {
        return cooked.placed(rock) * to_vec3(rock.vertices + 3 * rock.triangles[i]) - Vec3{5, 2, 0};
    };
    // Every face of a cube of side 2 spans a volume of 4/6 with its centre, and the mirror must not turn it inside out.
    for (size_t i = 0; i < 36; i += 3) EXPECT_NEAR(dot(corner(i), cross(corner(i + 1), corner(i + 2))), 4, 1e-5);
}

TEST(GltfPhysics, MaterialsAndFiltersFollowTheExtension) {
    const Cooked cooked(
        "{}",
        with_gltf(
            named_nodes({"a", "b", "c", "d"}),
            gltf_document(
                R"(
        {"collider": {"shape": 0, "physicsMaterial": 0, "collisionFilter": 0}}, {"collider": {"shape": 0, "physicsMaterial": 1, "collisionFilter": 1}},
        {"collider": {"shape": 0, "physicsMaterial": 2, "collisionFilter": 2}}, {"collider": {"shape": 0, "physicsMaterial": 3, "collisionFilter": 3}})",
                R"("physicsMaterials": [{"staticFriction": 0.2, "frictionCombine": "average"}, {"staticFriction": 1, "frictionCombine": "maximum"},
                                {"staticFriction": 0.5, "frictionCombine": "multiply"}, {"staticFriction": 1, "frictionCombine": "maximum"}],
           "collisionFilters": [{"collisionSystems": ["red"], "collideWithSystems": ["green", "blue"]},
                                {"collisionSystems": ["green"], "notCollideWithSystems": ["red"]}, {"collisionSystems": ["blue"]}, {"collisionSystems": ["blue"]}])")));
    EXPECT_FLOAT_EQ(cooked.surface("material_0", "material_1").static_friction, 0.6);
    EXPECT_FLOAT_EQ(cooked.surface("material_2", "material_1").static_friction, 1);
    EXPECT_FLOAT_EQ(cooked.surface("material_2", "default").static_friction, 0.3);
    EXPECT_EQ(cooked.count(RBK_PHYSICS_MATERIAL), 4u);
    EXPECT_EQ(cooked.count(RBK_PHYSICS_LAYER), 4u);
    EXPECT_FALSE(cooked.layers_meet("red", "green") || cooked.layers_meet("red", "red"));
    EXPECT_TRUE(cooked.layers_meet("red", "blue") && cooked.layers_meet("green", "blue") &&
                cooked.layers_meet("red", "default"));
}

TEST(GltfPhysics, LimitsBecomeTheSimplestConstraint) {
    const auto limits = [](const std::string& list) { return jointed(R"("limits": [)" + list + "]"); };
    const std::string ball = kBallAndSocket;
    EXPECT_EQ(Cooked("{}", limits(ball + R"(, {"angularAxes": [0, 1, 2], "max": 0})")).constraint("pivot").type,
              RBK_CONSTRAINT_TYPE_FIXED);
    EXPECT_EQ(Cooked("{}", limits(ball)).constraint("pivot").angular[1].high, RBK_UNLIMITED);

    const rbk_constraint_info hinge =
        Cooked(R"({"physics": {"constraints": {"pivot": {"break_torque": 9}}}})",
               limits(ball +
                      R"(, {"angularAxes": [0, 1], "min": 0, "max": 0}, {"angularAxes": [2], "min": -1, "max": 2})"))
            .constraint("pivot");
    EXPECT_EQ(hinge.type, RBK_CONSTRAINT_TYPE_HINGE);
    EXPECT_TRUE(near(rotate(to_quat(hinge.frame_b.rotation), {1, 0, 0}), {0, 0, 1}, 1e-6));
    EXPECT_TRUE(near({hinge.angular[0].low, hinge.angular[0].high, hinge.break_torque}, {-1, 2, 9}, 0));

    const Cooked socket(
        "{}",
        limits(ball + R"(, {"angularAxes": [0, 2], "max": 0.5}, {"angularAxes": [1], "min": -0.25, "max": 0.25})"));
    const rbk_constraint_info cone = socket.constraint("pivot");
    EXPECT_EQ(socket.count(RBK_PHYSICS_CONSTRAINT), 1u);
    EXPECT_EQ(cone.type, RBK_CONSTRAINT_TYPE_CONE);
    EXPECT_TRUE(near(rotate(to_quat(cone.frame_a.rotation), {1, 0, 0}), {0, 1, 0}, 1e-6));
    EXPECT_TRUE(near({cone.angular[0].high, cone.angular[1].high, cone.angular[2].high}, {0.25, 0.5, 0.5}, 0));

    const Cooked rope(
        "{}",
        limits(
            R"({"linearAxes": [0, 1, 2], "min": 1, "max": 2, "stiffness": 30}, {"angularAxes": [0], "min": 0, "max": 0})"));
    const rbk_freedom distance = rope.constraint("pivot").distance;
    EXPECT_TRUE(near({distance.low, distance.high, distance.limit_stiffness}, {1, 2, 30}, 0));
    EXPECT_EQ(rope.constraint("pivot_2").type, RBK_CONSTRAINT_TYPE_CONFIGURABLE);
    EXPECT_TRUE(raised(Cooked("{}", limits(R"({"linearAxes": [0, 1], "max": 2})")).diagnostics,
                       codes::kLimitApproximated, {"pivot"}));
}

TEST(GltfPhysics, AnAccelerationDriveIsScaledByTheMassThatItMoves) {
    const Cooked cooked("{}", jointed(R"("drives": [
        {"type": "linear", "mode": "acceleration", "axis": 0, "stiffness": 10, "positionTarget": 1},
        {"type": "angular", "mode": "acceleration", "axis": 2, "damping": 10, "velocityTarget": 3, "maxForce": 7}])"));
    const rbk_constraint_info c = cooked.constraint("pivot");
    EXPECT_TRUE(near({c.linear[0].spring_stiffness, c.linear[0].spring_target, 0}, {20, 1, 0}, 0));
    EXPECT_TRUE(near({c.angular[2].spring_damping, c.angular[2].spring_velocity, c.angular[2].spring_force},
                     {10 * (0.2 + 18), 3, 7}, 1e-4));
}

TEST(GltfPhysics, AJointThatLimitsNothingIsAnIgnoredPair) {
    const Cooked cooked(
        "{}", with_gltf(named_nodes({"a", "b"}),
                        gltf_document(R"({"motion": {}, "joint": {"connectedNode": 1, "joint": 0}}, {"motion": {}})",
                                      R"("physicsJoints": [{}])")));
    EXPECT_EQ(cooked.count(RBK_PHYSICS_CONSTRAINT), 0u);
    EXPECT_EQ(cooked.count(RBK_PHYSICS_IGNORED_PAIR), 1u);
}

TEST(GltfPhysics, FramesThatAnExporterNamesAlikeAreNamedAfterTheirBodies) {
    Source source = named_nodes({"post", "door", "flap"});
    for (const uint32_t parent : {0u, 1u, 1u, 2u}) add_node(source, "frame", {}, parent);
    const Diagnostics read = add_gltf_physics(
        source, gltf_document(R"({"collider": {"shape": 0}}, {"motion": {}},
        {"motion": {}}, {"joint": {"connectedNode": 4, "joint": 0}}, {}, {"joint": {"connectedNode": 6, "joint": 0}}, {})",
                              std::string(R"("physicsJoints": [{"limits": [)") + kBallAndSocket + "]}]"));
    EXPECT_TRUE(raised(read, codes::kRepeatedName, {"'post_to_door'"}));
    const Cooked cooked("{}", {source});
    EXPECT_TRUE(quiet(cooked.diagnostics));
    EXPECT_EQ(cooked.constraint("door_to_flap").body_b, cooked.find(RBK_PHYSICS_BODY, "flap"));
}

TEST(GltfPhysics, ClipsMakeCollidersKinematicAndAreJudgedAgainstLimits) {
    const auto turned = [](double angle) {
        Source source = named_nodes({"frame", "door"});
        source.scene.nodes[1].rest.translation = {};
        add_node(source, "lift", {{9, 0, 0}});
        const Quat q = axis_angle({0, 1, 0}, angle);
        source.scene.clips.push_back(
            {.name = "open",
             .duration = 1,
             .tracks = {{1, Property::kRotation, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, q.x, q.y, q.z, q.w}},
                        {2, Property::kTranslation, Interpolation::kLinear, {0, 1}, {9, 0, 0, 9, 1, 0}}}});
        return with_gltf(
            source,
            gltf_document(R"({"joint": {"connectedNode": 1, "joint": 0}}, {"motion": {}}, {"collider": {"shape": 0}})",
                          R"("physicsJoints": [{"limits": [{"angularAxes": [1], "min": 0, "max": 1}]}])"));
    };
    const Cooked within("{}", turned(1));
    EXPECT_TRUE(quiet(within.diagnostics));
    EXPECT_EQ(within.body("lift").type, RBK_BODY_TYPE_KINEMATIC);
    EXPECT_TRUE(raised(Cooked("{}", turned(1 + radians(20))).diagnostics, codes::kLimitExceeded,
                       {"'open'", "1.000 s", "20 degrees"}));
    EXPECT_TRUE(raised(Cooked("{}", turned(radians(-10))).diagnostics, codes::kLimitExceeded, {"10 degrees"}));
}

TEST(GltfPhysics, BrokenExtensionsAreRefusedWithTheirPlace) {
    const std::array<const char*, 3> cases[] = {
        {R"({"collider": {"geometry": {"shape": 6}}})", "", "collider.geometry.shape"},
        {R"({"collider": {"geometry": {"node": -1}}})", "", "collider.geometry.node"},
        {R"({"collider": {"geometry": {}}})", "", "either a shape or a node"},
        {R"({"collider": {"shape": 0, "physicsMaterial": 0}})", "", "physicsMaterial"},
        {R"({"motion": {"mass": -1}})", "", "motion.mass"},
        {R"({"motion": {"centerOfMass": [1, 2]}})", "", "centerOfMass"},
        {R"({"motion": 3})", "", "an object"},
        {R"({"joint": {"joint": 0}})", R"("physicsJoints": [{}])", "connectedNode"},
        {R"({"trigger": {"nodes": [1]}}, {})", "", "no trigger"},
        {R"({"trigger": {"nodes": [0], "geometry": {"shape": 0}}})", "", "contain each other"},
        {"", R"("physicsJoints": [{"limits": [{"linearAxes": [3]}]}])", "limits[0].linearAxes"},
        {"", R"("physicsJoints": [{"limits": [{"linearAxes": [0], "min": 1, "max": 0}]}])", "above its maximum"},
        {"", R"("physicsJoints": [{"drives": [{"type": "linear"}]}])", "drives[0].axis"},
        {"", R"("physicsMaterials": [{"frictionCombine": "sum"}])", "'average'"},
    };
    for (const auto& [nodes, shared, words] : cases) {
        Source source = named_nodes({"a", "b"});
        EXPECT_TRUE(raised(add_gltf_physics(source, gltf_document(nodes, shared)), codes::kMalformed, {words}))
            << nodes << shared;
    }
}

TEST(PhysicsNames, UnrealPrefixesGiveAMeshItsColliders) {
    Source source;
    add_node(source, "Table_2", {{0, 1, 0}}, kNone, box_mesh({4, 4, 4}));
    add_node(source, "UBX_Table_2_01", {{1, 0, 0}}, kNone, box_mesh({1, 2, 3}));
    add_node(source, "usp_Table_2.001", {}, kNone, capsule_mesh(0.5, 0));
    add_node(source, "UCP_Table_2", {}, kNone, capsule_mesh(0.5, 1));
    add_node(source, "UCX_Table_2_02", {}, kNone, box_mesh({1, 1, 1}));
    add_node(source, "UCX_Chair", {}, kNone, box_mesh({1, 1, 1}));
    const Cooked cooked("{}", {source});
    EXPECT_EQ(cooked.body("Table_2").collider_count, 4u);
    EXPECT_TRUE(near(to_vec3(cooked.collider("UBX_Table_2_01").half_extents), {0.5, 1, 1.5}, 1e-6));
    EXPECT_TRUE(near(cooked.placed(cooked.collider("UBX_Table_2_01")).position, {1, 0, 0}, 1e-6));
    EXPECT_EQ(cooked.collider("usp_Table_2.001").shape, RBK_SHAPE_SPHERE);
    EXPECT_EQ(cooked.collider("UCP_Table_2").shape, RBK_SHAPE_CAPSULE);
    EXPECT_EQ(cooked.collider("UCX_Table_2_02").vertex_count, 8u);
    EXPECT_EQ(cooked.rig.meshes.size(), 1u);
    EXPECT_TRUE(raised(cooked.diagnostics, codes::kOrphanCollider, {"'Chair'"}));
    EXPECT_EQ(Cooked(R"({"physics": {"node_names": false}})", {source}).rig.meshes.size(), 6u);
}

TEST(PhysicsNames, GodotSuffixes) {
    Source source;
    for (const char* name :
         {"a-col", "b-colonly.001", "c-ConvCol", "d-convcolonly", "e-rigid", "f-rigid", "g-column"}) {
        add_node(source, name, {{3.0 * source.scene.nodes.size(), 0, 0}}, kNone, box_mesh({1, 1, 1}));
    }
    add_node(source, "UBX_f", {{15, 0, 0}}, kNone, box_mesh({2, 1, 1}));
    const Cooked cooked("{}", {source});
    EXPECT_TRUE(quiet(cooked.diagnostics));
    EXPECT_EQ(cooked.count(RBK_PHYSICS_COLLIDER), 6u);
    EXPECT_EQ(cooked.rig.meshes.size(), 5u);
    EXPECT_EQ(cooked.collider("b-colonly.001").shape, RBK_SHAPE_MESH);
    EXPECT_EQ(cooked.collider("c-ConvCol").shape, RBK_SHAPE_HULL);
    EXPECT_EQ(cooked.body("d-convcolonly").type, RBK_BODY_TYPE_STATIC);
    EXPECT_FLOAT_EQ(cooked.body("e-rigid").mass, 1000);
    EXPECT_FLOAT_EQ(cooked.body("f-rigid").mass, 2000);
}

TEST(PhysicsNames, AConcaveDynamicMeshGetsAHullAWarningAndItsOwnMass) {
    Source source;
    add_node(source, "ring-rigid", {}, kNone, torus_mesh(1, 0.3, 48));
    const Cooked cooked("{}", {source});
    EXPECT_TRUE(raised(cooked.diagnostics, codes::kConcaveCollider, {"ring-rigid", "UCX_", "\"hull\""}));
    EXPECT_LE(cooked.collider("ring-rigid").vertex_count, 64u);
    const rbk_body_info ring = cooked.body("ring-rigid");
    EXPECT_NEAR(ring.volume, 2 * kPi * kPi * 0.09, 0.015);
    EXPECT_NEAR(ring.inertia[1] / ring.mass, 1 + 0.75 * 0.09, 0.005);
    EXPECT_TRUE(quiet(Cooked(R"({"physics": {"bodies": {"ring-rigid": {"shape": "hull"}}}})", {source}).diagnostics));
}

TEST(PhysicsNames, TheRecipeFitsJointsAndLaterInputsAddTheirPhysics) {
    Source level, extra;
    add_node(level, "Crate1", {{0, 2, 0}, {}, {2, 2, 2}}, kNone, box_mesh({1, 1, 1}, {0, 1, 0}));
    add_node(level, "Crate2", {{5, 2, 0}}, kNone, box_mesh({1, 1, 1}));
    add_node(level, "Floor");
    add_node(extra, "Floor");
    add_node(extra, "UBX_Floor", {}, kNone, box_mesh({9, 1, 9}));
    const Cooked cooked(R"({"physics": {"bodies": {"Crate*": {"shape": "auto", "density": 1}}}})", {level, extra});
    EXPECT_TRUE(near(to_vec3(cooked.body("Crate1").placement.position), {0, 4, 0}, 1e-6));
    EXPECT_FLOAT_EQ(cooked.body("Crate1").mass, 8);
    EXPECT_EQ(cooked.collider("Crate2").shape, RBK_SHAPE_BOX);
    EXPECT_EQ(cooked.body("Floor").joint, 2u);
    EXPECT_TRUE(raised(Cooked(R"({"physics": {"bodies": {"Crat1": {"mass": 1}}}})", {level}).diagnostics,
                       codes::kBadValue, {"'Crate1'"}));
}

}  // namespace
}  // namespace rigbake::test
