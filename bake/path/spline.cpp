#include "bake/path/spline.h"

#include <fmt/format.h>

#include "formats/base/codes/path.h"
#include "formats/base/text.h"
#include "formats/runtime/src/path/table.h"

namespace rigbake {
namespace {

static_assert(limits::kPathDegree == RBK_PATH_MAX_DEGREE);

// The handle that leaves `at` for `to`, with knots spaced by the square root of the distance (Yuksel, Schaefer and
// Keyser, 2011), which keeps a segment free of cusps and loops.
Vec3 centripetal_handle(Vec3 from, Vec3 at, Vec3 to) {
    const double before = std::sqrt(distance(from, at)), after = std::sqrt(distance(at, to));
    const Vec3 slope = (at - from) / before - (to - from) / (before + after) + (to - at) / after;
    return at + slope * (after / 3);
}

}  // namespace

Location Spline::where() const { return {file, fmt::format("path '{}'", name), line}; }

Location Spline::where(size_t segment) const {
    return {file, fmt::format("path '{}', segment {}", name, segment),
            segments[segment].line ? segments[segment].line : line};
}

rbk::detail::Bezier to_bezier(std::span<const Vec3> points, Vec3 origin) {
    rbk::detail::Bezier curve(static_cast<uint32_t>(points.size() - 1));
    for (size_t i = 0; i < points.size(); ++i) {
        const Vec3 offset = points[i] - origin;
        curve.points[i] = {offset.x, offset.y, offset.z};
    }
    return curve;
}

rbk::detail::Bezier Spline::curve(size_t segment) const {
    return to_bezier(segments[segment].points, segments[0].points[0]);
}

double Spline::rough_length() const {
    double sum = 0;
    for (size_t segment = 0; segment < segments.size(); ++segment) {
        const rbk::detail::SegmentSpeed speed(curve(segment));
        const size_t steps = 4 * segments[segment].points.size();
        for (size_t i = 0; i < steps; ++i) sum += speed.integral(static_cast<double>(i) / steps, (i + 1.0) / steps);
    }
    return sum;
}

std::vector<PathSegment> through_waypoints(std::vector<Vec3> points, bool closed) {
    if (closed && points.back() != points.front()) points.push_back(points.front());
    std::vector<Vec3> stops{points.front()};
    for (const Vec3 point : points) {
        if (distance(point, stops.back()) > 0) stops.push_back(point);
    }
    std::vector<PathSegment> segments;
    size_t stop = 0;
    for (size_t i = 1; i < points.size(); ++i) {
        const Vec3 a = stops[stop];
        if (distance(points[i], a) == 0) {
            segments.push_back({{a, a}});
            continue;
        }
        const Vec3 b = stops[stop + 1];
        // An open path carries straight on past its ends.
        const Vec3 before = stop > 0 ? stops[stop - 1] : closed ? stops[stops.size() - 2] : a * 2 - b;
        const Vec3 after = stop + 2 < stops.size() ? stops[stop + 2] : closed ? stops[1] : b * 2 - a;
        segments.push_back({{a, centripetal_handle(before, a, b), centripetal_handle(after, b, a), b}});
        ++stop;
    }
    return segments;
}

bool close_gaps(Spline& spline, double tolerance_metres, Diagnostics& diagnostics) {
    bool ok = true;
    const auto join = [&](Vec3& point, Vec3 target, size_t segment, const char* verb, const char* other,
                          const char* cure) {
        const double gap = distance(point, target);
        const double rounding = 1e-6 * tolerance_metres + 1e-14 * length(target);
        point = target;
        if (gap <= rounding) return;
        const std::string fault = fmt::format("it {} {} from {}", verb, format_length(gap), other);
        if (gap <= tolerance_metres) {
            diagnostics.add({format_length(gap) == format_length(0) ? Severity::kNote : Severity::kWarning,
                             codes::kPathGap, spline.where(segment),
                             fault + ", and was moved there; make the two points equal"});
        } else {
            ok = diagnostics.error(codes::kPathGap, spline.where(segment), fault + "; " + cure);
        }
    };
    std::vector<PathSegment>& segments = spline.segments;
    for (size_t i = 1; i < segments.size(); ++i) {
        join(segments[i].points.front(), segments[i - 1].points.back(), i, "starts", "the end of the segment before",
             "make the two points equal, or split the path in two");
    }
    if (spline.closed()) {
        join(segments.back().points.back(), segments[0].points[0], segments.size() - 1, "ends",
             "the start of this closed path", "add the closing segment, or set 'closed' to false");
    }
    return ok;
}

}  // namespace rigbake
