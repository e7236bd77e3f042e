// A packed file as it lies on disk. docs/format/pack.md describes it. The format depends on every line of this folder.
#pragma once

#include "../../include/rbk/pack.h"
#include "../layout.h"

namespace rbk::layout {

/// In `FileHeader::flags`. Release 0.1.0 refuses any flag, as needing a newer runtime.
inline constexpr uint16_t kFilePacked = 1;

/// Followed by the stored bytes, the plain bits, and the symbols.
struct PackHeader {
    FileHeader file;  ///< Its size and checksum are those of the packed file, and `chunk_count` counts regions.
    uint32_t plain_size;
    uint32_t stored_size;
    uint64_t bits_size;  ///< In bytes. At least twenty follow them.
};
static_assert(sizeof(PackHeader) == 48);

/// What lies in a vertex after its first eight bytes, which count as its position. `kPartRepeat` is the four bytes
/// before it, once more.
enum PartKind : uint8_t { kPartBytes, kPartShorts, kPartNormal, kPartSkin8, kPartSkin16, kPartRepeat, kPartKinds };
constexpr uint32_t part_size(uint32_t kind) { return kind == kPartSkin16 ? 12 : kind == kPartSkin8 ? 8 : 4; }
inline constexpr uint32_t kPlaceBytes = 8, kMaxParts = 31, kMaxRowLanes = 8;

/// Vertices at one position all have the same skin.
inline constexpr uint32_t kSkinFollowsPlace = 2;

struct VertexPart {
    uint32_t kind;
    uint32_t step;  ///< What `kPartShorts` are multiples of. For a skin, `kSkinFollowsPlace` or 1.
};

/// A stretch of the plain file that is coded: rows of numbers, or vertices and the triangles that follow them.
struct Region {
    uint32_t gap;    ///< Stored bytes between the previous region and this.
    uint32_t count;  ///< Of rows or vertices.
    uint32_t lanes;  ///< Numbers in a row, or 0 for vertices.
    uint32_t width;  ///< Bytes in a row's number, 1 or 2, or in an index, 2 or 4.
    uint32_t triangles;
    uint32_t position_lanes;  ///< 3 if the fourth of the position's 16-bit numbers is always 0, or else 4.
    uint32_t part_count;
    VertexPart parts[kMaxParts];

    constexpr uint32_t stride() const {
        uint32_t bytes = lanes ? lanes * width : kPlaceBytes;
        for (uint32_t i = 0; i < part_count; ++i) bytes += part_size(parts[i].kind);
        return bytes;
    }
    constexpr uint64_t size() const { return uint64_t{count} * stride() + uint64_t{triangles} * 3 * width; }
};

}  // namespace rbk::layout
