// Carries a pose from the skeleton to the bodies, and back.
#include "../scalar_math.h"
#include "access.h"

using namespace rbk;
using namespace rbk::detail;
using layout::PhysicsHeader;

namespace {

/// An affine matrix by columns.
struct JointBasis {
    Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin{0, 0, 0};

    Vec3 apply(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
    /// Undoes `apply`. A singular matrix gives zero.
    Vec3 solve(Vec3 v) const {
        const float determinant = dot(x, cross(y, z));
        const Vec3 solved{dot(v, cross(y, z)), dot(v, cross(z, x)), dot(v, cross(x, y))};
        return solved * (absolute(determinant) > 1e-30f ? 1 / determinant : 0);
    }
    /// The rotation that is left once a scale with the signs of `scale` is taken out.
    Quat rotation(Vec3 scale) const {
        const Vec3 first = normalised(x * (scale.x < 0 ? -1.0f : 1.0f), {1, 0, 0});
        const Vec3 third = normalised(cross(first, y * (scale.y < 0 ? -1.0f : 1.0f)), {0, 0, 1});
        return normalised(rotation_of_axes(first, cross(third, first), third));
    }
};

JointBasis joint_basis(const rbk_matrix& m) {
    const auto column = [&](int c) { return Vec3{m.rows[0][c], m.rows[1][c], m.rows[2][c]}; };
    return {column(0), column(1), column(2), column(3)};
}

JointBasis joint_basis(Quat rotation, Vec3 scale, Vec3 origin) {
    return {rotate(rotation, {scale.x, 0, 0}), rotate(rotation, {0, scale.y, 0}), rotate(rotation, {0, 0, scale.z}),
            origin};
}

rbk_matrix joint_matrix(const JointBasis& parent, const rbk_transform& local) {
    const JointBasis own = joint_basis(load4(local.rotation), load3(local.scale), load3(local.translation));
    const Vec3 x = parent.apply(own.x), y = parent.apply(own.y), z = parent.apply(own.z);
    const Vec3 origin = parent.apply(own.origin) + parent.origin;
    return {{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

void follow_body(const layout::BodyRecord& body, const rbk_placement& placement, const JointBasis& parent,
                 rbk_transform& local) {
    const Quat turn = load4(placement.rotation);
    const JointBasis wanted = joint_basis(turn * load4(body.origin.rotation), load3(body.joint_scale),
                                          load3(placement.position) + rotate(turn, load3(body.origin.position)));
    const JointBasis relative{parent.solve(wanted.x), parent.solve(wanted.y), parent.solve(wanted.z)};
    store(local.rotation, relative.rotation(load3(local.scale)));
    store(local.translation, parent.solve(wanted.origin - parent.origin));
}

}  // namespace

rbk_status rbk_physics_place_bodies(const rbk_physics* physics, const rbk_matrix* model, uint32_t joint_capacity,
                                    rbk_placement* bodies, uint32_t body_capacity) {
    const uint32_t count = physics_header(physics).bodies.count;
    if (joint_capacity < joint_count(physics->private_) || body_capacity < count) return RBK_ERROR_CAPACITY;
    for (uint32_t index = 0; index < count; ++index) {
        const auto& body = *physics_record<layout::BodyRecord>(physics, &PhysicsHeader::bodies, index);
        if (body.joint == RBK_NONE) {
            bodies[index] = body.placement;
            continue;
        }
        const JointBasis joint = joint_basis(model[body.joint]);
        const Quat turn = joint.rotation(load3(body.joint_scale)) * conjugate(load4(body.origin.rotation));
        store(bodies[index].rotation, turn);
        store(bodies[index].position, joint.origin - rotate(turn, load3(body.origin.position)));
    }
    return RBK_OK;
}

rbk_status rbk_physics_pose_joints(const rbk_physics* physics, const rbk_placement* bodies, uint32_t body_capacity,
                                   rbk_transform* pose, rbk_matrix* model, uint32_t joint_capacity) {
    const rbk_private& file = physics->private_;
    const uint32_t joints = joint_count(file);
    if (joint_capacity < joints || body_capacity < physics_header(physics).bodies.count) return RBK_ERROR_CAPACITY;
    const uint16_t* parents = packed<uint16_t>(file.skeleton, skeleton(file).parents);
    for (uint32_t joint = 0; joint < joints; ++joint) {
        const JointBasis parent =
            parents[joint] == layout::kNoParent ? JointBasis{} : joint_basis(model[parents[joint]]);
        const auto* mover = physics_record<uint32_t>(physics, &PhysicsHeader::joint_bodies, joint);
        if (mover && *mover != RBK_NONE) {
            const auto& body = *physics_record<layout::BodyRecord>(physics, &PhysicsHeader::bodies, *mover);
            follow_body(body, bodies[*mover], parent, pose[joint]);
        }
        model[joint] = joint_matrix(parent, pose[joint]);
    }
    return RBK_OK;
}
