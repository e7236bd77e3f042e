#include "bake/unbake/travelling_clip.h"

#include <algorithm>

#include "bake/unbake/unbake.h"
#include "formats/rbk/convert.h"
#include "rbk/motion.h"

namespace rigbake {

TravellingClip::TravellingClip(const rbk_clip& clip, const Scene& skeleton, std::span<const double> times,
                               bool in_place)
    : clip_(clip), skeleton_(skeleton), carried_(skeleton.nodes.size()) {
    constexpr double kLeastMoveMetres = 1e-4;  // as when the motion was taken out
    const uint32_t root = in_place ? RBK_NONE : described<rbk_playback_info>(rbk_playback_describe, &clip).root_joint;
    std::vector<bool> covered(carried_.size());
    for (uint32_t joint = 0; joint < covered.size() && root != RBK_NONE; ++joint) {
        const uint32_t parent = skeleton.nodes[joint].parent;
        covered[joint] = parent != kNone && covered[parent];
        if (covered[joint]) continue;
        const Affine above = model_from_parent(joint, 0);
        const Vec3 start = stored_at(joint, 0).translation;
        const auto has_moved = [&](double seconds) {
            return length(transform_vector(above, stored_at(joint, seconds).translation - start)) > kLeastMoveMetres;
        };
        carried_[joint] = joint == root || std::ranges::any_of(times, has_moved);
        covered[joint] = carried_[joint];
    }
}

Transform TravellingClip::stored_at(uint32_t joint, double seconds) const {
    rbk_transform sampled{};
    rbk_clip_sample_joint(&clip_, seconds, joint, &sampled);
    return from_runtime(sampled);
}

Affine TravellingClip::model_from_parent(uint32_t joint, double seconds) const {
    Affine model;
    while ((joint = skeleton_.nodes[joint].parent) != kNone) model = to_affine(stored_at(joint, seconds)) * model;
    return model;
}

Transform TravellingClip::local_at(uint32_t joint, double seconds) const {
    const Transform local = stored_at(joint, seconds);
    if (!carried_[joint]) return local;
    rbk_motion motion{};
    rbk_clip_root_motion(&clip_, 0, seconds, RBK_WRAP_CLAMP, &motion);
    const Vec3 up{0, 1, 0}, move{motion.translation[0], motion.translation[1], motion.translation[2]};
    const Affine above = model_from_parent(joint, seconds), back = inverse(above).value_or(Affine{});
    const Vec3 position = move + rotate(axis_angle(up, motion.yaw), transform_point(above, local.translation));
    const Quat turn =
        axis_angle(normalised(transform_vector(back, up)), determinant(above) < 0 ? -motion.yaw : motion.yaw);
    return {transform_point(back, position), turn * local.rotation, local.scale};
}

}  // namespace rigbake
