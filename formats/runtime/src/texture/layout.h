// The longer headers of materials and images, and KTX2's. docs/format/mesh.md describes the first two.
#pragma once

#include "../../include/rbk/texture.h"
#include "../mesh/layout.h"

namespace rbk::layout {

struct SlotTextureRecord {
    rbk_texture texture;
    uint32_t min_filter;
};
static_assert(sizeof(SlotTextureRecord) == 44);

struct LongMaterialHeader : MaterialHeader {
    uint32_t json;
    uint32_t min_filters[5];
    ArrayRef other_textures;  ///< SlotTextureRecord
};
static_assert(sizeof(LongMaterialHeader) == 296);

struct LongImageHeader : ImageHeader {
    uint32_t width;
    uint32_t height;
    float psnr;
};
static_assert(sizeof(LongImageHeader) == 36);

inline constexpr uint8_t kKtxMagic[12] = {0xAB, 'K', 'T', 'X', ' ', '2', '0', 0xBB, '\r', '\n', 0x1A, '\n'};

/// A `KtxLevel` for each level follows it.
struct KtxHeader {
    uint8_t magic[12];
    uint32_t format, type_size, width, height, depth, layer_count, face_count, level_count, supercompression;
    uint32_t descriptor_offset, descriptor_size, keys_offset, keys_size;
    uint64_t global_offset, global_size;
};
static_assert(sizeof(KtxHeader) == 80);

struct KtxLevel {
    uint64_t offset, size, plain_size;
};

struct TexelBlock {
    uint32_t side, bytes;
};

/// Zeros for a format that is not known.
constexpr TexelBlock texel_block(rbk_texel_format format) {
    switch (format) {
        case RBK_TEXELS_RGBA8:
        case RBK_TEXELS_RGBA8_SRGB: return {1, 4};
        case RBK_TEXELS_BC1:
        case RBK_TEXELS_BC1_SRGB:
        case RBK_TEXELS_BC4: return {4, 8};
        case RBK_TEXELS_BC3:
        case RBK_TEXELS_BC3_SRGB:
        case RBK_TEXELS_BC5:
        case RBK_TEXELS_ASTC4:
        case RBK_TEXELS_ASTC4_SRGB: return {4, 16};
        case RBK_TEXELS_ASTC6:
        case RBK_TEXELS_ASTC6_SRGB: return {6, 16};
        case RBK_TEXELS_ASTC8:
        case RBK_TEXELS_ASTC8_SRGB: return {8, 16};
        default: return {0, 0};
    }
}

constexpr uint32_t blocks_along(uint32_t texels, TexelBlock block) { return (texels + block.side - 1) / block.side; }

}  // namespace rbk::layout
