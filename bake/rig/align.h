#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Readies two scenes for the clips of `later` to move to `rig`, and changes no pose of either. Each gets the helper
/// joints that only the other has. A morph of `later` is repeated for every mesh of `rig` that has one of its name. A
/// note lists the joints that pair by loose names.
void align_rigs(Scene& rig, Scene& later, Diagnostics& diagnostics);

}  // namespace rigbake
