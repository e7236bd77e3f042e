// Paths from meshes of lines, which is how art tools export a curve.
#pragma once

#include "bake/path/spline.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// The chains that a node's lines make, in model space at rest. Vertices in one place are one, and a chain ends where
/// lines branch. Each starts at its end that comes first in the mesh; a loop ends with its first point again.
std::vector<std::vector<Vec3>> line_chains(const Scene& scene, uint32_t node);

/// A segment from each point to the next. They meet smoothly, except where the chain turns by more than
/// `corner_radians`.
std::vector<PathSegment> smooth_chain(std::span<const Vec3> points, double corner_radians);

}  // namespace rigbake
