// Cooked physics in the terms of KHR_physics_rigid_bodies, where everything hangs from a node.
#include "rbk/physics.h"

#include <fmt/core.h>

#include <map>

#include "bake/unbake/unbake.h"
#include "formats/base/codes/export.h"
#include "formats/base/text.h"
#include "formats/rbk/convert.h"
#include "formats/scene/evaluate.h"

namespace rigbake {
namespace {

// glTF has no motor. A damper that reaches its greatest force at this error in speed does the same job.
constexpr double kMotorSlip = 0.01;

Affine matrix_of_placement(const rbk_placement& placement) {
    return to_affine({to_vec3(placement.position), normalised(to_quat(placement.rotation))});
}

std::optional<double> unless_unlimited(float number) {
    return std::abs(number) < RBK_UNLIMITED ? std::optional<double>(number) : std::nullopt;
}

void add_freedom(const rbk_freedom& freedom, bool angular, const std::vector<uint32_t>& axes,
                 SourceConstraintRules& rules) {
    const SourceLimit limit{angular,
                            axes,
                            unless_unlimited(freedom.low),
                            unless_unlimited(freedom.high),
                            unless_unlimited(freedom.limit_stiffness),
                            freedom.limit_damping};
    if (limit.low || limit.high) rules.limits.push_back(limit);
    if (freedom.spring_stiffness > 0 || freedom.spring_damping > 0) {
        rules.drives.push_back({angular, false, axes[0], unless_unlimited(freedom.spring_force), freedom.spring_target,
                                freedom.spring_velocity, freedom.spring_stiffness, freedom.spring_damping});
    }
    if (freedom.motor_force > 0) {
        constexpr float kStrongestMotor = 1e9;
        rules.drives.push_back({angular, false, axes[0], unless_unlimited(freedom.motor_force), 0,
                                freedom.motor_velocity, 0,
                                std::min(freedom.motor_force, kStrongestMotor) / kMotorSlip});
    }
}

class PhysicsUnbaker {
public:
    PhysicsUnbaker(const rbk_physics& physics, Scene& scene)
        : physics_(physics), scene_(scene), model_(model_pose(scene, rest_pose(scene).joints)) {}

    SourcePhysics unbake(Diagnostics& diagnostics) {
        add_materials_and_layers();
        for (uint32_t i = 0; i < count(RBK_PHYSICS_BODY); ++i) add_body(i);
        for (uint32_t i = 0; i < count(RBK_PHYSICS_CONSTRAINT); ++i) add_constraint(i);
        for (uint32_t i = 0; i < count(RBK_PHYSICS_IGNORED_PAIR); ++i) add_ignored_pair(i);
        lose(count(RBK_PHYSICS_CHARACTER) > 0, "character controllers");
        const auto world = described<rbk_world_info>(rbk_world_describe, &physics_);
        lose(distance(to_vec3(world.gravity), {0, -9.81, 0}) > 0.01, "the world's gravity");
        if (!lost_.empty()) {
            diagnostics.warn(codes::kNotExported, {scene_.file, "physics"},
                             fmt::format("glTF's physics has no place for {}; keep the recipe",
                                         quoted_list(std::vector(lost_.begin(), lost_.end()), lost_.size())));
        }
        return std::move(result_);
    }

private:
    struct PlacedBody {
        uint32_t node = 0;
        Affine model_from_body;
    };

    uint32_t count(rbk_physics_part part) const { return rbk_physics_count(&physics_, part); }
    std::string name(rbk_physics_part part, uint32_t index) const { return rbk_physics_name(&physics_, part, index); }

    void lose(bool in_use, const char* what) {
        if (in_use) lost_.insert(what);
    }

    uint32_t append_node(std::string node_name, uint32_t parent, const Affine& model) {
        const Affine above = parent == kNone ? Affine{} : inverse(model_[parent]).value_or(Affine{});
        scene_.nodes.push_back({std::move(node_name), parent, decompose(above * model)});
        model_.push_back(model);
        return static_cast<uint32_t>(scene_.nodes.size() - 1);
    }

    // A turned child of a stretched parent would be sheared, so a node between them undoes the stretch first.
    uint32_t add_node(std::string node_name, uint32_t parent, const Affine& model) {
        if (parent != kNone) {
            const Transform above = decompose(model_[parent]);
            const Vec3 s = above.scale;
            if (distance(s, {s.x, s.x, s.x}) > 1e-5 * length(s)) {
                parent = append_node(node_name + "_unscaled", parent, to_affine({above.translation, above.rotation}));
            }
        }
        return append_node(std::move(node_name), parent, model);
    }

    void add_materials_and_layers() {
        for (uint32_t i = 0; i < count(RBK_PHYSICS_MATERIAL); ++i) {
            const auto info = described<rbk_physics_material_info>(rbk_physics_material_describe, &physics_, i);
            // Where two modes differ glTF prefers the average and we never do, so it is left unsaid.
            const auto mode = [](rbk_combine combine) {
                return combine == RBK_COMBINE_AVERAGE ? std::nullopt : std::optional(static_cast<CombineMode>(combine));
            };
            result_.materials.push_back({name(RBK_PHYSICS_MATERIAL, i), info.surface.static_friction,
                                         info.surface.dynamic_friction, info.surface.bounce,
                                         mode(info.friction_combine), mode(info.bounce_combine)});
        }
        for (uint32_t layer = 0; layer < count(RBK_PHYSICS_LAYER); ++layer) {
            CollisionFilter& filter = result_.filters.emplace_back(CollisionFilter{{name(RBK_PHYSICS_LAYER, layer)}});
            for (uint32_t other = 0; other < count(RBK_PHYSICS_LAYER); ++other) {
                if ((rbk_physics_layer_mask(&physics_, layer) >> other & 1) == 0)
                    filter.ignores.push_back(name(RBK_PHYSICS_LAYER, other));
            }
        }
    }

    void add_motion(const rbk_body_info& info, const PlacedBody& body) {
        const Quat from_model = conjugate(decompose(model_[body.node]).rotation);
        SourceMotion motion{body.node, info.type == RBK_BODY_KINEMATIC};
        if (info.mass > 0) {
            motion.mass = info.mass;
            motion.centre_of_mass =
                transform_point(inverse(model_[body.node]).value_or(Affine{}), body.model_from_body.origin);
            motion.inertia = to_vec3(info.inertia);
            motion.inertia_axes = normalised(from_model * to_quat(info.placement.rotation));
        }
        motion.velocity = rotate(from_model, to_vec3(info.velocity));
        motion.angular_velocity = rotate(from_model, to_vec3(info.angular_velocity));
        motion.gravity_factor = info.gravity_factor;
        result_.motions.push_back(motion);
    }

    void add_body(uint32_t index) {
        const auto info = described<rbk_body_info>(rbk_body_describe, &physics_, index);
        const bool trigger = (info.flags & RBK_BODY_TRIGGER) != 0, carried = info.carrier != RBK_NONE;
        PlacedBody body{info.joint, matrix_of_placement(info.placement)};
        if (info.joint == RBK_NONE || trigger) {
            body.node = add_node(name(RBK_PHYSICS_BODY, index), carried ? bodies_[info.carrier].node : info.joint,
                                 body.model_from_body * matrix_of_placement(info.origin));
        }
        if (info.type != RBK_BODY_STATIC && !carried) add_motion(info, body);
        for (uint32_t i = 0; i < info.collider_count; ++i)
            add_collider(info.first_collider + i, body, trigger, info.collider_count == 1);
        // glTF has static colliders but no static bodies, so constraints hold on to a collider.
        if (info.type == RBK_BODY_STATIC && info.collider_count > 0) body.node = result_.colliders.back().node;
        bodies_.push_back(body);
        if (info.type == RBK_BODY_STATIC) return;
        lose(info.type == RBK_BODY_DYNAMIC && (info.drag > 0 || info.angular_drag > 0), "drag");
        lose(info.locks != 0, "locked axes");
        lose(info.travel_seconds > 0, "travel");
        lose((info.flags & RBK_BODY_CONTINUOUS) != 0, "continuous collision");
        lose((info.flags & (RBK_BODY_NEVER_SLEEPS | RBK_BODY_STARTS_ASLEEP)) != 0, "sleep");
        lose((info.flags & (RBK_BODY_INTERPOLATE | RBK_BODY_EXTRAPOLATE)) != 0, "interpolation");
        lose(to_vec3(info.friction_scale) != Vec3{1, 1, 1}, "friction by axis");
    }

    uint32_t geometry_node(const rbk_collider_info& info, const std::string& collider_name) {
        const auto [entry, added] = geometry_.emplace(std::pair{info.vertices, info.triangles}, 0);
        if (!added) return entry->second;
        Mesh mesh{collider_name + "_shape"};
        mesh.node = entry->second = add_node(mesh.name, kNone, {});
        mesh.indices.assign(info.triangles, info.triangles + size_t{3} * info.triangle_count);
        for (size_t i = 0; i < info.vertex_count; ++i) mesh.positions.push_back(narrow(to_vec3(info.vertices + 3 * i)));
        scene_.meshes.push_back(std::move(mesh));
        return entry->second;
    }

    // A body's only collider goes on the body's node if it has that frame, and if no other body's is there.
    uint32_t collider_node(const std::string& collider_name, uint32_t body_node, const Affine& model) {
        constexpr double kRounding = 1e-6;
        const Affine own = model_[body_node];
        const double apart = distance(own.x, model.x) + distance(own.y, model.y) + distance(own.z, model.z) +
                             distance(own.origin, model.origin);
        if (apart < kRounding && colliding_nodes_.insert(body_node).second) return body_node;
        const bool name_taken = collider_name == scene_.nodes[body_node].name;
        return add_node(name_taken ? collider_name + "_collider" : collider_name, body_node, model);
    }

    void add_collider(uint32_t index, const PlacedBody& body, bool trigger, bool alone) {
        const auto info = described<rbk_collider_info>(rbk_collider_describe, &physics_, index);
        const std::string own_name = name(RBK_PHYSICS_COLLIDER, index);
        const Affine model = body.model_from_body * matrix_of_placement(info.placement);
        // What a collider without a material or a filter gets is not spelt out.
        const SurfaceMaterial unnamed_surface{"default", narrow(SurfaceMaterial{}.static_friction),
                                              narrow(SurfaceMaterial{}.dynamic_friction)};
        SourceCollider collider{
            .node = alone ? collider_node(own_name, body.node, model) : add_node(own_name, body.node, model),
            .convex = info.shape == RBK_SHAPE_HULL,
            .material = result_.materials[info.material] == unnamed_surface ? kNone : info.material,
            .filter = result_.filters[info.layer] == CollisionFilter{{"default"}} ? kNone : info.layer,
            .trigger = trigger ? body.node : kNone};
        if (info.shape == RBK_SHAPE_HULL || info.shape == RBK_SHAPE_MESH) {
            collider.mesh_node = geometry_node(info, own_name);
        } else {
            // A capsule must have some height.
            const bool ball = info.shape == RBK_SHAPE_CAPSULE && info.half_height == 0;
            collider.shape = static_cast<uint32_t>(result_.shapes.size());
            result_.shapes.push_back({ball ? ShapeKind::kSphere : static_cast<ShapeKind>(info.shape),
                                      info.shape == RBK_SHAPE_PLANE ? Vec3{} : to_vec3(info.half_extents) * 2,
                                      info.radius, info.radius, 2.0 * info.half_height});
        }
        result_.colliders.push_back(collider);
    }

    uint32_t frame_node(std::string node_name, uint32_t body, const Affine& frame) {
        if (body == RBK_NONE) return add_node(std::move(node_name), kNone, frame);
        return add_node(std::move(node_name), bodies_[body].node, bodies_[body].model_from_body * frame);
    }

    void add_constraint(uint32_t index) {
        const auto info = described<rbk_constraint_info>(rbk_constraint_describe, &physics_, index);
        const bool round_cone = info.type == RBK_CONSTRAINT_CONE && info.angular[1].high == info.angular[2].high;
        SourceConstraintRules rules;
        for (uint32_t axis = 0; axis < 3; ++axis) {
            add_freedom(info.linear[axis], false, {axis}, rules);
            if (axis == 0 || !round_cone) add_freedom(info.angular[axis], true, {axis}, rules);
        }
        if (round_cone) rules.limits.push_back({true, {1, 2}, 0, info.angular[1].high});
        add_freedom(info.distance, false, {0, 1, 2}, rules);
        lose(info.type == RBK_CONSTRAINT_CONE && !round_cone, "elliptical cones, which become a limit on each axis");
        lose(info.break_force < RBK_UNLIMITED || info.break_torque < RBK_UNLIMITED, "break forces");

        const std::string own_name = name(RBK_PHYSICS_CONSTRAINT, index);
        const uint32_t a = frame_node(own_name, info.body_a, matrix_of_placement(info.frame_a));
        const uint32_t b = frame_node(own_name + "_anchor", info.body_b, matrix_of_placement(info.frame_b));
        result_.constraints.push_back(
            {a, b, static_cast<uint32_t>(result_.rules.size()), (info.flags & RBK_CONSTRAINT_COLLIDE) != 0});
        result_.rules.push_back(std::move(rules));
    }

    // A constraint that limits nothing still stops its bodies from colliding.
    void add_ignored_pair(uint32_t index) {
        uint32_t pair[2] = {};
        rbk_physics_ignored_pair(&physics_, index, pair);
        const std::string own_name = name(RBK_PHYSICS_BODY, pair[0]) + "_ignores_" + name(RBK_PHYSICS_BODY, pair[1]);
        const uint32_t a = frame_node(own_name, pair[0], {}), b = frame_node(own_name + "_anchor", pair[1], {});
        result_.constraints.push_back({a, b, static_cast<uint32_t>(result_.rules.size())});
        result_.rules.emplace_back();
    }

    const rbk_physics& physics_;
    Scene& scene_;
    std::vector<Affine> model_;  ///< Of each node, at rest.
    std::vector<PlacedBody> bodies_;
    std::map<std::pair<const float*, const uint32_t*>, uint32_t> geometry_;
    std::set<uint32_t> colliding_nodes_;
    std::set<std::string> lost_;
    SourcePhysics result_;
};

}  // namespace

SourcePhysics unbake_physics(const rbk_asset& asset, Scene& scene, Diagnostics& diagnostics) {
    rbk_physics physics;
    if (rbk_physics_get(&asset, &physics) != RBK_OK) return {};
    return PhysicsUnbaker(physics, scene).unbake(diagnostics);
}

}  // namespace rigbake
