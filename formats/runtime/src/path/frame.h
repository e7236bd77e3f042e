// The up vector between stored frames. The baker borrows this header to choose which frames to store.
#pragma once

#include "../scalar_math.h"
#include "layout.h"

namespace rbk::detail {

/// The unit vector at right angles to `tangent` that is nearest to `up`; some such vector if the two are parallel.
inline Vec3 level_up(Vec3 tangent, Vec3 up) {
    Vec3 side = cross(up, tangent);
    if (!(dot(side, side) > 1e-12f)) side = cross(absolute(tangent.z) < 0.9f ? Vec3{0, 0, 1} : Vec3{1, 0, 0}, tangent);
    return normalised(cross(tangent, side), {0, 1, 0});
}

/// Blends the two rotations, then swings the result the shortest way onto the curve's own tangent.
inline Vec3 up_between(const layout::PathFrame& from, const layout::PathFrame& to, double parameter, Vec3 tangent) {
    const auto unpack = [](const int16_t* q) {
        return Quat{static_cast<float>(q[0]), static_cast<float>(q[1]), static_cast<float>(q[2]),
                    static_cast<float>(q[3])};
    };
    const double width = to.parameter - from.parameter;
    const auto share = static_cast<float>(width > 0 ? clamp((parameter - from.parameter) / width, 0.0, 1.0) : 0);
    const Quat a = unpack(from.rotation), b = unpack(to.rotation);
    const Quat blend = normalised(a * (1 - share) + b * (dot(a, b) < 0 ? -share : share));
    const Vec3 forward = rotate(blend, {0, 0, 1});
    Vec3 up = rotate(blend, {0, 1, 0});
    const float facing = dot(forward, tangent);
    if (facing > 0) up = up - (forward + tangent) * (dot(up, tangent) / (1 + facing));
    return level_up(tangent, up);
}

}  // namespace rbk::detail
