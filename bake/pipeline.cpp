#include "bake/pipeline.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/clip/compress.h"
#include "bake/clip/curves.h"
#include "bake/compact/compact.h"
#include "bake/compact/travel.h"
#include "bake/crowd/stages.h"
#include "bake/lint/skeleton_outline.h"
#include "bake/lint/stages.h"
#include "bake/mesh/stages.h"
#include "bake/mesh/weights/auto_skin.h"
#include "bake/motion/edits.h"
#include "bake/motion/merge.h"
#include "bake/motion/select.h"
#include "bake/path/stages.h"
#include "bake/physics/stages.h"
#include "bake/play/stages.h"
#include "bake/rig/align.h"
#include "bake/rig/canonicalise.h"
#include "bake/rig/curves.h"
#include "bake/rig/drawn.h"
#include "bake/rig/names.h"
#include "bake/rig/normals.h"
#include "bake/rig/parts.h"
#include "bake/rig/prune.h"
#include "bake/rig/roles.h"
#include "bake/rig/takes.h"
#include "bake/settings.h"
#include "bake/texture/stages.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/rig.h"
#include "formats/base/codes/run.h"
#include "formats/rbk/pack.h"
#include "rbk/pack.h"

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
    assign_roles(settings.input.roles, sources, diagnostics);
    for (size_t i = 0; i < sources.size(); ++i)
        assign_roles(input_settings(settings, i).roles, {&sources[i], 1}, diagnostics);
}

// Takes the parts and the props off the end of `sources`.
std::vector<Source> take_parts(std::vector<Source>& sources, const Settings& settings, Diagnostics& diagnostics) {
    const auto first = sources.end() - std::ssize(part_files(settings.assembly));
    std::vector<Source> parts(std::make_move_iterator(first), std::make_move_iterator(sources.end()));
    sources.erase(first, sources.end());
    for (Source& part : parts) {
        // A file that is an input as well gives these in that way.
        if (std::ranges::count(settings.inputs, part.scene.file, &InputFile::file) == 0) continue;
        part.scene.clips.clear();
        part.paths.clear();
        part.physics = {.unseen_nodes = part.physics.unseen_nodes};
    }
    if (sources.empty()) {
        diagnostics.error(codes::kBadValue, {settings.name}, "parts need a skeleton; list its file under \"inputs\"");
        sources.emplace_back();
    }
    return parts;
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

void gather_clips(std::vector<Source>& sources, Source& first, const Settings& settings, const Context& context,
                  Diagnostics& diagnostics) {
    RetargetMemo memo;
    for (Source& later : std::span(sources).subspan(&first - sources.data() + 1)) {
        const auto mode = input_settings(settings, &later - sources.data()).retarget.value_or(RetargetMode::kAuto);
        Diagnostics found;
        if (later.scene.clips.empty() &&
            std::ranges::count(settings.assembly.parts, later.scene.file, &InputFile::file) == 0)
            report_clipless_input(later, gives_a_path(later.scene, settings.path), found);
        if (!later.scene.clips.empty()) align_rigs(first.scene, later.scene, found);
        if (!later.scene.clips.empty()) merge_clips(first.scene, later.scene, mode, memo, context, found);
        if (!found.failed()) mark_merged_takes(first.scene, later.scene);
        if (!found.failed()) carry_curves(first.scene, later.scene);
        carry_copyright(first.scene, later.scene);
        if (!found.has(codes::kRetargeted)) report_unit_guess(later, diagnostics);
        if (!found.failed() || !gives_a_path(later.scene, settings.path)) diagnostics.merge(found);
        later.scene.clips.clear();
    }
}

std::vector<std::string> clips_asked_for(const Settings& settings) {
    std::vector<std::string> names = settings.selection.only;
    for (const ClipSelection::Cut& cut : settings.selection.cuts) names.push_back(cut.source);
    for (const NamePair& pair : settings.selection.renames) names.push_back(pair.from);
    for (const Member& entry : settings.per_clip.members()) names.push_back(entry.key);
    return names;
}

void check_per_clip(const Scene& rig, const Settings& settings, Diagnostics& diagnostics) {
    for (const Member& entry : settings.per_clip.members()) require_clips(rig, entry.key, "per_clip", diagnostics);
}

// One part of the settings of each clip, in the clips' order.
template <class Part>
std::vector<Part> of_each_clip(const Scene& rig, const Settings& settings, Part ClipSettings::*part) {
    std::vector<Part> parts;
    parts.reserve(rig.clips.size());
    for (const ClipSettings& own : clip_settings(settings, rig.clips)) parts.push_back(own.*part);
    return parts;
}

// Pruning and every level of detail keep the sockets.
MeshSettings mesh_settings(const Settings& settings) {
    MeshSettings mesh = settings.mesh;
    for (const Socket& socket : settings.assembly.sockets) mesh.prune.keep_joints.push_back(socket.name);
    return mesh;
}

std::vector<std::string> joints_to_keep(std::span<const MotionSettings> motion, const Settings& settings,
                                        const PhysicsPlan& physics) {
    std::vector<std::string> names = joints_needed(motion, settings.play);
    names.insert(names.end(), physics.joints_needed.begin(), physics.joints_needed.end());
    return names;
}

// The packed file is unpacked again, as a game will, before it is trusted.
std::optional<Bytes> pack_verified(const Bytes& plain, const Location& where, Diagnostics& diagnostics) {
    if (plain.size() > RBK_MAX_UNPACKED_BYTES) {
        diagnostics.error(codes::kOverLimit, where,
                          "a packed file holds at most 2 GiB; split the asset, or leave out --pack");
        return std::nullopt;
    }
    Bytes packed = pack_file(plain), again(plain.size());
    if (rbk_unpack(packed.data(), packed.size(), again.data(), again.size()) == RBK_OK && again == plain) return packed;
    diagnostics.error(codes::kInternal, where, "the packed file does not unpack as it should; please report this");
    return std::nullopt;
}

}  // namespace

std::optional<Prepared> prepare(std::vector<Source> sources, const Settings& settings, const Context& context,
                                Diagnostics& diagnostics) {
    const auto ok = [&] { return !diagnostics.failed(); };
    BakedAsset asset;

    // One rig from all the inputs. The faults of these first stages are reported together.
    canonicalise_all(sources, settings, diagnostics);
    std::vector<Source> parts = take_parts(sources, settings, diagnostics);
    asset.paths = bake_paths(sources, settings.path, settings.clip.codec.tolerance_metres, context, diagnostics);
    Source& first = rig_source(sources);
    Scene& rig = first.scene;
    report_unit_guess(first, diagnostics);
    check_size(first, diagnostics);
    const AssemblySettings& assembly = settings.assembly;
    for (const Source& part : parts) carry_copyright(rig, part.scene);
    for (Source& part : std::span(parts).first(assembly.parts.size()))
        add_part(rig, std::move(part), assembly, diagnostics);
    gather_clips(sources, first, settings, context, diagnostics);

    // Which meshes there are. A garment may take its weights from a body that is then left out.
    if (ok()) auto_skin(rig, first.axes, assembly.auto_skin, context, diagnostics);
    if (ok()) add_sockets(rig, assembly.sockets, std::span(parts).subspan(assembly.parts.size()), diagnostics);
    const SkippedMeshes skipped = ok() ? skip_meshes(rig, assembly, diagnostics) : SkippedMeshes{};

    // Which clips there are.
    attach_curves(rig);
    if (ok()) drop_empty_takes(rig, clips_asked_for(settings), settings.selection.skip, diagnostics);
    if (ok()) select_clips(rig, settings.selection, diagnostics);
    if (ok()) check_per_clip(rig, settings, diagnostics);
    if (!ok()) return std::nullopt;

    // How the clips move. What is found in clips or meshes that are left out is of no interest.
    Diagnostics unwritten;
    std::vector<MotionSettings> motion = of_each_clip(rig, settings, &ClipSettings::motion);
    edit_clips(rig, motion, context, settings.clips ? diagnostics : unwritten);
    if (context.lint) lint_rig(rig, settings.clips, settings.lint, context, diagnostics);
    if (ok()) close_loops(rig, motion, context, settings.clips ? diagnostics : unwritten);
    if (ok()) add_secondary_motion(rig, settings.physics, context, diagnostics);
    if (!ok()) return std::nullopt;
    detach_curves(rig);

    // The clips as edited set a ragdoll's limits and move colliders, even if they are shipped in other files.
    const PhysicsPlan physics = plan_physics(sources, rig, settings.physics, diagnostics);
    drop_skipped_meshes(rig, skipped);
    drop_hidden_meshes(rig, settings.meshes ? diagnostics : unwritten);
    if (settings.mesh.simplifies())
        drop_coarser_levels(rig, settings.mesh.base ? "--simplify makes another" : "--levels makes others",
                            diagnostics);
    if (!settings.clips) rig.clips.clear();
    motion.resize(rig.clips.size());

    // The skin and the joints.
    repair_weights(rig, context, settings.meshes ? diagnostics : unwritten);
    if (ok()) prune_joints(rig, mesh_settings(settings).prune, joints_to_keep(motion, settings, physics), diagnostics);
    if (ok() && settings.meshes) finish_materials(rig, context, diagnostics);

    // What refers to joints by their final numbers.
    if (ok()) asset.physics = cook_physics(physics, rig, settings.physics, context, diagnostics);
    asset.skeleton = {rig.nodes, rig.morphs};
    return ok() ? std::optional(Prepared{std::move(rig), std::move(asset), std::move(motion)}) : std::nullopt;
}

std::optional<Bytes> bake(Prepared& prepared, const Settings& settings, const Context& context,
                          Diagnostics& diagnostics) {
    const auto ok = [&] { return !diagnostics.failed(); };
    Scene& rig = prepared.rig;
    BakedAsset& asset = prepared.asset;

    asset.play = bake_play(rig, prepared.motion, settings.play, context, diagnostics);
    if (ok())
        asset.clips = compress_clips(rig, of_each_clip(rig, settings, &ClipSettings::codec), context, diagnostics);
    if (ok() && settings.meshes) encode_textures(rig, settings.texture, context, diagnostics);
    if (ok() && settings.meshes) complete_normals(rig, context, diagnostics);
    if (ok() && settings.meshes) asset.meshes = bake_meshes(rig, mesh_settings(settings), context, diagnostics);
    if (ok() && settings.meshes)
        asset.meshes.materials = bake_materials(rig, settings.mesh.embed_textures, diagnostics);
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

    check_libraries({rig.file, playable}, settings.play.libraries, diagnostics);
    if (settings.lint.reference) check_binding({rig.file, playable}, *settings.lint.reference, false, diagnostics);
    std::optional<Bytes> packed = settings.pack ? pack_verified(bytes, {rig.file}, diagnostics) : std::nullopt;
    Bytes& written = packed ? *packed : bytes;
    check_budgets(playable, written.size(), rig.file, settings.lint, diagnostics);
    return ok() ? std::optional(std::move(written)) : std::nullopt;
}

std::vector<BakedMotion> separate_motion(Scene& rig, std::span<const MotionSettings> motion, const Settings& settings,
                                         bool in_place, const Context& context, Diagnostics& diagnostics) {
    std::vector<Clip> whole = rig.clips;
    std::vector<BakedMotion> motions = bake_play(rig, motion, settings.play, context, diagnostics).motions;
    if (!in_place) restore_travel(rig, std::move(whole), motion, motions);
    return motions;
}

RotationCodes compact(Scene& rig, const Settings& settings, const Context& context, Diagnostics& diagnostics) {
    drop_coarser_levels(rig, "a compact glTF holds one level, which --level chooses", diagnostics);
    RotationCodes codes = compact_clips(rig, of_each_clip(rig, settings, &ClipSettings::codec), context, diagnostics);
    if (settings.meshes && !diagnostics.failed()) encode_textures(rig, settings.texture, context, diagnostics);
    if (settings.meshes && !diagnostics.failed()) compact_meshes(rig, settings.mesh, context, diagnostics);
    return codes;
}

bool write_and_open(const Prepared& prepared, Bytes& bytes, rbk_asset& opened, Diagnostics& diagnostics) {
    const Location where{prepared.rig.file};
    bytes = Bytes();  // frees them first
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
