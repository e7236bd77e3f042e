// How a bare skeleton stands as its first clip plays. Its rest pose may be no more than bones along one axis.
#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Its height at rest, or as it plays if that is much more. That is along Z, if it stands that way.
double standing_height(const Scene& scene);
/// Gives the flag for a skeleton that stands along Z.
void report_z_up(const Scene& scene, Diagnostics& diagnostics);

}  // namespace rigbake
