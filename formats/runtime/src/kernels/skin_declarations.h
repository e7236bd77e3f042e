// The declarations and headers that skin.h needs.
#pragma once

#include "../dispatch.h"
#include "../mesh/access.h"

namespace rbk::detail {

struct PaletteSource {
    const rbk_matrix* model;
    const uint16_t* joints;           ///< By slot.
    const rbk_matrix* inverse_binds;  ///< By slot.
    const uint16_t* slots;            ///< By palette entry.
};

/// Where the first vertex's attributes lie; null for one that is absent. Each may be read 16 bytes at a time.
struct SkinStreams {
    const uint8_t *positions, *normals, *tangents;
    const uint8_t* joints;  ///< Never null, and read a byte at a time.
    const uint8_t* weights;
    size_t stride, joint_stride;
    layout::Encoding position;
    rbk_format weight_format;
    rbk_vertex* out;
    float (*out_tangents)[4];  ///< May be null.
};

/// Some vertices of one draw.
struct SkinSpan {
    uint32_t first, end;
    const uint8_t* runs;  ///< The RunRecord that holds `first`, followed by the rest.
    size_t run_stride;
};

RBK_DECLARE_KERNEL(void make_palette(const PaletteSource& source, uint32_t count, rbk_matrix* palette))
/// Local to model for the listed joints, which must include their ancestors and ascend.
RBK_DECLARE_KERNEL(void listed_to_model(const rbk_transform* pose, const uint16_t* parents, const uint16_t* joints,
                                        uint32_t count, rbk_matrix* model))
/// Writes the vertices to the output, unskinned.
RBK_DECLARE_KERNEL(void decode_vertices(const SkinStreams& streams, SkinSpan span))
/// Adds the target's elements from `first` up to `end`.
RBK_DECLARE_KERNEL(void add_target(const uint8_t* chunk, const layout::TargetRecord& target, uint32_t first,
                                   uint32_t end, float weight, rbk_vertex* vertices))
/// With `direct` it reads the stored vertices, which must have 16-bit positions and integer weights. Otherwise, and
/// in `skin_dual`, decoded vertices are skinned in place.
RBK_DECLARE_KERNEL(void skin_linear(const SkinStreams& streams, SkinSpan span, const rbk_matrix* palette,
                                    uint32_t palette_count, bool direct))
RBK_DECLARE_KERNEL(void skin_dual(const SkinStreams& streams, SkinSpan span, const rbk_dual_quaternion* palette))

}  // namespace rbk::detail
