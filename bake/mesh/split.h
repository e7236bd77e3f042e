// Divides a mesh into draws whose joints fit a palette.
#pragma once

#include "bake/mesh/pack.h"

namespace rigbake {

struct MeshDraw {
    std::vector<uint32_t> vertices;             ///< Of the source mesh.
    std::vector<uint16_t> slots;                ///< The palette, ascending.
    std::vector<std::vector<uint32_t>> levels;  ///< Indices into `vertices`, for each level of detail.
};

constexpr size_t corner_count(Topology topology) {
    return topology == Topology::kTriangles ? 3 : topology == Topology::kLines ? 2 : 1;
}

/// Draws with their full level alone. Every vertex that welding leaves is in one of them, even if no index names it,
/// and in more than one only along their borders. `palette_size` must hold any one primitive.
std::vector<MeshDraw> split_draws(const BoundMesh& bound, std::span<const uint32_t> welded_to, uint32_t palette_size);

}  // namespace rigbake
