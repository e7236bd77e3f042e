/* Combining poses. Every pose has one element a joint of `asset`; `capacity` is that of the shortest.
 * Rotations are blended linearly the short way round, and normalised. Morph weights are plain numbers, which a mixer
 * blends for you. */
#ifndef RBK_BLEND_H
#define RBK_BLEND_H

#include "core.h"

#define RBK_MASK RBK_KIND('M', 'A', 'S', 'K')

/* One weight a joint, from 0 to 1, inside the file; null if there is no such mask. Any such array serves as a mask. */
RBK_API const float* rbk_mask_weights(const rbk_asset* asset, uint32_t mask);

/* Goes from `from` at weight 0 to `to` at 1. `weight` is clamped, and multiplied joint by joint by `mask`, which may be
 * null. `pose` may be either input. */
RBK_API rbk_status rbk_blend(const rbk_asset* asset, const rbk_transform* from, const rbk_transform* to, float weight,
                             const float* mask, rbk_transform* pose, uint32_t capacity);

/* The weighted mean of `count` poses. Weights must be finite and not negative, and need not add up to 1; if they are
 * all zero the result is the rest pose. `pose` may be the first input, but no other. */
RBK_API rbk_status rbk_blend_many(const rbk_asset* asset, const rbk_transform* const* poses, const float* weights,
                                  uint32_t count, rbk_transform* pose, uint32_t capacity);

/* What rbk_blend_add must lay on `base` to give `pose`: the rotation that follows the base's, in the joint's own
 * axes, and the plain differences of translation and of scale. `difference` may be either input. */
RBK_API rbk_status rbk_blend_difference(const rbk_asset* asset, const rbk_transform* base, const rbk_transform* pose,
                                        rbk_transform* difference, uint32_t capacity);

/* Lays a difference on `under`. `weight` must be finite; above 1 it exaggerates, and below 0 it subtracts. `mask` may
 * be null. `pose` may be either input. */
RBK_API rbk_status rbk_blend_add(const rbk_asset* asset, const rbk_transform* under, const rbk_transform* difference,
                                 float weight, const float* mask, rbk_transform* pose, uint32_t capacity);

#endif
