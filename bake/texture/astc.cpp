// ASTC, through Arm's encoder.
#define ASTCENC_DYNAMIC_LIBRARY  // whose functions have C linkage
#include <astcenc.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "bake/texture/blocks.h"
#include "formats/runtime/src/texture/layout.h"

namespace rigbake {
namespace {

// The encoder shares an image's blocks among those that call it, so this bounds the cores and changes no byte.
constexpr unsigned kMostAstcWorkers = 64;
constexpr astcenc_swizzle kAsItIs{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

using AstcCoder = std::unique_ptr<astcenc_context, decltype(&astcenc_context_free)>;

void require_astc(astcenc_error status) {
    if (status != ASTCENC_SUCCESS) throw std::runtime_error(astcenc_get_error_string(status));
}

AstcCoder astc_coder(rbk_texel_format format, unsigned flags, unsigned workers) {
    const uint32_t side = rbk::layout::texel_block(format).side;
    astcenc_config config;
    require_astc(astcenc_config_init(is_srgb(format) ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, side, side, 1,
                                     ASTCENC_PRE_MEDIUM, flags, &config));
    astcenc_context* coder = nullptr;
    require_astc(astcenc_context_alloc(&config, workers, &coder));
    return {coder, astcenc_context_free};
}

}  // namespace

void encode_astc(std::span<const Pixels> levels, rbk_texel_format format, std::span<Bytes> blocks,
                 const Context& context) {
    const auto workers = static_cast<unsigned>(std::clamp<size_t>(levels[0].count() / 16'384, 1, kMostAstcWorkers));
    const AstcCoder coder = astc_coder(format, ASTCENC_FLG_SELF_DECOMPRESS_ONLY, workers);
    for (size_t level = 0; level < levels.size(); ++level) {
        void* texels = const_cast<uint8_t*>(levels[level].at(0));
        astcenc_image image{levels[level].width, levels[level].height, 1, ASTCENC_TYPE_U8, &texels};
        context.parallel_for(workers, [&](size_t worker) {
            require_astc(astcenc_compress_image(coder.get(), &image, &kAsItIs, blocks[level].data(),
                                                blocks[level].size(), static_cast<unsigned>(worker)));
        });
        require_astc(astcenc_compress_reset(coder.get()));
    }
}

Pixels decode_astc(const rbk_mip& mip) {
    Pixels pixels(mip.width, mip.height);
    void* texels = pixels.at(0);
    astcenc_image image{mip.width, mip.height, 1, ASTCENC_TYPE_U8, &texels};
    // The decoder reads blocks in place, and a file's need not be aligned.
    const Bytes blocks(static_cast<const uint8_t*>(mip.bytes), static_cast<const uint8_t*>(mip.bytes) + mip.byte_count);
    require_astc(astcenc_decompress_image(astc_coder(mip.format, ASTCENC_FLG_DECOMPRESS_ONLY, 1).get(), blocks.data(),
                                          blocks.size(), &image, &kAsItIs, 0));
    return pixels;
}

}  // namespace rigbake
