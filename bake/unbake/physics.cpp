// Cooked physics in the terms of KHR_physics_rigid_bodies, where everything hangs from a node.
#include "rbk/physics.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/physics/surfaces.h"
#include "bake/rig/rest.h"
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

/// The same frame, with its X called Y after one step, and Z after two.
Affine cycled_frame(const rbk_placement& placement, uint32_t steps) {
    Affine frame = matrix_of_placement(placement);
    for (; steps > 0; --steps) frame = {frame.z, frame.x, frame.y, frame.origin};
    return frame;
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

constexpr uint32_t kAllSlides = RBK_LOCK_X | RBK_LOCK_Y | RBK_LOCK_Z;
constexpr uint32_t kAllTurns = RBK_LOCK_ROTATION_X | RBK_LOCK_ROTATION_Y | RBK_LOCK_ROTATION_Z;

bool same_frame(const Affine& a, const Affine& b) {
    constexpr double kRounding = 4e-6;
    return distance(a.x, b.x) + distance(a.y, b.y) + distance(a.z, b.z) + distance(a.origin, b.origin) < kRounding;
}

/// The primitive that becomes the collider on a node at `node`, if the two differ by no more than a scale that it
/// takes.
std::optional<SourceShape> shape_on_node(const rbk_collider_info& info, const Affine& model, const Affine& node) {
    const Transform parts = decompose(node);
    const Vec3 s{std::abs(parts.scale.x), std::abs(parts.scale.y), std::abs(parts.scale.z)};
    const auto equal = [](double a, double b) { return std::abs(a - b) <= 1e-6 * a; };
    const bool round = equal(s.x, s.z) && (info.shape == RBK_SHAPE_CYLINDER || equal(s.x, s.y));
    if (!(s.x * s.y * s.z > 0) || (!round && info.shape != RBK_SHAPE_BOX && info.shape != RBK_SHAPE_PLANE) ||
        !same_frame(model, {node.x / parts.scale.x, node.y / parts.scale.y, node.z / parts.scale.z, node.origin})) {
        return std::nullopt;
    }
    // A capsule must have some height.
    const bool ball = info.shape == RBK_SHAPE_CAPSULE && info.half_height == 0;
    const Vec3 size = scaled(to_vec3(info.half_extents), {2 / s.x, 2 / s.y, 2 / s.z});
    return SourceShape{ball ? ShapeKind::kSphere : static_cast<ShapeKind>(info.shape),
                       info.shape == RBK_SHAPE_PLANE ? Vec3{} : size, info.radius / s.x, info.radius / s.x,
                       2 * info.half_height / s.y};
}

/// Whether glTF's rule for combining `materials` gives the surfaces that were baked.
bool combine_alike(const rbk_physics& physics, const std::vector<SurfaceMaterial>& materials) {
    for (uint32_t a = 0; a < materials.size(); ++a) {
        for (uint32_t b = 0; b < a; ++b) {
            rbk_surface baked{};
            rbk_physics_surface(&physics, a, b, &baked);
            const rbk_surface read =
                physics::combined_surface({materials[a], kNone, true}, {materials[b], kNone, true});
            const Vec3 error{baked.static_friction - read.static_friction,
                             baked.dynamic_friction - read.dynamic_friction, baked.bounce - read.bounce};
            if (length(error) > 1e-4) return false;
        }
    }
    return true;
}

class PhysicsUnbaker {
public:
    PhysicsUnbaker(const rbk_physics& physics, Scene& scene)
        : physics_(physics), scene_(scene), model_(rest_model(scene)) {
        for (uint32_t joint = 0; joint < model_.size(); ++joint) joints_.emplace(scene.nodes[joint].name, joint);
    }

    SourcePhysics unbake(Diagnostics& diagnostics) {
        add_materials();
        add_layers();
        survey_bodies();
        for (uint32_t i = 0; i < count(RBK_PHYSICS_BODY); ++i) add_body(i);
        for (uint32_t i = 0; i < count(RBK_PHYSICS_CONSTRAINT); ++i) add_constraint(i);
        for (uint32_t i = 0; i < count(RBK_PHYSICS_IGNORED_PAIR); ++i) add_ignored_pair(i);
        lose(count(RBK_PHYSICS_CHARACTER) > 0, "character controllers");
        lose_world_settings();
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

    struct SharedGeometry {
        uint32_t node = kNone;
        Affine into;  ///< What its vertices went through.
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

    void lose_world_settings() {
        const auto world = described<rbk_world_info>(rbk_world_describe, &physics_);
        const physics::WorldSettings plain;
        lose(distance(to_vec3(world.gravity), plain.gravity) > 0.01, "the world's gravity");
        lose(world.step_rate != narrow(plain.step_rate) || world.iterations != plain.iterations ||
                 world.bounce_threshold != narrow(plain.bounce_threshold) ||
                 ((world.flags & RBK_WORLD_QUERIES_HIT_TRIGGERS) != 0) != plain.queries_hit_triggers,
             "the world's settings");
    }

    void lose_body_settings(const rbk_body_info& info) {
        const physics::MotionOptions plain;
        const auto in_part = [&](uint32_t axes) { return (info.locks & axes) != 0 && (info.locks & axes) != axes; };
        lose(to_vec3(info.friction_scale) != plain.friction_scale, "friction by axis");
        if (info.type == RBK_BODY_TYPE_STATIC) return;
        lose(info.travel_seconds > 0, "travel");
        lose((info.flags & RBK_BODY_INTERPOLATE) == 0, "interpolation");
        if (info.type == RBK_BODY_TYPE_KINEMATIC) return;
        lose(info.drag > 0 || info.angular_drag > 0, "drag");
        lose(in_part(kAllSlides) || in_part(kAllTurns), "locked axes");
        lose((info.flags & RBK_BODY_CONTINUOUS) != 0, "continuous collision");
        lose((info.flags & (RBK_BODY_NEVER_SLEEPS | RBK_BODY_STARTS_ASLEEP)) != 0 ||
                 info.sleep_speed != narrow(plain.sleep_speed) ||
                 info.sleep_angular_speed != narrow(radians(plain.sleep_angular_speed)),
             "sleep");
    }

    void add_materials() {
        std::vector<SurfaceMaterial> spelt_out;
        for (uint32_t i = 0; i < count(RBK_PHYSICS_MATERIAL); ++i) {
            const auto info = described<rbk_physics_material_info>(rbk_physics_material_describe, &physics_, i);
            spelt_out.push_back({name(RBK_PHYSICS_MATERIAL, i), info.surface.static_friction,
                                 info.surface.dynamic_friction, info.surface.bounce,
                                 static_cast<CombineMode>(info.friction_combine),
                                 static_cast<CombineMode>(info.bounce_combine)});
            // Where two modes differ glTF prefers the average and a recipe never does, so it is left unsaid.
            SurfaceMaterial& material = result_.materials.emplace_back(spelt_out.back());
            if (info.friction_combine == RBK_COMBINE_AVERAGE) material.friction_combine.reset();
            if (info.bounce_combine == RBK_COMBINE_AVERAGE) material.bounce_combine.reset();
            lose(info.colour != RBK_NONE, "the colours of materials");
        }
        if (combine_alike(physics_, result_.materials)) return;
        spelt_out.front() = result_.materials.front();
        if (combine_alike(physics_, spelt_out)) return void(result_.materials = std::move(spelt_out));
        lose(true, "which of two combine modes wins");
    }

    void survey_bodies() {
        for (uint32_t i = 0; i < count(RBK_PHYSICS_BODY); ++i) {
            const auto info = described<rbk_body_info>(rbk_body_describe, &physics_, i);
            if (info.type != RBK_BODY_TYPE_STATIC && (info.flags & RBK_BODY_TRIGGER) == 0)
                moving_nodes_.insert(info.joint);
        }
        for (uint32_t i = 0; i < count(RBK_PHYSICS_CONSTRAINT); ++i) {
            const auto info = described<rbk_constraint_info>(rbk_constraint_describe, &physics_, i);
            if ((info.flags & RBK_CONSTRAINT_COLLIDE) == 0) paired_bodies_.insert({info.body_a, info.body_b});
        }
        for (uint32_t i = 0, pair[2] = {}; rbk_physics_ignored_pair(&physics_, i, pair) == RBK_OK; ++i)
            paired_bodies_.insert({pair[0], pair[1]});
    }

    void add_layers() {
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
        SourceMotion motion{body.node, info.type != RBK_BODY_TYPE_DYNAMIC};
        if (info.mass > 0) {
            motion.mass = (info.locks & kAllSlides) == kAllSlides ? 0 : info.mass;
            motion.centre_of_mass =
                transform_point(inverse(model_[body.node]).value_or(Affine{}), body.model_from_body.origin);
            motion.inertia = (info.locks & kAllTurns) == kAllTurns ? Vec3{} : to_vec3(info.inertia);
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
        const bool drifts = to_vec3(info.velocity) != Vec3{} || to_vec3(info.angular_velocity) != Vec3{};
        // glTF has static colliders but no static bodies. Only a motion keeps several together as one side of a pair.
        const bool moves = trigger
                               ? info.type != RBK_BODY_TYPE_STATIC && drifts && !carried
                               : info.type != RBK_BODY_TYPE_STATIC ||
                                     (info.collider_count > 1 && paired_bodies_.contains(index) && !has_plane(info));
        PlacedBody body{info.joint, matrix_of_placement(info.placement)};
        if (info.joint == RBK_NONE) {
            body.node = add_node(name(RBK_PHYSICS_BODY, index), carried ? bodies_[info.carrier].node : kNone,
                                 body.model_from_body * matrix_of_placement(info.origin));
        }
        if (moves) add_motion(info, body);
        for (uint32_t i = 0; i < info.collider_count; ++i)
            add_collider(info.first_collider + i, body, trigger, info.collider_count == 1);
        if (!moves && !trigger && info.collider_count > 0) body.node = result_.colliders.back().node;
        bodies_.push_back(body);
        lose_body_settings(info);
    }

    bool has_plane(const rbk_body_info& body) const {
        for (uint32_t i = body.first_collider; i < body.first_collider + body.collider_count; ++i) {
            if (described<rbk_collider_info>(rbk_collider_describe, &physics_, i).shape == RBK_SHAPE_PLANE) return true;
        }
        return false;
    }

    uint32_t geometry_node(const rbk_collider_info& info, const std::string& collider_name, const Affine& into) {
        SharedGeometry& shared = geometry_[{info.vertices, info.triangles}];
        if (shared.node != kNone && same_frame(shared.into, into)) return shared.node;
        Mesh mesh{collider_name + "_shape"};
        mesh.node = add_node(mesh.name, kNone, {});
        shared = {mesh.node, into};
        mesh.indices.assign(info.triangles, info.triangles + size_t{3} * info.triangle_count);
        if (determinant(into) < 0) std::reverse(mesh.indices.begin(), mesh.indices.end());
        for (size_t i = 0; i < info.vertex_count; ++i)
            mesh.positions.push_back(narrow(transform_point(into, to_vec3(info.vertices + 3 * i))));
        scene_.meshes.push_back(std::move(mesh));
        return shared.node;
    }

    /// The joint of that name, if it is the body's or lies below it and no other body moves it.
    uint32_t joint_within(const std::string& joint_name, uint32_t body_node) const {
        const auto found = joints_.find(joint_name);
        uint32_t above = found == joints_.end() ? kNone : found->second;
        while (above != kNone && above != body_node && !moving_nodes_.contains(above))
            above = scene_.nodes[above].parent;
        return above == body_node ? found->second : kNone;
    }

    void add_collider(uint32_t index, const PlacedBody& body, bool trigger, bool alone) {
        const auto info = described<rbk_collider_info>(rbk_collider_describe, &physics_, index);
        const std::string own_name = name(RBK_PHYSICS_COLLIDER, index);
        const Affine model = body.model_from_body * matrix_of_placement(info.placement);
        const bool meshed = info.shape == RBK_SHAPE_HULL || info.shape == RBK_SHAPE_MESH;

        // It goes back on the node that it is named after, or on its body's, wherever the node's transform allows.
        uint32_t node = joint_within(own_name, body.node);
        if (node == kNone && alone) node = body.node;
        const bool fits = node != kNone && (meshed ? inverse(model_[node]).has_value()
                                                   : shape_on_node(info, model, model_[node]).has_value());
        if (!fits || (trigger && !alone && node == body.node) || !used_nodes_.emplace(node, trigger).second) {
            const bool name_taken = joints_.contains(own_name) || own_name == scene_.nodes[body.node].name;
            node = add_node(name_taken ? own_name + "_collider" : own_name, body.node, model);
        }
        // What a collider without a material or a filter gets is not spelt out.
        const SurfaceMaterial unnamed_surface{"default", narrow(SurfaceMaterial{}.static_friction),
                                              narrow(SurfaceMaterial{}.dynamic_friction)};
        SourceCollider collider{
            .node = node,
            .convex = info.shape == RBK_SHAPE_HULL,
            .material = result_.materials[info.material] == unnamed_surface ? kNone : info.material,
            .filter = result_.filters[info.layer] == CollisionFilter{{"default"}} ? kNone : info.layer,
            .trigger = trigger ? body.node : kNone};
        if (meshed) {
            collider.mesh_node = geometry_node(info, own_name, inverse(model_[node]).value_or(Affine{}) * model);
        } else {
            collider.shape = static_cast<uint32_t>(result_.shapes.size());
            result_.shapes.push_back(shape_on_node(info, model, model_[node]).value_or(SourceShape{}));
        }
        result_.colliders.push_back(collider);
    }

    uint32_t frame_node(std::string node_name, uint32_t body, const Affine& frame) {
        if (body == RBK_NONE) return add_node(std::move(node_name), kNone, frame);
        return add_node(std::move(node_name), bodies_[body].node, bodies_[body].model_from_body * frame);
    }

    /// The joint that a constraint is named after, if it still is the constraint's frame on that body.
    uint32_t authored_frame_node(const std::string& joint_name, uint32_t body, const Affine& frame) const {
        const uint32_t joint = body == RBK_NONE ? kNone : joint_within(joint_name, bodies_[body].node);
        if (joint == kNone) return kNone;
        const Transform parts = decompose(model_[joint]);
        return same_frame(to_affine({parts.translation, parts.rotation}), bodies_[body].model_from_body * frame)
                   ? joint
                   : kNone;
    }

    void add_constraint(uint32_t index) {
        const auto info = described<rbk_constraint_info>(rbk_constraint_describe, &physics_, index);
        const std::string own_name = name(RBK_PHYSICS_CONSTRAINT, index);
        // Cooking may have renamed the axes in a cycle. Of no cycle, one step and two, one may give the authored frame.
        uint32_t a = kNone, cycle = 0;
        for (uint32_t steps = 0; steps < 3 && a == kNone; ++steps) {
            a = authored_frame_node(own_name, info.body_a, cycled_frame(info.frame_a, steps));
            if (a != kNone) cycle = steps;
        }
        if (a == kNone) a = frame_node(own_name, info.body_a, cycled_frame(info.frame_a, 0));
        const uint32_t b = frame_node(own_name + "_anchor", info.body_b, cycled_frame(info.frame_b, cycle));

        const bool round_cone = info.type == RBK_CONSTRAINT_TYPE_CONE && info.angular[1].high == info.angular[2].high;
        SourceConstraintRules rules;
        for (uint32_t axis = 0; axis < 3; ++axis) {
            const std::vector<uint32_t> written{(axis + cycle) % 3};
            add_freedom(info.linear[axis], false, written, rules);
            if (axis == 0 || !round_cone) add_freedom(info.angular[axis], true, written, rules);
        }
        if (round_cone) rules.limits.push_back({true, {(1 + cycle) % 3, (2 + cycle) % 3}, 0, info.angular[1].high});
        add_freedom(info.distance, false, {0, 1, 2}, rules);
        lose(info.type == RBK_CONSTRAINT_TYPE_CONE && !round_cone,
             "elliptical cones, which become a limit on each axis");
        lose(info.break_force < RBK_UNLIMITED || info.break_torque < RBK_UNLIMITED, "break forces");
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
    std::map<std::string, uint32_t> joints_;
    std::map<std::pair<const float*, const uint32_t*>, SharedGeometry> geometry_;
    std::set<uint32_t> moving_nodes_;
    std::set<uint32_t> paired_bodies_;                ///< Those that pass through some other body.
    std::set<std::pair<uint32_t, bool>> used_nodes_;  ///< By a collider, or by a trigger.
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
