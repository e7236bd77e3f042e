#include "bake/physics/shape.h"

#include <algorithm>

#include "formats/base/trig.h"

namespace rigbake::physics {
namespace {

constexpr int kRingPoints = 24;

void add_ring(std::vector<Vec3>& points, double radius, double y) {
    for (int i = 0; i < kRingPoints; ++i) {
        const double angle = 2 * kPi * i / kRingPoints;
        points.push_back({radius * trig::cos(angle), y, radius * trig::sin(angle)});
    }
}

std::vector<Vec3> box_points(Vec3 half) {
    constexpr int kSteps = 4;
    std::vector<Vec3> points;
    for (int x = -kSteps; x <= kSteps; ++x) {
        for (int y = -kSteps; y <= kSteps; ++y) {
            for (int z = -kSteps; z <= kSteps; ++z) {
                if (std::max({std::abs(x), std::abs(y), std::abs(z)}) < kSteps) continue;
                points.push_back(scaled(half, Vec3{1.0 * x, 1.0 * y, 1.0 * z} / kSteps));
            }
        }
    }
    return points;
}

// Large faces get more points, since a hollow in the source can hide anywhere beneath one.
std::vector<Vec3> hull_points(const TriangleMesh& hull) {
    const double spacing = length(bounds(hull.vertices).size()) / 16;
    std::vector<Vec3> points;
    for (const Corners& corners : hull.triangles) {
        const Vec3 a = hull.vertices[corners[0]], b = hull.vertices[corners[1]], c = hull.vertices[corners[2]];
        const double longest = std::max({distance(a, b), distance(b, c), distance(c, a)});
        const int steps = 2 * (1 + static_cast<int>(longest / spacing / 2));
        for (int i = 0; i <= steps; ++i) {
            for (int j = 0; i + j <= steps; ++j) points.push_back(a + ((b - a) * i + (c - a) * j) / steps);
        }
    }
    return points;
}

/// Gives the depth inside a box from the distances beyond each pair of its faces.
double depth_from_excess(Vec3 excess) {
    const double most = std::max({excess.x, excess.y, excess.z});
    return most < 0 ? -most : -length(max(excess, {}));
}

}  // namespace

Vec3 support(const Shape& shape, Vec3 direction) {
    const Vec3 signs{direction.x < 0 ? -1.0 : 1.0, direction.y < 0 ? -1.0 : 1.0, direction.z < 0 ? -1.0 : 1.0};
    const Vec3 end{0, signs.y * shape.half_height, 0};
    switch (shape.kind) {
        case ShapeKind::kBox: return scaled(shape.half, signs);
        case ShapeKind::kSphere:
        case ShapeKind::kCapsule: return end + normalised(direction) * shape.radius;
        case ShapeKind::kCylinder: return end + normalised(Vec3{direction.x, 0, direction.z}, {}) * shape.radius;
        default: break;
    }
    return *std::max_element(shape.mesh.vertices.begin(), shape.mesh.vertices.end(),
                             [&](Vec3 a, Vec3 b) { return dot(a, direction) < dot(b, direction); });
}

Vec3 half_extents(const Shape& shape) {
    if (shape.kind == ShapeKind::kPlane) return {};
    const Box box = bounds(shape, {});
    return max(box.high, -box.low);
}

Box bounds(const Shape& shape, const Rigid& frame) {
    constexpr Vec3 kEndless{1e30, 1e30, 1e30};
    if (shape.kind == ShapeKind::kPlane) return {-kEndless, kEndless};
    Box box;
    for (size_t axis = 0; axis < 3; ++axis) {
        const Vec3 direction = rotate(conjugate(frame.rotation), unit_axis(axis));
        box.low[axis] = (frame * support(shape, -direction))[axis];
        box.high[axis] = (frame * support(shape, direction))[axis];
    }
    return box;
}

double depth_inside(const Shape& shape, Vec3 point) {
    const Vec3 end{0, shape.half_height, 0};
    switch (shape.kind) {
        case ShapeKind::kBox: return depth_from_excess(max(point, -point) - shape.half);
        case ShapeKind::kSphere:
        case ShapeKind::kCapsule: return shape.radius - distance(point, closest_on_segment(point, -end, end));
        case ShapeKind::kCylinder:
            return depth_from_excess(
                {length({point.x, 0, point.z}) - shape.radius, std::abs(point.y) - shape.half_height, -HUGE_VAL});
        default: break;
    }
    double depth = HUGE_VAL;
    const std::vector<Vec3>& vertices = shape.mesh.vertices;
    for (const auto& [a, b, c] : shape.mesh.triangles) {
        const Vec3 along = vertices[b] - vertices[a], normal = cross(along, vertices[c] - vertices[a]);
        // A sliver's normal is only rounding error.
        const double size = length(normal);
        if (size > 1e-6 * dot(along, along)) depth = std::min(depth, dot(vertices[a] - point, normal) / size);
    }
    return depth < HUGE_VAL ? depth : 0;
}

double inner_radius(const Shape& shape) { return std::max(0.0, depth_inside(shape, mean(shape.mesh.vertices))); }

std::vector<Vec3> surface_points(const Shape& shape) {
    if (shape.kind == ShapeKind::kBox) return box_points(shape.half);
    if (!is_primitive(shape.kind)) return hull_points(shape.mesh);
    constexpr int kSteps = kRingPoints / 4;
    std::vector<Vec3> points;
    for (const double side : {-1.0, 1.0}) {
        for (int step = 0; step <= kSteps; ++step) {
            const double share = 1.0 * step / kSteps, end = side * shape.half_height;
            if (shape.half_height > 0) add_ring(points, shape.radius, end * share);
            if (shape.kind == ShapeKind::kCylinder) {
                add_ring(points, shape.radius * share, end);
            } else {
                add_ring(points, shape.radius * trig::cos(share * kPi / 2),
                         end + side * shape.radius * trig::sin(share * kPi / 2));
            }
        }
    }
    return points;
}

}  // namespace rigbake::physics
