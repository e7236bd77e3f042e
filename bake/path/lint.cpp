#include "bake/path/lint.h"

#include <fmt/core.h>

#include "formats/base/codes/path.h"
#include "formats/base/trig.h"
#include "formats/runtime/src/path/table.h"

namespace rigbake {
namespace {

constexpr double kKinkDegrees = 1;   // Above what coordinates rounded by an editor give.
constexpr double kCuspSpeed = 0.01;  // Of the segment's mean.

void lint_joint(const Spline& spline, size_t before, size_t after, Diagnostics& diagnostics) {
    const rbk::detail::Bezier arriving = spline.curve(before), leaving = spline.curve(after);
    const double angle = degrees(trig::acos(dot(heading(arriving, 1).tangent, heading(leaving, 0).tangent)));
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
