// Levels of detail that the source brings: each is meshes of its own, which have no triangles at the other levels.
#pragma once

#include "bake/mesh/reduce.h"

namespace rigbake {

/// The error of each level after the finest, never decreasing; none if the source has no levels. It is the furthest
/// that a vertex of the level lies from the finest surface, or the other way round, at rest and in the clips.
std::vector<double> authored_level_errors(const Scene& rig, std::span<const Moment> moments, const Context& context);

/// As `add_levels`, for levels with those errors.
std::vector<ReducedSkin> add_authored_levels(const Binding& binding, std::span<const double> errors_metres,
                                             std::span<std::vector<MeshDraw>> draws);

}  // namespace rigbake
