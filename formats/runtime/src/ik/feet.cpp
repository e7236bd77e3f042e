#include "turns.h"

using namespace rbk::detail;

namespace {

constexpr Vec3 kUpward{0, 1, 0};
// The cosine of 80 degrees.
constexpr float kSteepestGround = 0.17364818f;

struct Footing {
    rbk_matrix ankle;  // as it was posed
    float rise;
    Quat tilt;
};

bool is_foot(const rbk_asset& asset, const rbk_foot& foot) {
    return is_limb(asset, foot.leg) && is_usable(load3(foot.ground)) && is_usable(load3(foot.normal)) &&
           is_usable(load3(foot.knee));
}

Footing find_footing(const rbk_asset& asset, const rbk_foot& foot, float max_step, const rbk_transform* pose) {
    const rbk_matrix ankle = ancestor_from_joint(asset, pose, RBK_NONE, foot.leg.end);
    Vec3 normal = normalised(load3(foot.normal), kUpward);
    if (normal.y < kSteepestGround) normal = kUpward;
    const Vec3 place = origin_of(ankle);
    const float rise = (place.y - dot(place - load3(foot.ground), normal)) / normal.y;
    const float weight = clamp(foot.weight, 0.0f, 1.0f);
    return {ankle, (max_step > 0 ? clamp(rise, -max_step, max_step) : rise) * weight,
            Swing(kUpward, normal).part(weight)};
}

// A foot without weight is solved too if the pelvis has moved, so that it stays where it was.
void plant_foot(const rbk_asset& asset, const rbk_foot& foot, const Footing& footing, rbk_transform* pose) {
    rbk_two_bone_job job{sizeof(job), foot.leg, {}, 1};
    store(job.target, origin_of(footing.ankle) + kUpward * footing.rise);
    store(job.pole, origin_of(ancestor_from_joint(asset, pose, RBK_NONE, foot.leg.upper)) +
                        normalised(load3(foot.knee), {0, 0, 1}));
    rbk_ik_two_bone(&asset, &job, pose, joint_count(asset.private_), nullptr);

    rbk_matrix from_model;
    if (!parent_from_model(asset, pose, foot.leg.end, from_model)) return;
    const auto wanted_axis = [&](uint32_t axis) {
        return turn_by_matrix(from_model, rotate(footing.tilt, matrix_column(footing.ankle, axis)));
    };
    const rbk_matrix now = matrix_of(pose[foot.leg.end]);
    turn_joint(pose[foot.leg.end], frame_of(wanted_axis(0), wanted_axis(2)) *
                                       conjugate(frame_of(matrix_column(now, 0), matrix_column(now, 2))));
}

}  // namespace

rbk_status rbk_ik_plant_feet(const rbk_asset* asset, const rbk_feet_job* job, rbk_transform* pose, uint32_t capacity) {
    const uint32_t joints = joint_count(asset->private_);
    if (capacity < joints) return RBK_ERROR_CAPACITY;
    if (job->size < sizeof(*job) || job->foot_count > RBK_MAX_FEET ||
        (job->pelvis >= joints && job->pelvis != RBK_NONE))
        return RBK_ERROR_ARGUMENT;
    Footing footings[RBK_MAX_FEET];
    float lowest = 0;
    for (uint32_t i = 0; i < job->foot_count; ++i) {
        if (!is_foot(*asset, job->feet[i])) return RBK_ERROR_ARGUMENT;
        footings[i] = find_footing(*asset, job->feet[i], job->max_step, pose);
        lowest = i == 0 ? footings[i].rise : lesser(lowest, footings[i].rise);
    }
    rbk_matrix from_model;
    const bool shifts = job->pelvis != RBK_NONE && lowest != 0 && is_finite(lowest) &&
                        parent_from_model(*asset, pose, job->pelvis, from_model);
    if (shifts) {
        float* place = pose[job->pelvis].translation;
        store(place, load3(place) + turn_by_matrix(from_model, kUpward * lowest));
    }
    for (uint32_t i = 0; i < job->foot_count; ++i) {
        if (shifts || job->feet[i].weight > 0) plant_foot(*asset, job->feet[i], footings[i], pose);
    }
    return RBK_OK;
}
