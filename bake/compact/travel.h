#pragma once

#include <span>

#include "bake/motion/settings.h"
#include "formats/rbk/play.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Gives each of the rig's clips that had root motion taken out its form from before, in `whole`, which needs far fewer
/// keys than putting the motion back would. What `root_centre` shifted stays shifted.
void restore_travel(Scene& rig, std::vector<Clip> whole, std::span<const MotionSettings> settings,
                    std::span<const BakedMotion> motions);

}  // namespace rigbake
