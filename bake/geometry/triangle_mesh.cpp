#include "bake/geometry/triangle_mesh.h"

#include <algorithm>
#include <map>
#include <set>

#include "bake/geometry/surface.h"
#include "formats/base/trig.h"

namespace rigbake {

TriangleMesh transformed(TriangleMesh mesh, const Affine& matrix) {
    for (Vec3& vertex : mesh.vertices) vertex = transform_point(matrix, vertex);
    if (determinant(matrix) < 0) {
        for (Corners& corners : mesh.triangles) std::swap(corners[1], corners[2]);
    }
    return mesh;
}

void append(TriangleMesh& mesh, const TriangleMesh& more) {
    const auto base = static_cast<uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), more.vertices.begin(), more.vertices.end());
    for (const auto& [a, b, c] : more.triangles) mesh.triangles.push_back({base + a, base + b, base + c});
}

Vec3 snapped(Vec3 point) {
    for (size_t axis = 0; axis < 3; ++axis) point[axis] = std::round(point[axis] * 0x1p22) * 0x1p-22;
    return point;
}

TriangleMesh welded(const TriangleMesh& mesh) {
    TriangleMesh result;
    std::map<std::array<double, 3>, uint32_t> known;
    const auto index_of = [&](Vec3 point) {
        const auto [found, is_new] = known.emplace(std::array{point.x, point.y, point.z}, result.vertices.size());
        if (is_new) result.vertices.push_back(point);
        return found->second;
    };
    if (mesh.triangles.empty()) {
        for (const Vec3 vertex : mesh.vertices) index_of(snapped(vertex));
    }
    std::set<Corners> seen;
    for (const Corners& corners : mesh.triangles) {
        const Vec3 a = snapped(mesh.vertices[corners[0]]), b = snapped(mesh.vertices[corners[1]]),
                   c = snapped(mesh.vertices[corners[2]]);
        if (a == b || b == c || c == a) continue;
        Corners joined{index_of(a), index_of(b), index_of(c)};
        std::rotate(joined.begin(), std::min_element(joined.begin(), joined.end()), joined.end());
        if (seen.insert(joined).second) result.triangles.push_back(joined);
    }
    return result;
}

bool is_closed(const TriangleMesh& mesh) {
    std::vector<uint64_t> forwards, backwards;
    for (const Corners& corners : mesh.triangles) {
        for (size_t i = 0; i < 3; ++i) {
            const uint64_t from = corners[i], to = corners[(i + 1) % 3];
            forwards.push_back(from << 32 | to);
            backwards.push_back(to << 32 | from);
        }
    }
    std::sort(forwards.begin(), forwards.end());
    std::sort(backwards.begin(), backwards.end());
    return !forwards.empty() && forwards == backwards;
}

// The sum of solid angles, by Van Oosterom and Strackee's formula.
bool surrounds(std::span<const Vec3> vertices, std::span<const Corners> triangles, Vec3 point) {
    double half_angles = 0;
    for (const Corners& corners : triangles) {
        const Vec3 a = vertices[corners[0]] - point, b = vertices[corners[1]] - point, c = vertices[corners[2]] - point;
        const double la = length(a), lb = length(b), lc = length(c);
        half_angles +=
            trig::atan2(dot(a, cross(b, c)), la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
    }
    return std::abs(half_angles) > kPi;
}

double furthest_from(const TriangleMesh& mesh, std::span<const Vec3> points) {
    if (mesh.vertices.empty() || points.empty()) return 0;
    if (mesh.triangles.empty()) return PointCloud(mesh.vertices).furthest_of(points).distance;
    std::vector<uint32_t> indices;
    for (const Corners& corners : mesh.triangles) indices.insert(indices.end(), corners.begin(), corners.end());
    PosedSurface surface(indices, mesh.vertices);
    double worst = 0;
    uint32_t triangle = 0;
    for (const Vec3 point : points) worst = std::max(worst, surface.distance(point, worst, triangle));
    return worst;
}

}  // namespace rigbake
