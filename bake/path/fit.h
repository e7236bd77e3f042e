#pragma once

#include <span>

#include "formats/scene/path.h"

namespace rigbake {

/// Few cubics and lines that stay within `tolerance` of the polyline, and meet smoothly except at its corners.
/// `points` holds two or more, and no two neighbours are equal.
std::vector<PathSegment> fit_curves(std::span<const Vec3> points, double tolerance);

}  // namespace rigbake
