// Rigid nodes that carry the same meshes are baked once, as finely as the largest of them needs.
#pragma once

#include "bake/mesh/binding.h"
#include "formats/rbk/mesh.h"

namespace rigbake {

/// For each mesh, the one on an earlier node that it repeats, or kNone. A node repeats another if their unskinned
/// meshes are equal, one for one, but for their names, and none has a morph.
std::vector<uint32_t> find_repeats(const Scene& rig);

/// Fills in the `placements` of the bindings whose meshes are repeated.
void list_placements(const Scene& rig, std::span<const uint32_t> repeats, std::span<Binding> bindings);

/// The baked form of `repeat`, from that of the mesh which it repeats.
BakedMesh placed_again(BakedMesh baked, const Scene& rig, const Mesh& repeat);

}  // namespace rigbake
