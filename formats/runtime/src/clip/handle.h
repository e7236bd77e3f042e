#pragma once

#include "../../include/rbk/clip.h"
#include "../file.h"
#include "layout.h"

namespace rbk::detail {

/// What a clip's handle keeps in its pointers and words. The words only guide prefetching: a float, and the first
/// block's table of segment offsets, with its place in the low 16 bits and its bytes in the high.
enum ClipSlot { kJointBlocks = 0, kMorphBlocks = 1, kLapsPerSecond = 0, kOffsetTable = 1 };

inline double clip_duration(const rbk_private& clip) {
    return read_unaligned<double>(clip.chunk + offsetof(layout::ClipHeader, duration));
}

bool check_clip(const rbk_private& file, Chunk chunk);
/// A handle for a checked chunk, which need not lie in `file` but must be followed by kTailSlack readable bytes.
rbk_clip clip_handle(const rbk_private& file, Chunk chunk);

}  // namespace rbk::detail
