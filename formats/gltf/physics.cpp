// KHR_physics_rigid_bodies and KHR_implicit_shapes.
#include "formats/gltf/physics.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "formats/base/codes/input.h"
#include "formats/base/codes/rig.h"
#include "formats/base/fields.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

constexpr const char* kRigidBodies = "KHR_physics_rigid_bodies";

/// An object of the extensions. A member of the wrong kind is reported, and then reads as if it were absent.
class PhysicsObject {
public:
    PhysicsObject(const Value& value, Cursor at) : value_(value), at_(std::move(at)) {
        if (!value.is_null() && !value.is_object()) expected(value, at_, "an object");
    }

    bool has(const char* key) const { return value_.contains(key); }
    PhysicsObject operator[](const char* key) const { return {value_[key], at_.member(key)}; }
    Location where() const { return at_.location(value_); }
    void fail(const std::string& message) const {
        at_.diagnostics.error(codes::kMalformed, where(), message + "; export it again");
    }

    std::vector<PhysicsObject> objects(const char* key) const {
        std::vector<PhysicsObject> result;
        for (const Value& item : items(key)) result.emplace_back(item, at_.member(key).item(result.size()));
        return result;
    }

    bool flag(const char* key) const {
        if (has(key) && !value_[key].is_bool()) expected(value_[key], at_.member(key), "true or false");
        return value_[key].truth();
    }

    /// Exporters write the largest float for "no limit", so a number beyond the range of the others counts as absent
    /// where `may_be_endless`.
    std::optional<double> number(const char* key, Range range = {}, bool may_be_endless = false) const {
        const double found = value_[key].number(NAN);
        if (found >= range.low && found <= range.high) return found;
        if (has(key) && !(may_be_endless && (found > range.high || (range.low < 0 && found < range.low)))) {
            expected(value_[key], at_.member(key), fmt::format("a number from {:g} to {:g}", range.low, range.high));
        }
        return std::nullopt;
    }

    std::optional<Vec3> vec3(const char* key, Range range = {}) const {
        if (!has_numbers(key, 3, range)) return std::nullopt;
        return Vec3{value_[key][size_t{0}].number(), value_[key][1].number(), value_[key][2].number()};
    }

    Quat rotation(const char* key) const {
        if (!has_numbers(key, 4, {})) return {};
        const Value& q = value_[key];
        return normalised(Quat{q[size_t{0}].number(), q[1].number(), q[2].number(), q[3].number()});
    }

    /// kNone if it is absent.
    uint32_t index(const char* key, size_t count) const {
        return has(key) ? index_from(value_[key], key, count) : kNone;
    }

    uint32_t required_index(const char* key, size_t count) const { return index_from(value_[key], key, count); }

    std::vector<uint32_t> indices(const char* key, size_t count) const {
        std::vector<uint32_t> result;
        for (const Value& item : items(key)) result.push_back(index_from(item, key, count));
        std::sort(result.begin(), result.end());
        result.erase(std::unique(result.begin(), result.end()), result.end());
        std::erase(result, kNone);
        return result;
    }

    std::string text(const char* key) const { return valid_utf8(value_[key].text()); }

    std::vector<std::string> texts(const char* key) const {
        std::vector<std::string> result;
        for (const Value& item : items(key)) {
            if (!item.is_text()) expected(item, at_.member(key), "text");
            result.push_back(valid_utf8(item.text()));
        }
        return result;
    }

    std::optional<size_t> choice(const char* key, const std::vector<std::string>& names) const {
        const size_t found = std::find(names.begin(), names.end(), lower_case(value_[key].text())) - names.begin();
        if (found < names.size()) return found;
        if (has(key)) expected(value_[key], at_.member(key), "one of " + quoted_list(names));
        return std::nullopt;
    }

private:
    static void expected(const Value& value, const Cursor& at, const std::string& what) {
        at.diagnostics.error(codes::kMalformed, at.location(value), fmt::format("expected {}; export it again", what));
    }

    const std::vector<Value>& items(const char* key) const {
        if (has(key) && !value_[key].is_array()) expected(value_[key], at_.member(key), "a list");
        return value_[key].items();
    }

    bool has_numbers(const char* key, size_t count, Range range) const {
        const std::vector<Value>& list = value_[key].items();
        const auto in_range = [&](const Value& n) { return n.number(NAN) >= range.low && n.number(NAN) <= range.high; };
        if (list.size() == count && std::all_of(list.begin(), list.end(), in_range)) return true;
        if (has(key))
            expected(value_[key], at_.member(key),
                     fmt::format("{} numbers from {:g} to {:g}", count, range.low, range.high));
        return false;
    }

    uint32_t index_from(const Value& value, const char* key, size_t count) const {
        const double found = value.number(-1);
        if (found >= 0 && found < count && found == std::floor(found)) return static_cast<uint32_t>(found);
        expected(value, at_.member(key), fmt::format("an index below {}", count));
        return kNone;
    }

    const Value& value_;
    Cursor at_;
};

SourceShape read_implicit_shape(const PhysicsObject& object) {
    const std::vector<std::string> names{"box", "sphere", "capsule", "cylinder", "plane"};
    if (!object.has("type")) object.fail("the shape has no type");
    const size_t kind = object.choice("type", names).value_or(0);
    const PhysicsObject sizes = object[names[kind].c_str()];
    SourceShape shape{static_cast<ShapeKind>(kind)};
    if (shape.kind == ShapeKind::kBox) {
        shape.size = sizes.vec3("size", kPositive).value_or(shape.size);
    } else if (shape.kind == ShapeKind::kPlane) {
        shape.size = {sizes.number("sizeX", kPositive, true).value_or(0), 0,
                      sizes.number("sizeZ", kPositive, true).value_or(0)};
    } else if (shape.kind == ShapeKind::kSphere) {
        shape.radius_bottom = shape.radius_top = sizes.number("radius", kPositive).value_or(0.5);
        shape.height = 0;
    } else {
        shape.height =
            sizes.number("height", shape.kind == ShapeKind::kCapsule ? kNotNegative : kPositive).value_or(shape.height);
        shape.radius_bottom = sizes.number("radiusBottom", kNotNegative).value_or(shape.radius_bottom);
        shape.radius_top = sizes.number("radiusTop", kNotNegative).value_or(shape.radius_top);
        if (shape.radius_bottom + shape.radius_top == 0) sizes.fail("both radii are zero");
    }
    return shape;
}

SurfaceMaterial read_surface_material(const PhysicsObject& object) {
    const auto mode = [&](const char* key) -> std::optional<CombineMode> {
        const std::optional<size_t> found = object.choice(key, {"average", "minimum", "multiply", "maximum"});
        return found ? std::optional(static_cast<CombineMode>(*found)) : std::nullopt;
    };
    SurfaceMaterial material{object.text("name")};
    material.static_friction = object.number("staticFriction", kNotNegative).value_or(material.static_friction);
    material.dynamic_friction = object.number("dynamicFriction", kNotNegative).value_or(material.dynamic_friction);
    material.bounce = object.number("restitution", kNotNegative).value_or(material.bounce);
    material.friction_combine = mode("frictionCombine");
    material.bounce_combine = mode("restitutionCombine");
    return material;
}

CollisionFilter read_collision_filter(const PhysicsObject& object) {
    CollisionFilter filter{object.texts("collisionSystems"), std::nullopt, object.texts("notCollideWithSystems")};
    if (object.has("collideWithSystems")) filter.only = object.texts("collideWithSystems");
    return filter;
}

SourceConstraintRules read_constraint_rules(const PhysicsObject& object) {
    SourceConstraintRules rules;
    for (const PhysicsObject& limit : object.objects("limits")) {
        const bool angular = limit.has("angularAxes");
        const SourceLimit& read = rules.limits.emplace_back(SourceLimit{
            angular, limit.indices(angular ? "angularAxes" : "linearAxes", 3), limit.number("min", {}, true),
            limit.number("max", {}, true), limit.number("stiffness", kNotNegative, true),
            limit.number("damping", kNotNegative).value_or(0)});
        if (read.axes.empty() || (angular && limit.has("linearAxes")))
            limit.fail("a limit needs either linear or angular axes");
        if (read.low && read.high && *read.low > *read.high) limit.fail("the limit's minimum is above its maximum");
    }
    for (const PhysicsObject& drive : object.objects("drives")) {
        if (!drive.has("type")) drive.fail("the drive has no type");
        rules.drives.push_back(
            {drive.choice("type", {"linear", "angular"}) == 1u, drive.choice("mode", {"force", "acceleration"}) == 1u,
             drive.required_index("axis", 3), drive.number("maxForce", kNotNegative, true),
             drive.number("positionTarget").value_or(0), drive.number("velocityTarget").value_or(0),
             drive.number("stiffness", kNotNegative).value_or(0), drive.number("damping", kNotNegative).value_or(0)});
    }
    return rules;
}

SourceMotion read_motion(const PhysicsObject& object, uint32_t node) {
    return {node,
            object.flag("isKinematic"),
            object.number("mass", kNotNegative),
            object.vec3("centerOfMass"),
            object.vec3("inertiaDiagonal", kNotNegative),
            object.rotation("inertiaOrientation"),
            object.vec3("linearVelocity").value_or(Vec3{}),
            object.vec3("angularVelocity").value_or(Vec3{}),
            object.number("gravityFactor").value_or(1)};
}

SourceCollider read_collider(const PhysicsObject& object, uint32_t node, const Source& source) {
    const SourcePhysics& physics = source.physics;
    // The specification's own first example has the shape directly in the collider.
    const PhysicsObject geometry = object.has("geometry") ? object["geometry"] : object;
    if (geometry.has("shape") == geometry.has("node")) {
        geometry.fail("the geometry needs either a shape or a node, or else a mesh that the file has");
    }
    return {node,
            geometry.index("shape", physics.shapes.size()),
            geometry.index("node", source.scene.nodes.size()),
            geometry.flag("convexHull"),
            object.index("physicsMaterial", physics.materials.size()),
            object.index("collisionFilter", physics.filters.size())};
}

void read_triggers(const std::vector<PhysicsObject>& nodes, Source& source) {
    std::vector<uint32_t> whole(nodes.size(), kNone);
    for (uint32_t node = 0; node < nodes.size(); ++node) {
        const PhysicsObject trigger = nodes[node]["trigger"];
        for (const uint32_t part : trigger.indices("nodes", nodes.size())) {
            if (!nodes[part].has("trigger")) trigger.fail(fmt::format("node {} is listed, but is no trigger", part));
            whole[part] = node;
        }
    }
    for (uint32_t node = 0; node < nodes.size(); ++node) {
        const PhysicsObject trigger = nodes[node]["trigger"];
        if (!nodes[node].has("trigger") || (trigger.has("nodes") && !trigger.has("geometry"))) continue;
        SourceCollider collider = read_collider(trigger, node, source);
        // Compounds may nest. The bound also ends a ring of them.
        constexpr int kDeepestCompound = 64;
        collider.trigger = node;
        for (int depth = 0; depth < kDeepestCompound && whole[collider.trigger] != kNone; ++depth) {
            collider.trigger = whole[collider.trigger];
            if (collider.filter != kNone) continue;
            collider.filter =
                nodes[collider.trigger]["trigger"].index("collisionFilter", source.physics.filters.size());
        }
        if (whole[collider.trigger] != kNone)
            trigger.fail("compound triggers contain each other, or nest over 64 deep");
        source.physics.colliders.push_back(collider);
    }
}

/// A tree that is in no scene and serves as a collider's geometry exists only for that.
void find_unseen_geometry(const Value& scenes, Source& source) {
    if (scenes.items().empty()) return;
    std::vector<bool> shown(source.scene.nodes.size());
    for (const Value& scene : scenes.items()) {
        for (const Value& root : scene["nodes"].items()) {
            if (root.number(-1) >= 0 && root.number() < shown.size()) shown[static_cast<size_t>(root.number())] = true;
        }
    }
    for (const SourceCollider& collider : source.physics.colliders) {
        const uint32_t node = collider.mesh_node;
        if (node != kNone && node != collider.node && source.scene.nodes[node].parent == kNone && !shown[node]) {
            source.physics.unseen_nodes.push_back(node);
        }
    }
}

/// Exporters make up nodes for frames and geometry, and give them all one name, which the artist cannot change.
void name_helper_nodes(Source& source, const std::string& file, Diagnostics& diagnostics) {
    std::vector<Node>& nodes = source.scene.nodes;
    const SourcePhysics& physics = source.physics;
    std::map<std::string, size_t> uses;
    std::set<std::string> taken;
    for (const Node& node : nodes) ++uses[node.name], taken.insert(node.name);
    std::vector<bool> is_helper(nodes.size(), true), unseen(nodes.size());
    for (const uint32_t node : physics.unseen_nodes) unseen[node] = true;
    for (const Mesh& mesh : source.scene.meshes) is_helper[mesh.node] = unseen[mesh.node];
    for (const SourceMotion& motion : physics.motions) is_helper[motion.node] = false;
    for (const SourceCollider& collider : physics.colliders) is_helper[collider.node] = false;
    std::vector<std::string> renamed;
    const auto rename = [&](uint32_t node, const std::string& wanted) {
        if (!is_helper[node] || nodes[node].name.empty() || uses[nodes[node].name] < 2) return;
        renamed.push_back(nodes[node].name = claim_name(wanted, taken));
    };
    const auto holder = [&](uint32_t node) {
        return nodes[node].parent < nodes.size() ? nodes[nodes[node].parent].name : "world";
    };
    for (const SourceConstraint& constraint : physics.constraints) {
        const std::string name = holder(constraint.node_a) + "_to_" + holder(constraint.node_b);
        rename(constraint.node_a, name);
        rename(constraint.node_b, name + "_anchor");
    }
    for (const SourceCollider& collider : physics.colliders) {
        if (collider.mesh_node != kNone) rename(collider.mesh_node, nodes[collider.node].name + "_shape");
    }
    if (renamed.empty()) return;
    diagnostics.note(codes::kRepeatedName, {file},
                     "nodes of constraints and collision meshes that shared a name became " + quoted_list(renamed));
}

void find_unread_keys(const Value& value, std::set<std::string>& unread) {
    constexpr std::string_view kRead =
        " angularAxes angularVelocity axis box capsule centerOfMass collideWithSystems collider collisionFilter"
        " collisionFilters collisionSystems connectedNode convexHull cylinder damping drives dynamicFriction"
        " enableCollision frictionCombine geometry gravityFactor height inertiaDiagonal inertiaOrientation isKinematic"
        " joint limits linearAxes linearVelocity mass max maxForce min mode motion name node nodes"
        " notCollideWithSystems physicsJoints physicsMaterial physicsMaterials plane positionTarget radius radiusBottom"
        " radiusTop restitution restitutionCombine shape shapes size sizeX sizeZ sphere staticFriction stiffness"
        " trigger type velocityTarget ";
    for (const Value& item : value.items()) find_unread_keys(item, unread);
    for (const Member& member : value.members()) {
        if (kRead.find(' ' + member.key + ' ') == std::string_view::npos) {
            unread.insert(member.key);
        } else {
            find_unread_keys(member.value, unread);
        }
    }
}

void note_unread_physics(const Value& document, const std::string& file, Diagnostics& diagnostics) {
    std::set<std::string> unread;
    find_unread_keys(document["extensions"][kRigidBodies], unread);
    find_unread_keys(document["extensions"]["KHR_implicit_shapes"], unread);
    for (const Value& node : document["nodes"].items()) find_unread_keys(node["extensions"][kRigidBodies], unread);
    if (unread.empty()) return;
    diagnostics.note(codes::kUnsupportedFeature, {file},
                     "physics properties are left out: " + quoted_list(std::vector(unread.begin(), unread.end()), 20));
}

}  // namespace

bool read_gltf_physics(const Value& document, const std::string& file, Source& source, Diagnostics& diagnostics) {
    const uint64_t errors = diagnostics.error_count();
    const PhysicsObject root(document, {file, "", diagnostics}), shared = root["extensions"][kRigidBodies];
    SourcePhysics& physics = source.physics;
    for (const PhysicsObject& item : root["extensions"]["KHR_implicit_shapes"].objects("shapes"))
        physics.shapes.push_back(read_implicit_shape(item));
    for (const PhysicsObject& item : shared.objects("physicsMaterials"))
        physics.materials.push_back(read_surface_material(item));
    for (const PhysicsObject& item : shared.objects("collisionFilters"))
        physics.filters.push_back(read_collision_filter(item));
    for (const PhysicsObject& item : shared.objects("physicsJoints"))
        physics.rules.push_back(read_constraint_rules(item));

    std::vector<PhysicsObject> nodes;
    for (const PhysicsObject& node : root.objects("nodes")) {
        if (nodes.size() < source.scene.nodes.size()) nodes.push_back(node["extensions"][kRigidBodies]);
    }
    for (uint32_t node = 0; node < nodes.size(); ++node) {
        const PhysicsObject& object = nodes[node];
        if (object.has("motion")) physics.motions.push_back(read_motion(object["motion"], node));
        if (object.has("collider")) physics.colliders.push_back(read_collider(object["collider"], node, source));
        if (!object.has("joint")) continue;
        const PhysicsObject joint = object["joint"];
        physics.constraints.push_back({node, joint.required_index("connectedNode", nodes.size()),
                                       joint.required_index("joint", physics.rules.size()),
                                       joint.flag("enableCollision")});
    }
    read_triggers(nodes, source);
    find_unseen_geometry(document["scenes"], source);
    if (diagnostics.error_count() != errors) return false;
    name_helper_nodes(source, file, diagnostics);
    note_unread_physics(document, file, diagnostics);
    return true;
}

}  // namespace rigbake
