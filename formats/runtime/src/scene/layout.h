// Cameras, lights, curves and extras as they lie in the file. docs/format/scene.md describes them.
#pragma once

#include "../../include/rbk/scene.h"
#include "../layout.h"

namespace rbk::layout {

/// The chunk of a camera or a light is the struct of the API, with the header's size for its `size`.
static_assert(sizeof(rbk_camera) == 52 && sizeof(rbk_light) == 56 && sizeof(rbk_curve_key) == 8);

/// These take up the keys in order.
struct CurveClipRecord {
    uint32_t clip;  ///< Ascending.
    uint32_t first_key;
    uint32_t key_count;
};
static_assert(sizeof(CurveClipRecord) == 12);

struct CurveHeader {
    uint32_t header_size;
    uint32_t joint;
    uint32_t type;
    float rest;
    ArrayRef clips;  ///< CurveClipRecord
    ArrayRef keys;   ///< rbk_curve_key, packed
};
static_assert(sizeof(CurveHeader) == 40);

/// At most one.
inline constexpr uint32_t kExtrasTag = RBK_KIND('X', 'T', 'R', 'A');

struct ExtrasRecord {
    uint32_t kind;
    uint32_t index;
    uint32_t text;

    constexpr uint64_t order() const { return uint64_t{kind} << 32 | index; }
};
static_assert(sizeof(ExtrasRecord) == 12);

struct ExtrasHeader {
    uint32_t header_size;
    uint32_t copyright;
    ArrayRef records;  ///< ExtrasRecord, by ascending order
};
static_assert(sizeof(ExtrasHeader) == 20);

}  // namespace rbk::layout
