#pragma once

#include "bake/geometry/triangle_mesh.h"

namespace rigbake::physics {

/// The convex hull, with its vertices in the order of `points`. If it has more than `most_vertices`, which is at
/// least 4, those that stand out furthest are kept. Nothing if the points span no volume.
std::optional<TriangleMesh> convex_hull(std::span<const Vec3> points, uint32_t most_vertices = UINT32_MAX);

}  // namespace rigbake::physics
