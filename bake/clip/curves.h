#pragma once

#include "formats/rbk/scene.h"

namespace rigbake {

/// The clips' named curves as straight lines, within a thousandth of the range that each covers in its clip.
std::vector<BakedCurve> bake_curves(const Scene& rig);

}  // namespace rigbake
