#pragma once

#include "../../include/rbk/clip.h"
#include "../file.h"

namespace rbk::detail {

/// What a clip's handle keeps in its pointers and words.
enum ClipSlot { kJointBlocks = 0, kMorphBlocks = 1, kClipBytes = 0 };

bool check_clip(const rbk_private& file, Chunk chunk);
/// A handle for a checked chunk, which need not lie in `file` but must be followed by kTailSlack readable bytes.
rbk_clip clip_handle(const rbk_private& file, Chunk chunk);

}  // namespace rbk::detail
