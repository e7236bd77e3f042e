// Reduced skeletons: at a distant level, a joint that matters little uses its parent's matrix.
#pragma once

#include "bake/mesh/assemble.h"
#include "bake/mesh/poses.h"

namespace rigbake {

/// Model-from-mesh matrices, by pose and then by slot.
using PosedPalettes = std::vector<std::vector<Affine>>;

struct ReducedSkin {
    SlotMap map;
    double error_metres = 0;
};

/// Every slot as itself.
SlotMap whole_slot_map(const Binding& binding);

/// Folds slots into their parents, from the tips of the limbs inwards, while no vertex moves by more than
/// `limit_metres` in any of the poses. `kept` marks the joints that must stay.
ReducedSkin reduce_skin(const Binding& binding, const PosedPalettes& palettes, const std::vector<bool>& kept,
                        double limit_metres);

/// Where `point` goes with the site's baked weights.
inline Vec3 skin_site(const Site& site, Vec3 point, std::span<const Affine> palette, const SlotMap& map) {
    Vec3 sum;
    double total = 0;
    for (size_t i = 0; i < site.rounded.count; ++i) {
        sum += transform_point(palette[map[site.rounded.slots[i]]], point) * site.rounded.weights[i];
        total += site.rounded.weights[i];
    }
    return sum / total;
}

}  // namespace rigbake
