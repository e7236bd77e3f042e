// Plays the clips of one rig on another. docs/retarget.md gives the method.
#pragma once

#include <memory>

#include "bake/context.h"
#include "bake/motion/rebind.h"
#include "bake/rig/settings.h"

namespace rigbake {

namespace retarget {
struct Target;
}
/// What has been measured of a rig, for the next input's clips. It starts null, and the rig's joints and meshes must
/// not change while it is in use.
using RetargetMemo = std::shared_ptr<retarget::Target>;

/// The clips of `later` for `rig`, in order; an empty list after an error. Nothing if they are to be bound as they are:
/// `mode` says so, or under kAuto they were made for this skeleton. `names` has the pairs that names give.
std::optional<std::vector<Clip>> retarget_clips(const Scene& rig, const Scene& later, const RigMatch& names,
                                                RetargetMode mode, RetargetMemo& memo, const Context& context,
                                                Diagnostics& diagnostics);

}  // namespace rigbake
