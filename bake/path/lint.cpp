#include "bake/path/lint.h"

#include <fmt/format.h>

#include "formats/base/codes/path.h"
#include "formats/base/text.h"
#include "formats/base/trig.h"
#include "formats/runtime/src/path/table.h"

namespace rigbake {
namespace {

constexpr double kKinkDegrees = 1;   // Above what coordinates rounded by an editor give.
constexpr double kCuspSpeed = 0.01;  // Of the segment's mean.

double turn_degrees(const rbk::detail::Bezier& arriving, const rbk::detail::Bezier& leaving) {
    return degrees(trig::acos(dot(heading(arriving, 1).tangent, heading(leaving, 0).tangent)));
}

// A fit bends a little at the frames of a fast motion, and has no handles to line up. Only real corners are told.
void lint_fit(const Spline& spline, Diagnostics& diagnostics) {
    constexpr double kCornerDegrees = 25;
    const size_t count = spline.segments.size();
    size_t corners = 0, sharpest = 0;
    double most = 0;
    for (size_t i = spline.closed() ? 0 : 1; i < count; ++i) {
        const double angle = turn_degrees(spline.curve((i + count - 1) % count), spline.curve(i));
        corners += angle >= kCornerDegrees;
        if (angle > most) most = angle, sharpest = i;
    }
    if (corners == 0) return;
    diagnostics.note(codes::kPathKink, spline.where(sharpest),
                     fmt::format("the path keeps {} of its source, the sharpest of {:.0f}°; round them there, unless "
                                 "they are meant",
                                 counted(corners, "corner"), most));
}

void lint_joint(const Spline& spline, size_t before, size_t after, Diagnostics& diagnostics) {
    const rbk::detail::Bezier arriving = spline.curve(before), leaving = spline.curve(after);
    const double angle = turn_degrees(arriving, leaving);
    if (angle > 180 - kKinkDegrees) {
        diagnostics.warn(codes::kPathCusp, spline.where(after),
                         "the path turns straight back at the segment's start; move a point, unless that is meant");
    } else if (angle > kKinkDegrees) {
        diagnostics.add(
            {arriving.degree == 1 && leaving.degree == 1 ? Severity::kNote : Severity::kWarning, codes::kPathKink,
             spline.where(after),
             fmt::format(
                 "the path turns by {:.1f}° at the segment's start; line up the handles, unless the corner is meant",
                 angle)});
    }
}

void lint_cusps(const Spline& spline, size_t segment, Diagnostics& diagnostics) {
    constexpr double kBeside = 0.02;
    const rbk::detail::Bezier curve = spline.curve(segment);
    const rbk::detail::SegmentSpeed speed(curve);
    const rbk::detail::SlowPoints slow = find_slow_points(curve, speed);
    for (uint32_t i = 0; i < slow.count; ++i) {
        const double t = slow.t[i];
        const auto tangent = [&](double at) { return heading(curve, rbk::detail::clamp(at, 0.0, 1.0)).tangent; };
        if (speed.at(t) > kCuspSpeed * slow.mean_speed || dot(tangent(t - kBeside), tangent(t + kBeside)) > 0) continue;
        diagnostics.warn(
            codes::kPathCusp, spline.where(segment),
            fmt::format("the path stops and turns back at t = {:.3f}; move a handle, unless that is meant", t));
    }
}

}  // namespace

void lint_spline(const Spline& spline, Diagnostics& diagnostics) {
    if (spline.fitted) return lint_fit(spline, diagnostics);
    std::vector<size_t> moving;
    for (size_t segment = 0; segment < spline.segments.size(); ++segment) {
        if (reach_squared(derivative(spline.curve(segment))) > 0) moving.push_back(segment);
    }
    for (size_t i = 0; i < moving.size(); ++i) {
        if (i > 0 || spline.closed()) lint_joint(spline, i > 0 ? moving[i - 1] : moving.back(), moving[i], diagnostics);
        lint_cusps(spline, moving[i], diagnostics);
    }
}

}  // namespace rigbake
