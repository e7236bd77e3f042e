// The nearest point of a segment, of a triangle, and of a mesh that changes its pose.
#pragma once

#include <array>

#include "bake/geometry/box_tree.h"

namespace rigbake {

Vec3 closest_on_segment(Vec3 point, Vec3 a, Vec3 b);
Vec3 closest_on_triangle(Vec3 point, Vec3 a, Vec3 b, Vec3 c);
double distance_between_segments(Vec3 a0, Vec3 a1, Vec3 b0, Vec3 b1);
inline double squared_distance_to_triangle(Vec3 point, Vec3 a, Vec3 b, Vec3 c) {
    return squared_distance(point, closest_on_triangle(point, a, b, c));
}
/// How much of each corner makes up a point that lies on the triangle.
Vec3 corner_shares(Vec3 point, Vec3 a, Vec3 b, Vec3 c);
/// Whether a segment passes through the triangle, and reaches at least `depth`, which is above 0, out of both sides.
bool edge_pierces(Vec3 from, Vec3 to, const std::array<Vec3, 3>& triangle, double depth);

class PosedSurface {
public:
    /// There must be a triangle. The indices, and the points of the current pose, must outlive their use.
    PosedSurface(std::span<const uint32_t> indices, std::span<const Vec3> points);

    void pose(std::span<const Vec3> points);

    /// The distance from `point` to the surface, or some figure between that and `enough`. `triangle` comes in as a
    /// guess, which saves the search if it is near enough, and goes out as the triangle that was measured to.
    double distance(Vec3 point, double enough, uint32_t& triangle);

private:
    std::span<const uint32_t> indices_;
    std::span<const Vec3> points_;
    BoxTree tree_;
    bool tree_is_posed_ = true;
};

}  // namespace rigbake
