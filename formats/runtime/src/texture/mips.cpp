// The levels of a KTX2 file.
#include "../file.h"
#include "../simd.h"
#include "layout.h"

using namespace rbk;
using namespace rbk::detail;

namespace {

// No GPU takes more, and below it no size overflows.
constexpr uint32_t kLongestSide = 65536;

bool is_plain_2d(const layout::KtxHeader& header) {
    for (size_t i = 0; i < sizeof(header.magic); ++i) {
        if (header.magic[i] != layout::kKtxMagic[i]) return false;
    }
    return layout::texel_block(header.format).side > 0 && header.width - 1 < kLongestSide &&
           header.height - 1 < kLongestSide && header.depth == 0 && header.layer_count == 0 && header.face_count == 1 &&
           header.supercompression == 0 && header.level_count <= 32;
}

uint32_t halved(uint32_t side, uint32_t times) { return side >> times ? side >> times : 1; }

}  // namespace

rbk_status rbk_mip_get(const void* ktx2, size_t byte_count, uint32_t level, rbk_mip* mip) {
    const auto* bytes = static_cast<const uint8_t*>(ktx2);
    if (byte_count < sizeof(layout::KtxHeader)) return RBK_ERROR_ARGUMENT;
    const auto header = read_unaligned<layout::KtxHeader>(bytes);
    const uint32_t levels = header.level_count ? header.level_count : 1;
    if (!is_plain_2d(header) || byte_count - sizeof(header) < levels * sizeof(layout::KtxLevel)) {
        return RBK_ERROR_ARGUMENT;
    }
    if (level >= levels) return RBK_ERROR_NOT_FOUND;
    const auto stored = read_unaligned<layout::KtxLevel>(bytes + sizeof(header) + level * sizeof(layout::KtxLevel));
    const layout::TexelBlock block = layout::texel_block(header.format);
    const uint32_t width = halved(header.width, level), height = halved(header.height, level);
    const uint64_t size = uint64_t{blocks_along(width, block)} * blocks_along(height, block) * block.bytes;
    if (stored.size != size || size > UINT32_MAX || stored.offset > byte_count || size > byte_count - stored.offset) {
        return RBK_ERROR_ARGUMENT;
    }
    return copy_sized<rbk_mip>({0, header.format, levels, width, height, block.side, block.bytes,
                                static_cast<uint32_t>(size), bytes + stored.offset},
                               mip);
}
