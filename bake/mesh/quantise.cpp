#include "bake/mesh/quantise.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rigbake {
namespace {

// Shares of the tolerance, over which positions and morph offsets become floats. Weights get all that those leave.
constexpr double kPositionShare = 0.625, kOffsetShare = 0.125, kPruneShare = 0.25;
// Where morphs have most of a mesh's numbers, as in a face, they get more.
constexpr double kManyOffsetsShare = 0.3;
// A heavier weight is never pruned, however little it moves the vertex, since it also turns the normal.
constexpr float kHeaviestPruned = 0.02f;
// However loose the tolerance, a mesh keeps this many steps along its longest side, so that a small one keeps its
// shape.
constexpr double kLeastGridSteps = 1023;
// 16-bit weights are never rounded further than 8-bit ones are, for the sake of poses that no clip has.
constexpr uint32_t kCoarsestWeightStep = 256;
// Half the diagonal of a cell of the grid, and a little for the reader's arithmetic.
constexpr double kErrorPerStep = 0.88;

// The lighter weights as multiples of `step`, with the heaviest making up the sum. It has no weights if that would
// change their order.
FewInfluences<uint32_t> coarsened(FewInfluences<uint32_t> whole, uint32_t step) {
    for (size_t i = 1; i < whole.count; ++i) {
        const uint32_t rounded = (whole.weights[i] + step / 2) / step * step;
        whole.weights[0] += std::exchange(whole.weights[i], rounded) - rounded;
    }
    while (whole.weights[whole.count - 1] == 0) whole.slots[--whole.count] = 0;
    return whole.weights[0] >= whole.weights[1] ? whole : FewInfluences<uint32_t>();
}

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

    Box bounds() const {
        Box box;
        for (const uint32_t site : sites) box.add(widen(binding.sites[site].position));
        return box;
    }

    bool is_rounded() const { return sites.size() >= kLeastRoundedVertices; }

    // The grid on which rounding moves no site by more than `metres`.
    double step_for(double metres) const {
        double scale = 0;
        for (const uint32_t site : sites) scale = std::max(scale, scale_at(binding.sites[site]));
        return scale > 0 && is_rounded() ? metres / (kErrorPerStep * scale) : 0;
    }

    Encoding finest_positions() const {
        const Encoding narrow_one = box_encoding(bounds(), 4);
        const bool fits = std::all_of(sites.begin(), sites.end(), [&](uint32_t site) {
            return position_error(narrow_one, binding.sites[site]) <= tolerance * kPositionShare;
        });
        return fits ? narrow_one : plain_encoding(RBK_FORMAT_FLOAT32, 3);
    }

    // With 16-bit offsets, and every morph at its limit at once.
    double narrow_offset_error(double step) const {
        double worst = 0;
        for (const uint32_t index : meshes) {
            const Mesh& mesh = *binding.meshes[index];
            std::vector<double> errors(mesh.targets.empty() ? 0 : mesh.positions.size());
            for (const MorphTarget& target : mesh.targets) {
                const Encoding encoding = offset_encoding(target.positions, RBK_FORMAT_SNORM16, step);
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
            const bool may_coarsen = widths.weight_format == RBK_FORMAT_UNORM16 && is_rounded() && error <= room;
            for (uint32_t step = kCoarsestWeightStep; may_coarsen && step > 1; step /= 2) {
                const FewInfluences<uint32_t> coarse = coarsened(site.rounded, step);
                const double coarse_error =
                    coarse.count ? weight_error(site, coarse, unit, !separations.has_clips) : HUGE_VAL;
                if (coarse_error > room) continue;
                site.rounded = coarse, error = coarse_error;
                break;
            }
            worst = std::max(worst, error + position_error(widths.position, site));
        }
        return worst;
    }

    bool is_mostly_offsets() const {
        size_t offsets = 0;
        for (const uint32_t index : meshes) {
            for (const MorphTarget& target : binding.meshes[index]->targets) offsets += target.vertices.size();
        }
        return offsets > 2 * sites.size();
    }

    // Returns the error, which is about in proportion to the step. The last try is the finest step.
    double choose_offsets(MeshWidths& widths) const {
        const double most = tolerance * (is_mostly_offsets() ? kManyOffsetsShare : kOffsetShare);
        widths.offset_step = step_for(most);
        for (int tries_left = 8; tries_left > 0; --tries_left) {
            const double error = narrow_offset_error(widths.offset_step);
            if (error <= most) return error;
            if (widths.offset_step == 0) break;
            widths.offset_step *= tries_left > 2 ? 0.9 * most / error : 0;
        }
        widths.offset_format = RBK_FORMAT_FLOAT32;
        return 0;
    }

    // The narrowest weights win, since they shrink the plain file. Then the coarsest grid does, which packs best.
    MeshWidths choose() const {
        MeshWidths widths;
        const Encoding finest = finest_positions();
        const Box box = bounds();
        const double offset_error = choose_offsets(widths), room = tolerance - offset_error;
        const double longest = std::max({box.size().x, box.size().y, box.size().z});
        const auto holds = [&](rbk_format weights, double position_share, double limit) {
            const double step = std::min(step_for(room * position_share), longest / kLeastGridSteps);
            widths.weight_format = weights;
            widths.position = finest.format == RBK_FORMAT_FLOAT32 ? finest : box_encoding(box, 4, step);
            const double error = round_sites(widths, limit);
            widths.error_metres = error + offset_error;
            return error <= limit;
        };
        for (const double share : {1.0, 0.75, 0.5, 0.25, 0.125, 0.0}) {
            if (holds(RBK_FORMAT_UNORM8, share, room)) return widths;
        }
        for (const double share : {0.75, 0.25, 0.0}) {
            if (holds(RBK_FORMAT_UNORM16, share, room)) return widths;
        }
        // The widest is as fine as the source, so it is taken whatever the tolerance.
        holds(RBK_FORMAT_FLOAT32, 0, HUGE_VAL);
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
