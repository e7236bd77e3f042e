#include "bake/physics/geometry.h"

#include <algorithm>
#include <map>
#include <set>

namespace rigbake::physics {

Rigid rigid_part(const Affine& matrix) { return {decompose(matrix).rotation, matrix.origin}; }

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

Box bounds(std::span<const Vec3> points) {
    Box box;
    for (const Vec3 point : points) box.add(point);
    return box;
}

Vec3 mean(std::span<const Vec3> points) {
    Vec3 sum;
    for (const Vec3 point : points) sum += point;
    return points.empty() ? sum : sum / static_cast<double>(points.size());
}

Quat spread_axes(std::span<const Vec3> points) {
    const Vec3 centre = mean(points);
    Affine covariance{{}, {}, {}, {}};
    for (const Vec3 point : points) {
        for (size_t axis = 0; axis < 3; ++axis) covariance.axis(axis) += (point - centre) * (point - centre)[axis];
    }
    return principal_axes(covariance).rotation;
}

// Bădoiu and Clarkson, "Smaller core-sets for balls": step ever less far towards the furthest point.
Vec3 enclosing_centre(std::span<const Vec3> points) {
    Vec3 centre = bounds(points).centre(), best = centre;
    double least = HUGE_VAL;
    for (int step = 0; step < 1000; ++step) {
        Vec3 furthest = centre;
        double reach = 0;
        for (const Vec3 point : points) {
            const double squared = dot(point - centre, point - centre);
            if (squared > reach) reach = squared, furthest = point;
        }
        if (reach < least) least = reach, best = centre;
        centre = lerp(centre, furthest, 1.0 / (step + 2));
    }
    return best;
}

Vec3 closest_on_segment(Vec3 point, Vec3 a, Vec3 b) {
    const double squared = dot(b - a, b - a);
    return squared > 0 ? lerp(a, b, std::clamp(dot(point - a, b - a) / squared, 0.0, 1.0)) : a;
}

Vec3 closest_on_triangle(Vec3 point, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 normal = cross(b - a, c - a);
    const auto within = [&](Vec3 from, Vec3 to) { return dot(cross(to - from, point - from), normal) > 0; };
    if (within(a, b) && within(b, c) && within(c, a)) {
        return point - normal * (dot(point - a, normal) / dot(normal, normal));
    }
    Vec3 best = closest_on_segment(point, a, b);
    for (const Vec3 other : {closest_on_segment(point, b, c), closest_on_segment(point, c, a)}) {
        if (dot(other - point, other - point) < dot(best - point, best - point)) best = other;
    }
    return best;
}

// The nearest point of the two whole lines, clamped to each segment in turn.
double distance_between_segments(Vec3 a0, Vec3 a1, Vec3 b0, Vec3 b1) {
    const Vec3 normal = cross(a1 - a0, b1 - b0);
    const double squared = dot(normal, normal);
    const double along = squared > 0 ? dot(cross(b0 - a0, b1 - b0), normal) / squared : 0;
    const Vec3 on_b = closest_on_segment(lerp(a0, a1, std::clamp(along, 0.0, 1.0)), b0, b1);
    return distance(on_b, closest_on_segment(on_b, a0, a1));
}

double furthest_from(const TriangleMesh& mesh, std::span<const Vec3> points) {
    struct Patch {
        Corners corners;
        Vec3 centre;
        double reach;
    };
    std::vector<Patch> patches;
    for (const Corners& corners : mesh.triangles) {
        const Box box =
            bounds(std::array{mesh.vertices[corners[0]], mesh.vertices[corners[1]], mesh.vertices[corners[2]]});
        patches.push_back({corners, box.centre(), length(box.size()) / 2});
    }
    for (uint32_t i = 0; mesh.triangles.empty() && i < mesh.vertices.size(); ++i) {
        patches.push_back({{i, i, i}, mesh.vertices[i], 0});
    }
    // A point is settled as soon as any patch is nearer than the worst so far, and its neighbour's patch often is.
    double worst = 0;
    size_t last = 0;
    for (const Vec3 point : points) {
        double nearest = HUGE_VAL;
        for (size_t tried = 0, i = last; tried < patches.size() && nearest > worst; ++tried, ++i) {
            if (i == patches.size()) i = 0;
            const auto& [corners, centre, reach] = patches[i];
            if (dot(point - centre, point - centre) >= (nearest + reach) * (nearest + reach)) continue;
            const double found =
                distance(point, closest_on_triangle(point, mesh.vertices[corners[0]], mesh.vertices[corners[1]],
                                                    mesh.vertices[corners[2]]));
            if (found < nearest) nearest = found, last = i;
        }
        if (!patches.empty()) worst = std::max(worst, nearest);
    }
    return worst;
}

}  // namespace rigbake::physics
