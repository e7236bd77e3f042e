#pragma once

#include <array>

#include "bake/geometry/points.h"

namespace rigbake {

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
/// Whether the triangles wrap more than half way round the point, facing either way. They need not be closed.
bool surrounds(std::span<const Vec3> vertices, std::span<const Corners> triangles, Vec3 point);
/// The distance of the point that is furthest from the mesh's triangles, or from its vertices if it has none.
double furthest_from(const TriangleMesh& mesh, std::span<const Vec3> points);

}  // namespace rigbake
