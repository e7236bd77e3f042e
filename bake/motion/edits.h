// From a capture to a game clip: the edits that each clip's settings ask for, in their order.
#pragma once

#include <span>

#include "bake/context.h"
#include "bake/motion/settings.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Cuts, trims, finds the loop, mirrors, reverses, changes the speed, faces forward, grounds and locks the feet.
/// `motion` has an element for each clip. Its events and markers follow the edits, and end up in seconds.
void edit_clips(Scene& rig, std::span<MotionSettings> motion, const Context& context, Diagnostics& diagnostics);

void close_loops(Scene& rig, std::span<const MotionSettings> motion, const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
