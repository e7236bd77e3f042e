// Access to an opened file, shared by every kind of chunk.
#pragma once

#include "layout.h"

namespace rbk::detail {

template <class T>
const T& at(const uint8_t* bytes, size_t offset = 0) {
    return *reinterpret_cast<const T*>(bytes + offset);
}

/// Element `index` of an array that has been checked with `Chunk::holds`.
template <class Record>
const Record& record(const uint8_t* chunk, layout::ArrayRef array, uint32_t index) {
    return at<Record>(chunk, array.offset + size_t{index} * array.stride);
}

/// The first element of an array that has been checked with `Chunk::holds_packed`.
template <class T>
const T* packed(const uint8_t* chunk, layout::ArrayRef array) {
    return reinterpret_cast<const T*>(chunk + array.offset);
}

struct Chunk {
    const uint8_t* bytes = nullptr;  ///< Null if there is no such chunk.
    uint32_t size = 0;
    uint32_t version = 0;
    uint32_t index = 0;  ///< Among the chunks with its tag.

    /// The chunk's header, or null if it is too small or misaligned for one. `Header` opens with its `header_size`.
    template <class Header>
    const Header* header() const {
        const bool fits = size >= sizeof(Header) && reinterpret_cast<uintptr_t>(bytes) % alignof(Header) == 0 &&
                          at<Header>(bytes).header_size >= sizeof(Header) && at<Header>(bytes).header_size <= size;
        return fits ? &at<Header>(bytes) : nullptr;
    }

    /// Whether the array lies inside the chunk, aligned. Divides, so that a huge count cannot wrap round and pass.
    template <class Record>
    bool holds(layout::ArrayRef array) const {
        return array.stride >= sizeof(Record) && array.stride % alignof(Record) == 0 && array.offset <= size &&
               (reinterpret_cast<uintptr_t>(bytes) + array.offset) % alignof(Record) == 0 &&
               array.count <= (size - array.offset) / array.stride;
    }

    /// The same, for an array that is used as a plain C array and so can never grow its stride.
    template <class T>
    bool holds_packed(layout::ArrayRef array) const {
        return array.stride == sizeof(T) && holds<T>(array);
    }
};

/// What the runtime knows about one tag. Each area lists its own, ending with a zero tag.
struct ChunkKind {
    uint32_t tag;
    uint32_t newest_version;
    /// Checks every extent, index and enumerator. The strings, the skeleton and the kinds listed earlier are checked
    /// already. Its time must be bounded by the chunk's size.
    bool (*check)(const rbk_private& file, Chunk chunk);
};
extern const ChunkKind kClipKinds[], kMeshKinds[], kPathKinds[], kPlayKinds[], kPhysicsKinds[], kCrowdKinds[];

// `file` is the inside of any handle.
inline const layout::SkeletonHeader& skeleton(const rbk_private& file) {
    return at<layout::SkeletonHeader>(file.skeleton);
}
inline uint32_t joint_count(const rbk_private& file) { return skeleton(file).joints.count; }
inline uint32_t morph_count(const rbk_private& file) { return skeleton(file).morphs.count; }

uint32_t entry_count(const rbk_private& file);
const layout::Entry& entry(const rbk_private& file, uint32_t position);
/// The position of the first entry whose tag is not less than `tag`.
uint32_t first_entry(const rbk_private& file, uint64_t tag);
uint32_t chunk_count(const rbk_private& file, uint32_t tag);

/// The known kind with this tag, or null.
const ChunkKind* known_kind(uint32_t tag);
/// Chunk `index` among those with `tag`. Its `bytes` are null if there is none, or if it is newer than this runtime.
Chunk find_chunk(const rbk_private& file, uint32_t tag, uint32_t index);
/// Points `handle` at that chunk, or says why not.
rbk_status make_handle(const rbk_private& file, uint32_t tag, uint32_t index, rbk_private& handle);

bool is_name(const rbk_private& file, uint32_t name);
/// `name` must have passed `is_name`.
const char* name_text(const rbk_private& file, uint32_t name);
bool same_text(const char* a, const char* b);

/// Whether the bytes start as every file does, packed or plain.
rbk_status check_magic(const uint8_t* bytes, size_t size);
bool check_skeleton(const rbk_private& file, Chunk chunk);
/// The value that belongs in `FileHeader::crc`. `size` must be at least that of the header.
uint32_t file_crc(const uint8_t* bytes, size_t size);

/// Whether memory of the caller's will hold an object of `needed` bytes.
inline rbk_status check_memory(const void* memory, size_t size, size_t needed) {
    if (reinterpret_cast<uintptr_t>(memory) % RBK_ALIGNMENT != 0) return RBK_ERROR_ALIGNMENT;
    return size < needed ? RBK_ERROR_CAPACITY : RBK_OK;
}

/// Copies as much of `value` as the caller's struct has room for, for structs that open with their `size`.
template <class Sized>
rbk_status copy_sized(Sized value, Sized* out) {
    if (out->size < sizeof(out->size)) return RBK_ERROR_ARGUMENT;
    value.size = out->size < sizeof(Sized) ? out->size : static_cast<uint32_t>(sizeof(Sized));
    for (uint32_t i = 0; i < value.size; ++i) {
        reinterpret_cast<uint8_t*>(out)[i] = reinterpret_cast<const uint8_t*>(&value)[i];
    }
    return RBK_OK;
}

}  // namespace rbk::detail
