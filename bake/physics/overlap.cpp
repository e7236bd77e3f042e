// Whether two shapes overlap, by Gilbert, Johnson and Keerthi's walk over the difference of their points.
#include <algorithm>

#include "bake/physics/shape.h"

namespace rigbake::physics {
namespace {

Vec3 placed_support(const Shape& shape, Vec3 direction) {
    return shape.frame * support(shape, rotate(conjugate(shape.frame.rotation), direction));
}

Shape shrunk(Shape shape, double by) {
    const double inner = inner_radius(shape);
    by = std::min(by, inner / 2);
    const Vec3 centre = mean(shape.mesh.vertices);
    for (Vec3& vertex : shape.mesh.vertices) vertex = lerp(vertex, centre, inner > 0 ? by / inner : 0);
    shape.half -= {by, by, by};
    shape.radius -= by;
    if (shape.kind == ShapeKind::kCylinder) shape.half_height -= by;
    return shape;
}

bool surrounds_origin(const std::array<Vec3, 3>& base, Vec3 apex) {
    const auto& [a, b, c] = base;
    const double volumes[] = {dot(b, cross(c, apex)), -dot(a, cross(c, apex)), dot(a, cross(b, apex)),
                              -dot(a, cross(b, c))};
    const auto [least, most] = std::minmax_element(std::begin(volumes), std::end(volumes));
    return (*least > 0 || *most < 0) &&
           std::min(std::abs(*least), std::abs(*most)) > 1e-12 * length(a) * length(b) * length(c);
}

// The simplex is always a triangle, whose corners may coincide.
bool convex_shapes_meet(const Shape& a, const Shape& b) {
    constexpr double kTouching = 1e-6;
    const auto difference = [&](Vec3 direction) {
        return placed_support(a, direction) - placed_support(b, -direction);
    };
    Vec3 nearest = difference({1, 0, 0});
    std::array<Vec3, 3> simplex{nearest, nearest, nearest};
    for (int step = 0; step < 100; ++step) {
        if (length(nearest) < kTouching) return true;
        const Vec3 next = difference(-nearest);
        if (dot(next, nearest) > 0) return false;
        if (surrounds_origin(simplex, next)) return true;
        const std::array<Vec3, 3> before = simplex;
        double least = HUGE_VAL;
        for (size_t i = 0; i < 3; ++i) {
            const Vec3 first = before[i], second = before[(i + 1) % 3];
            const Vec3 found = closest_on_triangle({}, first, second, next);
            // Of faces that are equally near, the widest keeps the most of what has been learnt.
            const double cost = length(found) * (first == second ? 1 + 1e-9 : 1);
            if (cost < least) least = cost, nearest = found, simplex = {first, second, next};
        }
    }
    // No separating plane was found.
    return true;
}

}  // namespace

bool penetrates(const Shape& convex, const Shape& other, double depth) {
    Shape core = shrunk(convex, depth);
    if (other.kind != ShapeKind::kPlane && other.kind != ShapeKind::kMesh) return convex_shapes_meet(core, other);
    core.frame = inverted(other.frame) * core.frame;
    const Box reach = bounds(core, core.frame);
    if (other.kind == ShapeKind::kPlane) return reach.low.y < 0;
    Shape face{.kind = ShapeKind::kHull};
    return std::any_of(other.mesh.triangles.begin(), other.mesh.triangles.end(), [&](const Corners& corners) {
        face.mesh.vertices = {other.mesh.vertices[corners[0]], other.mesh.vertices[corners[1]],
                              other.mesh.vertices[corners[2]]};
        return boxes_meet(reach, bounds(face.mesh.vertices)) && convex_shapes_meet(core, face);
    });
}

}  // namespace rigbake::physics
