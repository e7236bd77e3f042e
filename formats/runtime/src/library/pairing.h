// What libraries and parts share: pairing two files' names, in the caller's memory.
#pragma once

#include "../../include/rbk/library.h"
#include "../file.h"

namespace rbk::detail {

/// Hands out the places of arrays that follow a header. Every element takes a multiple of four bytes.
struct Shelves {
    uint64_t bytes;

    size_t add(uint64_t count, size_t each = sizeof(uint32_t)) {
        bytes += count * each;
        return static_cast<size_t>(bytes - count * each);
    }
    /// More than anyone can offer, if it cannot be addressed.
    size_t total() const { return bytes < SIZE_MAX ? static_cast<size_t>(bytes) : SIZE_MAX; }
};

template <class T>
T* shelf(void* memory, size_t place) {
    return reinterpret_cast<T*>(static_cast<uint8_t*>(memory) + place);
}
template <class T>
const T* shelf(const void* memory, size_t place) {
    return reinterpret_cast<const T*>(static_cast<const uint8_t*>(memory) + place);
}

/// The words of scratch that `pair_names` needs.
uint64_t pairing_words(const rbk_asset& offered);
/// For each joint or morph of `wanted`, that of `offered` with its name, or RBK_NONE. With `shared`, several may have
/// one partner, and a bare name that fits several takes the first.
void pair_names(const rbk_asset& wanted, const rbk_asset& offered, rbk_kind kind, bool shared, uint32_t* partners,
                uint32_t* scratch);

/// Writes 1 for each joint that only carries a mesh, and so is no bone, and 0 for the rest.
void mark_props(const rbk_asset& asset, uint32_t* is_prop);

}  // namespace rbk::detail
