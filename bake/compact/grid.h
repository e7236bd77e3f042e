// Multiples of a power of two, which the exponential filter stores as small whole numbers.
#pragma once

#include <algorithm>
#include <cmath>

#include "formats/base/math.h"

namespace rigbake {

/// The largest power of two that is at most `most`, within what the filter's exponent holds.
inline double grid_step(double most) { return std::ldexp(1.0, std::ilogb(std::clamp(most, 0x1p-90, 0x1p60))); }

/// The nearest multiple of `step` that is also a float32.
inline float on_grid(double value, double step) { return narrow(std::round(value / step) * step); }
inline Vec3f on_grid(Vec3 v, double step) { return {on_grid(v.x, step), on_grid(v.y, step), on_grid(v.z, step)}; }

/// The furthest that rounding to a grid moves a point, in steps: half the diagonal of a cube.
inline constexpr double kGridReach = 0.8661;

}  // namespace rigbake
