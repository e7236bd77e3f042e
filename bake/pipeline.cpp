#include "bake/pipeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "bake/clip/compress.h"
#include "bake/crowd/stages.h"
#include "bake/lint/stages.h"
#include "bake/mesh/stages.h"
#include "bake/motion/merge.h"
#include "bake/motion/select.h"
#include "bake/path/stages.h"
#include "bake/physics/stages.h"
#include "bake/play/stages.h"
#include "bake/rig/canonicalise.h"
#include "bake/rig/names.h"
#include "bake/rig/prune.h"
#include "bake/settings.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/run.h"
#include "formats/base/text.h"
#include "formats/rbk/baked.h"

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

// A later file whose moving node is taken as a path has given what it was listed for.
bool gives_a_path(const Scene& later, const PathSettings& settings) {
    return std::ranges::count(named_by_any(settings.from_motion, later.nodes), true) > 0;
}

Scene& gather_clips(std::vector<Source>& sources, const Settings& settings, Diagnostics& diagnostics) {
    auto first =
        std::find_if(sources.begin(), sources.end(), [](const Source& each) { return !each.scene.nodes.empty(); });
    if (first == sources.end()) first = sources.begin();
    Scene& rig = first->scene;
    check_size(*first, diagnostics);
    for (auto later = first + 1; later != sources.end(); ++later) {
        Diagnostics found;
        if (!later->scene.clips.empty()) merge_clips(rig, later->scene, found);
        if (!found.failed() || !gives_a_path(later->scene, settings.path)) diagnostics.merge(found);
        later->scene.clips.clear();
    }
    if (diagnostics.failed()) return rig;
    select_clips(rig, settings.selection, diagnostics);
    for (const Member& entry : settings.per_clip.members()) require_clips(rig, entry.key, "per_clip", diagnostics);
    return rig;
}

// One run of the later stages. Each step goes on only while there is no error.
struct BakeRun {
    std::vector<Source>& sources;
    Scene& rig;
    const Settings& settings;
    const Context& context;
    Diagnostics& diagnostics;
    BakedAsset asset;
    std::vector<CodecSettings> codec;
    std::vector<MotionSettings> motion;
    PhysicsPlan physics;

    bool prepare_rig() {
        std::vector<Clip> unwritten_clips;
        if (!settings.clips) unwritten_clips.swap(rig.clips);
        for (ClipSettings& own : clip_settings(settings, names_of(rig.clips))) {
            codec.push_back(own.codec);
            motion.push_back(std::move(own.motion));
        }
        if (context.lint) lint_rig(rig, settings.lint, context, diagnostics);
        // Clips that are shipped in other files still set a ragdoll's limits, and move colliders.
        if (!settings.clips) rig.clips = std::move(unwritten_clips);
        physics = gather_physics(sources, rig, settings.physics, diagnostics);
        if (!settings.clips) rig.clips.clear();
        // Meshes that are left out still set the clips' error bound, but what they lose is of no interest.
        Diagnostics unwritten;
        repair_weights(rig, context, settings.meshes ? diagnostics : unwritten);
        if (diagnostics.failed()) return false;
        std::vector<std::string> needed = joints_needed(motion, settings.play);
        needed.insert(needed.end(), physics.joints_needed.begin(), physics.joints_needed.end());
        prune_joints(rig, settings.mesh.prune, needed, diagnostics);
        return !diagnostics.failed();
    }

    bool shape_motion() {
        edit_loops(rig, motion, context, diagnostics);
        if (!diagnostics.failed()) add_secondary_motion(rig, settings.physics, context, diagnostics);
        if (!diagnostics.failed()) asset.physics = cook_physics(physics, rig, settings.physics, context, diagnostics);
        if (!diagnostics.failed()) asset.play = bake_play(rig, motion, settings.play, context, diagnostics);
        return !diagnostics.failed();
    }

    bool compress() {
        asset.skeleton = {rig.nodes, rig.morphs};
        asset.clips = compress_clips(rig, codec, context, diagnostics);
        if (settings.meshes && !diagnostics.failed())
            asset.meshes = bake_meshes(rig, settings.mesh, context, diagnostics);
        return !diagnostics.failed();
    }

    // Never hands on a file that the runtime would refuse.
    bool write(Bytes& bytes, rbk_asset& opened) {
        bytes = {};
        std::optional<Bytes> written = write_asset(asset);
        if (!written) {
            return diagnostics.error(codes::kOverLimit, {rig.file}, "the baked file would pass 4 GiB; split the asset");
        }
        bytes = std::move(*written);
        const rbk_status status = rbk_open(bytes.data(), bytes.size(), 0, &opened);
        return status == RBK_OK ||
               diagnostics.error(
                   codes::kInternal, {rig.file},
                   fmt::format("the runtime refuses the baked file ({}); please report this", rbk_status_text(status)));
    }

    std::optional<Bytes> finish() {
        Bytes bytes;
        rbk_asset opened;
        if (!write(bytes, opened)) return std::nullopt;
        asset.crowd = bake_crowd(opened, rig, settings.crowd, context, diagnostics);
        if (settings.meshes && !rig.meshes.empty()) {
            measure_meshes(opened, rig, settings.mesh, asset.meshes, context, diagnostics);
            if (diagnostics.failed() || !write(bytes, opened)) return std::nullopt;
        }
        check_budgets(opened, bytes.size(), rig.file, settings.lint, diagnostics);
        return bytes;
    }
};

}  // namespace

Scene* assemble_rig(std::vector<Source>& sources, const Settings& settings, Diagnostics& diagnostics) {
    Diagnostics found;
    canonicalise_all(sources, settings, found);
    Scene& rig = gather_clips(sources, settings, found);
    if (!settings.clips) rig.clips.clear();
    diagnostics.merge(found);
    return found.failed() ? nullptr : &rig;
}

std::optional<Bytes> bake(std::vector<Source> sources, const Settings& settings, const Context& context,
                          Diagnostics& diagnostics, Scene* rig) {
    Diagnostics found;
    canonicalise_all(sources, settings, found);
    BakedPaths paths = bake_paths(sources, settings.path, settings.clip.codec.tolerance_metres, context, found);
    BakeRun run{sources, gather_clips(sources, settings, found), settings, context, found, {.paths = std::move(paths)}};
    std::optional<Bytes> bytes;
    if (!found.failed() && run.prepare_rig() && run.shape_motion() && run.compress()) bytes = run.finish();
    if (rig) *rig = std::move(run.rig);
    found = apply_policy(found, settings.lint);
    diagnostics.merge(found);
    return found.failed() ? std::nullopt : std::move(bytes);
}

}  // namespace rigbake
