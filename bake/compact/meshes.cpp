// Rounds positions, weights, morphs, UVs and colours.
#include <fmt/format.h>

#include "bake/compact/compact.h"
#include "bake/compact/grid.h"
#include "bake/compact/order.h"
#include "bake/mesh/encoding.h"
#include "bake/mesh/instances.h"
#include "bake/mesh/limit.h"
#include "bake/mesh/pack.h"
#include "bake/mesh/quantise.h"
#include "bake/rig/mesh_location.h"
#include "formats/base/codes/mesh.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// The most of the tolerance that positions and morph offsets may take. Weights get what each vertex has left.
constexpr double kPositionsShare = 0.9, kOffsetsShare = 0.3;
// However small a mesh is, it keeps its shape.
constexpr double kLeastStepsAcross = 256;
constexpr double kColourStep = 0x1p-12;
// However small a texture is, since a palette's UVs may lie near the edges of its cells.
constexpr double kCoarsestUvStep = 0x1p-10;

constexpr uint32_t kByteWeight = 255, kShortWeight = 65535, kFloatWeight = 1u << 23;

void round_shading(const Scene& rig, Mesh& mesh) {
    const std::vector<double> tolerances = uv_tolerances(rig, mesh);
    for (uint32_t set = 0; set < mesh.uv_sets.size(); ++set) {
        const double step = grid_step(std::min(2 * tolerances[set], kCoarsestUvStep));
        for (auto& [u, v] : mesh.uv_sets[set]) u = on_grid(u, step), v = on_grid(v, step);
    }
    const auto is_byte = [](float part) { return std::abs(part * 255 - std::round(part * 255)) < 1e-4f; };
    if (std::ranges::all_of(mesh.colours, [&](const auto& colour) { return std::ranges::all_of(colour, is_byte); }))
        return;
    for (auto& colour : mesh.colours) {
        for (float& part : colour) part = on_grid(part, kColourStep);
    }
}

// The meshes of one binding share their grids and their weights, so that they stay joined.
struct BindingRounder {
    Binding& binding;
    const Separations& separations;
    std::span<const double> morph_limits;
    double tolerance;
    double stretch = std::max(1e-30, std::ranges::max(separations.scales));
    double position_step = 0, offset_step = 0;
    std::vector<double> offset_errors = std::vector<double>(binding.sites.size());  // by site, in the mesh's units

    // Calls `use(site, sum)` with the sum of `each(offset)` times the morph's limit, for every vertex that morphs move.
    template <class Each, class Use>
    void sum_over_morphs(Each each, Use use) const {
        for (size_t i = 0; i < binding.meshes.size(); ++i) {
            const Mesh& mesh = *binding.meshes[i];
            std::vector<double> sums(mesh.targets.empty() ? 0 : mesh.positions.size());
            for (const MorphTarget& target : mesh.targets) {
                for (size_t k = 0; k < target.vertices.size(); ++k)
                    sums[target.vertices[k]] += each(widen(target.positions[k])) * morph_limits[target.morph];
            }
            for (size_t vertex = 0; vertex < sums.size(); ++vertex) use(binding.site_of[i][vertex], sums[vertex]);
        }
    }

    void choose_steps() {
        double most_morphs = 0;
        sum_over_morphs([](Vec3 offset) { return offset == Vec3{} ? 0.0 : 1.0; },
                        [&](uint32_t, double sum) { most_morphs = std::max(most_morphs, sum); });
        offset_step = grid_step(tolerance * kOffsetsShare / stretch / kGridReach / std::max(1.0, most_morphs));
        sum_over_morphs([&](Vec3 offset) { return distance(offset, widen(on_grid(offset, offset_step))); },
                        [&](uint32_t site, double sum) { offset_errors[site] = std::max(offset_errors[site], sum); });
        Box box;
        for (const Site& site : binding.sites) box.add(widen(site.position));
        const double room = tolerance * kPositionsShare / stretch - std::ranges::max(offset_errors);
        const double across = length(box.size()) > 0 ? length(box.size()) / kLeastStepsAcross : HUGE_VAL;
        position_step = grid_step(std::min(room / kGridReach, across));
    }

    // A bound on how far the site moves with these weights in place of its kept ones, in any clip or, without clips, in
    // any ordinary pose. The changes sum to zero, so each may be counted from any one joint; the best one is taken.
    double weight_error(const Site& site, const FewInfluences<uint32_t>& whole, uint32_t unit) const {
        const FewInfluences<float>& kept = site.kept;
        std::array<double, rbk::layout::kMaxInfluences> changes{};
        uint32_t matched = 0;
        for (size_t i = 0; i < kept.count; ++i) {
            changes[i] = -kept.weights[i];
            for (size_t k = 0; k < whole.count; ++k) {
                if (whole.slots[k] == kept.slots[i]) changes[i] += 1.0 * whole.weights[k] / unit, ++matched;
            }
        }
        double least = HUGE_VAL;
        for (size_t base = 0; base < kept.count && matched == whole.count; ++base) {
            double error = 0;
            for (size_t i = 0; i < kept.count; ++i) {
                if (i == base) continue;
                const SlotPair& pair = separations.pair(kept.slots[base], kept.slots[i]);
                const Vec3 point = widen(site.position);
                error += std::abs(changes[i]) * (separations.has_clips ? pair.furthest(point, site.morph_reach)
                                                                       : pair.furthest_unseen(point, site.morph_reach));
            }
            least = std::min(least, error);
        }
        return least;
    }

    // With all but the heaviest a multiple of `step`.
    static FewInfluences<uint32_t> coarse_weights(const FewInfluences<float>& kept, uint32_t unit, uint32_t step) {
        FewInfluences<uint32_t> whole = round_weights(kept, (unit + step - 1) / step);
        uint32_t left = unit;
        for (size_t i = 1; i < whole.count; ++i) left -= whole.weights[i] *= step;
        whole.weights[0] = left;
        return whole;
    }

    // Gives each site the coarsest weights that hold. Returns the worst error, or stops at one that is over `limit`.
    double round_sites(uint32_t unit, double limit) {
        double worst = 0;
        for (size_t i = 0; i < binding.sites.size() && worst <= limit; ++i) {
            Site& site = binding.sites[i];
            const Vec3 position = widen(site.position);
            const double placing =
                (distance(position, widen(on_grid(position, position_step))) + offset_errors[i]) * stretch;
            double error = HUGE_VAL;
            // No coarser than a byte, for poses that no clip has.
            for (uint32_t step = (unit + 1) / (kByteWeight + 1); step > 0 && error > tolerance; step /= 2) {
                site.rounded = coarse_weights(site.kept, unit, step);
                error = placing + weight_error(site, site.rounded, unit);
            }
            worst = std::max(worst, error);
        }
        return worst;
    }

    void apply(size_t index, uint32_t unit, Mesh& mesh) const {
        for (Vec3f& position : mesh.positions) position = on_grid(widen(position), position_step);
        for (MorphTarget& target : mesh.targets) {
            for (Vec3f& offset : target.positions) offset = on_grid(widen(offset), offset_step);
            for (Vec3f& offset : target.normals) offset = on_grid(widen(offset), kMorphNormalStep);
        }
        if (mesh.skin == kNone) return;
        mesh.influences_per_vertex = rbk::layout::kMaxInfluences;
        mesh.influences.clear();
        for (const uint32_t site : binding.site_of[index]) {
            const FewInfluences<uint32_t>& whole = binding.sites[site].rounded;
            for (size_t i = 0; i < rbk::layout::kMaxInfluences; ++i)
                mesh.influences.push_back({whole.slots[i], narrow(1.0 * whole.weights[i] / unit)});
        }
    }
};

void compact_binding(Scene& rig, BindingRounder rounder, std::span<const LimitCost> costs, const MeshSettings& settings,
                     Diagnostics& diagnostics) {
    const double tolerance = settings.tolerance_metres;
    rounder.choose_steps();
    uint32_t unit = kByteWeight;
    double error = rounder.round_sites(unit, tolerance);
    if (error > tolerance) error = rounder.round_sites(unit = kShortWeight, tolerance);
    if (error > tolerance) error = rounder.round_sites(unit = kFloatWeight, HUGE_VAL);
    for (size_t i = 0; i < costs.size(); ++i) {
        Mesh& mesh = rig.meshes[rounder.binding.meshes[i] - rig.meshes.data()];
        report_limit(rig, mesh, costs[i], settings, diagnostics);
        if (error > tolerance) {
            diagnostics.note(codes::kMeshToleranceMissed, mesh_location(rig, mesh),
                             fmt::format("even as floats its weights may move a vertex by {}; check the asset's scale, "
                                         "or raise --mesh-tolerance",
                                         format_length(error)));
        }
        rounder.apply(i, unit, mesh);
        round_shading(rig, mesh);
        weld_and_order(mesh);
    }
}

// A placement has neither skin nor morphs, and keeps all else that is not geometry.
void take_geometry(const Mesh& original, Mesh& placed) {
    const auto parts = [](auto& m) {
        return std::tie(m.indices, m.positions, m.normals, m.tangents, m.uv_sets, m.colours);
    };
    parts(placed) = parts(original);
}

}  // namespace

void compact_meshes(Scene& rig, const MeshSettings& settings, const Context& context, Diagnostics& diagnostics) {
    std::vector<double> morph_limits;
    for (const MorphRange range : morph_ranges(rig)) morph_limits.push_back(std::max({1.0, -range.low, range.high}));
    const std::vector<uint32_t> repeats = find_repeats(rig);
    std::vector<Binding> bindings = bind_meshes(rig, morph_limits, repeats);
    list_placements(rig, repeats, bindings);
    const std::vector<Moment> moments = all_moments(rig);
    const std::vector<Separations> separations = measure_separations(rig, bindings, moments, context);
    for (size_t i = 0; i < bindings.size(); ++i) {
        limit_influences(bindings[i], separations[i], settings, context);
        const auto costs = measure_limit(rig, bindings[i], separations[i], moments, settings, context);
        compact_binding(rig, {bindings[i], separations[i], morph_limits, settings.tolerance_metres}, costs, settings,
                        diagnostics);
    }
    for (size_t i = 0; i < repeats.size(); ++i) {
        if (repeats[i] != kNone) take_geometry(rig.meshes[repeats[i]], rig.meshes[i]);
    }
}

}  // namespace rigbake
