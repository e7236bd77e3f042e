#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Adds the clips of `later` to `rig`, binding joints and morphs by name, so that each clip puts the joints where its
/// own file does. Both scenes are canonical.
void merge_clips(Scene& rig, const Scene& later, Diagnostics& diagnostics);

}  // namespace rigbake
