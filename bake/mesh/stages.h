#pragma once

#include <span>

#include "bake/context.h"
#include "bake/mesh/settings.h"
#include "formats/rbk/mesh.h"
#include "formats/scene/scene.h"
#include "rbk/core.h"

namespace rigbake {

/// Merges repeats, binds unweighted vertices and normalises. Every influence is kept.
/// Afterwards each skin lists its joints parents first, and each vertex its influences heaviest first, then zeros.
void repair_weights(Scene& rig, const Context& context, Diagnostics& diagnostics);

/// Limits and quantises the weights, which must have been repaired, and builds the buffers, draws and levels of detail.
BakedMeshes bake_meshes(const Scene& rig, const MeshSettings& settings, const Context& context,
                        Diagnostics& diagnostics);

/// Adds what is measured by playing `playable`, a file that holds the clips and these meshes: the bounds of each clip.
void measure_meshes(const rbk_asset& playable, const Scene& rig, const MeshSettings& settings, BakedMeshes& meshes,
                    const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
