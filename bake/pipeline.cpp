#include "bake/pipeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "bake/clip/compress.h"
#include "bake/clip/curves.h"
#include "bake/crowd/stages.h"
#include "bake/lint/stages.h"
#include "bake/mesh/stages.h"
#include "bake/motion/merge.h"
#include "bake/motion/select.h"
#include "bake/path/stages.h"
#include "bake/physics/stages.h"
#include "bake/play/stages.h"
#include "bake/rig/canonicalise.h"
#include "bake/rig/curves.h"
#include "bake/rig/drawn.h"
#include "bake/rig/names.h"
#include "bake/rig/normals.h"
#include "bake/rig/prune.h"
#include "bake/settings.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/run.h"

namespace rigbake {
namespace {

void canonicalise_all(std::vector<Source>& sources, const Settings& settings, Diagnostics& diagnostics) {
    if (sources.empty()) sources.push_back({{.file = settings.name, .metres_per_unit = 1}});
    const std::vector<NamePair> shared = exact_joint_names(settings.input.joint_names, sources, diagnostics);
    for (size_t i = 0; i < sources.size(); ++i) {
        InputSettings input = input_settings(settings, i);
        input.joint_names = exact_joint_names(input.joint_names, {&sources[i], 1}, diagnostics);
        input.joint_names.insert(input.joint_names.begin(), shared.begin(), shared.end());
        canonicalise(sources[i], input, diagnostics);
    }
}

// A later file whose node is taken as a path has given what it was listed for.
bool gives_a_path(const Scene& later, const PathSettings& settings) {
    return std::ranges::count(named_by_any(settings.from_motion, later.nodes), true) > 0 ||
           std::ranges::count(named_by_any(settings.from_lines, later.nodes), true) > 0;
}

// The first source with nodes gives the skeleton.
Source& rig_source(std::vector<Source>& sources) {
    const auto first = std::ranges::find_if(sources, [](const Source& each) { return !each.scene.nodes.empty(); });
    return first == sources.end() ? sources.front() : *first;
}

void gather_clips(std::vector<Source>& sources, Source& first, const Settings& settings, Diagnostics& diagnostics) {
    for (Source& later : std::span(sources).subspan(&first - sources.data() + 1)) {
        Diagnostics found;
        if (!later.scene.clips.empty()) merge_clips(first.scene, later.scene, found);
        if (!found.failed()) carry_curves(first.scene, later.scene);
        carry_copyright(first.scene, later.scene);
        if (!found.failed() || !gives_a_path(later.scene, settings.path)) diagnostics.merge(found);
        later.scene.clips.clear();
    }
}

void check_per_clip(const Scene& rig, const Settings& settings, Diagnostics& diagnostics) {
    for (const Member& entry : settings.per_clip.members()) require_clips(rig, entry.key, "per_clip", diagnostics);
}

// One part of the settings of each clip, in the clips' order.
template <class Part>
std::vector<Part> of_each_clip(const Scene& rig, const Settings& settings, Part ClipSettings::*part) {
    std::vector<Part> parts;
    parts.reserve(rig.clips.size());
    for (const ClipSettings& own : clip_settings(settings, names_of(rig.clips))) parts.push_back(own.*part);
    return parts;
}

std::vector<std::string> joints_to_keep(const Scene& rig, const Settings& settings, const PhysicsPlan& physics) {
    std::vector<std::string> names = joints_needed(of_each_clip(rig, settings, &ClipSettings::motion), settings.play);
    names.insert(names.end(), physics.joints_needed.begin(), physics.joints_needed.end());
    return names;
}

}  // namespace

std::optional<Prepared> prepare(std::vector<Source> sources, const Settings& settings, const Context& context,
                                Diagnostics& diagnostics) {
    const auto ok = [&] { return !diagnostics.failed(); };
    BakedAsset asset;

    // One rig from all the inputs. The faults of these first stages are reported together.
    canonicalise_all(sources, settings, diagnostics);
    asset.paths = bake_paths(sources, settings.path, settings.clip.codec.tolerance_metres, context, diagnostics);
    Source& first = rig_source(sources);
    Scene& rig = first.scene;
    check_size(first, diagnostics);
    gather_clips(sources, first, settings, diagnostics);
    attach_curves(rig);

    // Which clips there are.
    if (ok()) select_clips(rig, settings.selection, diagnostics);
    if (ok()) check_per_clip(rig, settings, diagnostics);
    if (!ok()) return std::nullopt;

    if (context.lint) lint_rig(rig, settings.clips, settings.lint, context, diagnostics);

    // How the clips move. What is found in clips or meshes that are left out is of no interest.
    Diagnostics unwritten;
    const std::vector<MotionSettings> motion = of_each_clip(rig, settings, &ClipSettings::motion);
    if (ok()) edit_loops(rig, motion, context, settings.clips ? diagnostics : unwritten);
    if (ok()) add_secondary_motion(rig, settings.physics, context, diagnostics);
    if (!ok()) return std::nullopt;
    detach_curves(rig);

    // The clips as edited set a ragdoll's limits and move colliders, even if they are shipped in other files.
    const PhysicsPlan physics = plan_physics(sources, rig, settings.physics, diagnostics);
    drop_hidden_meshes(rig, diagnostics);
    if (!settings.mesh.level_errors_metres.empty()) drop_coarser_levels(rig, "--levels makes others", diagnostics);
    if (!settings.clips) rig.clips.clear();

    // The skin and the joints.
    repair_weights(rig, context, settings.meshes ? diagnostics : unwritten);
    if (ok()) prune_joints(rig, settings.mesh.prune, joints_to_keep(rig, settings, physics), diagnostics);

    // What refers to joints by their final numbers.
    if (ok()) asset.physics = cook_physics(physics, rig, settings.physics, context, diagnostics);
    if (ok()) asset.play = bake_play(rig, motion, settings.play, context, diagnostics);
    asset.skeleton = {rig.nodes, rig.morphs};
    return ok() ? std::optional(Prepared{std::move(rig), std::move(asset)}) : std::nullopt;
}

std::optional<Bytes> bake(Prepared& prepared, const Settings& settings, const Context& context,
                          Diagnostics& diagnostics) {
    const auto ok = [&] { return !diagnostics.failed(); };
    Scene& rig = prepared.rig;
    BakedAsset& asset = prepared.asset;

    asset.clips = compress_clips(rig, of_each_clip(rig, settings, &ClipSettings::codec), context, diagnostics);
    if (ok() && settings.meshes) complete_normals(rig, context, diagnostics);
    if (ok() && settings.meshes) asset.meshes = bake_meshes(rig, settings.mesh, context, diagnostics);
    asset.scene = gather_extras(rig, settings.meshes);
    asset.scene.curves = bake_curves(rig);

    // What is measured by playing the file so far through the runtime.
    Bytes bytes;
    rbk_asset playable;
    if (!ok() || !write_and_open(prepared, bytes, playable, diagnostics)) return std::nullopt;
    asset.crowd = bake_crowd(playable, rig, settings.crowd, context, diagnostics);
    if (settings.meshes && !rig.meshes.empty()) {
        measure_meshes(playable, rig, settings.mesh, asset.meshes, context, diagnostics);
        if (!ok() || !write_and_open(prepared, bytes, playable, diagnostics)) return std::nullopt;
    }

    check_budgets(playable, bytes.size(), rig.file, settings.lint, diagnostics);
    return ok() ? std::optional(std::move(bytes)) : std::nullopt;
}

bool write_and_open(const Prepared& prepared, Bytes& bytes, rbk_asset& opened, Diagnostics& diagnostics) {
    const Location where{prepared.rig.file};
    bytes = {};
    std::optional<Bytes> written = write_asset(prepared.asset);
    if (!written)
        return diagnostics.error(codes::kOverLimit, where, "the baked file would pass 4 GiB; split the asset");
    bytes = std::move(*written);
    const rbk_status status = rbk_open(bytes.data(), bytes.size(), 0, &opened);
    return status == RBK_OK ||
           diagnostics.error(
               codes::kInternal, where,
               fmt::format("the runtime refuses the baked file ({}); please report this", rbk_status_text(status)));
}

}  // namespace rigbake
