// Levels of detail, and the simplified base mesh.
#pragma once

#include "bake/mesh/reduce.h"
#include "bake/mesh/settings.h"

namespace rigbake {

/// The meshes of one binding on their way through `add_levels`.
struct BindingLevels {
    const Binding* binding = nullptr;
    std::vector<std::vector<MeshDraw>> draws;  ///< By mesh. They come with the full level alone.
    std::vector<ReducedSkin> skins;            ///< The slot map and the measured error of each level, the base first.
};

/// Simplifies the base mesh and adds the coarser levels, as the settings ask. A count of triangles is for the whole
/// asset, with each placement counted, and is met with one error for all of its meshes.
void add_levels(const Scene& rig, std::span<const Moment> moments, const MeshSettings& settings,
                const std::vector<bool>& kept_joints, std::span<BindingLevels> bindings, const Context& context,
                Diagnostics& diagnostics);

}  // namespace rigbake
