#include "bake/geometry/surface.h"

#include <algorithm>

namespace rigbake {

Vec3 closest_on_segment(Vec3 point, Vec3 a, Vec3 b) {
    const double squared = dot(b - a, b - a);
    return squared > 0 ? lerp(a, b, std::clamp(dot(point - a, b - a) / squared, 0.0, 1.0)) : a;
}

Vec3 closest_on_triangle(Vec3 point, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 normal = cross(b - a, c - a);
    // It lies on an edge that the point is outside of, or else on the face.
    std::optional<Vec3> best;
    const auto try_edge = [&](Vec3 from, Vec3 to) {
        if (dot(cross(to - from, point - from), normal) > 0) return;
        const Vec3 found = closest_on_segment(point, from, to);
        if (!best || squared_distance(found, point) < squared_distance(*best, point)) best = found;
    };
    try_edge(a, b);
    try_edge(b, c);
    try_edge(c, a);
    return best ? *best : point - normal * (dot(point - a, normal) / dot(normal, normal));
}

// The nearest point of the two whole lines, clamped to each segment in turn.
double distance_between_segments(Vec3 a0, Vec3 a1, Vec3 b0, Vec3 b1) {
    const Vec3 normal = cross(a1 - a0, b1 - b0);
    const double squared = dot(normal, normal);
    const double along = squared > 0 ? dot(cross(b0 - a0, b1 - b0), normal) / squared : 0;
    const Vec3 on_b = closest_on_segment(lerp(a0, a1, std::clamp(along, 0.0, 1.0)), b0, b1);
    return distance(on_b, closest_on_segment(on_b, a0, a1));
}

Vec3 corner_shares(Vec3 point, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 areas{length(cross(b - point, c - point)), length(cross(c - point, a - point)),
                     length(cross(a - point, b - point))};
    const double whole = areas.x + areas.y + areas.z;
    return whole > 0 ? areas / whole : Vec3{1, 1, 1} / 3;
}

bool edge_pierces(Vec3 from, Vec3 to, const std::array<Vec3, 3>& triangle, double depth) {
    const auto& [a, b, c] = triangle;
    const Vec3 normal = normalised(cross(b - a, c - a), {});
    const double above = dot(from - a, normal), below = dot(to - a, normal);
    if (std::max(above, below) < depth || std::min(above, below) > -depth) return false;
    const Vec3 point = lerp(from, to, above / (above - below));
    return dot(cross(b - a, point - a), normal) >= 0 && dot(cross(c - b, point - b), normal) >= 0 &&
           dot(cross(a - c, point - c), normal) >= 0;
}

PosedSurface::PosedSurface(std::span<const uint32_t> indices, std::span<const Vec3> points)
    : indices_(indices), points_(points), tree_(triangle_boxes(indices, points)) {}

void PosedSurface::pose(std::span<const Vec3> points) {
    points_ = points;
    tree_is_posed_ = false;
}

double PosedSurface::distance(Vec3 point, double enough, uint32_t& triangle) {
    const auto measure = [&](size_t i) {
        return squared_distance_to_triangle(point, points_[indices_[3 * i]], points_[indices_[3 * i + 1]],
                                            points_[indices_[3 * i + 2]]);
    };
    BoxTree::Nearest found{triangle, measure(triangle)};
    if (found.squared_distance > enough * enough) {
        if (!tree_is_posed_) tree_.refit(triangle_boxes(indices_, points_));
        tree_is_posed_ = true;
        found = tree_.nearest(point, measure, found);
    }
    triangle = found.item;
    return std::sqrt(found.squared_distance);
}

}  // namespace rigbake
