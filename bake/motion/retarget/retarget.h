// Plays the clips of one rig on another. docs/retarget.md gives the method.
#pragma once

#include "bake/context.h"
#include "bake/motion/rebind.h"
#include "bake/rig/settings.h"

namespace rigbake {

/// The clips of `later` for `rig`, in order; an empty list after an error. Nothing if they are to be bound as they are:
/// `mode` says so, or under kAuto they were made for this skeleton. `names` has the pairs that names give.
std::optional<std::vector<Clip>> retarget_clips(const Scene& rig, const Scene& later, const RigMatch& names,
                                                RetargetMode mode, const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
