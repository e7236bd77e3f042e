#include "bake/physics/authored.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/physics/constraints.h"
#include "bake/physics/node_names.h"
#include "formats/base/codes/physics.h"
#include "rbk/physics.h"

namespace rigbake::physics {
namespace {

/// Turns one source's nodes into bodies. A "joint" here is an index into that source's own scene.
class AuthoredReader {
public:
    AuthoredReader(const Source& source, const RestScene& rig, Draft& draft, Diagnostics& diagnostics)
        : source_(source),
          own_(source.scene),
          rig_(rig),
          draft_(draft),
          diagnostics_(diagnostics),
          moving_(own_.model.size(), kNone),
          fixed_(own_.model.size(), kNone),
          hidden_(own_.model.size()) {
        for (uint32_t joint = 0; joint < own_.model.size(); ++joint)
            joints_[own_.scene.nodes[joint].source_index] = joint;
        for (const SourceCollider& collider : source.physics.colliders) {
            if (collider.filter == kNone) all_filtered_ = false;
            if (collider.material == kNone && collider.trigger == kNone) all_surfaced_ = false;
        }
    }

    std::vector<bool> read(bool node_names) {
        const SourcePhysics& physics = source_.physics;
        if (!physics.motions.empty()) find_driven();
        for (const SourceMotion& motion : physics.motions) add_motion(motion);
        for (const uint32_t node : physics.unseen_nodes) {
            const uint32_t root = joint_of(node);
            for (uint32_t joint = root; joint < hidden_.size() && own_.descends(joint, root); ++joint)
                hidden_[joint] = true;
        }
        if (node_names) find_roles();
        for (uint32_t joint = 0; joint < moving_.size(); ++joint) {
            const uint32_t parent = own_.scene.nodes[joint].parent;
            if (moving_[joint] == kNone && parent != kNone) moving_[joint] = moving_[parent];
        }
        for (const SourceCollider& collider : physics.colliders) {
            if (collider.trigger == kNone) add_collider(collider);
        }
        add_named_colliders();
        for (const SourceCollider& collider : physics.colliders) {
            if (collider.trigger != kNone) add_collider(collider);
        }
        for (const SourceConstraint& constraint : physics.constraints) add_constraint(constraint);
        return hidden_;
    }

private:
    uint32_t joint_of(uint32_t node) const { return joints_.at(node); }
    const std::string& name(uint32_t joint) const { return own_.scene.nodes[joint].name; }
    Location where(uint32_t joint) const { return {own_.scene.file, fmt::format("node '{}'", name(joint))}; }

    Body body_at(uint32_t joint) const {
        const bool in_rig = rig_.find(name(joint)) != kNone;
        return {name(joint), where(joint), in_rig ? name(joint) : "", rigid_part(own_.model[joint])};
    }

    /// A body without a motion of its own, which must still keep up with the clips.
    Body still_body_at(uint32_t joint) const {
        Body body = body_at(joint);
        body.follows_joint = own_.animated[joint] && !body.joint.empty();
        if (body.follows_joint) body.motion.type = BodyType::kKinematic;
        return body;
    }

    uint32_t owner(uint32_t joint) {
        if (moving_[joint] != kNone) return moving_[joint];
        if (fixed_[joint] == kNone) fixed_[joint] = draft_.add(still_body_at(joint));
        return fixed_[joint];
    }

    uint32_t trigger_owner(uint32_t joint) {
        if (triggers_.contains(joint)) return triggers_[joint];
        Body body = still_body_at(joint);
        if (draft_.body_names.contains(body.name)) body.name += "_trigger";
        body.motion.trigger = true;
        body.carrier = moving_[joint];
        if (body.carrier != kNone) body.motion.type = BodyType::kKinematic;
        return triggers_[joint] = draft_.add(std::move(body));
    }

    /// A clip overrules the simulation, except in a ragdoll: a skeleton's joints, or animated bodies that hold each
    /// other.
    void find_driven() {
        const Scene& scene = own_.scene;
        driven_.resize(scene.nodes.size());
        for (const Clip& clip : scene.clips) {
            for (const Track& track : clip.tracks) {
                const bool places = track.property == Property::kTranslation || track.property == Property::kRotation;
                if (places && track.times.size() > 1) driven_[track.target] = true;
            }
        }
        std::vector<uint32_t> body_of(scene.nodes.size(), kNone);
        for (const SourceMotion& motion : source_.physics.motions)
            body_of[joint_of(motion.node)] = joint_of(motion.node);
        for (uint32_t joint = 0; joint < body_of.size(); ++joint) {
            if (body_of[joint] == kNone && scene.nodes[joint].parent != kNone)
                body_of[joint] = body_of[scene.nodes[joint].parent];
        }
        for (const SourceConstraint& constraint : source_.physics.constraints) {
            const uint32_t a = body_of[joint_of(constraint.node_a)], b = body_of[joint_of(constraint.node_b)];
            if (a != kNone && b != kNone && own_.animated[a] && own_.animated[b]) driven_[a] = driven_[b] = false;
        }
        for (const Skin& skin : scene.skins) {
            for (const uint32_t joint : skin.joints) driven_[joint] = false;
        }
    }

    void add_motion(const SourceMotion& motion) {
        const uint32_t joint = joint_of(motion.node);
        const double unit = source_.metres_per_unit;
        Body body = body_at(joint);
        MotionOptions& options = body.motion;
        body.follows_joint = !motion.kinematic && !body.joint.empty() && driven_[joint];
        if (body.follows_joint) {
            diagnostics_.note(codes::kAnimatedBody, where(joint),
                              "a clip moves it, so its body is kinematic; give it \"type\": \"dynamic\" in a recipe to "
                              "simulate it");
        }
        options.type = motion.kinematic || body.follows_joint ? BodyType::kKinematic : BodyType::kDynamic;
        // Infinite mass is a body that no force moves, though torques may still turn it.
        if (motion.mass == 0.0) options.locks = RBK_LOCK_X | RBK_LOCK_Y | RBK_LOCK_Z;
        if (motion.mass > 0.0) options.mass = motion.mass;
        if (motion.centre_of_mass) {
            options.centre_of_mass =
                inverted(body.frame) * transform_point(own_.model[joint], *motion.centre_of_mass * unit);
        }
        if (motion.inertia) options.inertia = *motion.inertia * (unit * unit);
        body.inertia_axes = motion.inertia_axes;
        options.velocity = rotate(body.frame.rotation, motion.velocity * unit);
        options.angular_velocity = rotate(body.frame.rotation, motion.angular_velocity * degrees(1));
        options.gravity_factor = motion.gravity_factor;
        moving_[joint] = draft_.add(std::move(body));
    }

    uint32_t material(uint32_t index) {
        if (index == kNone) return 0;
        const SurfaceMaterial& surface = source_.physics.materials[index];
        // Exporters write a material for each collider, however many are alike.
        for (const auto& [known, found] : materials_) {
            if (*known == surface) return found;
        }
        Substance substance{surface, kNone, true};
        if (surface.name == "default" && all_surfaced_ && !draft_.materials.front().from_gltf) {
            draft_.materials.front() = std::move(substance);
            return materials_.emplace_back(&surface, 0).second;
        }
        substance.name =
            unused_name(surface.name.empty() ? fmt::format("material_{}", index) : surface.name, draft_.materials);
        draft_.materials.push_back(std::move(substance));
        return materials_.emplace_back(&surface, draft_.materials.size() - 1).second;
    }

    uint32_t layer(uint32_t index) {
        if (index == kNone) return 0;
        const CollisionFilter& filter = source_.physics.filters[index];
        for (uint32_t known = 0; known < draft_.layers.size(); ++known) {
            if (draft_.layers[known].from_gltf && draft_.layers[known].filter == filter) return known;
        }
        if (filter.systems == draft_.layers.front().filter.systems && all_filtered_ && !draft_.layers.front().listed) {
            draft_.layers.front() = {"default", filter, true, true};
            return 0;
        }
        std::string joined;
        for (const std::string& system : filter.systems) joined += (joined.empty() ? "" : "+") + system;
        draft_.layers.push_back({unused_name(joined.empty() ? "filter" : joined, draft_.layers), filter, true, true});
        return draft_.layers.size() - 1;
    }

    template <class Named>
    static std::string unused_name(const std::string& wanted, const std::vector<Named>& items) {
        std::set<std::string> taken;
        for (const Named& item : items) taken.insert(item.name);
        return claim_name(wanted, taken);
    }

    Affine body_from_joint(uint32_t body, uint32_t joint) const {
        return matrix_of(inverted(draft_.bodies[body].frame)) * own_.model[joint];
    }

    void add_collider(const SourceCollider& source) {
        const uint32_t joint = joint_of(source.node);
        const Affine& model = own_.model[joint];
        if (length(model.x) + length(model.y) + length(model.z) == 0) {
            return diagnostics_.note(codes::kEmptyCollider, where(joint),
                                     "its scale is zero, which turns its collider off");
        }
        const uint32_t body = source.trigger == kNone ? owner(joint) : trigger_owner(joint_of(source.trigger));
        Collider collider;
        if (source.shape != kNone) {
            const Affine unit = to_affine({.scale = Vec3{1, 1, 1} * source_.metres_per_unit});
            collider = scaled_collider(source_.physics.shapes[source.shape], body_from_joint(body, joint) * unit);
        } else {
            // A mesh below the collider stays where it is. Any other is a template, used as if it were on this node.
            const uint32_t mesh = joint_of(source.mesh_node);
            const Affine into = body_from_joint(body, own_.descends(mesh, joint) ? mesh : joint);
            collider.shape = {.kind = source.convex ? ShapeKind::kHull : ShapeKind::kMesh,
                              .mesh = rest_triangles(own_, mesh, true, into)};
            collider.to_fit = true;
        }
        collider.name = name(joint);
        collider.material = material(source.material);
        collider.layer = layer(source.filter);
        draft_.bodies[body].colliders.push_back(std::move(collider));
    }

    void find_roles() {
        std::vector<bool> has_collider(moving_.size());
        for (const SourceCollider& collider : source_.physics.colliders) {
            has_collider[joint_of(collider.node)] = true;
            if (collider.mesh_node != kNone) has_collider[joint_of(collider.mesh_node)] = true;
        }
        for (uint32_t joint = 0; joint < moving_.size(); ++joint) {
            const std::optional<NameRole> role = role_of_name(name(joint));
            const auto is_rigid = [&](uint32_t mesh) { return own_.scene.meshes[mesh].skin == kNone; };
            if (!role || (role->needs_mesh && std::ranges::none_of(own_.meshes[joint], is_rigid))) continue;
            if (role->hidden) hidden_[joint] = true;
            plain_names_.emplace(role->plain, joint);
            // A file that has been through a baker keeps such names, though their meshes have become its colliders.
            const bool spent = role->hidden && own_.meshes[joint].empty() && !source_.physics.colliders.empty();
            if (!has_collider[joint] && !spent) roles_.emplace_back(joint, *role);
            if (!role->dynamic || moving_[joint] != kNone) continue;
            Body body = body_at(joint);
            body.motion.type = BodyType::kDynamic;
            moving_[joint] = draft_.add(std::move(body));
        }
    }

    uint32_t named_owner(uint32_t joint, const NameRole& role) {
        for (const std::string& candidate : role.owners) {
            if (const uint32_t found = own_.find(candidate); found != kNone) return owner(found);
            if (plain_names_.contains(candidate)) return owner(plain_names_[candidate]);
        }
        if (!role.owners.empty() && moving_[joint] == kNone) {
            diagnostics_.warn(codes::kOrphanCollider, where(joint),
                              fmt::format("there is no node '{}', so this collider stands alone; give the two the same "
                                          "name after the prefix",
                                          role.owners.back()));
        }
        return owner(joint);
    }

    void add_named_colliders() {
        // A dynamic node's own mesh is its last resort, so those come last.
        std::stable_partition(roles_.begin(), roles_.end(), [](const auto& entry) { return !entry.second.dynamic; });
        for (const auto& [joint, role] : roles_) {
            const uint32_t body = named_owner(joint, role);
            if (role.dynamic && !draft_.bodies[body].colliders.empty()) continue;
            TriangleMesh mesh =
                rest_triangles(own_, joint, role.dynamic && own_.meshes[joint].empty(), body_from_joint(body, joint));
            draft_.bodies[body].colliders.push_back({name(joint), {.kind = role.shape, .mesh = std::move(mesh)}, true});
        }
    }

    /// A static body will do as well as the world, and lets the constraint turn their collision off.
    uint32_t held_body(uint32_t joint) const {
        if (moving_[joint] != kNone) return moving_[joint];
        while (joint != kNone && fixed_[joint] == kNone) joint = own_.scene.nodes[joint].parent;
        return joint == kNone ? kNone : fixed_[joint];
    }

    void add_constraint(const SourceConstraint& source) {
        const uint32_t a = joint_of(source.node_a), b = joint_of(source.node_b);
        Constraint placed{.name = name(a),
                          .where = where(a),
                          .bodies = {held_body(a), held_body(b)},
                          .frames = {rigid_part(own_.model[a]), rigid_part(own_.model[b])},
                          .collide = source.collide};
        const SourceConstraintRules& rules = source_.physics.rules[source.rules];
        // A joint that limits nothing is glTF's only way to keep one pair from colliding.
        if (rules.limits.empty() && rules.drives.empty() && !source.collide && placed.bodies[0] != kNone &&
            placed.bodies[1] != kNone) {
            return draft_.ignore(placed.bodies[0], placed.bodies[1]);
        }
        for (Constraint& constraint : constraints_from_rules(placed, rules, source_.metres_per_unit, diagnostics_)) {
            draft_.add(std::move(constraint));
        }
    }

    const Source& source_;
    const RestScene own_;
    const RestScene& rig_;
    Draft& draft_;
    Diagnostics& diagnostics_;
    /// While nothing relies on the default layer or material, one that the file calls "default" takes its place.
    bool all_filtered_ = draft_.bodies.empty(), all_surfaced_ = all_filtered_;
    std::map<uint32_t, uint32_t> joints_;    ///< By source node.
    std::vector<uint32_t> moving_, fixed_;   ///< By joint: the body with a motion at or above it, and its own without.
    std::map<uint32_t, uint32_t> triggers_;  ///< By joint.
    std::vector<bool> hidden_, driven_;
    std::vector<std::pair<const SurfaceMaterial*, uint32_t>> materials_;
    std::vector<std::pair<uint32_t, NameRole>> roles_;
    std::map<std::string, uint32_t> plain_names_;
};

}  // namespace

std::vector<bool> add_authored(const Source& source, const RestScene& rig, const WorldSettings& settings, Draft& draft,
                               Diagnostics& diagnostics) {
    return AuthoredReader(source, rig, draft, diagnostics).read(settings.node_names);
}

}  // namespace rigbake::physics
