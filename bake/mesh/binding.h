// The meshes of an asset as the weight stages see them: grouped by what moves them, with each vertex counted once.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "formats/base/diagnostics.h"
#include "formats/runtime/src/mesh/layout.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Up to four influences, heaviest first.
template <class Weight>
struct FewInfluences {
    std::array<Weight, rbk::layout::kMaxInfluences> weights{};
    std::array<uint16_t, rbk::layout::kMaxInfluences> slots{};
    uint32_t count = 0;
};

/// All the vertices that have one position and the same source weights. They get the same baked weights, whatever
/// their other attributes or their mesh, so seams stay shut.
struct Site {
    std::span<const Influence> source;  ///< Heaviest first, in the scene; `joint` is a slot.
    Vec3f position;
    uint32_t place = 0;     ///< Sites at one position share this number.
    float morph_reach = 0;  ///< The furthest that morphs take any vertex at that position.
    FewInfluences<float> kept;
    FewInfluences<uint32_t> rounded;  ///< Whole numbers, in the unit of the mesh's weight format.
};

/// A skin, or one joint that carries meshes rigidly, which counts as a skin of one slot.
struct Binding {
    uint32_t skin = kNone;
    std::vector<uint32_t> joints;  ///< These four are by slot, parents first.
    std::vector<Affine> inverse_binds;
    std::vector<uint32_t> parents;  ///< The slot of the nearest ancestor, or kNone.
    std::vector<Vec3> pivots;       ///< Where the joint stood in the mesh when it was bound.

    std::vector<const Mesh*> meshes;
    std::vector<std::vector<uint32_t>> site_of;  ///< By mesh, and then by vertex.
    std::vector<Site> sites;
    uint32_t place_count = 0;

    std::vector<uint32_t> placements;  ///< Further joints that carry the same rigid meshes.

    /// Model-from-mesh matrices, by slot. With placements it is an even scale, as large as any of them stretches.
    std::vector<Affine> palette(std::span<const Affine> model) const;
};

/// One for each skin or joint that has a mesh with vertices. The weights must have been repaired, and the result
/// refers to `rig`. `morph_limits` holds the largest magnitude of each morph's weight.
/// The meshes that `repeats`, from `find_repeats`, gives an original are left out.
std::vector<Binding> bind_meshes(const Scene& rig, std::span<const double> morph_limits,
                                 std::span<const uint32_t> repeats = {});

/// Where a joint stood in the mesh when it was bound.
Vec3 bind_pivot(const Affine& inverse_bind);
/// The influences of a repaired vertex, without padding.
std::span<const Influence> vertex_influences(const Mesh& mesh, size_t vertex);
/// Gives equal records one number, counting up in order of first appearance. Returns how many numbers there are.
size_t number_records(const void* records, size_t count, size_t record_size, std::vector<uint32_t>& numbers);

}  // namespace rigbake
