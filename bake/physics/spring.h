// A point on a damped spring, dragged behind a moving target.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "formats/base/math.h"

namespace rigbake::physics {

struct Spring {
    double frequency = 1;  ///< Hertz, without damping.
    double damping = 1;    ///< As a share of critical damping; above 0.
};

/// Where the point is, from its target, at each of `targets`: two or more, `step` seconds apart and joined by straight
/// lines. The solution is exact. It starts level with the target, unless `cycle` is given: then the motion repeats
/// for ever, turned by that rotation each time, and the point has settled into it.
std::vector<Vec3> spring_offsets(const Spring& spring, std::span<const Vec3> targets, double step,
                                 std::optional<Quat> cycle);

}  // namespace rigbake::physics
