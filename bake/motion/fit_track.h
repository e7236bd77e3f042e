#pragma once

#include <functional>

#include "formats/scene/evaluate.h"

namespace rigbake {

/// A value of a track at any time. A rotation may have either sign.
using ExactCurve = std::function<std::array<double, 4>(double seconds, Side side)>;

/// A track within `tolerance` of a curve that is smooth between `times`, which ascend: linear if that is near enough,
/// or else cubic, with further keys only where those miss. For a rotation the tolerance is in radians.
Track fit_track(uint32_t target, Property property, std::span<const double> times, const ExactCurve& curve,
                double tolerance);

/// Replaces the clip's track with the same target and property, or adds it.
void put_track(Clip& clip, Track track);

}  // namespace rigbake
