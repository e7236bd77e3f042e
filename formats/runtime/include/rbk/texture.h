/* More about materials than rbk_material holds, and the mip levels of an image that is ready for a GPU. */
#ifndef RBK_TEXTURE_H
#define RBK_TEXTURE_H

#include "mesh.h"

/* How a texture is minified: within a level, and then between levels. */
typedef uint32_t rbk_filter;
enum {
    RBK_FILTER_UNSET = 0,
    RBK_FILTER_NEAREST = 1,
    RBK_FILTER_LINEAR = 2,
    RBK_FILTER_NEAREST_MIP_NEAREST = 3,
    RBK_FILTER_LINEAR_MIP_NEAREST = 4,
    RBK_FILTER_NEAREST_MIP_LINEAR = 5,
    RBK_FILTER_LINEAR_MIP_LINEAR = 6
};

typedef struct rbk_texture_slot {
    uint32_t size;
    rbk_texture texture;
    rbk_filter min_filter;
} rbk_texture_slot;
/* Slots 0 to 4 are the textures of rbk_material, in its order; any after them belong to the material's extensions.
 * RBK_ERROR_NOT_FOUND past the last. */
RBK_API rbk_status rbk_material_texture(const rbk_asset* asset, uint32_t material, uint32_t index,
                                        rbk_texture_slot* slot);

/* A JSON object with the material's "extensions" and "extras" as glTF has them, where a texture's "index" is a slot.
 * Empty if it has neither, or there is no such material; never null. */
RBK_API const char* rbk_material_json(const rbk_asset* asset, uint32_t material);

/* The values are Vulkan's. BC4 holds red alone. BC5 holds a normal's x and y; z is sqrt(1 - x * x - y * y). */
typedef uint32_t rbk_texel_format;
enum {
    RBK_TEXELS_RGBA8 = 37,
    RBK_TEXELS_RGBA8_SRGB = 43,
    RBK_TEXELS_BC1 = 131,
    RBK_TEXELS_BC1_SRGB = 132,
    RBK_TEXELS_BC3 = 137,
    RBK_TEXELS_BC3_SRGB = 138,
    RBK_TEXELS_BC4 = 139,
    RBK_TEXELS_BC5 = 141,
    RBK_TEXELS_ASTC4 = 157, /* Blocks of 4 by 4. */
    RBK_TEXELS_ASTC4_SRGB = 158,
    RBK_TEXELS_ASTC6 = 165,
    RBK_TEXELS_ASTC6_SRGB = 166,
    RBK_TEXELS_ASTC8 = 171,
    RBK_TEXELS_ASTC8_SRGB = 172
};

typedef struct rbk_mip {
    uint32_t size;
    rbk_texel_format format;
    uint32_t level_count;
    uint32_t width; /* Of this level, in texels. */
    uint32_t height;
    uint32_t block_side; /* Texels along a block; 1 without compression. */
    uint32_t block_bytes;
    uint32_t byte_count;
    const void* bytes; /* Inside the KTX2 file: rows of blocks from the top, without padding. */
} rbk_mip;
/* One level of a KTX2 file, from 0, the largest. The file is an rbk_image's bytes, or one that was written beside the
 * asset; it needs no alignment, and is checked here. RBK_ERROR_NOT_FOUND past the last level, and RBK_ERROR_ARGUMENT
 * unless it is a whole KTX2 file of one 2D image, in a format above, without supercompression. */
RBK_API rbk_status rbk_mip_get(const void* ktx2, size_t byte_count, uint32_t level, rbk_mip* mip);

#endif
