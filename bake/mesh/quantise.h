// Chooses how wide and how fine positions, morph offsets and weights must be to stay within the mesh tolerance in every
// clip.
#pragma once

#include "bake/mesh/encoding.h"
#include "bake/mesh/separation.h"

namespace rigbake {

struct MeshWidths {
    Encoding position{};
    rbk_format offset_format = RBK_FORMAT_SNORM16;
    double offset_step = 0;  ///< See `offset_encoding`.
    rbk_format weight_format = RBK_FORMAT_UNORM8;
    double error_metres = 0;  ///< No vertex moves further than this.
};

/// What the whole weights of a vertex sum to. Those of FLOAT32 are multiples of 2^-23, whose sums floats hold exactly.
uint32_t weight_unit(rbk_format format);

/// Whole weights that sum to exactly `unit`, heaviest first, each within 1 of its share. Those that come to 0 are
/// dropped. The weights given need not sum to one.
FewInfluences<uint32_t> round_weights(const FewInfluences<float>& weights, uint32_t unit);

/// Sets `rounded` in every site, and returns the widths of each of the binding's meshes. Meshes that share a position
/// get the same ones, so that they stay joined.
std::vector<MeshWidths> quantise_binding(Binding& binding, const Separations& separations,
                                         std::span<const double> morph_limits, double tolerance_metres);

}  // namespace rigbake
