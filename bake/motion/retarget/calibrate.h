// Finds how each part's frame lies in its joint. This is what settles bone axes, and T against A poses.
#pragma once

#include "bake/motion/retarget/footing.h"

namespace rigbake::retarget {

/// A joint without a role has the frame of the part that it belongs to. Where the reference pose does not stand,
/// each joint is taken to be straight on average over `poses`. A foot without a mesh is level when `footing` has it
/// flat; pass none to trust the reference pose.
std::vector<Axes> calibrate(const Body& body, const Poses& poses, const Footing* footing,
                            std::array<bool, 2> hands_by_knuckles);

}  // namespace rigbake::retarget
