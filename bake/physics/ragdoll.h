// A ragdoll from a skeleton: which joints get bodies, their capsules, and the limits between them.
#pragma once

#include "bake/physics/draft.h"
#include "bake/physics/settings.h"

namespace rigbake::physics {

/// `hidden` marks the joints whose meshes are colliders rather than skin.
void add_ragdoll(const Entry& entry, const WorldSettings& world, const RestScene& rig, const std::vector<bool>& hidden,
                 Draft& draft, Diagnostics& diagnostics);

/// For each joint, points on the skin that it moves most, in model space. Each stands for the same area.
using SkinPoints = std::vector<std::vector<Vec3>>;

/// From the meshes, or from a tube about each bone if there are none. On a mostly skinned character the rigid meshes
/// are not skin, and `props` receives their joints.
SkinPoints sample_skin(const RestScene& rig, const std::vector<bool>& hidden, std::vector<uint32_t>& props);

struct RagdollPart {
    uint32_t joint = 0;        ///< The one that the body moves.
    uint32_t pivot_joint = 0;  ///< The one that it turns about; the same, or a descendant.
    uint32_t parent = kNone;   ///< An earlier part. Only the first has none.
    std::vector<Vec3> points;
    Shape capsule;  ///< In model space, as are the props.
    std::vector<Collider> props;
};

/// Gives parts to the `chosen` joints, or if that is empty to each with `smallest_share` of the skin, a long bone or
/// a wide turn. Every joint that has points ends up at or below the joint of some part.
std::vector<RagdollPart> choose_parts(const RestScene& rig, SkinPoints points, const std::vector<uint32_t>& chosen,
                                      double smallest_share);

/// Fits a shape to the meshes of each of `props`, and gives it to the part that carries that joint.
void add_props(const RestScene& rig, std::span<const uint32_t> props, uint32_t hull_vertices,
               std::span<RagdollPart> parts);
/// Whether two convex shapes meet at rest, which is the first move, or sink into each other in a twentieth of the rest.
bool shapes_clash(Shape a, Shape b, std::span<const Rigid> a_moves, std::span<const Rigid> b_moves);

/// The narrowest hinge or cone that allows all of `turns` and `margin` radians more, with its frames at the origin.
/// Each turn takes the child from its rest to a pose, in model space with the parent held at rest. `bone` is the unit
/// direction of the child from the pivot.
Constraint fit_limits(std::span<const Quat> turns, Vec3 bone, double margin);

}  // namespace rigbake::physics
