// A handle that was taken through a binding has the library's `file` and the character's `skeleton`. So it sizes
// buffers and fits mixers as one of the character's own does, and only its tracks need leading to other places.
#pragma once

#include "pairing.h"

/// Each `size_t` is the place of an array that follows it in memory.
struct rbk_binding {
    rbk_asset character, library;
    size_t rest_pose, rest_morphs;  ///< What the clips start from, in the character's order.
    size_t joint_targets;           ///< For each float of the library's pose, that of the character's, or RBK_NONE.
    size_t joints, morphs;          ///< The character's for each of the library's, or RBK_NONE.
    size_t source_joints;           ///< The reverse of `joints`.
    size_t masks;                   ///< The library's, one after another, each with a weight for each character joint.
    size_t scratch;
    size_t size;
};

namespace rbk::detail {

/// The last two words of a clip's or a tree's handle hold the address of its binding, or zero.
inline const rbk_binding* binding_of(const rbk_private& handle) {
    const auto address = static_cast<uintptr_t>(uint64_t{handle.words[3]} << 32 | handle.words[2]);
    return reinterpret_cast<const rbk_binding*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// The asset that a handle was taken from, but with the skeleton that it plays on.
inline rbk_asset asset_of(const rbk_private& handle) {
    return {{handle.file, nullptr, handle.skeleton, {}, handle.backend, 0, {}}};
}

/// A clip or a mask of the handle's file, bound as the handle is.
inline rbk_status clip_beside(const rbk_private& handle, uint32_t index, rbk_clip& clip) {
    const rbk_asset asset = asset_of(handle);
    const rbk_binding* binding = binding_of(handle);
    return binding ? rbk_binding_clip(binding, index, &clip) : rbk_clip_get(&asset, index, &clip);
}
inline const float* mask_beside(const rbk_private& handle, uint32_t mask) {
    if (mask == RBK_NONE) return nullptr;
    const rbk_asset asset = asset_of(handle);
    const rbk_binding* binding = binding_of(handle);
    return binding ? rbk_binding_mask(binding, mask) : rbk_mask_weights(&asset, mask);
}

/// What a clip gives where it has no track.
inline const rbk_transform* untracked_pose(const rbk_private& clip) {
    const rbk_binding* binding = binding_of(clip);
    return binding ? shelf<rbk_transform>(binding, binding->rest_pose)
                   : packed<rbk_transform>(clip.skeleton, skeleton(clip).rest_pose);
}
inline const float* untracked_morphs(const rbk_private& clip) {
    const rbk_binding* binding = binding_of(clip);
    return binding ? shelf<float>(binding, binding->rest_morphs)
                   : packed<float>(clip.skeleton, skeleton(clip).rest_weights);
}

/// The character's joint for one of the clip's file, or RBK_NONE.
inline uint32_t played_joint(const rbk_private& clip, uint32_t joint) {
    const rbk_binding* binding = binding_of(clip);
    return binding ? rbk_binding_partner(binding, RBK_JOINT, joint) : joint;
}

}  // namespace rbk::detail
