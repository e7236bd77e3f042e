// The container and the skeleton as they lie in the file: little-endian, with no implicit padding.
// docs/format.md describes every field. The writer borrows this header.
#pragma once

#include "../include/rbk/core.h"

namespace rbk::layout {

// The line ends and the high bit show a transfer in text mode.
inline constexpr uint8_t kMagic[8] = {0x89, 'R', 'B', 'K', '\r', '\n', 0x1A, '\n'};
inline constexpr uint16_t kFileVersion = 1;
/// The file ends in this many zeros, after its last chunk, so that a wide load at the end of a chunk stays inside it.
inline constexpr uint32_t kTailSlack = 32;

struct FileHeader {
    uint8_t magic[8];
    uint16_t version;
    uint16_t flags;
    uint16_t header_size;
    uint16_t entry_size;
    uint32_t chunk_count;
    uint32_t crc;  ///< CRC-32 of the whole file, with this field as zero.
    uint64_t file_size;
};
static_assert(sizeof(FileHeader) == 32 && offsetof(FileHeader, crc) == 20);

/// A reader that does not know the chunk's tag or version must refuse the file.
inline constexpr uint16_t kEntryRequired = 1;

/// Entries are sorted by tag, as a number. An object's index is its place among the entries with its tag.
struct Entry {
    uint32_t tag;
    uint16_t version;
    uint16_t flags;
    uint32_t name;
    uint32_t offset;
    uint32_t size;
};
static_assert(sizeof(Entry) == 20);

/// Records within a chunk. The stride may exceed the record that a reader knows.
struct ArrayRef {
    uint32_t offset;
    uint32_t count;
    uint32_t stride;
};
static_assert(sizeof(ArrayRef) == 12);

/// Zero-terminated UTF-8 strings, the first of them empty. A name anywhere in the file is an offset into this chunk.
inline constexpr uint32_t kStringsTag = RBK_KIND('S', 'T', 'R', 'S');
inline constexpr uint32_t kSkeletonTag = RBK_KIND('S', 'K', 'E', 'L');

inline constexpr uint16_t kNoParent = 0xFFFF;
inline constexpr uint32_t kMaxJoints = 0xFFFF;
inline constexpr uint32_t kMaxMorphs = 0xFFFF;

struct JointRecord {
    uint32_t name;
    uint32_t source_node;
};
static_assert(sizeof(JointRecord) == 8);

struct MorphRecord {
    uint32_t name;
    uint32_t joint;  ///< The one that carries the morph's meshes.
};
static_assert(sizeof(MorphRecord) == 8);

struct SkeletonHeader {
    uint32_t header_size;
    ArrayRef joints;        ///< JointRecord
    ArrayRef parents;       ///< uint16_t, packed
    ArrayRef rest_pose;     ///< rbk_transform, packed
    ArrayRef morphs;        ///< MorphRecord
    ArrayRef rest_weights;  ///< float, packed
    uint64_t hash;
};
static_assert(sizeof(SkeletonHeader) == 72 && offsetof(SkeletonHeader, hash) == 64);
static_assert(sizeof(rbk_transform) == 40 && sizeof(rbk_matrix) == 48);

}  // namespace rbk::layout
