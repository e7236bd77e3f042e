#include "blend.h"

#include "../file.h"
#include "../scalar_math.h"
#include "layout.h"

using namespace rbk;
using namespace rbk::detail;

void rbk::detail::sum_poses(const rbk_private& file, const WeightedSum& sum, rbk_transform* out) {
    RBK_WIDE_KERNEL(file.backend, sum_poses)(sum, out, joint_count(file));
}

const float* rbk_mask_weights(const rbk_asset* asset, uint32_t mask) {
    const Chunk chunk = find_chunk(asset->private_, RBK_MASK, mask);
    return chunk.bytes ? packed<float>(chunk.bytes, at<layout::MaskHeader>(chunk.bytes).weights) : nullptr;
}

rbk_status rbk_blend(const rbk_asset* asset, const rbk_transform* from, const rbk_transform* to, float weight,
                     const float* mask, rbk_transform* pose, uint32_t capacity) {
    if (capacity < joint_count(asset->private_)) return RBK_ERROR_CAPACITY;
    weight = clamp(weight, 0.0f, 1.0f);
    sum_poses(asset->private_, {from, to, 1 - weight, weight, mask, true}, pose);
    return RBK_OK;
}

rbk_status rbk_blend_many(const rbk_asset* asset, const rbk_transform* const* poses, const float* weights,
                          uint32_t count, rbk_transform* pose, uint32_t capacity) {
    const rbk_private& file = asset->private_;
    if (capacity < joint_count(file)) return RBK_ERROR_CAPACITY;
    double total = 0;
    uint32_t first = count, last = 0;
    for (uint32_t i = 0; i < count; ++i) {
        if (!is_finite(weights[i]) || weights[i] < 0) return RBK_ERROR_ARGUMENT;
        if (weights[i] == 0) continue;
        total += weights[i];
        first = lesser(first, i);
        last = i;
    }
    if (first >= last) {
        const rbk_transform* only = first == count ? rbk_rest_pose(asset) : poses[first];
        for (uint32_t joint = 0; joint < joint_count(file); ++joint) pose[joint] = only[joint];
        return RBK_OK;
    }
    const auto share = [&](uint32_t i) { return static_cast<float>(weights[i] / total); };
    WeightedSum sum{poses[first], nullptr, share(first), 0, nullptr, false};
    for (uint32_t i = first + 1; i <= last; ++i) {
        if (weights[i] == 0) continue;
        sum_poses(file, {sum.a, poses[i], sum.weight_a, share(i), nullptr, i == last}, pose);
        sum.a = pose;
        sum.weight_a = 1;
    }
    return RBK_OK;
}

rbk_status rbk_blend_difference(const rbk_asset* asset, const rbk_transform* base, const rbk_transform* pose,
                                rbk_transform* difference, uint32_t capacity) {
    const uint32_t joints = joint_count(asset->private_);
    if (capacity < joints) return RBK_ERROR_CAPACITY;
    for (uint32_t joint = 0; joint < joints; ++joint) {
        const rbk_transform from = base[joint], to = pose[joint];
        store(difference[joint].rotation, conjugate(load4(from.rotation)) * load4(to.rotation));
        store(difference[joint].translation, load3(to.translation) - load3(from.translation));
        store(difference[joint].scale, load3(to.scale) - load3(from.scale));
    }
    return RBK_OK;
}

rbk_status rbk_blend_add(const rbk_asset* asset, const rbk_transform* under, const rbk_transform* difference,
                         float weight, const float* mask, rbk_transform* pose, uint32_t capacity) {
    const uint32_t joints = joint_count(asset->private_);
    if (capacity < joints) return RBK_ERROR_CAPACITY;
    if (!is_finite(weight)) return RBK_ERROR_ARGUMENT;
    for (uint32_t joint = 0; joint < joints; ++joint) {
        const rbk_transform base = under[joint], change = difference[joint];
        const float share = mask ? weight * mask[joint] : weight, size = absolute(share);
        const Quat whole = share < 0 ? conjugate(load4(change.rotation)) : load4(change.rotation);
        const Quat turn = Quat{} * (1 - size) + whole * (whole.w < 0 ? -size : size);
        store(pose[joint].rotation, normalised(load4(base.rotation) * turn));
        store(pose[joint].translation, load3(base.translation) + load3(change.translation) * share);
        store(pose[joint].scale, load3(base.scale) + load3(change.scale) * share);
    }
    return RBK_OK;
}
