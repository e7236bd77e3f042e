// The limb is solved in the space of its upper joint's parent, so that any scale above it drops out.
#include "turns.h"

namespace rbk::detail {
namespace {

// The sine of a bend below which the pose no longer says how the limb bends, and the pole takes over by degrees.
constexpr float kNearlyStraight = 0.1f;

bool lies_below(const rbk_asset& asset, uint32_t joint, uint32_t ancestor) {
    for (joint = rbk_joint_parent(&asset, joint); joint != RBK_NONE; joint = rbk_joint_parent(&asset, joint)) {
        if (joint == ancestor) return true;
    }
    return false;
}

double reach_for(double distance, double upper, double lower, double softness) {
    const double whole = upper + lower, soft = softness * whole;
    if (soft > 0 && distance > whole - soft) distance = whole - soft * soft / (distance - whole + 2 * soft);
    return clamp(distance, absolute(upper - lower), whole);
}

// The axis about which the limb bends, as it is and as it will be.
struct Hinge {
    Vec3 before, after;
};

// `line` is the new direction from the upper joint to the end, and `pole` is measured from the upper joint.
Hinge find_hinge(Vec3 upper, Vec3 lower, Vec3 line, Vec3 pole, float pole_weight) {
    const Quat swing = Swing(upper + lower, line).part(1);
    const Vec3 bend = cross(normalised(upper, line), normalised(lower, line));
    const Vec3 posed = across(rotate(swing, bend), line, any_across(line));
    const Vec3 poled = across(cross(pole, line), line, posed);
    const Vec3 hint = rotate(conjugate(swing), poled);
    const Vec3 before = normalised(bend + hint * greater(0.0f, kNearlyStraight - length(bend)), hint);
    const Vec3 kept = across(rotate(swing, before), line, poled);
    const double twist = arctangent(dot(cross(kept, poled), line), dot(kept, poled));
    return {before, rotate(axis_angle(line, twist * pole_weight), kept)};
}

void solve_limb(const rbk_asset& asset, const rbk_two_bone_job& job, float weight, rbk_transform* pose) {
    const rbk_limb limb = job.limb;
    const uint32_t base = rbk_joint_parent(&asset, limb.upper), above_middle = rbk_joint_parent(&asset, limb.middle);
    rbk_matrix from_model, from_base;
    if (!parent_from_model(asset, pose, limb.upper, from_model)) return;
    const Vec3 start = load3(pose[limb.upper].translation);
    const Vec3 upper = origin_of(ancestor_from_joint(asset, pose, base, limb.middle)) - start;
    const Vec3 whole = origin_of(ancestor_from_joint(asset, pose, base, limb.end)) - start, lower = whole - upper;
    const Vec3 wanted = whole * (1 - weight) + (place_by_matrix(from_model, load3(job.target)) - start) * weight;
    const double a = length(upper), b = length(lower);
    if (!(a + b > 0) || !is_usable(wanted)) return;

    const Vec3 line = normalised(wanted, normalised(whole, normalised(upper, {1, 0, 0})));
    const double reach = reach_for(length(wanted), a, b, clamp(job.softness, 0.0f, 1.0f) * weight);
    const Hinge hinge =
        find_hinge(upper, lower, line, normalised(place_by_matrix(from_model, load3(job.pole)) - start, {0, 0, 0}),
                   clamp(job.pole_weight, 0.0f, 1.0f) * weight);
    // The law of cosines places the middle joint along the line, and the rest of the bone stands out from it.
    const double along = reach > 0 ? clamp((reach * reach + a * a - b * b) / (2 * reach), -a, a) : 0;
    const Vec3 new_upper = line * static_cast<float>(along) +
                           cross(line, hinge.after) * static_cast<float>(square_root(a * a - along * along));
    const Quat upper_turn =
        a > 0 ? frame_of(new_upper, hinge.after) * conjugate(frame_of(upper, hinge.before)) : Quat{};
    turn_joint(pose[limb.upper], upper_turn);

    if (!(b > 0) || !invert(ancestor_from_joint(asset, pose, base, above_middle), from_base)) return;
    const Vec3 middle = load3(pose[limb.middle].translation);
    const Quat from = frame_of(origin_of(ancestor_from_joint(asset, pose, above_middle, limb.end)) - middle,
                               turn_by_matrix(from_base, rotate(upper_turn, hinge.before)));
    const Quat to = frame_of(place_by_matrix(from_base, start + line * static_cast<float>(reach)) - middle,
                             turn_by_matrix(from_base, hinge.after));
    turn_joint(pose[limb.middle], to * conjugate(from));
}

}  // namespace

bool is_limb(const rbk_asset& asset, rbk_limb limb) {
    return lies_below(asset, limb.end, limb.middle) && lies_below(asset, limb.middle, limb.upper);
}

}  // namespace rbk::detail

using namespace rbk::detail;

rbk_status rbk_ik_two_bone(const rbk_asset* asset, const rbk_two_bone_job* job, rbk_transform* pose, uint32_t capacity,
                           float* missed) {
    if (capacity < joint_count(asset->private_)) return RBK_ERROR_CAPACITY;
    if (job->size < sizeof(*job) || !is_limb(*asset, job->limb) || !is_usable(load3(job->target)) ||
        !is_usable(load3(job->pole))) {
        return RBK_ERROR_ARGUMENT;
    }
    if (job->weight > 0) solve_limb(*asset, *job, lesser(job->weight, 1.0f), pose);
    if (missed)
        *missed = length(origin_of(ancestor_from_joint(*asset, pose, RBK_NONE, job->limb.end)) - load3(job->target));
    return RBK_OK;
}
