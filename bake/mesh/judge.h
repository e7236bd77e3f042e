// Judgements of how the skin deforms.
#pragma once

#include "bake/mesh/binding.h"
#include "bake/mesh/poses.h"

namespace rigbake {

/// Warns, for each pair of joints, of the worst moment at which linear skinning loses more than `max_loss` of the
/// volume around a vertex that they share. The sites must have their kept weights.
void judge_volume(const Scene& rig, std::span<const Binding> bindings, std::span<const Moment> moments, double max_loss,
                  const Context& context, Diagnostics& diagnostics);

/// Warns, for each clip, of the moment with most skinned triangles passing through one another. Parts that already do
/// so at rest, such as a belt in a tunic, are not counted.
void judge_intersections(const Scene& rig, const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
