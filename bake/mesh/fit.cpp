#include "bake/mesh/fit.h"

#include <algorithm>

namespace rigbake {
namespace {

// The joints are chosen among this many of the heaviest, by trying every subset.
constexpr size_t kFitCandidates = 8;

// Keeps the equations solvable where joints move alike, as a share of the largest coefficient.
constexpr double kFitRidge = 1e-9;

using InfluenceTable = std::array<std::array<double, kModelledInfluences>, kModelledInfluences>;

// The matrix G for which x'Gx is the mean squared error of weights x on the site's influences, if they sum to one.
// `square(pair)` is the mean squared separation of two slots. The step is that of classical multidimensional scaling.
template <class Square>
InfluenceTable error_form(std::span<const Influence> source, const Separations& separations, const Square& square) {
    InfluenceTable form;
    std::array<double, kModelledInfluences> row_mean{};
    double total = 0, mean = 0;
    for (const Influence influence : source) total += influence.weight;
    for (size_t a = 0; a < source.size(); ++a) {
        form[a][a] = 0;
        for (size_t b = 0; b < a; ++b) {
            form[a][b] = form[b][a] = square(separations.pair(source[a].joint, source[b].joint));
            row_mean[a] += form[a][b] * (source[b].weight / total);
            row_mean[b] += form[a][b] * (source[a].weight / total);
        }
    }
    for (size_t a = 0; a < source.size(); ++a) mean += row_mean[a] * (source[a].weight / total);
    for (size_t a = 0; a < source.size(); ++a) {
        for (size_t b = 0; b < source.size(); ++b) form[a][b] = (row_mean[a] + row_mean[b] - form[a][b] - mean) / 2;
    }
    return form;
}

std::span<const Influence> modelled_influences(const Site& site) {
    return site.source.first(std::min(site.source.size(), kModelledInfluences));
}

// The best weights on a subset are proportional to the solution of Gx = 1, and their error is 1 over its sum. A walk
// through the subsets extends one LDL' factorisation by a row at each step. Where the solution has a negative weight,
// the best non-negative one lies on a smaller subset, which the walk also meets.
struct SubsetSearch {
    static constexpr size_t kMost = rbk::layout::kMaxInfluences;

    const InfluenceTable& form;
    size_t candidates, limit;
    double ridge;

    std::array<size_t, kMost> chosen{}, best_chosen{};
    std::array<std::array<double, kMost>, kMost> lower{};
    std::array<double, kMost> inverse_pivot{}, forward{}, best_weights{};
    size_t best_count = 0;
    double best_gain = 0;

    void consider(size_t count, double gain) {
        std::array<double, kMost> weights{};
        for (size_t i = count; i-- > 0;) {
            weights[i] = forward[i] * inverse_pivot[i];
            for (size_t k = i + 1; k < count; ++k) weights[i] -= lower[k][i] * weights[k];
            if (!(weights[i] > 0)) return;
        }
        best_chosen = chosen, best_weights = weights, best_count = count, best_gain = gain;
    }

    template <size_t kCount>
    void extend(size_t from, double gain) {
        for (size_t next = from; next < candidates; ++next) {
            std::array<double, kMost> row{};
            double pivot = form[next][next] + ridge, carried = 1;
            for (size_t i = 0; i != kCount; ++i) {
                row[i] = form[next][chosen[i]];
                for (size_t k = 0; k < i; ++k) row[i] -= row[k] * lower[i][k];
                lower[kCount][i] = row[i] * inverse_pivot[i];
                pivot -= row[i] * lower[kCount][i];
                carried -= lower[kCount][i] * forward[i];
            }
            if (!(pivot > 0)) continue;
            chosen[kCount] = next, inverse_pivot[kCount] = 1 / pivot, forward[kCount] = carried;
            const double more = gain + carried * carried * inverse_pivot[kCount];
            if (more > best_gain) consider(kCount + 1, more);
            if constexpr (kCount + 1 < kMost) {
                if (kCount + 1 < limit) extend<kCount + 1>(next + 1, more);
            }
        }
    }
};

}  // namespace

FewInfluences<float> heaviest_influences(std::span<const Influence> source, uint32_t limit) {
    FewInfluences<float> kept{.count = static_cast<uint32_t>(std::min<size_t>(source.size(), limit))};
    double sum = 0;
    for (size_t i = 0; i < kept.count; ++i) sum += source[i].weight;
    for (size_t i = 0; i < kept.count; ++i) {
        kept.slots[i] = static_cast<uint16_t>(source[i].joint);
        kept.weights[i] = narrow(source[i].weight / sum);
    }
    return kept;
}

FewInfluences<float> fit_influences(const Site& site, const Separations& separations, uint32_t limit,
                                    double bend_share) {
    const std::span<const Influence> source = modelled_influences(site);
    const Vec3 point = widen(site.position);
    const InfluenceTable form = error_form(source, separations, [&](const SlotPair& pair) {
        return pair.mean_square(point) + bend_share * pair.bent_square(point);
    });
    double largest = 0;
    for (size_t i = 0; i < source.size(); ++i) largest = std::max(largest, form[i][i]);
    SubsetSearch search{form, std::min(source.size(), kFitCandidates), limit, largest * kFitRidge};
    search.extend<0>(0, 0);
    if (search.best_count == 0 || !std::isfinite(search.best_gain)) return heaviest_influences(source, limit);
    // Insertion, heaviest first; ties stay in the source's order.
    std::array<Influence, SubsetSearch::kMost> found{};
    for (size_t i = 0; i < search.best_count; ++i) {
        found[i] = {source[search.best_chosen[i]].joint, narrow(search.best_weights[i] / search.best_gain)};
        for (size_t k = i; k > 0 && found[k].weight > found[k - 1].weight; --k) std::swap(found[k], found[k - 1]);
    }
    return heaviest_influences(std::span(found).first(search.best_count), limit);
}

double mean_square_error(const Site& site, const FewInfluences<float>& kept, const Separations& separations,
                         PoseKind poses) {
    const std::span<const Influence> source = modelled_influences(site);
    const Vec3 point = widen(site.position);
    std::array<double, kModelledInfluences> change{};
    double total = 0, sum = 0;
    for (const Influence influence : source) total += influence.weight;
    for (size_t a = 0; a < source.size(); ++a) {
        change[a] = -source[a].weight / total;
        for (size_t i = 0; i < kept.count; ++i) change[a] += kept.slots[i] == source[a].joint ? kept.weights[i] : 0;
        for (size_t b = 0; b < a; ++b) {
            const SlotPair& pair = separations.pair(source[a].joint, source[b].joint);
            sum -=
                change[a] * change[b] * (poses == PoseKind::kClips ? pair.mean_square(point) : pair.bent_square(point));
        }
    }
    return std::max(sum, 0.0);
}

}  // namespace rigbake
