// After Schneider, "An Algorithm for Automatically Fitting Digitized Curves" (Graphics Gems, 1990).
#include "bake/path/fit.h"

#include <algorithm>

#include "bake/path/spline.h"

namespace rigbake {
namespace {

// A stretch of the polyline, with the directions in which a curve must leave and reach it.
struct FitStretch {
    size_t first, last;
    Vec3 leaving, arriving;
};

// A curve that rounds a bend strays from the shorter side by about an eighth of that side times the angle.
bool is_fit_corner(Vec3 before, Vec3 at, Vec3 after, double tolerance) {
    const double bend = distance(normalised(at - before), normalised(after - at));
    return bend > 1 || bend * std::min(distance(before, at), distance(at, after)) / 8 > tolerance;
}

// The tangent of the parabola through three points, at the middle one.
Vec3 fit_direction(Vec3 before, Vec3 at, Vec3 after) {
    return normalised(normalised(at - before) * distance(at, after) + normalised(after - at) * distance(before, at));
}

// The handles' lengths that give the least squared error with the points at these parameters.
std::vector<Vec3> least_squares_cubic(std::span<const Vec3> points, std::span<const double> at,
                                      const FitStretch& stretch, double reach) {
    const Vec3 start = points.front(), end = points.back();
    double aa = 0, ab = 0, bb = 0, ar = 0, br = 0;
    for (size_t i = 0; i < points.size(); ++i) {
        const double t = at[i], s = 1 - t;
        const Vec3 a = stretch.leaving * (3 * s * s * t), b = stretch.arriving * (-3 * s * t * t);
        const Vec3 rest = points[i] - lerp(start, end, t * t * (3 - 2 * t));
        aa += dot(a, a), ab += dot(a, b), bb += dot(b, b), ar += dot(a, rest), br += dot(b, rest);
    }
    const double determinant = aa * bb - ab * ab;
    double first = (ar * bb - br * ab) / determinant, second = (br * aa - ar * ab) / determinant;
    const auto is_sane = [&](double handle) { return handle > 0.02 * reach && handle < reach; };
    if (!is_sane(first) || !is_sane(second)) first = second = reach / 3;
    return {start, start + stretch.leaving * first, end - stretch.arriving * second, end};
}

std::optional<PathSegment> fit_one_cubic(std::span<const Vec3> corners, const FitStretch& stretch, double tolerance) {
    constexpr int kPartsOfASide = 4, kRounds = 8;
    constexpr double kBetweenPoints = 0.85;  // Leaves room for the error between the points that are checked.
    std::vector<Vec3> points{corners[0]};
    std::vector<double> at{0};
    for (size_t i = 1; i < corners.size(); ++i) {
        for (int part = 1; part <= kPartsOfASide; ++part) {
            const Vec3 point =
                part == kPartsOfASide ? corners[i] : lerp(corners[i - 1], corners[i], 1.0 * part / kPartsOfASide);
            at.push_back(at.back() + distance(points.back(), point));
            points.push_back(point);
        }
    }
    const double reach = at.back();
    for (double& t : at) t /= reach;
    for (int round = 0; round < kRounds; ++round) {
        PathSegment segment{least_squares_cubic(points, at, stretch, reach)};
        const rbk::detail::Bezier curve = to_bezier(segment.points), rate = derivative(curve);
        double worst = 0;
        for (size_t i = 1; i + 1 < points.size(); ++i) {
            const Vec3 slope = to_vec3(evaluate(rate, at[i]));
            const double step = dot(points[i] - to_vec3(evaluate(curve, at[i])), slope) / dot(slope, slope);
            at[i] = rbk::detail::clamp(at[i] + step, at[i - 1], 1.0);
            worst = std::max(worst, distance(points[i], to_vec3(evaluate(curve, at[i]))));
        }
        if (worst <= kBetweenPoints * tolerance) return segment;
        if (worst > 100 * tolerance) break;
    }
    return std::nullopt;
}

}  // namespace

std::vector<PathSegment> fit_curves(std::span<const Vec3> points, double tolerance) {
    const size_t end = points.size() - 1;
    const auto side = [&](size_t from) { return normalised(points[from + 1] - points[from]); };
    const bool smooth_loop =
        points[0] == points[end] && !is_fit_corner(points[end - 1], points[0], points[1], tolerance);
    const Vec3 seam = smooth_loop ? fit_direction(points[end - 1], points[0], points[1]) : Vec3{};

    // Last first, so that they come off the stack in order.
    std::vector<FitStretch> pending;
    for (size_t last = end, first = end; first-- > 0;) {
        if (first > 0 && !is_fit_corner(points[first - 1], points[first], points[first + 1], tolerance)) continue;
        pending.push_back({first, last, smooth_loop && first == 0 ? seam : side(first),
                           smooth_loop && last == end ? seam : side(last - 1)});
        last = first;
    }
    std::vector<PathSegment> segments;
    while (!pending.empty()) {
        const FitStretch stretch = pending.back();
        pending.pop_back();
        const std::span<const Vec3> part = points.subspan(stretch.first, stretch.last - stretch.first + 1);
        if (auto cubic = fit_one_cubic(part, stretch, tolerance)) {
            segments.push_back(std::move(*cubic));
        } else if (part.size() == 2) {
            segments.push_back({{part[0], part[1]}});
        } else {
            const size_t middle = (stretch.first + stretch.last) / 2;
            const Vec3 through = fit_direction(points[middle - 1], points[middle], points[middle + 1]);
            pending.push_back({middle, stretch.last, through, stretch.arriving});
            pending.push_back({stretch.first, middle, stretch.leaving, through});
        }
    }
    return segments;
}

}  // namespace rigbake
