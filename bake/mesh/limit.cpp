#include "bake/mesh/limit.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/mesh/fit.h"
#include "bake/rig/mesh_location.h"
#include "formats/base/codes/mesh.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

constexpr size_t kSitesPerTask = 4096;
// The generated bends' weight in a fit, beside the clips' 1. Without them it may lean on joints that the clips hardly
// move. It is doubled, up to this many times, while the fit is worse in those bends than the heaviest weights are.
constexpr double kBendShare = 0.2;
constexpr int kMostBendDoublings = 6;
// Sites at one position whose weights differ by less than this in all are two sides of a seam that an exporter has
// rounded apart. Left alone they could choose different joints.
constexpr double kSeamWeightSlack = 0.02;
// The worst error is sought by playing every moment for the sites with the greatest mean error: as many as keep sites
// times moments within the first figure, and never fewer than the second for each mesh.
constexpr size_t kWorstSearchBudget = 4'000'000, kLeastSuspects = 64;

float weight_on_slot(std::span<const Influence> influences, uint32_t slot) {
    for (const Influence influence : influences) {
        if (influence.joint == slot) return influence.weight;
    }
    return 0;
}

// Whether `site` may take the weights that were chosen for `leader`.
bool is_seam_twin(const Site& site, const Site& leader) {
    const auto modelled = site.source.first(std::min(site.source.size(), kModelledInfluences));
    for (size_t i = 0; i < leader.kept.count; ++i) {
        if (weight_on_slot(modelled, leader.kept.slots[i]) == 0) return false;
    }
    double shared = 0;
    for (const Influence each : site.source) shared += std::min(each.weight, weight_on_slot(leader.source, each.joint));
    return 2 * (1 - shared) <= kSeamWeightSlack;
}

// The squared errors of one site, with the weights that were chosen and with the heaviest.
struct SquaredErrors {
    double chosen = 0, heaviest = 0;

    void add(SquaredErrors other) { *this = {chosen + other.chosen, heaviest + other.heaviest}; }
    void raise(SquaredErrors other) { *this = {std::max(chosen, other.chosen), std::max(heaviest, other.heaviest)}; }
};

SquaredErrors site_errors(const Site& site, const Separations& separations, uint32_t limit, PoseKind poses) {
    return {mean_square_error(site, site.kept, separations, poses),
            mean_square_error(site, heaviest_influences(site.source, limit), separations, poses)};
}

SquaredErrors errors_in_pose(const Site& site, const FewInfluences<float>& heaviest, std::span<const Affine> palette) {
    const Vec3 point = widen(site.position);
    // Measuring from one joint's result keeps the rounding of the weights' sums out of a rig far from the origin.
    const Vec3 base = transform_point(palette[site.source[0].joint], point);
    const auto offset = [&](uint32_t slot) { return transform_point(palette[slot], point) - base; };
    Vec3 truth;
    for (const Influence each : site.source.subspan(1)) truth += offset(each.joint) * each.weight;
    const auto error = [&](const FewInfluences<float>& kept) {
        Vec3 gap = -truth;
        for (size_t i = 0; i < kept.count; ++i) gap += offset(kept.slots[i]) * kept.weights[i];
        return dot(gap, gap);
    };
    return {error(site.kept), error(heaviest)};
}

std::vector<uint32_t> suspect_sites(const Binding& binding, std::span<const SquaredErrors> means, size_t moments,
                                    uint32_t limit) {
    std::vector<uint32_t> suspects;
    const size_t quota = std::max(kLeastSuspects, kWorstSearchBudget / moments / binding.meshes.size()) / 2;
    const auto tidy = [](std::vector<uint32_t>& sites) {
        std::sort(sites.begin(), sites.end());
        sites.erase(std::unique(sites.begin(), sites.end()), sites.end());
    };
    for (std::vector<uint32_t> sites : binding.site_of) {
        std::erase_if(sites, [&](uint32_t site) { return binding.sites[site].source.size() <= limit; });
        tidy(sites);
        const auto end = sites.begin() + static_cast<ptrdiff_t>(std::min(quota, sites.size()));
        for (const auto figure : {&SquaredErrors::chosen, &SquaredErrors::heaviest}) {
            std::nth_element(sites.begin(), end, sites.end(), [&](uint32_t a, uint32_t b) {
                return std::pair(means[a].*figure, a) > std::pair(means[b].*figure, b);
            });
            suspects.insert(suspects.end(), sites.begin(), end);
        }
    }
    tidy(suspects);
    return suspects;
}

// By site. A site that is not played has only its mean, which its worst cannot be below.
std::vector<SquaredErrors> worst_errors(const Scene& rig, const Binding& binding, std::vector<SquaredErrors> means,
                                        std::span<const Moment> moments, uint32_t limit, const Context& context) {
    const std::vector<uint32_t> suspects = suspect_sites(binding, means, moments.size(), limit);
    std::vector<FewInfluences<float>> heaviest;
    heaviest.reserve(suspects.size());
    for (const uint32_t site : suspects) heaviest.push_back(heaviest_influences(binding.sites[site].source, limit));
    std::vector<std::vector<SquaredErrors>> parts(kMomentParts, std::vector<SquaredErrors>(suspects.size()));
    for_each_moment(rig, moments, context, [&](size_t part, const Moment& /*moment*/, const ModelPose& pose) {
        const std::vector<Affine> palette = binding.palette(pose.model);
        for (size_t i = 0; i < suspects.size(); ++i) {
            parts[part][i].raise(errors_in_pose(binding.sites[suspects[i]], heaviest[i], palette));
        }
    });
    for (const std::vector<SquaredErrors>& part : parts) {
        for (size_t i = 0; i < suspects.size(); ++i) means[suspects[i]].raise(part[i]);
    }
    return means;
}

LimitCost mesh_limit_cost(const Binding& binding, std::span<const uint32_t> site_of, uint32_t limit,
                          std::span<const SquaredErrors> means, std::span<const SquaredErrors> worsts) {
    LimitCost cost;
    SquaredErrors sum, worst;
    for (size_t vertex = 0; vertex < site_of.size(); ++vertex) {
        const uint32_t index = site_of[vertex];
        const Site& site = binding.sites[index];
        if (site.source.size() <= limit) continue;
        if (cost.count++ == 0 || worsts[index].chosen > worst.chosen) cost.worst_vertex = vertex;
        worst.raise(worsts[index]);
        sum.add(means[index]);
        double lost = 0;
        for (const Influence each : site.source.subspan(limit)) lost += each.weight;
        cost.most_weight_lost = std::max(cost.most_weight_lost, lost);
        cost.most_influences = std::max(cost.most_influences, site.source.size());
    }
    if (cost.count == 0) return cost;
    cost.chosen = {narrow(std::sqrt(sum.chosen / cost.count)), narrow(std::sqrt(worst.chosen))};
    cost.heaviest = {narrow(std::sqrt(sum.heaviest / cost.count)), narrow(std::sqrt(worst.heaviest))};
    return cost;
}

// Calls `visit` with the index of every site, in parallel.
template <class Visit>
void for_each_site(const Binding& binding, const Context& context, const Visit& visit) {
    const size_t count = binding.sites.size();
    context.parallel_for((count + kSitesPerTask - 1) / kSitesPerTask, [&](size_t task) {
        for (size_t i = task * kSitesPerTask; i < std::min(count, (task + 1) * kSitesPerTask); ++i) visit(i);
    });
}

// Fits the sites that are over the limit. False if, taken together or at their worst, they then do worse in generated
// bends than with their heaviest weights.
bool fit_sites(Binding& binding, const Separations& separations, uint32_t limit, double bend_share,
               const Context& context) {
    std::vector<SquaredErrors> bent(binding.sites.size());
    for_each_site(binding, context, [&](size_t i) {
        Site& site = binding.sites[i];
        if (site.source.size() <= limit) return;
        site.kept = fit_influences(site, separations, limit, bend_share);
        // A gain in the bends never pays for a loss in the clips that the game really plays.
        const SquaredErrors in_clips = site_errors(site, separations, limit, PoseKind::kClips);
        if (in_clips.chosen > in_clips.heaviest) site.kept = heaviest_influences(site.source, limit);
        bent[i] = site_errors(site, separations, limit, PoseKind::kBends);
    });
    SquaredErrors sum, worst;
    for (const SquaredErrors each : bent) sum.add(each), worst.raise(each);
    return sum.chosen <= sum.heaviest && worst.chosen <= worst.heaviest;
}

}  // namespace

void limit_influences(Binding& binding, const Separations& separations, const MeshSettings& settings,
                      const Context& context) {
    const uint32_t limit = settings.max_influences;
    for (Site& site : binding.sites) site.kept = heaviest_influences(site.source, limit);
    for (int i = 0; settings.fit_weights && separations.has_clips && i <= kMostBendDoublings; ++i) {
        if (fit_sites(binding, separations, limit, kBendShare * (1 << i), context)) break;
    }
    std::vector<const Site*> leaders(binding.place_count);
    for (Site& site : binding.sites) {
        if (site.source.size() <= limit) continue;
        const Site*& leader = leaders[site.place];
        if (!leader) {
            leader = &site;
        } else if (is_seam_twin(site, *leader)) {
            site.kept = leader->kept;
        }
    }
}

std::vector<LimitCost> measure_limit(const Scene& rig, const Binding& binding, const Separations& separations,
                                     std::span<const Moment> moments, const MeshSettings& settings,
                                     const Context& context) {
    const uint32_t limit = settings.max_influences;
    const auto is_over = [&](const Site& site) { return site.source.size() > limit; };
    std::vector<LimitCost> costs(binding.meshes.size());
    if (std::none_of(binding.sites.begin(), binding.sites.end(), is_over)) return costs;
    const PoseKind poses = separations.has_clips ? PoseKind::kClips : PoseKind::kBends;
    std::vector<SquaredErrors> means(binding.sites.size());
    for_each_site(binding, context, [&](size_t i) {
        const Site& site = binding.sites[i];
        if (is_over(site)) means[i] = site_errors(site, separations, limit, poses);
    });
    const std::vector<SquaredErrors> worsts = worst_errors(rig, binding, means, moments, limit, context);
    for (size_t i = 0; i < costs.size(); ++i)
        costs[i] = mesh_limit_cost(binding, binding.site_of[i], limit, means, worsts);
    return costs;
}

void report_limit(const Scene& rig, const Mesh& mesh, const LimitCost& cost, const MeshSettings& settings,
                  Diagnostics& diagnostics) {
    if (cost.count == 0) return;
    const auto figures = [](rbk_mesh_error error) {
        return fmt::format("{} at worst, {} RMS", format_length(error.worst), format_length(error.rms));
    };
    const std::string outcome =
        rig.clips.empty()       ? fmt::format("keeping the heaviest costs {} in generated bends", figures(cost.chosen))
        : !settings.fit_weights ? fmt::format("keeping the heaviest costs {}", figures(cost.chosen))
                                : fmt::format("the fitted weights cost {} (the heaviest would cost {})",
                                              figures(cost.chosen), figures(cost.heaviest));
    // A limit below the format's is the user's own choice.
    const bool asked = settings.max_influences < rbk::layout::kMaxInfluences;
    const bool is_free = format_length(cost.chosen.worst) == format_length(0);
    diagnostics.add({asked || is_free ? Severity::kNote : Severity::kWarning, codes::kInfluencesLimited,
                     mesh_location(rig, mesh, cost.worst_vertex),
                     fmt::format("{} {} more than {} (up to {}), with up to {:.2g} of weight past the limit: {}; limit "
                                 "the influences in the modelling tool to choose for yourself",
                                 counted(cost.count, "vertex", "vertices"), cost.count == 1 ? "has" : "have",
                                 counted(settings.max_influences, "influence"), cost.most_influences,
                                 cost.most_weight_lost, outcome)});
}

}  // namespace rigbake
