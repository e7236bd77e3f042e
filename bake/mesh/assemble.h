// Puts triangles and vertices in their final order, and joins a mesh's draws into one pair of buffers.
#pragma once

#include "bake/mesh/split.h"

namespace rigbake {

/// For each slot of a binding, the slot whose matrix it uses at one level of detail.
using SlotMap = std::vector<uint16_t>;

/// Fills in all but the name, the skin and the cost. `slot_maps` has one element a level.
BakedMesh assemble_mesh(const BoundMesh& bound, const PackedVertices& packed, std::vector<MeshDraw> draws,
                        std::span<const SlotMap> slot_maps);

}  // namespace rigbake
