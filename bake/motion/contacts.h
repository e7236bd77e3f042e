// Finds the moments at which feet land.
#pragma once

#include "formats/scene/scene.h"

namespace rigbake {

/// The times, ascending, at which a joint comes to rest on the ground after a step. The clip may travel or stay in
/// place, and for a loop a landing at the seam counts once.
std::vector<double> find_contacts(const Scene& rig, const Clip& clip, uint32_t foot);

}  // namespace rigbake
