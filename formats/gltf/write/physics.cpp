// KHR_physics_rigid_bodies and KHR_implicit_shapes.
#include "formats/gltf/write/builder.h"

namespace rigbake::gltf {
namespace {

constexpr std::string_view kRigidBodiesName = "KHR_physics_rigid_bodies", kImplicitShapesName = "KHR_implicit_shapes";

void set_if_given(Value& json, std::string_view key, std::optional<double> number) {
    if (number) json.set(key, *number);
}

void set_if_index(Value& json, std::string_view key, uint32_t index) {
    if (index != kNone) json.set(key, index);
}

Value shape_json(const SourceShape& shape) {
    const auto typed = [](const char* type, const Value& sizes) {
        return Value::object({{"type", type}, {type, sizes}});
    };
    if (shape.kind == ShapeKind::kBox) return typed("box", Value::object({{"size", numbers_of(shape.size)}}));
    if (shape.kind == ShapeKind::kSphere) return typed("sphere", Value::object({{"radius", shape.radius_top}}));
    if (shape.kind == ShapeKind::kPlane) {
        Value sizes = Value::object();
        if (shape.size.x > 0) sizes.set("sizeX", shape.size.x);
        if (shape.size.z > 0) sizes.set("sizeZ", shape.size.z);
        return typed("plane", sizes);
    }
    return typed(
        shape.kind == ShapeKind::kCapsule ? "capsule" : "cylinder",
        Value::object(
            {{"height", shape.height}, {"radiusBottom", shape.radius_bottom}, {"radiusTop", shape.radius_top}}));
}

Value surface_json(const SurfaceMaterial& material) {
    constexpr const char* kModes[] = {"average", "minimum", "multiply", "maximum"};
    Value json = Value::object({{"name", material.name},
                                {"staticFriction", material.static_friction},
                                {"dynamicFriction", material.dynamic_friction},
                                {"restitution", material.bounce}});
    if (material.friction_combine) json.set("frictionCombine", kModes[static_cast<int>(*material.friction_combine)]);
    if (material.bounce_combine) json.set("restitutionCombine", kModes[static_cast<int>(*material.bounce_combine)]);
    return json;
}

Value filter_json(const CollisionFilter& filter) {
    Value json = Value::object({{"collisionSystems", Value::array_of(filter.systems)}});
    if (filter.only) json.set("collideWithSystems", Value::array_of(*filter.only));
    if (!filter.ignores.empty()) json.set("notCollideWithSystems", Value::array_of(filter.ignores));
    return json;
}

Value rules_json(const SourceConstraintRules& rules) {
    Value json = Value::object();
    for (const SourceLimit& limit : rules.limits) {
        Value& item = json.member("limits").push({});
        item.set(limit.angular ? "angularAxes" : "linearAxes", Value::array_of(limit.axes));
        set_if_given(item, "min", limit.low);
        set_if_given(item, "max", limit.high);
        set_if_given(item, "stiffness", limit.stiffness);
        if (limit.damping > 0) item.set("damping", limit.damping);
    }
    for (const SourceDrive& drive : rules.drives) {
        Value& item = json.member("drives").push(Value::object({{"type", drive.angular ? "angular" : "linear"},
                                                                {"mode", drive.acceleration ? "acceleration" : "force"},
                                                                {"axis", drive.axis},
                                                                {"positionTarget", drive.target},
                                                                {"velocityTarget", drive.velocity},
                                                                {"stiffness", drive.stiffness},
                                                                {"damping", drive.damping}}));
        set_if_given(item, "maxForce", drive.max_force);
    }
    return json;
}

Value motion_json(const SourceMotion& motion) {
    Value json = Value::object();
    if (motion.kinematic) json.set("isKinematic", true);
    set_if_given(json, "mass", motion.mass);
    if (motion.centre_of_mass) json.set("centerOfMass", numbers_of(*motion.centre_of_mass));
    if (motion.inertia) {
        json.set("inertiaDiagonal", numbers_of(*motion.inertia));
        json.set("inertiaOrientation", numbers_of(motion.inertia_axes));
    }
    if (motion.velocity != Vec3{}) json.set("linearVelocity", numbers_of(motion.velocity));
    if (motion.angular_velocity != Vec3{}) json.set("angularVelocity", numbers_of(motion.angular_velocity));
    if (motion.gravity_factor != 1) json.set("gravityFactor", motion.gravity_factor);
    return json;
}

Value& physics_of_node(Builder& builder, uint32_t node) {
    builder.use_extension(kRigidBodiesName);
    return builder.nodes[node].member("extensions").member(kRigidBodiesName);
}

void write_collider(Builder& builder, const SourceCollider& collider) {
    Value geometry;
    set_if_index(geometry, "shape", collider.shape);
    set_if_index(geometry, "node", collider.mesh_node);
    if (collider.convex) geometry.set("convexHull", true);
    Value json = Value::object({{"geometry", geometry}});
    set_if_index(json, "collisionFilter", collider.filter);
    if (collider.trigger == kNone) set_if_index(json, "physicsMaterial", collider.material);
    physics_of_node(builder, collider.node).set(collider.trigger == kNone ? "collider" : "trigger", std::move(json));
    if (collider.trigger != kNone && collider.trigger != collider.node) {
        physics_of_node(builder, collider.trigger).member("trigger").member("nodes").push(collider.node);
    }
    if (collider.mesh_node != kNone && collider.mesh_node != collider.node)
        builder.outside_scene.insert(collider.mesh_node);
}

template <class T>
void write_list(Builder& builder, std::string_view extension, std::string_view key, const std::vector<T>& items,
                Value (*convert)(const T&)) {
    for (const T& item : items) {
        builder.use_extension(extension);
        builder.json.member("extensions").member(extension).member(key).push(convert(item));
    }
}

}  // namespace

void write_physics(Builder& builder, const SourcePhysics& physics) {
    write_list(builder, kImplicitShapesName, "shapes", physics.shapes, shape_json);
    write_list(builder, kRigidBodiesName, "physicsMaterials", physics.materials, surface_json);
    write_list(builder, kRigidBodiesName, "collisionFilters", physics.filters, filter_json);
    write_list(builder, kRigidBodiesName, "physicsJoints", physics.rules, rules_json);
    for (const SourceMotion& motion : physics.motions) {
        physics_of_node(builder, motion.node).set("motion", motion_json(motion));
    }
    for (const SourceCollider& collider : physics.colliders) write_collider(builder, collider);
    for (const SourceConstraint& constraint : physics.constraints) {
        physics_of_node(builder, constraint.node_a)
            .set("joint", Value::object({{"connectedNode", constraint.node_b},
                                         {"joint", constraint.rules},
                                         {"enableCollision", constraint.collide}}));
    }
}

}  // namespace rigbake::gltf
