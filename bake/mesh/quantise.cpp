#include "bake/mesh/quantise.h"

#include <algorithm>
#include <numeric>

namespace rigbake {
namespace {

// Shares of the tolerance. Weights get all that positions and morph offsets turn out to leave.
constexpr double kPositionShare = 0.625, kOffsetShare = 0.125, kPruneShare = 0.25;
// A heavier weight is never pruned, however little it moves the vertex, since it also turns the normal.
constexpr float kHeaviestPruned = 0.02f;

// The binding's meshes, in groups that are joined by shared positions.
std::vector<std::vector<uint32_t>> joined_meshes(const Binding& binding) {
    std::vector<uint32_t> leader(binding.meshes.size()), mesh_at(binding.place_count, kNone);
    std::iota(leader.begin(), leader.end(), 0);
    const auto find = [&](uint32_t mesh) {
        while (leader[mesh] != mesh) mesh = leader[mesh] = leader[leader[mesh]];
        return mesh;
    };
    for (uint32_t mesh = 0; mesh < leader.size(); ++mesh) {
        for (const uint32_t site : binding.site_of[mesh]) {
            uint32_t& first = mesh_at[binding.sites[site].place];
            if (first == kNone) first = mesh;
            const uint32_t a = find(first), b = find(mesh);
            leader[std::max(a, b)] = std::min(a, b);
        }
    }
    std::vector<std::vector<uint32_t>> groups(leader.size());
    for (uint32_t mesh = 0; mesh < leader.size(); ++mesh) groups[find(mesh)].push_back(mesh);
    std::erase_if(groups, [](const std::vector<uint32_t>& group) { return group.empty(); });
    return groups;
}

struct GroupQuantiser {
    Binding& binding;
    const Separations& separations;
    std::span<const double> morph_limits;
    double tolerance;
    std::span<const uint32_t> meshes;
    std::vector<uint32_t> sites;

    double scale_at(const Site& site) const {
        double scale = 0;
        for (size_t i = 0; i < site.kept.count; ++i) scale = std::max(scale, separations.scales[site.kept.slots[i]]);
        return scale;
    }

    double position_error(const Encoding& encoding, const Site& site) const {
        return encoding_error(encoding, widen(site.position)) * scale_at(site);
    }

    Encoding choose_positions() const {
        Box box;
        for (const uint32_t site : sites) box.add(widen(binding.sites[site].position));
        const Encoding narrow_one = box_encoding(box, 4);
        const bool fits = std::all_of(sites.begin(), sites.end(), [&](uint32_t site) {
            return position_error(narrow_one, binding.sites[site]) <= tolerance * kPositionShare;
        });
        return fits ? narrow_one : plain_encoding(RBK_FORMAT_FLOAT32, 3);
    }

    // With 16-bit offsets, and every morph at its limit at once.
    double narrow_offset_error() const {
        double worst = 0;
        for (const uint32_t index : meshes) {
            const Mesh& mesh = *binding.meshes[index];
            std::vector<double> errors(mesh.targets.empty() ? 0 : mesh.positions.size());
            for (const MorphTarget& target : mesh.targets) {
                const Encoding encoding = offset_encoding(target.positions, RBK_FORMAT_SNORM16);
                for (size_t i = 0; i < target.vertices.size(); ++i) {
                    errors[target.vertices[i]] +=
                        encoding_error(encoding, widen(target.positions[i])) * morph_limits[target.morph];
                }
            }
            for (size_t vertex = 0; vertex < errors.size(); ++vertex) {
                worst = std::max(worst, errors[vertex] * scale_at(binding.sites[binding.site_of[index][vertex]]));
            }
        }
        return worst;
    }

    // A bound on how far the site moves with `rounded` in place of its kept weights. As both sum to one, each change
    // counts by how far its joint carries the site from where the heaviest joint does.
    double weight_error(const Site& site, const FewInfluences<uint32_t>& rounded, uint32_t unit, bool unseen) const {
        double error = 0;
        for (size_t i = 1; i < site.kept.count; ++i) {
            double change = -site.kept.weights[i];
            for (size_t k = 0; k < rounded.count; ++k) {
                if (rounded.slots[k] == site.kept.slots[i]) change += static_cast<double>(rounded.weights[k]) / unit;
            }
            const SlotPair& pair = separations.pair(site.kept.slots[0], site.kept.slots[i]);
            const Vec3 point = widen(site.position);
            const double in_clips = pair.furthest(point, site.morph_reach);
            error += std::abs(change) *
                     (unseen ? std::max(in_clips, pair.furthest_unseen(point, site.morph_reach)) : in_clips);
        }
        return error;
    }

    // The kept weights, without the lightest ones that hardly matter even in poses that no clip has.
    FewInfluences<float> pruned(const Site& site) const {
        const uint32_t unit = weight_unit(RBK_FORMAT_FLOAT32);
        FewInfluences<float> result = site.kept, fewer = site.kept;
        while (fewer.count > 1 && fewer.weights[--fewer.count] <= kHeaviestPruned &&
               weight_error(site, round_weights(fewer, unit), unit, true) <= tolerance * kPruneShare) {
            result = fewer;
        }
        return result;
    }

    // Returns the worst error, or stops at the first that is over `limit`.
    double round_sites(const MeshWidths& widths, double limit) const {
        const uint32_t unit = weight_unit(widths.weight_format);
        double worst = 0;
        for (size_t i = 0; i < sites.size() && worst <= limit; ++i) {
            Site& site = binding.sites[sites[i]];
            const double room = limit - position_error(widths.position, site);
            site.rounded = round_weights(pruned(site), unit);
            double error = weight_error(site, site.rounded, unit, !separations.has_clips);
            if (error > room) {
                site.rounded = round_weights(site.kept, unit);
                error = weight_error(site, site.rounded, unit, !separations.has_clips);
            }
            worst = std::max(worst, error + position_error(widths.position, site));
        }
        return worst;
    }

    MeshWidths choose() const {
        MeshWidths widths{.position = choose_positions()};
        double offset_error = narrow_offset_error();
        if (offset_error > tolerance * kOffsetShare) widths.offset_format = RBK_FORMAT_FLOAT32, offset_error = 0;
        for (const rbk_format format : {RBK_FORMAT_UNORM8, RBK_FORMAT_UNORM16, RBK_FORMAT_FLOAT32}) {
            widths.weight_format = format;
            // The widest is as fine as the source, so it is taken whatever the tolerance.
            const double limit = format == RBK_FORMAT_FLOAT32 ? HUGE_VAL : tolerance - offset_error;
            const double error = round_sites(widths, limit);
            widths.error_metres = error + offset_error;
            if (error <= limit) break;
        }
        return widths;
    }
};

}  // namespace

uint32_t weight_unit(rbk_format format) {
    return format == RBK_FORMAT_FLOAT32 ? 1u << 23 : static_cast<uint32_t>(rbk::layout::format_unit(format));
}

FewInfluences<uint32_t> round_weights(const FewInfluences<float>& weights, uint32_t unit) {
    FewInfluences<uint32_t> whole{.slots = weights.slots, .count = weights.count};
    std::array<double, rbk::layout::kMaxInfluences> left{};
    double sum = 0;
    uint32_t spare = unit;
    for (size_t i = 0; i < weights.count; ++i) sum += weights.weights[i];
    for (size_t i = 0; i < weights.count; ++i) {
        const double share = weights.weights[i] / sum * unit;
        whole.weights[i] = static_cast<uint32_t>(share);
        left[i] = share - whole.weights[i];
        spare -= whole.weights[i];
    }
    // The largest remainders round up. Ties go to the heavier weight, which keeps the order.
    for (; spare > 0; --spare) {
        const auto next = std::max_element(left.begin(), left.begin() + weights.count) - left.begin();
        whole.weights[next] += 1;
        left[next] -= 1;
    }
    while (whole.weights[whole.count - 1] == 0) --whole.count;
    for (size_t i = whole.count; i < whole.slots.size(); ++i) whole.slots[i] = 0;
    return whole;
}

std::vector<MeshWidths> quantise_binding(Binding& binding, const Separations& separations,
                                         std::span<const double> morph_limits, double tolerance_metres) {
    std::vector<MeshWidths> widths(binding.meshes.size());
    std::vector<bool> listed(binding.sites.size());
    for (const std::vector<uint32_t>& group : joined_meshes(binding)) {
        GroupQuantiser quantiser{binding, separations, morph_limits, tolerance_metres, group, {}};
        for (const uint32_t mesh : group) {
            for (const uint32_t site : binding.site_of[mesh]) {
                if (!listed[site]) quantiser.sites.push_back(site);
                listed[site] = true;
            }
        }
        const MeshWidths chosen = quantiser.choose();
        for (const uint32_t mesh : group) widths[mesh] = chosen;
    }
    return widths;
}

}  // namespace rigbake
