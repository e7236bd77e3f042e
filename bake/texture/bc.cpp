// BC1, BC3, BC4 and BC5. stb only encodes them.
#include <stb/stb_dxt.h>

#include <algorithm>
#include <cmath>

#include "bake/texture/blocks.h"
#include "formats/runtime/src/texture/layout.h"

namespace rigbake {
namespace {

using BlockTexels = std::array<std::array<uint8_t, 4>, 16>;

void decode_colour_block(const uint8_t* block, bool always_four, BlockTexels& texels) {
    ByteReader reader({block, 8});
    const uint32_t ends[2] = {reader.read<uint16_t>(), reader.read<uint16_t>()}, choices = reader.read<uint32_t>();
    constexpr std::pair<uint32_t, uint32_t> kShiftAndBits[] = {{11, 5}, {5, 6}, {0, 5}};
    for (size_t channel = 0; channel < 3; ++channel) {
        const auto widened = [field = kShiftAndBits[channel]](uint32_t end) {
            const uint32_t value = end >> field.first & ((1u << field.second) - 1);
            return value << (8 - field.second) | value >> (2 * field.second - 8);
        };
        const uint32_t a = widened(ends[0]), b = widened(ends[1]);
        const bool four = always_four || ends[0] > ends[1];
        const uint32_t palette[] = {a, b, four ? (2 * a + b) / 3 : (a + b) / 2, four ? (a + 2 * b) / 3 : 0};
        for (size_t i = 0; i < 16; ++i) texels[i][channel] = static_cast<uint8_t>(palette[choices >> 2 * i & 3]);
    }
}

void decode_channel_block(const uint8_t* block, size_t channel, BlockTexels& texels) {
    const uint32_t a = block[0], b = block[1], steps = a > b ? 7 : 5;
    uint32_t palette[8] = {a, b, 0, 0, 0, 0, 0, 255};
    for (uint32_t i = 1; i < steps; ++i) palette[i + 1] = ((steps - i) * a + i * b) / steps;
    const uint64_t choices = ByteReader({block, 8}).read<uint64_t>() >> 16;
    for (size_t i = 0; i < 16; ++i) texels[i][channel] = static_cast<uint8_t>(palette[choices >> 3 * i & 7]);
}

BlockTexels decode_block(const uint8_t* block, rbk_texel_format format) {
    BlockTexels texels;
    texels.fill({0, 0, 0, 255});
    if (format <= RBK_TEXELS_BC1_SRGB) {
        decode_colour_block(block, false, texels);
    } else if (format <= RBK_TEXELS_BC3_SRGB) {
        decode_channel_block(block, 3, texels);
        decode_colour_block(block + 8, true, texels);
    } else if (format == RBK_TEXELS_BC4) {
        for (size_t channel = 0; channel < 3; ++channel) decode_channel_block(block, channel, texels);
    } else {
        decode_channel_block(block, 0, texels);
        decode_channel_block(block + 8, 1, texels);
        for (std::array<uint8_t, 4>& texel : texels) {
            const double x = texel[0] / 127.5 - 1, y = texel[1] / 127.5 - 1;
            texel[2] = static_cast<uint8_t>(128 + 127.5 * std::sqrt(std::max(0.0, 1 - x * x - y * y)));
        }
    }
    return texels;
}

}  // namespace

void encode_bc(const Pixels& pixels, rbk_texel_format format, Bytes& blocks, const Context& context) {
    const rbk::layout::TexelBlock block = rbk::layout::texel_block(format);
    const size_t across = blocks_along(pixels.width, block);
    const size_t channels = format == RBK_TEXELS_BC4 ? 1 : format == RBK_TEXELS_BC5 ? 2 : 4;
    context.parallel_for(blocks_along(pixels.height, block), [&](size_t row) {
        for (size_t column = 0; column < across; ++column) {
            uint8_t texels[64];
            for (size_t i = 0; i < 16; ++i) {
                const size_t x = std::min<size_t>(4 * column + i % 4, pixels.width - 1);
                const size_t y = std::min<size_t>(4 * row + i / 4, pixels.height - 1);
                std::copy_n(pixels.at(y * pixels.width + x), channels, texels + i * channels);
            }
            uint8_t* out = &blocks[(row * across + column) * block.bytes];
            if (channels == 1) stb_compress_bc4_block(out, texels);
            if (channels == 2) stb_compress_bc5_block(out, texels);
            if (channels == 4) stb_compress_dxt_block(out, texels, block.bytes == 16, STB_DXT_HIGHQUAL);
        }
    });
}

Pixels decode_bc(const rbk_mip& mip) {
    Pixels pixels(mip.width, mip.height);
    const auto* block = static_cast<const uint8_t*>(mip.bytes);
    for (size_t top = 0; top < mip.height; top += 4) {
        for (size_t left = 0; left < mip.width; left += 4, block += mip.block_bytes) {
            const BlockTexels texels = decode_block(block, mip.format);
            for (size_t i = 0; i < 16; ++i) {
                const size_t x = left + i % 4, y = top + i / 4;
                if (x < mip.width && y < mip.height) std::ranges::copy(texels[i], pixels.at(y * mip.width + x));
            }
        }
    }
    return pixels;
}

}  // namespace rigbake
