// Rigid frames, triangle meshes and distances.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "formats/base/math.h"

namespace rigbake::physics {

/// Rotate, then translate.
struct Rigid {
    Quat rotation;
    Vec3 position;
};

constexpr Vec3 operator*(const Rigid& frame, Vec3 point) { return rotate(frame.rotation, point) + frame.position; }
constexpr Rigid operator*(const Rigid& a, const Rigid& b) { return {a.rotation * b.rotation, a * b.position}; }
constexpr Rigid inverted(const Rigid& frame) {
    return {conjugate(frame.rotation), -rotate(conjugate(frame.rotation), frame.position)};
}
/// What is left of a matrix without its scale and shear.
Rigid rigid_part(const Affine& matrix);
constexpr Affine matrix_of(const Rigid& frame) { return to_affine({frame.position, frame.rotation}); }
constexpr Vec3 unit_axis(size_t axis) { return {axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0}; }

using Corners = std::array<uint32_t, 3>;

/// A cloud of points if it has no triangles.
struct TriangleMesh {
    std::vector<Vec3> vertices;
    std::vector<Corners> triangles;
};

/// A mirror keeps the triangles facing outwards.
TriangleMesh transformed(TriangleMesh mesh, const Affine& matrix);
void append(TriangleMesh& mesh, const TriangleMesh& more);
/// Rounds to a grid of a quarter of a micrometre, so that instances of one mesh agree bit for bit.
Vec3 snapped(Vec3 point);
/// Joins vertices that snap to one point, and drops the triangles that this collapses or repeats.
TriangleMesh welded(const TriangleMesh& mesh);
/// Whether every edge of a welded mesh is met once from each side.
bool is_closed(const TriangleMesh& mesh);

Box bounds(std::span<const Vec3> points);
constexpr bool boxes_meet(const Box& a, const Box& b) {
    return max(a.low, b.high) == b.high && max(b.low, a.high) == a.high;
}
Vec3 mean(std::span<const Vec3> points);
/// The directions in which the points spread, most first.
Quat spread_axes(std::span<const Vec3> points);
/// The centre of the smallest sphere about the points, to a thousandth of its radius; exact if they are symmetric.
Vec3 enclosing_centre(std::span<const Vec3> points);

Vec3 closest_on_segment(Vec3 point, Vec3 a, Vec3 b);
Vec3 closest_on_triangle(Vec3 point, Vec3 a, Vec3 b, Vec3 c);
double distance_between_segments(Vec3 a0, Vec3 a1, Vec3 b0, Vec3 b1);
/// The distance of the point that is furthest from the mesh's triangles, or from its vertices if it has none.
double furthest_from(const TriangleMesh& mesh, std::span<const Vec3> points);

}  // namespace rigbake::physics
