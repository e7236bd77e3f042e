#include "bake/physics/fit.h"

#include <algorithm>

#include "bake/physics/hull.h"
#include "bake/physics/mass.h"

namespace rigbake::physics {
namespace {

/// A later candidate must be smaller by this factor, so that the mesh's own axes win a tie.
constexpr double kClearlySmaller = 0.999;
/// A sphere of 16 segments fills 93% of the true one, which should still count as that primitive.
constexpr double kPrimitiveSlack = 1.12;

std::vector<Vec3> seen_from(const Rigid& frame, std::span<const Vec3> points) {
    const Rigid back = inverted(frame);
    std::vector<Vec3> result;
    result.reserve(points.size());
    for (const Vec3 point : points) result.push_back(back * point);
    return result;
}

void keep_smaller(std::optional<Shape>& best, const Shape& candidate) {
    if (!best || solid_of(candidate).volume < solid_of(*best).volume * kClearlySmaller) best = candidate;
}

Shape box_along(Quat axes, std::span<const Vec3> points) {
    const Box box = bounds(seen_from({axes, {}}, points));
    return {.kind = ShapeKind::kBox, .frame = {axes, rotate(axes, box.centre())}, .half = box.size() / 2};
}

// The best box nearly always lies flat on a face of the hull, along one of its edges.
Shape fit_box(const TriangleMesh& hull) {
    std::optional<Shape> best = box_along({}, hull.vertices);
    keep_smaller(best, box_along(spread_axes(hull.vertices), hull.vertices));
    const TriangleMesh coarse = convex_hull(hull.vertices, 48).value_or(TriangleMesh{});
    for (const Corners& corners : coarse.triangles) {
        for (size_t i = 0; i < 3; ++i) {
            const Vec3 from = coarse.vertices[corners[i]];
            const Vec3 x = normalised(coarse.vertices[corners[(i + 1) % 3]] - from);
            const Vec3 y = normalised(cross(x, coarse.vertices[corners[(i + 2) % 3]] - from), perpendicular(x));
            keep_smaller(best, box_along(decompose({x, y, cross(x, y), {}}).rotation, hull.vertices));
        }
    }
    return *best;
}

Shape fit_sphere(std::span<const Vec3> points) {
    Shape sphere{.kind = ShapeKind::kSphere, .frame = {{}, enclosing_centre(points)}};
    for (const Vec3 point : points) sphere.radius = std::max(sphere.radius, distance(point, sphere.frame.position));
    return sphere;
}

/// A capsule or a cylinder along the Y of `axes`.
Shape round_along(ShapeKind kind, Quat axes, std::span<const Vec3> points) {
    const std::vector<Vec3> local = seen_from({axes, {}}, points);
    std::vector<Vec3> shadow = local;
    for (Vec3& point : shadow) point.y = 0;
    const Shape circle = fit_sphere(shadow);
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (size_t i = 0; i < local.size(); ++i) {
        const double out = distance(shadow[i], circle.frame.position);
        const double cap = kind == ShapeKind::kCapsule ? std::sqrt(circle.radius * circle.radius - out * out) : 0;
        low = std::min(low, local[i].y + cap);
        high = std::max(high, local[i].y - cap);
    }
    return {.kind = kind,
            .frame = {axes, rotate(axes, circle.frame.position + Vec3{0, (low + high) / 2, 0})},
            .radius = circle.radius,
            .half_height = std::max(0.0, (high - low) / 2)};
}

Shape fit_round(ShapeKind kind, const TriangleMesh& hull) {
    std::optional<Shape> best;
    for (const Quat axes : {Quat{}, principal_axes(solid_of(hull).spread).rotation, fit_box(hull).frame.rotation}) {
        for (const size_t axis : {1, 0, 2}) {
            keep_smaller(best, round_along(kind, axes * rotation_between({0, 1, 0}, unit_axis(axis)), hull.vertices));
        }
    }
    return *best;
}

Shape fit_primitive(ShapeKind kind, const TriangleMesh& hull) {
    if (kind == ShapeKind::kBox) return fit_box(hull);
    return kind == ShapeKind::kSphere ? fit_sphere(hull.vertices) : fit_round(kind, hull);
}

std::optional<Shape> close_primitive(const TriangleMesh& hull) {
    std::optional<Shape> best;
    for (const ShapeKind kind : {ShapeKind::kBox, ShapeKind::kSphere, ShapeKind::kCapsule, ShapeKind::kCylinder}) {
        keep_smaller(best, fit_primitive(kind, hull));
    }
    return solid_of(*best).volume <= solid_of(hull).volume * kPrimitiveSlack ? best : std::nullopt;
}

/// The points on both sides of their plane, if they lie in one; otherwise nothing.
std::vector<Vec3> thickened_if_flat(std::span<const Vec3> points) {
    const Shape box = box_along(spread_axes(points), points);
    std::vector<Vec3> result;
    if (box.half.z > 1e-5 * box.half.x || box.half.y <= 1e-5 * box.half.x) return result;
    const Vec3 offset = rotate(box.frame.rotation, {0, 0, kLeastThickness / 2});
    for (const Vec3 point : points) result.insert(result.end(), {point - offset, point + offset});
    return result;
}

}  // namespace

std::optional<Fit> fit_shape(const TriangleMesh& source, ShapeKind kind, uint32_t hull_vertices) {
    const std::vector<Vec3> thick = thickened_if_flat(source.vertices);
    const std::optional<TriangleMesh> hull = convex_hull(thick.empty() ? source.vertices : thick);
    if (!hull) return std::nullopt;
    std::optional<Shape> shape;
    if (is_primitive(kind)) shape = fit_primitive(kind, *hull);
    if (kind == ShapeKind::kAuto) shape = close_primitive(*hull);
    if (!shape) {
        std::optional<TriangleMesh> limited = convex_hull(hull->vertices, hull_vertices);
        if (!limited) return std::nullopt;
        shape = Shape{.kind = ShapeKind::kHull, .mesh = std::move(*limited)};
    }
    // Bare points stand for their hull, which also holds whichever point sticks out furthest.
    measure_fit(*shape, source.triangles.empty() ? *hull : source);
    return Fit{std::move(*shape), !thick.empty()};
}

void measure_fit(Shape& shape, const TriangleMesh& source) {
    const TriangleMesh local = transformed(source, matrix_of(inverted(shape.frame)));
    std::vector<Vec3> outside;
    double uncovered = 0;
    for (const Vec3 vertex : local.vertices) {
        const double depth = depth_inside(shape, vertex);
        if (depth < 0) outside.push_back(vertex);
        uncovered = std::max(uncovered, -depth);
    }
    if (shape.kind == ShapeKind::kHull) uncovered = furthest_from(shape.mesh, outside);
    // Anything below a micrometre is the rounding of the vertices.
    const auto visible = [](double error) { return error < 1e-6 ? 0 : error; };
    shape.uncovered = visible(uncovered);
    shape.bulge = visible(furthest_from(local, surface_points(shape)));
}

}  // namespace rigbake::physics
