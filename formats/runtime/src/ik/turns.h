// The rotations that every solver is made of.
#pragma once

#include "../../include/rbk/ik.h"
#include "../matrix.h"

namespace rbk::detail {

/// Whether the numbers are small enough for their squares to be floats.
constexpr bool is_usable(Vec3 v) { return absolute(v.x) <= 1e15f && absolute(v.y) <= 1e15f && absolute(v.z) <= 1e15f; }

/// The direction of the part of `v` at right angles to `unit`; `fallback` if that part is lost in rounding.
inline Vec3 across(Vec3 v, Vec3 unit, Vec3 fallback) {
    const Vec3 side = cross(unit, v);
    return dot(side, side) > 1e-10f * dot(v, v) ? normalised(cross(side, unit), fallback) : fallback;
}

/// As near to Y as may be, so that what faces the wrong way turns round and not head over heels.
inline Vec3 any_across(Vec3 unit) { return across({0, 1, 0}, unit, {1, 0, 0}); }

/// The shortest turn from one direction to another. None if either has no length.
struct Swing {
    Swing(Vec3 from, Vec3 to) {
        from = normalised(from, {0, 0, 0}), to = normalised(to, {0, 0, 0});
        const Vec3 normal = cross(from, to);
        axis = length(normal) > 1e-6f ? across(normal, from, any_across(from)) : any_across(from);
        radians = arctangent(length(normal), dot(from, to));
    }

    Quat part(double share) const { return axis_angle(axis, radians * share); }

    Vec3 axis;
    double radians;
};

/// The rotation that takes X to `along`, and Z as near to `side` as it can.
inline Quat frame_of(Vec3 along, Vec3 side) {
    const Vec3 x = normalised(along, {1, 0, 0}), z = across(side, x, any_across(x));
    return rotation_of_axes(x, cross(z, x), z);
}

/// `turn` is in the space of the joint's parent. One that is not a number, as from an absurd pose, is left out.
inline void turn_joint(rbk_transform& joint, Quat turn) {
    const Quat turned = turn * load4(joint.rotation);
    if (dot(turned, turned) > 0 && is_finite(dot(turned, turned))) store(joint.rotation, normalised(turned));
}

/// False if a joint above is scaled to zero.
inline bool parent_from_model(const rbk_asset& asset, const rbk_transform* pose, uint32_t joint, rbk_matrix& matrix) {
    return invert(ancestor_from_joint(asset, pose, RBK_NONE, rbk_joint_parent(&asset, joint)), matrix);
}

bool is_limb(const rbk_asset& asset, rbk_limb limb);

}  // namespace rbk::detail
