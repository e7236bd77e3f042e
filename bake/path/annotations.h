// What a path's style adds to its geometry. Each call reports a value that does not suit the path.
#pragma once

#include "bake/path/spline.h"
#include "formats/rbk/path.h"

namespace rigbake {

void add_path_frames(const Spline& spline, std::span<const double> knot_distances, BakedPath& baked,
                     Diagnostics& diagnostics);
void add_path_timing(const Spline& spline, BakedPath& baked, Diagnostics& diagnostics);
void add_path_markers(const Spline& spline, BakedPath& baked, Diagnostics& diagnostics);
void add_path_polyline(const Spline& spline, BakedPath& baked, Diagnostics& diagnostics);

}  // namespace rigbake
