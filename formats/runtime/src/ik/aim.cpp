#include "turns.h"

using namespace rbk::detail;

namespace {

// The job's target, or a point as far away that needs only the turn that its weight and limit allow.
Vec3 allowed_target(const rbk_asset& asset, const rbk_aim_job& job, const rbk_transform* pose) {
    const rbk_matrix model = ancestor_from_joint(asset, pose, RBK_NONE, job.joint);
    const Vec3 origin = place_by_matrix(model, load3(job.origin)), target = load3(job.target);
    const Vec3 axis = normalised(turn_by_matrix(model, load3(job.axis)), {0, 0, 0});
    const Swing swing(axis, target - origin);
    const double allowed =
        (job.limit > 0 ? lesser<double>(swing.radians, job.limit) : swing.radians) * lesser(job.weight, 1.0f);
    if (!(allowed < swing.radians)) return target;
    return origin + rotate(axis_angle(swing.axis, allowed), axis) * length(target - origin);
}

// A turn about the pivot keeps distances from it, so the point of the line that can land on the target is the one that
// is as far from the pivot. If there is none, the nearest is taken.
void aim_with(const rbk_asset& asset, const rbk_aim_job& job, uint32_t pivot, Vec3 target, double share,
              rbk_transform* pose) {
    rbk_matrix from_model;
    if (!parent_from_model(asset, pose, pivot, from_model)) return;
    const rbk_matrix aiming = ancestor_from_joint(asset, pose, rbk_joint_parent(&asset, pivot), job.joint);
    const Vec3 centre = load3(pose[pivot].translation), goal = place_by_matrix(from_model, target) - centre;
    const Vec3 origin = place_by_matrix(aiming, load3(job.origin)) - centre;
    const Vec3 axis = normalised(turn_by_matrix(aiming, load3(job.axis)), {0, 0, 0});
    const float behind = dot(origin, axis), square = behind * behind - dot(origin, origin) + dot(goal, goal);
    const float ahead = greater(0.0f, square_root(greater(0.0f, square)) - behind);
    turn_joint(pose[pivot], Swing(origin + axis * ahead, goal).part(share));
}

uint32_t ancestor_of(const rbk_asset& asset, uint32_t joint, uint32_t steps) {
    for (; steps > 0 && joint != RBK_NONE; --steps) joint = rbk_joint_parent(&asset, joint);
    return joint;
}

}  // namespace

rbk_status rbk_ik_aim(const rbk_asset* asset, const rbk_aim_job* job, rbk_transform* pose, uint32_t capacity) {
    const uint32_t joints = joint_count(asset->private_);
    if (capacity < joints) return RBK_ERROR_CAPACITY;
    if (job->size < sizeof(*job) || job->joint_count == 0 || job->joint >= joints ||
        ancestor_of(*asset, job->joint, job->joint_count - 1) == RBK_NONE || !is_usable(load3(job->target)) ||
        !is_usable(load3(job->origin)) || !is_usable(load3(job->axis)) || !(length(load3(job->axis)) > 0)) {
        return RBK_ERROR_ARGUMENT;
    }
    if (!(job->weight > 0)) return RBK_OK;
    const Vec3 target = allowed_target(*asset, *job, pose);
    for (uint32_t left = job->joint_count; left > 0; --left) {
        aim_with(*asset, *job, ancestor_of(*asset, job->joint, left - 1), target, 1.0 / left, pose);
    }
    return RBK_OK;
}
