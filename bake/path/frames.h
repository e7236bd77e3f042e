#pragma once

#include "bake/path/spline.h"
#include "formats/runtime/src/path/layout.h"

namespace rigbake {

/// The frames from which the runtime gets the up vector to within 0.1°; none if staying level about `up` does that.
/// `tilt_radians` and `knot_distances` have one number for each segment end; `up` has unit length.
std::vector<rbk::layout::PathFrame> bake_frames(const Spline& spline, Vec3 up, std::span<const double> tilt_radians,
                                                std::span<const double> knot_distances);

}  // namespace rigbake
