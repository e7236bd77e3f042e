#pragma once

#include "bake/path/spline.h"
#include "formats/rbk/path.h"

namespace rigbake {

/// Fills in the control points, the bounds and a distance table that holds `tolerance_metres`, rounding included.
/// Returns the distance at each segment end. The spline must have no gaps.
std::vector<double> bake_geometry(const Spline& spline, double tolerance_metres, BakedPath& baked);

}  // namespace rigbake
