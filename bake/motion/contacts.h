// Finds the moments at which feet land.
#pragma once

#include "bake/rig/reference.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// The joints that `named` names, or else the rig's feet. If there are none, a diagnostic says so for `clip`.
std::vector<uint32_t> chosen_feet(const Scene& rig, const Clip& clip, const std::vector<NameRef>& named,
                                  Diagnostics& diagnostics);

/// The value that this share of `values`, which is not empty, lies below.
double quantile(std::vector<double> values, double share);

/// The times, ascending, at which a joint comes to rest on the ground after a step. The clip may travel or stay in
/// place, and for a loop a landing at the seam counts once.
std::vector<double> find_contacts(const Scene& rig, const Clip& clip, uint32_t foot);

}  // namespace rigbake
