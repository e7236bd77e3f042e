// Leaves out the meshes that the artist does not see.
#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Removes the hidden meshes, and names them. Physics must have taken what it wants of them.
void drop_hidden_meshes(Scene& rig, Diagnostics& diagnostics);
/// Leaves only the finest of authored levels of detail. `reason` ends the note that says so.
void drop_coarser_levels(Scene& rig, std::string_view reason, Diagnostics& diagnostics);

}  // namespace rigbake
