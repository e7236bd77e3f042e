// A rotation track as A r(p) B, where r is the stereographic map and p has three plain numbers.
#pragma once

#include "bake/clip/lanes.h"
#include "bake/clip/timeline.h"

namespace rigbake {

using AxisNumbers = decltype(RotationTrack::axes);

struct RotationAxes {
    Quat a, b;
};
RotationAxes decode_axes(const AxisNumbers& numbers);

/// Centres the track and turns it on to its principal axes, at the precision that pays when p is quantised by
/// about `step`.
AxisNumbers choose_axes(const Track& track, const Timeline& timeline, double step);

/// A track's rotations in one segment. Lanes past its last frame repeat that.
struct RotationRun {
    Spectrum x, y, z, w;
    size_t frames = 0;

    RBK_INLINE Quat operator[](size_t t) const { return {x[t], y[t], z[t], w[t]}; }

    /// The least and the greatest cosine from `centre`.
    RBK_INLINE std::pair<float, float> cosines(Quat centre) const {
        Series below, above;
        RIGBAKE_EACH_LANE (t) {
            const auto cosine = static_cast<float>(dot((*this)[t], centre));
            below[t] = 2 - cosine, above[t] = 2 + cosine;
        }
        return {2 - largest(below), largest(above) - 2};
    }
};

/// With signs that make slerp between neighbours go the way the source does.
RotationRun rotation_run(TrackPlayer& player, const Timeline& timeline, FrameRange frames);

/// Writes the three numbers of the points p, with the sign that keeps them farther from the map's pole. They are zero
/// past the last frame.
RBK_INLINE void rotation_points(const RotationRun& run, const RotationAxes& axes, Spectrum* points) {
    const auto [low, high] = run.cosines(axes.a * axes.b);
    const Quat undo_a = low >= -high ? conjugate(axes.a) : -conjugate(axes.a), undo_b = conjugate(axes.b);
    const Series inside = first_lanes(run.frames);
    RIGBAKE_EACH_LANE (t) {
        const Quat r = undo_a * run[t] * undo_b;
        const double factor = inside[t] / (std::abs(1 + r.w) + 1e-12);
        points[0][t] = r.x * factor, points[1][t] = r.y * factor, points[2][t] = r.z * factor;
    }
}

}  // namespace rigbake
