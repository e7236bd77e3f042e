// The kernels behind rbk/clip.h.
#pragma once

#include "tables.h"

namespace rbk::detail {

/// A time, as two neighbouring frames of one segment.
struct ClipMoment {
    const int16_t* weights;  ///< The first frame's row of kClipBasis.
    uint32_t segment;
    float fraction;  ///< 0 at the first frame and 1 at the second.
};

/// Copies `count` floats from `rest` to `out`, and applies the blocks, whose targets have `stride` floats each.
RBK_DECLARE_KERNEL(void sample_blocks(const uint8_t* block, uint32_t block_count, const ClipMoment& moment,
                                      size_t stride, const float* rest, size_t count, float* out))
/// The same, with each target looked up in `places`, which gives its float of `out` or RBK_NONE.
RBK_DECLARE_KERNEL(void sample_bound_blocks(const uint8_t* block, uint32_t block_count, const ClipMoment& moment,
                                            size_t stride, const float* rest, size_t count, float* out,
                                            const uint32_t* places))
/// Applies one block to one joint, which is counted from the block's first.
RBK_DECLARE_KERNEL(void sample_block_joint(const uint8_t* block, const ClipMoment& moment, uint32_t joint, float* out))
RBK_DECLARE_KERNEL(void local_to_model(const rbk_transform* pose, const uint16_t* parents, uint32_t count,
                                       rbk_matrix* model))

}  // namespace rbk::detail
