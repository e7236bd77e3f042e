#include "bake/path/geometry.h"

#include <algorithm>

#include "formats/runtime/src/path/table.h"

namespace rigbake {
namespace {

// Returns the farthest that rounding moves a control point, and so any point of the path. Single precision serves
// unless it would take much of the tolerance, or bend a short segment far from the origin.
double store_path_points(const Spline& spline, double tolerance, BakedPath& baked) {
    constexpr double kShareOfTolerance = 0.25, kShareOfSegment = 2e-4;
    double rounding = 0, fine_rounding = 0;
    bool needs_residuals = false;
    baked.points = baked.residuals = {Vec3f{}};
    baked.knots = {0};
    for (size_t segment = 0; segment < spline.segments.size(); ++segment) {
        const rbk::detail::Bezier curve = spline.curve(segment);
        Box extent;
        double moved = 0;
        for (uint32_t i = 0; i <= curve.degree; ++i) {
            const Vec3 exact = to_vec3(curve.points[i]), residual = exact - widen(narrow(exact));
            extent.add(exact);
            moved = std::max(moved, length(residual));
            fine_rounding = std::max(fine_rounding, distance(residual, widen(narrow(residual))));
            if (i == 0) continue;
            baked.points.push_back(narrow(exact));
            baked.residuals.push_back(narrow(residual));
        }
        baked.knots.push_back(static_cast<uint32_t>(baked.points.size() - 1));
        const double size = length(extent.size());
        needs_residuals =
            needs_residuals || moved > kShareOfTolerance * tolerance || (size > 0 && moved > kShareOfSegment * size);
        rounding = std::max(rounding, moved);
    }
    if (!needs_residuals) baked.residuals.clear();
    return needs_residuals ? fine_rounding : rounding;
}

// Halves the curve until its control points are within `slack` of what is known to be reached.
void grow_path_bounds(const rbk::detail::Bezier& curve, double slack, Box& reached, int depth = 0) {
    reached.add(to_vec3(curve.points[0]));
    reached.add(to_vec3(curve.points[curve.degree]));
    Box hull = reached;
    for (uint32_t i = 1; i < curve.degree; ++i) hull.add(to_vec3(curve.points[i]));
    if (distance(hull.size(), reached.size()) <= slack || depth == 24) {
        reached = hull;
        return;
    }
    rbk::detail::Bezier first = curve, second = curve;
    keep_before(first, 0.5);
    keep_after(second, 0.5);
    grow_path_bounds(first, slack, reached, depth + 1);
    grow_path_bounds(second, slack, reached, depth + 1);
}

float narrow_upwards(double value) {
    const float nearest = narrow(value);
    return nearest < value ? std::nextafter(nearest, HUGE_VALF) : nearest;
}

}  // namespace

std::vector<double> bake_geometry(const Spline& spline, double tolerance_metres, BakedPath& baked) {
    constexpr double kTableShare = 0.99;  // The rest covers quadrature, and the rounding of the stored error.
    const double rounding = store_path_points(spline, tolerance_metres, baked);
    rbk::detail::TableBuilder table(kTableShare * (tolerance_metres - rounding),
                                    [&](const rbk::layout::PathEntry& entry) {
                                        baked.table.push_back(entry);
                                        return true;
                                    });
    std::vector<double> knot_distances{0};
    Box bounds;
    for (uint32_t segment = 0; segment < spline.segments.size(); ++segment) {
        const rbk::detail::Bezier curve = spline.curve(segment);
        table.add_segment(segment, curve);
        knot_distances.push_back(table.length());
        grow_path_bounds(curve, tolerance_metres / 64, bounds);
    }
    table.finish();

    rbk::layout::PathHeader& header = baked.header;
    header.length = table.length();
    header.error = narrow_upwards(table.error() + rounding + (1 - kTableShare) / 2 * tolerance_metres);
    for (size_t axis = 0; axis < 3; ++axis) {
        header.origin[axis] = spline.segments.front().points.front()[axis] + 0.0;
        header.end[axis] = spline.segments.back().points.back()[axis] + 0.0;
        const double margin = bounds.size()[axis] > 0 ? rounding + 1e-14 * bounds.size()[axis] : 0;
        header.bounds_low[axis] = 0.0f - narrow_upwards(margin - bounds.low[axis]);
        header.bounds_high[axis] = narrow_upwards(bounds.high[axis] + margin);
    }
    return knot_distances;
}

}  // namespace rigbake
