#include "bake/texture/ktx.h"

#include <fmt/format.h>

#include "bake/texture/blocks.h"
#include "formats/runtime/src/texture/layout.h"

namespace rigbake {
namespace {

bool is_astc(rbk_texel_format format) { return format >= RBK_TEXELS_ASTC4; }
bool is_plain(rbk_texel_format format) { return format <= RBK_TEXELS_RGBA8_SRGB; }

// The basic block of Khronos's Data Format Specification, section 5, after its total size.
std::vector<uint32_t> format_descriptor(rbk_texel_format format) {
    constexpr uint32_t kAlpha = 15, kIsLinear = 0x10, kBt709 = 1;
    const uint32_t alpha = kAlpha | (is_srgb(format) ? kIsLinear : 0);
    uint32_t model = 162;  // ASTC
    std::vector<uint32_t> channels{0};
    switch (format) {
        case RBK_TEXELS_RGBA8:
        case RBK_TEXELS_RGBA8_SRGB: model = 1, channels = {0, 1, 2, alpha}; break;
        case RBK_TEXELS_BC1:
        case RBK_TEXELS_BC1_SRGB: model = 128; break;
        case RBK_TEXELS_BC3:
        case RBK_TEXELS_BC3_SRGB: model = 130, channels = {alpha, 0}; break;
        case RBK_TEXELS_BC4: model = 131; break;
        case RBK_TEXELS_BC5: model = 132, channels = {0, 1}; break;
        default: break;
    }
    const auto [side, bytes] = rbk::layout::texel_block(format);
    const auto count = static_cast<uint32_t>(channels.size());
    const uint32_t size = 24 + 16 * count, bits = 8 * bytes / count, transfer = is_srgb(format) ? 2 : 1;
    std::vector<uint32_t> words{
        size + 4, 0, 2 | size << 16, model | kBt709 << 8 | transfer << 16, (side - 1) | (side - 1) << 8, bytes, 0};
    for (uint32_t i = 0; i < count; ++i) {
        words.insert(words.end(),
                     {i * bits | (bits - 1) << 16 | channels[i] << 24, 0, 0, is_plain(format) ? 255 : UINT32_MAX});
    }
    return words;
}

std::vector<Bytes> encode_levels(std::span<const Pixels> levels, rbk_texel_format format, const Context& context) {
    const rbk::layout::TexelBlock block = rbk::layout::texel_block(format);
    std::vector<Bytes> blocks;
    for (const Pixels& level : levels) {
        const size_t count = size_t{blocks_along(level.width, block)} * blocks_along(level.height, block);
        blocks.push_back(is_plain(format) ? level.rgba : Bytes(count * block.bytes));
        if (!is_plain(format) && !is_astc(format)) encode_bc(level, format, blocks.back(), context);
    }
    if constexpr (kHasAstc) {
        if (is_astc(format)) encode_astc(levels, format, blocks, context);
    }
    return blocks;
}

}  // namespace

bool is_srgb(rbk_texel_format format) { return is_plain(format) ? format == RBK_TEXELS_RGBA8_SRGB : format % 2 == 0; }

std::string texel_format_name(rbk_texel_format format) {
    const uint32_t side = rbk::layout::texel_block(format).side;
    const std::string name = is_plain(format)                ? "rgba8"
                             : is_astc(format)               ? fmt::format("astc{0}x{0}", side)
                             : format <= RBK_TEXELS_BC1_SRGB ? "bc1"
                             : format <= RBK_TEXELS_BC3_SRGB ? "bc3"
                             : format == RBK_TEXELS_BC4      ? "bc4"
                                                             : "bc5";
    return name + (is_srgb(format) ? "_srgb" : "");
}

Bytes encode_ktx(std::span<const Pixels> levels, rbk_texel_format format, const Context& context) {
    using rbk::layout::KtxHeader, rbk::layout::KtxLevel;
    const std::vector<Bytes> blocks = encode_levels(levels, format, context);
    const std::vector<uint32_t> descriptor = format_descriptor(format);
    std::vector<KtxLevel> index(levels.size());
    KtxHeader header{.format = format,
                     .type_size = 1,
                     .width = levels[0].width,
                     .height = levels[0].height,
                     .face_count = 1,
                     .level_count = static_cast<uint32_t>(levels.size()),
                     .descriptor_offset = static_cast<uint32_t>(sizeof(KtxHeader) + index.size() * sizeof(KtxLevel)),
                     .descriptor_size = descriptor[0]};
    std::memcpy(header.magic, rbk::layout::kKtxMagic, sizeof(header.magic));

    Bytes file(header.descriptor_offset + header.descriptor_size);
    const size_t alignment = rbk::layout::texel_block(format).bytes;
    for (size_t level = levels.size(); level-- > 0;) {  // the smallest lies first
        file.resize((file.size() + alignment - 1) / alignment * alignment);
        index[level] = {file.size(), blocks[level].size(), blocks[level].size()};
        file.insert(file.end(), blocks[level].begin(), blocks[level].end());
    }
    std::memcpy(file.data(), &header, sizeof(header));
    std::memcpy(&file[sizeof(header)], index.data(), index.size() * sizeof(KtxLevel));
    std::memcpy(&file[header.descriptor_offset], descriptor.data(), header.descriptor_size);
    return file;
}

std::optional<Pixels> decode_ktx(ByteSpan file) {
    rbk_mip mip{sizeof(mip)};
    if (rbk_mip_get(file.data(), file.size(), 0, &mip) != RBK_OK) return std::nullopt;
    if constexpr (kHasAstc) {
        if (is_astc(mip.format)) return decode_astc(mip);
    }
    if (!is_plain(mip.format)) return is_astc(mip.format) ? std::nullopt : std::optional(decode_bc(mip));
    Pixels pixels(mip.width, mip.height);
    std::memcpy(pixels.at(0), mip.bytes, mip.byte_count);
    return pixels;
}

}  // namespace rigbake
