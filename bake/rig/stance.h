// How a bare skeleton stands as its first clip plays. Its rest pose may be no more than bones along one axis.
#pragma once

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Along Y after `axes`, in the scene's units: its height at rest, or as it plays if that is much more.
double standing_height(const Scene& scene, const Affine& axes);
/// Says so, and returns true, if it stands along Z.
bool report_z_up(const Scene& scene, Diagnostics& diagnostics);

}  // namespace rigbake
