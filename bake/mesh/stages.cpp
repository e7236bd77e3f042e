// The order of the steps that bake meshes.
#include "bake/mesh/stages.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/mesh/authored_levels.h"
#include "bake/mesh/instances.h"
#include "bake/mesh/judge.h"
#include "bake/mesh/levels.h"
#include "bake/mesh/limit.h"
#include "bake/rig/mesh_location.h"
#include "bake/rig/names.h"
#include "bake/rig/prune.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/mesh.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

// What every binding is baked against.
struct MeshBake {
    const Scene& rig;
    const MeshSettings& settings;
    const Context& context;
    std::vector<double> morph_limits;
    std::vector<Moment> moments;
    std::vector<bool> kept_joints;
};

struct BakedBinding {
    std::vector<LimitCost> costs;
    std::vector<MeshWidths> widths;
    std::vector<PackedVertices> packed;
    std::vector<BakedMesh> meshes;
    std::vector<ReducedSkin> levels;
};

// A game may set any morph to 1 itself, so no limit is below that.
std::vector<double> morph_weight_limits(const Scene& rig) {
    std::vector<double> limits;
    for (const MorphRange range : morph_ranges(rig)) limits.push_back(std::max({1.0, -range.low, range.high}));
    return limits;
}

bool check_mesh_limits(const Scene& rig, Diagnostics& diagnostics) {
    bool ok = true;
    for (const Mesh& mesh : rig.meshes) {
        if (mesh.positions.empty()) {
            diagnostics.note(codes::kEmptyMesh, mesh_location(rig, mesh),
                             "has no vertices and was left out; delete it from the source");
        }
        if (mesh.uv_sets.size() > RBK_MAX_UV_SETS) {
            diagnostics.warn(
                codes::kUnsupportedFeature, mesh_location(rig, mesh),
                fmt::format("has {} UV sets, and only the first {} were kept; delete those it does not need",
                            mesh.uv_sets.size(), size_t{RBK_MAX_UV_SETS}));
        }
        if (mesh.skin != kNone && rig.skins[mesh.skin].joints.size() > limits::kNodes) {
            ok = diagnostics.error(codes::kOverLimit, mesh_location(rig, mesh),
                                   fmt::format("its skin lists {} joints, and the limit is {}; split the skin",
                                               rig.skins[mesh.skin].joints.size(), limits::kNodes));
        }
    }
    return ok;
}

// All that comes before the levels of detail, which are made for the whole asset at once.
BindingLevels encode_binding(const MeshBake& bake, Binding& binding, const Separations& separations,
                             BakedBinding& baked) {
    const MeshSettings& settings = bake.settings;
    limit_influences(binding, separations, settings, bake.context);
    baked.costs = measure_limit(bake.rig, binding, separations, bake.moments, settings, bake.context);
    baked.widths = quantise_binding(binding, separations, bake.morph_limits, settings.tolerance_metres);

    const size_t count = binding.meshes.size();
    BindingLevels levels{&binding, std::vector<std::vector<MeshDraw>>(count)};
    baked.packed.resize(count);
    bake.context.parallel_for(count, [&](size_t i) {
        const BoundMesh bound{binding, *binding.meshes[i], binding.site_of[i]};
        baked.packed[i] = pack_vertices(bound, baked.widths[i], uv_tolerances(bake.rig, bound.mesh));
        levels.draws[i] = split_draws(bound, baked.packed[i].welded_to, settings.palette_size);
    });
    return levels;
}

void assemble_binding(const MeshBake& bake, BindingLevels levels, BakedBinding& baked, Diagnostics& diagnostics) {
    const MeshSettings& settings = bake.settings;
    const Binding& binding = *levels.binding;
    const std::vector<LimitCost>& costs = baked.costs;
    const std::vector<MeshWidths>& widths = baked.widths;
    baked.levels = std::move(levels.skins);
    baked.meshes.resize(binding.meshes.size());
    std::vector<SlotMap> slot_maps;
    slot_maps.reserve(baked.levels.size());
    for (const ReducedSkin& level : baked.levels) slot_maps.push_back(level.map);
    bake.context.for_each(binding.meshes.size(), diagnostics, [&](size_t i, Diagnostics& found) {
        const Mesh& source = *binding.meshes[i];
        report_limit(bake.rig, source, costs[i], settings, found);
        if (widths[i].error_metres > settings.tolerance_metres) {
            found.note(codes::kMeshToleranceMissed, mesh_location(bake.rig, source),
                       fmt::format("even as floats its weights may move a vertex by {}; check the asset's scale, or "
                                   "raise --mesh-tolerance",
                                   format_length(widths[i].error_metres)));
        }
        baked.meshes[i] = assemble_mesh({binding, source, binding.site_of[i]}, baked.packed[i],
                                        std::move(levels.draws[i]), slot_maps);
        baked.meshes[i].name = source.name.empty() ? bake.rig.nodes[source.node].name : source.name;
        baked.meshes[i].cost = {source_mesh_bytes(source, binding.joints.size()), narrow(widths[i].error_metres),
                                costs[i].count, costs[i].chosen, costs[i].heaviest};
    });
    baked.packed.clear();
}

BakedSkin baked_skin(const Scene& rig, const Binding& binding) {
    BakedSkin skin{.name = rig.skins[binding.skin].name};
    for (size_t slot = 0; slot < binding.joints.size(); ++slot) {
        skin.joints.push_back(static_cast<uint16_t>(binding.joints[slot]));
        skin.inverse_binds.push_back(to_runtime(binding.inverse_binds[slot]));
        skin.slots.push_back({binding.parents[slot], {}});
        store_floats(skin.slots.back().pivot, binding.pivots[slot]);
    }
    return skin;
}

BakedLevel baked_level(const MeshBake& bake, std::span<const Binding> bindings, std::span<const BakedBinding> baked,
                       size_t index) {
    BakedLevel level;
    std::vector<bool> used = bake.kept_joints;
    for (size_t i = 0; i < bindings.size(); ++i) {
        level.error_metres = std::max(level.error_metres, baked[i].levels[index].error_metres);
        for (const uint32_t joint : bindings[i].placements) used[joint] = true;
        for (const BakedMesh& mesh : baked[i].meshes) {
            for (const uint16_t slot : std::span(mesh.slots).subspan(index * mesh.palette_count, mesh.palette_count)) {
                used[bindings[i].joints[slot]] = true;
            }
        }
    }
    mark_ancestors(bake.rig, used);
    for (size_t joint = 0; joint < used.size(); ++joint) {
        if (used[joint]) level.joints.push_back(static_cast<uint16_t>(joint));
    }
    return level;
}

// The meshes keep the source's order.
void collect_meshes(const Scene& rig, std::span<const Binding> bindings, std::span<BakedBinding> baked,
                    std::span<const uint32_t> repeats, BakedMeshes& result) {
    std::vector<BakedMesh*> by_source(rig.meshes.size());
    for (size_t i = 0; i < bindings.size(); ++i) {
        const bool is_skin = bindings[i].skin != kNone;
        for (size_t k = 0; k < baked[i].meshes.size(); ++k) {
            baked[i].meshes[k].skin = is_skin ? static_cast<uint32_t>(result.skins.size()) : kNone;
            by_source[bindings[i].meshes[k] - rig.meshes.data()] = &baked[i].meshes[k];
        }
        if (is_skin) result.skins.push_back(baked_skin(rig, bindings[i]));
    }
    std::vector<BakedMesh> again(repeats.size());
    for (size_t i = 0; i < repeats.size(); ++i) {
        if (repeats[i] != kNone) by_source[i] = &(again[i] = placed_again(*by_source[repeats[i]], rig, rig.meshes[i]));
    }
    for (BakedMesh* mesh : by_source) {
        if (mesh) result.meshes.push_back(std::move(*mesh));
    }
}

}  // namespace

BakedMeshes bake_meshes(const Scene& rig, const MeshSettings& settings, const Context& context,
                        Diagnostics& diagnostics) {
    if (!check_mesh_limits(rig, diagnostics)) return {};
    MeshBake bake{rig, settings, context, morph_weight_limits(rig)};
    const std::vector<uint32_t> repeats = find_repeats(rig);
    std::vector<Binding> bindings = bind_meshes(rig, bake.morph_limits, repeats);
    if (bindings.empty()) return {};
    list_placements(rig, repeats, bindings);
    bake.moments = all_moments(rig);
    bake.kept_joints = named_by_any(settings.prune.keep_joints, rig.nodes);

    const std::vector<Separations> separations = measure_separations(rig, bindings, bake.moments, context);
    std::vector<BakedBinding> baked(bindings.size());
    std::vector<BindingLevels> levels(bindings.size());
    context.parallel_for(bindings.size(),
                         [&](size_t i) { levels[i] = encode_binding(bake, bindings[i], separations[i], baked[i]); });
    if (const std::vector<double> errors = authored_level_errors(rig, bake.moments, context); !errors.empty()) {
        for (BindingLevels& each : levels) each.skins = add_authored_levels(*each.binding, errors, each.draws);
    } else {
        add_levels(rig, bake.moments, settings, bake.kept_joints, levels, context, diagnostics);
    }
    context.for_each(bindings.size(), diagnostics, [&](size_t i, Diagnostics& found) {
        assemble_binding(bake, std::move(levels[i]), baked[i], found);
    });
    if (context.lint) judge_volume(rig, bindings, bake.moments, settings.max_volume_loss, context, diagnostics);
    if (settings.check_intersections) judge_intersections(rig, context, diagnostics);

    BakedMeshes result;
    for (size_t level = 0; level < baked.front().levels.size(); ++level) {
        result.levels.push_back(baked_level(bake, bindings, baked, level));
    }
    collect_meshes(rig, bindings, baked, repeats, result);
    return result;
}

}  // namespace rigbake
