#include "bake/mesh/separation.h"

#include <algorithm>
#include <utility>

#include "formats/base/trig.h"

namespace rigbake {
namespace {

// Covers what a separation can gain between two moments, which are at most 20 degrees apart for each joint.
constexpr double kBetweenMoments = 1.05;

struct ColumnProducts {
    Vec3 diagonal, off_diagonal;

    explicit ColumnProducts(const Affine& m)
        : diagonal{dot(m.x, m.x), dot(m.y, m.y), dot(m.z, m.z)},
          off_diagonal{dot(m.x, m.y), dot(m.y, m.z), dot(m.z, m.x)} {}

    // At least the square of the most that the matrix lengthens a vector, by Gershgorin's circles.
    double stretch_squared() const {
        const double xy = std::abs(off_diagonal.x), yz = std::abs(off_diagonal.y), zx = std::abs(off_diagonal.z);
        return std::max({diagonal.x + xy + zx, diagonal.y + xy + yz, diagonal.z + yz + zx});
    }
};

void add_gathered(SlotPair::Gathered& sum, const SlotPair::Gathered& more, double share) {
    sum.diagonal += more.diagonal * share;
    sum.off_diagonal += more.off_diagonal * share;
    sum.linear += more.linear * share;
    sum.constant += more.constant * share;
    sum.most_stretch_squared = std::max(sum.most_stretch_squared, more.most_stretch_squared);
    sum.most_shift_squared = std::max(sum.most_shift_squared, more.most_shift_squared);
}

SlotPair::Gathered gather_one_pose(const Affine& a, const Affine& b, Vec3 pivot) {
    const Affine d{a.x - b.x, a.y - b.y, a.z - b.z, a.origin - b.origin};
    const Vec3 shift = transform_point(d, pivot);
    const ColumnProducts products(d);
    return {products.diagonal, products.off_diagonal,      {dot(d.x, shift), dot(d.y, shift), dot(d.z, shift)},
            dot(shift, shift), products.stretch_squared(), dot(shift, shift)};
}

SlotPair make_slot_pair(const Binding& binding, uint32_t first, uint32_t second) {
    SlotPair pair{.first = first, .second = second, .pivot = binding.pivots[second]};
    // Parents have lower slots, so stepping up from the higher one meets the common ancestor, or runs off both roots.
    for (uint32_t a = first, b = second; a != b;) {
        uint32_t& deeper = a == kNone || (b != kNone && b > a) ? b : a;
        const Vec3 offset = binding.pivots[deeper] - pair.pivot;
        pair.path_count += 1;
        pair.path_sum += offset;
        pair.path_square_sum += dot(offset, offset);
        deeper = binding.parents[deeper];
    }
    return pair;
}

Separations list_slot_pairs(const Binding& binding) {
    std::vector<std::vector<uint32_t>> partners(binding.joints.size());
    for (const Site& site : binding.sites) {
        for (size_t i = 1; i < std::min(site.source.size(), kModelledInfluences); ++i) {
            for (size_t k = 0; k < i; ++k) {
                const auto [low, high] = std::minmax(site.source[i].joint, site.source[k].joint);
                const auto at = std::lower_bound(partners[low].begin(), partners[low].end(), high);
                if (at == partners[low].end() || *at != high) partners[low].insert(at, high);
            }
        }
    }
    Separations result{.scales = std::vector<double>(partners.size()), .first_pair = {0}};
    for (uint32_t slot = 0; slot < partners.size(); ++slot) {
        for (const uint32_t partner : partners[slot]) result.pairs.push_back(make_slot_pair(binding, slot, partner));
        result.first_pair.push_back(static_cast<uint32_t>(result.pairs.size()));
    }
    return result;
}

// What one part of the moments adds to one binding.
struct GatheredPart {
    std::vector<double> scales_squared;
    std::vector<SlotPair::Gathered> pairs;
    std::vector<Affine> palette = {};  // a skin's latest, which is gathered when it changes
    double share = 0;                  // of the moments that have had it
    bool changed = false;
};

void gather_palette(const Separations& listed, GatheredPart& part) {
    const std::vector<Affine>& palette = part.palette;
    const double share = std::exchange(part.share, 0);
    if (palette.empty()) return;
    for (size_t slot = 0; slot < palette.size(); ++slot) {
        part.scales_squared[slot] =
            std::max(part.scales_squared[slot], ColumnProducts(palette[slot]).stretch_squared());
    }
    for (size_t i = 0; i < listed.pairs.size(); ++i) {
        const SlotPair& pair = listed.pairs[i];
        add_gathered(part.pairs[i], gather_one_pose(palette[pair.first], palette[pair.second], pair.pivot), share);
    }
}

void add_gathered_part(Separations& result, const GatheredPart& part) {
    for (size_t slot = 0; slot < result.scales.size(); ++slot) {
        result.scales[slot] = std::max(result.scales[slot], std::sqrt(part.scales_squared[slot]) * kBetweenMoments);
    }
    for (size_t i = 0; i < result.pairs.size(); ++i) {
        SlotPair& pair = result.pairs[i];
        add_gathered(pair.gathered, part.pairs[i], 1);
        pair.scale = std::max(result.scales[pair.first], result.scales[pair.second]) / kBetweenMoments;
    }
}

// The sum of the squared distances from a point to the joints between a pair.
double path_square(const SlotPair& pair, Vec3 point) {
    const Vec3 v = point - pair.pivot;
    return std::max(0.0, pair.path_count * dot(v, v) - 2 * dot(v, pair.path_sum) + pair.path_square_sum);
}

}  // namespace

double SlotPair::mean_square(Vec3 point) const {
    const Vec3 v = point - pivot;
    return dot(gathered.diagonal, scaled(v, v)) + 2 * dot(gathered.off_diagonal, scaled(v, {v.y, v.z, v.x})) +
           2 * dot(gathered.linear, v) + gathered.constant;
}

double SlotPair::bent_square(Vec3 point) const {
    // A turn moves a point along a chord, and on average two thirds of its squared distance lies across the axis.
    static const double kPerSquare = (2 - 2 * trig::cos(kBendRadians)) * 2 / 3;
    return kPerSquare * scale * scale * path_square(*this, point);
}

double SlotPair::furthest(Vec3 point, double reach) const {
    return kBetweenMoments * (std::sqrt(gathered.most_shift_squared) +
                              std::sqrt(gathered.most_stretch_squared) * (distance(point, pivot) + reach));
}

double SlotPair::furthest_unseen(Vec3 point, double reach) const {
    return scale * (std::sqrt(2 * path_square(*this, point)) + std::sqrt(2 * path_count) * reach);
}

const SlotPair& Separations::pair(uint32_t a, uint32_t b) const {
    const auto [low, high] = std::minmax(a, b);
    return *std::lower_bound(pairs.begin() + first_pair[low], pairs.begin() + first_pair[low + 1], high,
                             [](const SlotPair& each, uint32_t slot) { return each.second < slot; });
}

std::vector<Separations> measure_separations(const Scene& rig, std::span<const Binding> bindings,
                                             std::span<const Moment> moments, const Context& context) {
    std::vector<Separations> result;
    std::vector<GatheredPart> empty;
    for (const Binding& binding : bindings) {
        result.push_back(list_slot_pairs(binding));
        result.back().has_clips = !rig.clips.empty();
        empty.push_back({result.back().scales, std::vector<SlotPair::Gathered>(result.back().pairs.size())});
    }
    std::vector<std::vector<size_t>> following(rig.nodes.size());
    std::vector<size_t> skins;
    for (size_t i = 0; i < bindings.size(); ++i) {
        if (bindings[i].skin != kNone) skins.push_back(i);
        for (const uint32_t joint : bindings[i].joints) following[joint].push_back(i);
        for (const uint32_t joint : bindings[i].placements) following[joint].push_back(i);
    }
    std::vector<std::vector<GatheredPart>> parts(kMomentParts, empty);
    for_each_moment(rig, moments, context, [&](size_t part, const Moment& moment, const ModelPose& pose) {
        for (const uint32_t joint : pose.changed) {
            for (const size_t i : following[joint]) {
                GatheredPart& own = parts[part][i];
                own.changed = true;
                if (bindings[i].skin != kNone) continue;
                own.scales_squared[0] =
                    std::max(own.scales_squared[0], ColumnProducts(pose.model[joint]).stretch_squared());
            }
        }
        for (const size_t i : skins) {
            GatheredPart& own = parts[part][i];
            if (std::exchange(own.changed, false)) {
                gather_palette(result[i], own);
                own.palette = bindings[i].palette(pose.model);
            }
            own.share += moment.share;
        }
    });
    for (std::vector<GatheredPart>& part : parts) {
        for (size_t i = 0; i < bindings.size(); ++i) {
            gather_palette(result[i], part[i]);
            add_gathered_part(result[i], part[i]);
        }
    }
    return result;
}

}  // namespace rigbake
