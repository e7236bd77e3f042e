#include "bake/geometry/surface.h"

#include <algorithm>

namespace rigbake {
namespace {

double squared_distance_to_edge(Vec3 point, Vec3 a, Vec3 b) {
    const double squared_length = dot(b - a, b - a);
    const double along = squared_length > 0 ? std::clamp(dot(point - a, b - a) / squared_length, 0.0, 1.0) : 0;
    const Vec3 gap = point - lerp(a, b, along);
    return dot(gap, gap);
}

}  // namespace

double squared_distance_to_triangle(Vec3 point, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 normal = cross(b - a, c - a);
    // The nearest point lies on an edge that the point is outside of, or else on the face.
    double nearest = HUGE_VAL;
    const auto try_edge = [&](Vec3 from, Vec3 to) {
        if (dot(cross(to - from, point - from), normal) > 0) return;
        nearest = std::min(nearest, squared_distance_to_edge(point, from, to));
    };
    try_edge(a, b);
    try_edge(b, c);
    try_edge(c, a);
    if (nearest != HUGE_VAL) return nearest;
    const double height = dot(point - a, normal);
    return height * height / dot(normal, normal);
}

PosedSurface::PosedSurface(std::span<const uint32_t> indices, std::span<const Vec3> points)
    : indices_(indices), points_(points), tree_(triangle_boxes(indices, points)) {}

void PosedSurface::pose(std::span<const Vec3> points) {
    points_ = points;
    tree_is_posed_ = false;
}

double PosedSurface::distance(Vec3 point, double enough, uint32_t& triangle) {
    const auto squared_distance = [&](size_t i) {
        return squared_distance_to_triangle(point, points_[indices_[3 * i]], points_[indices_[3 * i + 1]],
                                            points_[indices_[3 * i + 2]]);
    };
    BoxTree::Nearest found{triangle, squared_distance(triangle)};
    if (found.squared_distance > enough * enough) {
        if (!tree_is_posed_) tree_.refit(triangle_boxes(indices_, points_));
        tree_is_posed_ = true;
        found = tree_.nearest(point, squared_distance, found);
    }
    triangle = found.item;
    return std::sqrt(found.squared_distance);
}

}  // namespace rigbake
