// The declarations and headers that skin.h needs.
#pragma once

#include "../dispatch.h"
#include "../mesh/access.h"

namespace rbk::detail {

struct PaletteSource {
    const uint16_t* joints;           ///< By slot.
    const rbk_matrix* inverse_binds;  ///< By slot.
    const uint16_t* slots;            ///< By palette entry.
};

/// For a mesh with a skin.
inline PaletteSource palette_source(const rbk_private& mesh, uint32_t level) {
    const uint8_t* skin = skin_chunk(mesh);
    const auto& bound = at<layout::SkinHeader>(skin);
    return {packed<uint16_t>(skin, bound.joints), packed<rbk_matrix>(skin, bound.inverse_binds),
            level_slots(mesh.chunk, level)};
}

inline constexpr size_t kBatchCharacters = 16;
/// One matrix of each of that many characters.
struct alignas(64) MatrixBatch {
    float rows[3][4][kBatchCharacters];
};
inline constexpr MatrixBatch kIdentityBatch = [] {
    MatrixBatch identity{};
    for (size_t i = 0; i < 3 * kBatchCharacters; ++i) identity.rows[i % 3][i % 3][i / 3] = 1;
    return identity;
}();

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

RBK_DECLARE_KERNEL(void make_palette(PaletteSource source, const rbk_matrix* model, uint32_t count,
                                     rbk_matrix* palette))
/// Local to model for the listed joints, which must include their ancestors and ascend.
RBK_DECLARE_KERNEL(void listed_to_model(const rbk_transform* pose, const uint16_t* parents, const uint16_t* joints,
                                        uint32_t count, rbk_matrix* model))
/// `poses` holds kBatchCharacters poses of `count` joints. Their `palettes`, of `palette_count` matrices each, are only
/// brought into the cache meanwhile.
RBK_DECLARE_KERNEL(void batch_to_model(const rbk_transform* poses, const uint16_t* parents, uint32_t count,
                                       MatrixBatch* model, const rbk_matrix* palettes, size_t palette_count))
/// The characters' palettes are `stride` matrices apart.
RBK_DECLARE_KERNEL(void batch_to_palettes(PaletteSource source, const MatrixBatch* model, uint32_t count,
                                          rbk_matrix* palettes, size_t stride))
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
