#pragma once

#include "bake/motion/retarget/retarget.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Adds the clips of `later` to `rig`, binding joints and morphs by name, so that each clip puts the joints where its
/// own file does; or retargets them, as `mode` says. Both scenes are canonical.
void merge_clips(Scene& rig, const Scene& later, RetargetMode mode, RetargetMemo& memo, const Context& context,
                 Diagnostics& diagnostics);

}  // namespace rigbake
