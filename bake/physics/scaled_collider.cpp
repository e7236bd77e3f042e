#include <algorithm>

#include "bake/physics/authored.h"

namespace rigbake::physics {
namespace {

/// Exporters round scales to single precision, and artists type them to three or four figures.
bool nearly_equal(double a, double b) { return std::abs(a - b) <= 1e-3 * std::max(a, b); }

bool is_sheared(const Affine& m) {
    const auto askew = [](Vec3 a, Vec3 b) { return std::abs(dot(a, b)) > 1e-3 * length(a) * length(b); };
    return askew(m.x, m.y) || askew(m.y, m.z) || askew(m.z, m.x);
}

std::vector<Vec3> outline(const SourceShape& shape) {
    if (shape.kind == ShapeKind::kBox) return surface_points({.half = shape.size / 2});
    std::vector<Vec3> points;
    for (const auto& [radius, y] :
         {std::pair(shape.radius_bottom, -shape.height / 2), {shape.radius_top, shape.height / 2}}) {
        for (const Vec3 point : surface_points({.kind = shape.kind, .radius = radius}))
            points.push_back(point + Vec3{0, y, 0});
    }
    return points;
}

Collider plane_collider(Vec3 size, const Affine& matrix) {
    if (size.x == 0 && size.z == 0) {
        // The normal of a stretched plane is not its stretched normal, and a mirror must not turn it over.
        const Vec3 normal = normalised(cross(matrix.z, matrix.x));
        const Quat turn = rotation_between({0, 1, 0}, dot(normal, matrix.y) < 0 ? -normal : normal);
        return {.shape = {.kind = ShapeKind::kPlane, .frame = {turn, matrix.origin}}};
    }
    // A strip that is endless one way is cut where single precision still resolves a tenth of a millimetre.
    constexpr double kFar = 1000;
    const double x = size.x > 0 ? size.x / 2 : kFar, z = size.z > 0 ? size.z / 2 : kFar;
    const TriangleMesh quad{{{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}}, {{0, 1, 2}, {0, 2, 3}}};
    return {.shape = {.kind = ShapeKind::kMesh, .mesh = transformed(quad, matrix)}, .to_fit = true};
}

}  // namespace

Collider scaled_collider(const SourceShape& shape, const Affine& matrix) {
    if (shape.kind == ShapeKind::kPlane) return plane_collider(shape.size, matrix);
    const Vec3 scale{length(matrix.x), length(matrix.y), length(matrix.z)};
    const bool round = nearly_equal(scale.x, scale.z) && nearly_equal(shape.radius_bottom, shape.radius_top) &&
                       (shape.kind == ShapeKind::kCylinder || nearly_equal(scale.x, scale.y));
    const bool solid = scale.x > 0 && scale.y > 0 && scale.z > 0 && !is_sheared(matrix);
    Shape result{.kind = shape.kind, .frame = rigid_part(matrix)};
    if (solid && shape.kind == ShapeKind::kBox) {
        result.half = scaled(shape.size, scale) / 2;
    } else if (solid && round) {
        result.radius = shape.radius_bottom * scale.x;
        result.half_height = shape.height * scale.y / 2;
    } else {
        return {.shape = {.kind = ShapeKind::kHull, .mesh = transformed({outline(shape)}, matrix)}, .to_fit = true};
    }
    return {.shape = std::move(result)};
}

}  // namespace rigbake::physics
