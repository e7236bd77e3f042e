// When a path that was fitted to a motion reaches each distance.
#pragma once

#include "bake/path/spline.h"
#include "formats/rbk/path.h"

namespace rigbake {

/// Sets the segment and the share of each of `spline.visits`. `points` is the polyline that the segments were fitted
/// to, and `visited` has, for each visit, the last of them that it has reached.
void place_visits(std::span<const Vec3> points, std::span<const size_t> visited, Spline& spline);

/// Stores the spline's visits, if it has any, as few keys. `baked` must have its geometry.
void add_path_pace(const Spline& spline, std::span<const double> knot_distances, BakedPath& baked);

}  // namespace rigbake
