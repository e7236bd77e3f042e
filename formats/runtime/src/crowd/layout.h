// The crowd texture as it lies in the file. docs/format/crowd.md describes it.
#pragma once

#include "../../include/rbk/crowd.h"
#include "../layout.h"

namespace rbk::layout {

inline constexpr uint32_t kTexelsInMatrix = 3;
/// Of the width and of the height.
inline constexpr uint32_t kMaxCrowdSide = 8192;
/// The shader counts frames in floats.
inline constexpr uint32_t kMaxCrowdFrames = 1 << 24;

struct CrowdClipRecord {
    uint32_t first_frame;
    uint32_t frame_count;
    float frame_error;
    float worst_error;
    float worst_seconds;
};
static_assert(sizeof(CrowdClipRecord) == 20);

struct CrowdHeader {
    uint32_t header_size;
    uint32_t width;
    uint32_t height;
    uint32_t column_count;
    ArrayRef clips;    ///< CrowdClipRecord, one for each clip
    ArrayRef meshes;   ///< uint32_t, packed: where each mesh's part of `columns` starts
    ArrayRef columns;  ///< uint16_t, packed: one for each element of a mesh's `slots`
    ArrayRef texels;   ///< The stride is 8 or 16.
};
static_assert(sizeof(CrowdHeader) == 64 && sizeof(rbk_crowd_instance) == 68);

}  // namespace rbk::layout
