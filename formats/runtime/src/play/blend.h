// The arithmetic under every blend.
#pragma once

#include "../dispatch.h"

namespace rbk::detail {

/// `a` times `weight_a` plus `b` times `weight_b`, with each rotation of `b` first given the sign nearer to `a`'s.
struct WeightedSum {
    const rbk_transform* a;
    const rbk_transform* b;
    float weight_a, weight_b;
    /// If not null, `weight_b` is multiplied by it joint by joint, and `a` gets what is left of 1.
    const float* mask;
    bool normalise;  ///< Brings the rotations to unit length, which the last sum of a blend must do.
};

/// `out` may be either input.
RBK_DECLARE_KERNEL(void sum_poses(const WeightedSum& sum, rbk_transform* out, uint32_t count))

void sum_poses(const rbk_private& file, const WeightedSum& sum, rbk_transform* out);

}  // namespace rbk::detail
