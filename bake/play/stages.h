#pragma once

#include <span>

#include "bake/context.h"
#include "bake/play/settings.h"
#include "formats/rbk/play.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// The joints that the settings name, which pruning must keep.
std::vector<std::string> joints_needed(std::span<const MotionSettings> motion, const PlaySettings& settings);

/// Moves root motion out of the clips, and bakes events, markers, masks and trees. `motion` has been
/// through `edit_clips`.
BakedPlay bake_play(Scene& rig, std::span<const MotionSettings> motion, const PlaySettings& settings,
                    const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
