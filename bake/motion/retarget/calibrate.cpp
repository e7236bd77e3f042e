#include "bake/motion/retarget/calibrate.h"

#include <algorithm>

#include "bake/rig/bind_pose.h"

namespace rigbake::retarget {
namespace {

// The sine of 25 degrees. A limb that is bent this far at rest shows its hinge.
constexpr double kBentAtRest = 0.4226;

using ModelSpan = std::span<const Affine>;

// An estimate within 15 degrees of one of the joint's own axes is taken for that axis.
Vec3 squared_up(Vec3 estimate) {
    const Vec3 axis = nearest_axis(estimate);
    return dot(normalised(estimate), axis) > 0.966 ? axis : estimate;
}

class Calibrator {
public:
    Calibrator(const Body& body, const Poses& poses)
        : body_(body), poses_(poses), axes_(body.model.size()), known_(body.model.size()) {}

    void trunk() {
        const Humanoid& roles = body_.roles;
        Chain joints = body_.pelvis;
        joints.insert(joints.end(), body_.spine.begin(), body_.spine.end());
        joints.insert(joints.end(), body_.neck.begin(), body_.neck.end());
        joints.insert(joints.end(), {roles.head, roles.sides[0].collar, roles.sides[1].collar});
        std::erase(joints, kNone);
        for (const uint32_t joint : joints) {
            if (body_.stands) {
                set_at_rest(joint, body_.upright);
                continue;
            }
            // A clip may keep the shoulders turned from the hips all through, and the spine shares that out.
            const auto place = std::ranges::find(body_.spine, joint);
            const double share = std::ranges::count(body_.pelvis, joint) > 0 ? 0
                                 : place == body_.spine.end()
                                     ? 1
                                     : (place - body_.spine.begin() + 1.0) / body_.spine.size();
            Axes mean = mean_axes(joint, [&](ModelSpan pose) { return trunk_frame(pose, share); });
            mean.x = squared_up(mean.x);
            if (joint == roles.head) mean.z = squared_up(mean.z);
            set(joint, mean);
        }
    }

    // A straight elbow closes forwards, and a knee backwards.
    void limb(const Limb& limb, Vec3 closing) {
        const Vec3 upper = normalised(body_.at(limb.lower) - body_.at(limb.upper));
        const Vec3 lower = limb.end == kNone ? upper : normalised(body_.at(limb.end) - body_.at(limb.lower), upper);
        const Vec3 bend = cross(upper, lower);
        const Vec3 hinge = length(bend) > kBentAtRest ? bend : cross(upper, rotate(body_.upright, closing));
        for (const auto& [joint, along] : {std::pair(limb.upper, upper), std::pair(limb.lower, lower)}) {
            set_at_rest(joint, frame_of(along, hinge));
            if (!body_.stands && limb.end != kNone) axes_[joint].z = measured_hinge(limb, joint, closing);
        }
    }

    void hand(size_t side, bool by_knuckles) {
        const Limb& arm = body_.roles.sides[side].arm;
        const std::array<Chain, kFingers>& fingers = body_.fingers[side];
        const auto straight = [&](ModelSpan pose) {
            const Quat forearm = frame(pose, arm.lower);
            return frame_of(rotate(forearm, kX), rotate(forearm, kY));
        };
        if (by_knuckles || (!body_.stands && body_.has_knuckles(side))) {
            const Vec3 index = body_.at(fingers[kIndexFinger][0]), little = body_.at(fingers[kLittleFinger][0]);
            set_at_rest(arm.end, frame_of(index + little - body_.at(arm.end) * 2, index - little));
        } else if (body_.stands) {
            set_at_rest(arm.end, straight(body_.model));
        } else {
            set(arm.end, mean_axes(arm.end, straight));
        }
        for (const Chain& finger : fingers) {
            Quat bone = frame(body_.model, arm.end);
            for (size_t i = 0; i < finger.size(); ++i) {
                const Vec3 before = rotate(bone, kX);
                if (i + 1 < finger.size())
                    bone = rotation_between(before, normalised(body_.at(finger[i + 1]) - body_.at(finger[i]), before)) *
                           bone;
                set_at_rest(finger[i], bone);
            }
        }
    }

    void foot(size_t side, const Footing* footing) {
        const BodySide& own = body_.roles.sides[side];
        const uint32_t ankle = own.leg.end;
        if (body_.stands) {
            set_at_rest(ankle, body_.upright);
        } else {
            set(ankle, mean_axes(ankle, [&](ModelSpan pose) {
                    const Quat shin = frame(pose, own.leg.lower);
                    return frame_of(rotate(shin, kZ), -rotate(shin, kY));
                }));
        }
        std::vector<size_t> flat;
        const bool measures = footing && (!body_.stands || (body_.soles[side].empty() && own.toes != kNone));
        for (size_t pose = 0; measures && pose < poses_.size(); ++pose) {
            // The still feet of someone who is lying down are not flat.
            if (footing->feet[pose][side].flat && rotate(frame(poses_[pose], ankle), kY).y > 0.6) flat.push_back(pose);
        }
        if (flat.size() >= 3) level_sole(own, flat);
        if (own.toes == kNone) return;
        if (flat.size() < 3 && body_.stands) return set_at_rest(own.toes, body_.upright);
        set(own.toes, mean_axes(
                          own.toes, [&](ModelSpan pose) { return frame(pose, ankle); }, flat));
    }

    std::vector<Axes> finish() && {
        std::vector<Quat> parts(axes_.size(), body_.upright);
        for (uint32_t joint = 0; joint < axes_.size(); ++joint) {
            const uint32_t carrier = body_.carriers[joint], parent = body_.rig.scene.nodes[joint].parent;
            if (known_[joint] || (carrier != kNone && known_[carrier])) {
                parts[joint] = frame(body_.model, known_[joint] ? joint : carrier);
            } else if (parent != kNone) {
                parts[joint] = parts[parent];
            }
            if (!known_[joint]) axes_[joint] = axes_of(body_.model[joint], parts[joint]);
        }
        return std::move(axes_);
    }

private:
    void set(uint32_t joint, const Axes& axes) { axes_[joint] = axes, known_[joint] = true; }
    void set_at_rest(uint32_t joint, Quat frame) { set(joint, axes_of(body_.model[joint], frame)); }
    Quat frame(ModelSpan pose, uint32_t joint) const { return frame_of(pose[joint], axes_[joint]); }

    // With the line of the hips at a `share` of 0, and that of the shoulders at 1.
    Quat trunk_frame(ModelSpan pose, double share = 0) const {
        const auto& [left, right] = body_.roles.sides;
        Vec3 across = normalised(pose[left.leg.upper].origin - pose[right.leg.upper].origin);
        Vec3 top = pose[body_.roles.head].origin;
        if (left.arm.has_bones() && right.arm.has_bones()) {
            top = (pose[left.arm.upper].origin + pose[right.arm.upper].origin) / 2;
            across = lerp(across, normalised(pose[left.arm.upper].origin - pose[right.arm.upper].origin), share);
        }
        return frame_of(across, cross(across, top - body_.centre(pose)));
    }

    // Over the `chosen` poses, or over all if there are none.
    template <class FrameIn>
    Axes mean_axes(uint32_t joint, const FrameIn& frame_in, std::span<const size_t> chosen = {}) const {
        Axes sum{{}, {}};
        for (size_t i = 0; i < (chosen.empty() ? poses_.size() : chosen.size()); ++i) {
            const ModelSpan pose = poses_[chosen.empty() ? i : chosen[i]];
            const Axes each = axes_of(pose[joint], frame_in(pose));
            sum = {sum.x + each.x, sum.z + each.z};
        }
        return {normalised(sum.x, kX), normalised(sum.z, kZ)};
    }

    // The deeper the bend, the more it counts. The usual hinge decides for a limb that stays straight.
    Vec3 measured_hinge(const Limb& limb, uint32_t joint, Vec3 closing) const {
        Vec3 sum;
        for (const ModelSpan pose : poses_) {
            const Vec3 upper = normalised(pose[limb.lower].origin - pose[limb.upper].origin);
            const Vec3 bend = cross(upper, normalised(pose[limb.end].origin - pose[limb.lower].origin));
            const Vec3 usual = cross(upper, rotate(trunk_frame(pose), closing));
            sum += local_direction(pose[joint], bend) * dot(bend, bend) + local_direction(pose[joint], usual) * 0.003;
        }
        return normalised(sum, kZ);
    }

    void level_sole(const BodySide& own, std::span<const size_t> flat) {
        const uint32_t ankle = own.leg.end;
        Vec3 up;
        for (size_t axis = 0; axis < 3; ++axis) {
            std::vector<double> values;
            for (const size_t pose : flat) values.push_back(local_direction(poses_[pose][ankle], kY)[axis]);
            up[axis] = percentile(std::move(values), 0.5);
        }
        const Affine& model = body_.model[ankle];
        const Vec3 ahead = body_.stands || own.toes == kNone ? transform_vector(model, axes_[ankle].z)
                                                             : body_.at(own.toes) - body_.at(ankle);
        up = transform_vector(model, up);
        const Vec3 left = cross(up, ahead);
        set_at_rest(ankle, frame_of(left, cross(left, up)));
    }

    const Body& body_;
    const Poses& poses_;
    std::vector<Axes> axes_;
    std::vector<bool> known_;
};

}  // namespace

std::vector<Axes> calibrate(const Body& body, const Poses& poses, const Footing* footing,
                            std::array<bool, 2> hands_by_knuckles) {
    Calibrator calibrator(body, poses);
    calibrator.trunk();
    for (size_t side = 0; side < 2; ++side) {
        const BodySide& own = body.roles.sides[side];
        calibrator.limb(own.leg, -kZ);
        calibrator.foot(side, footing);
        if (own.arm.has_bones()) calibrator.limb(own.arm, kZ);
        if (own.arm.whole()) calibrator.hand(side, hands_by_knuckles[side]);
    }
    return std::move(calibrator).finish();
}

}  // namespace rigbake::retarget
