#include "bake/mesh/reduce.h"

#include <algorithm>
#include <numeric>

namespace rigbake {
namespace {

// The furthest that the sites move under `map`; it stops looking once that is over `limit`.
double furthest_folded(const Binding& binding, std::span<const uint32_t> sites, const PosedPalettes& palettes,
                       const SlotMap& map, double limit) {
    const SlotMap whole = whole_slot_map(binding);
    double worst = 0;
    for (size_t pose = 0; pose < palettes.size() && worst <= limit; ++pose) {
        for (const uint32_t index : sites) {
            const Site& site = binding.sites[index];
            const Vec3 point = widen(site.position);
            worst = std::max(worst, distance(skin_site(site, point, palettes[pose], whole),
                                             skin_site(site, point, palettes[pose], map)));
        }
    }
    return worst;
}

}  // namespace

SlotMap whole_slot_map(const Binding& binding) {
    SlotMap map(binding.joints.size());
    std::iota(map.begin(), map.end(), 0);
    return map;
}

ReducedSkin reduce_skin(const Binding& binding, const PosedPalettes& palettes, const std::vector<bool>& kept,
                        double limit_metres) {
    ReducedSkin reduced{whole_slot_map(binding)};
    // The sites that follow each slot, directly or through those folded into it.
    std::vector<std::vector<uint32_t>> followers(binding.joints.size());
    for (uint32_t index = 0; index < binding.sites.size(); ++index) {
        const FewInfluences<uint32_t>& rounded = binding.sites[index].rounded;
        for (size_t i = 0; i < rounded.count; ++i) followers[rounded.slots[i]].push_back(index);
    }
    std::vector<bool> has_child(binding.joints.size());
    for (size_t slot = binding.joints.size(); slot-- > 0;) {
        const uint32_t parent = binding.parents[slot];
        if (parent == kNone) continue;
        if (!has_child[slot] && !kept[binding.joints[slot]]) {
            SlotMap map = reduced.map;
            std::replace(map.begin(), map.end(), static_cast<uint16_t>(slot), static_cast<uint16_t>(parent));
            const double error = furthest_folded(binding, followers[slot], palettes, map, limit_metres);
            if (error <= limit_metres) {
                reduced = {std::move(map), std::max(reduced.error_metres, error)};
                followers[parent].insert(followers[parent].end(), followers[slot].begin(), followers[slot].end());
                followers[slot] = std::vector<uint32_t>();
                continue;
            }
        }
        has_child[parent] = true;
    }
    return reduced;
}

}  // namespace rigbake
