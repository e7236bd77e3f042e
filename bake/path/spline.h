// A path on its way to being baked: in metres, with its settings applied.
#pragma once

#include <span>

#include "formats/base/diagnostics.h"
#include "formats/runtime/src/path/bezier.h"
#include "formats/scene/path.h"

namespace rigbake {

/// Where the motion that a path was fitted to is at one time.
struct PathVisit {
    double time = 0;  ///< As a share of the clip.
    Vec3 place;
    size_t segment = 0;
    double share = 0;  ///< Roughly how far along that segment.
};

struct Spline {
    std::string name, file;
    uint32_t line = 0;
    std::vector<PathSegment> segments;
    PathStyle style;
    bool fitted = false;            ///< Its segments are the baker's, so nobody can move their handles.
    std::vector<PathVisit> visits;  ///< If it is to keep a motion's timing.
    double pace_tolerance_metres = 0;

    bool closed() const { return style.closed.value_or(false); }
    Location where() const;
    Location where(size_t segment) const;
    /// A segment about the path's first point, for the runtime's arithmetic.
    rbk::detail::Bezier curve(size_t segment) const;
    /// Good to a part in a thousand or so, even with cusps.
    double rough_length() const;
};

inline Vec3 to_vec3(rbk::detail::Vec3d v) { return {v.x, v.y, v.z}; }
rbk::detail::Bezier to_bezier(std::span<const Vec3> points, Vec3 origin = {});

/// The centripetal Catmull-Rom spline through the points, as one cubic from each to the next. A point that repeats the
/// one before gives a segment of no length, so that indices hold; a closed path may end with its first point again.
std::vector<PathSegment> through_waypoints(std::vector<Vec3> points, bool closed);

/// Makes each segment start where the last one ends. False, with an error, if a gap is over `tolerance_metres`.
bool close_gaps(Spline& spline, double tolerance_metres, Diagnostics& diagnostics);

}  // namespace rigbake
