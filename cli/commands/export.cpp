#include "cli/commands/export.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/lint/stages.h"
#include "bake/texture/stages.h"
#include "bake/unbake/for_players.h"
#include "cli/asset/contents.h"
#include "cli/options/misuse.h"
#include "cli/system/disk.h"
#include "cli/system/output.h"
#include "cli/version.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/run.h"
#include "formats/base/text.h"
#include "formats/gltf/write.h"
#include "rbk/path.h"
#include "rbk/physics.h"

namespace rigbake {
namespace {

struct ExportOptions {
    std::string output;
    bool force = false;
    bool as_baked = false, compact = false;
    uint32_t level = 0;
    std::string motion_joint;
    double line_tolerance_metres = 1e-3;
};

void describe(Fields& fields, ExportOptions& options) {
    fields.text("output", options.output, "The .glb file to write").short_flag('o').shown_as("FILE");
    fields.boolean("as_baked", options.as_baked, "Apply every setting, and export the asset as it would be baked");
    describe_force(fields, options.force);
    fields.boolean("compact", options.compact,
                   "The same in far fewer bytes, with KHR_mesh_quantization and EXT_meshopt_compression");
    fields.integer("level", options.level, "The level of detail of a baked asset to export");
    fields
        .text("motion_joint", options.motion_joint, "Put a baked asset's root motion on a new root joint of this name")
        .shown_as("NAME");
    fields.length("line_tolerance", options.line_tolerance_metres, "How far the lines of a path may be from its curve");
}

// A GLB should stand alone, so a texture that was baked as a reference is looked for beside the input.
void embed_referenced_images(Scene& scene, const Recipe& recipe) {
    DiskFiles files;
    for (const std::string& path : recipe.allow_read) files.allow(path);
    for (Image& image : scene.images) {
        if (!image.bytes.empty() || image.reference.empty()) continue;
        Diagnostics unreported;  // the writer warns of an image without bytes
        image.bytes =
            files.read_reference({scene.file}, image.reference, Severity::kWarning, unreported).value_or(Bytes{});
    }
}

void count_exported(const Contents& contents, Report& report, std::string& summary) {
    const rbk_asset& cooked = contents.cooked.asset();
    rbk_physics physics;
    const size_t bodies =
        rbk_physics_get(&cooked, &physics) == RBK_OK ? rbk_physics_count(&physics, RBK_PHYSICS_BODY) : 0;
    const Scene& scene = contents.scene;
    const std::tuple<const char*, const char*, size_t> counts[] = {{"joint", "joints", scene.nodes.size()},
                                                                   {"mesh", "meshes", scene.meshes.size()},
                                                                   {"clip", "clips", scene.clips.size()},
                                                                   {"path", "paths", rbk_count(&cooked, RBK_PATH)},
                                                                   {"body", "bodies", bodies}};
    for (const auto& [one, many, count] : counts) {
        report.json.set(many, count);
        if (count > 0) summary += ", " + counted(count, one, many);
    }
}

std::string export_misuse(const ExportOptions& options, Invocation invocation) {
    if (std::string fault = output_misuse(invocation, options.output, {".glb"}); !fault.empty()) return fault;
    if ((options.level > 0 || !options.motion_joint.empty()) && !options.as_baked && !options.compact &&
        !is_baked_file(invocation.inputs[0]))
        return "--level and --motion-joint choose from a baked asset; add --as-baked or --compact";
    // These say how much further a baked file may be rounded.
    for (const char* key : {"tolerance", "mesh_tolerance", "error_at"}) {
        if (options.compact) invocation.settings.erase(key);
    }
    return settings_misuse(invocation);
}

void place_root_motion(const std::string& name, size_t joint_count, Contents& contents, Diagnostics& diagnostics) {
    Scene& scene = contents.scene;
    if (std::ranges::count(scene.nodes, name, &Node::name) > 0) {
        diagnostics.error(codes::kBadValue, {scene.file},
                          fmt::format("there is a joint '{}' already; give --motion-joint a new name", name));
    } else if (std::ranges::all_of(contents.motions, [](const BakedMotion& each) { return each.root_keys.empty(); })) {
        diagnostics.note(
            codes::kNotApplied, {scene.file},
            "no clip has root motion, so the joint of --motion-joint stands still; bake with --root-motion");
    }
    add_motion_joint(scene, joint_count, name, contents.motions);
}

std::optional<Bytes> glb_of(Contents& contents, const ExportOptions& options, Diagnostics& diagnostics) {
    Scene& scene = contents.scene;
    const size_t joint_count = scene.nodes.size();
    const SourcePhysics physics = unbake_physics(contents.cooked.asset(), scene, diagnostics);
    add_paths_as_lines(contents.cooked.asset(), options.line_tolerance_metres, scene, diagnostics);
    if (!options.motion_joint.empty()) place_root_motion(options.motion_joint, joint_count, contents, diagnostics);
    keep_rest_tracks(scene, options.compact, diagnostics);
    GlbOptions glb{options.compact, std::move(contents.rotations)};
    for (const BakedMotion& motion : contents.motions) glb.clip_extras.push_back(motion_extras(motion));
    return write_glb(scene, physics, fmt::format("rigbake {}", version()), diagnostics, glb);
}

Report run_export(const ExportOptions& options, const Invocation& invocation) {
    if (std::string fault = export_misuse(options, invocation); !fault.empty()) return usage_error(std::move(fault));
    Report report;
    const SourceForm form = options.compact    ? SourceForm::kCompact
                            : options.as_baked ? SourceForm::kBaked
                                               : SourceForm::kAuthored;
    std::optional<Contents> contents = load_contents(invocation.inputs, invocation, form, report.diagnostics,
                                                     {{options.level, !options.motion_joint.empty()}, true});
    if (!contents) return report;
    if (contents->recipe.lists_input(options.output)) return usage_error(kOutputIsAnInput);
    std::string summary;
    count_exported(*contents, report, summary);

    if (form != SourceForm::kAuthored || is_baked_file(invocation.inputs[0]))
        embed_referenced_images(contents->scene, contents->recipe);
    Diagnostics found;
    make_images_portable(contents->scene, invocation.context, found);
    const std::optional<Bytes> bytes = glb_of(*contents, options, found);
    report.diagnostics.merge(apply_policy(found, contents->recipe.settings.lint));
    if (!bytes || report.diagnostics.failed() ||
        !write_output(options.output, *bytes, kGlbOutput, options.force, report.diagnostics))
        return report;
    report.json.set("file", options.output);
    report.json.set("bytes", bytes->size());
    report.add_line(fmt::format("{}: {}{}", options.output, format_bytes(bytes->size()), summary));
    return report;
}

}  // namespace

Command export_command() {
    return make_command(
        {.name = "export",
         .summary = "Write a baked file, or any source, as glTF",
         .details = "From an .rbk file, the GLB holds what the runtime plays, with root motion put back. From source "
                    "files or a recipe it holds their own keys and every influence, in metres with Y up, so this is "
                    "also a converter; settings that compress or edit clips and meshes are applied only with "
                    "--as-baked. Paths become "
                    "lines, and physics uses KHR_physics_rigid_bodies.",
         .examples = {"rigbake export hero.rbk -o hero.glb", "rigbake export hero.fbx walk.fbx run.bvh -o hero.glb",
                      "rigbake export hero.json --compact -o hero.glb"},
         .inputs = "INPUT...",
         .takes_settings = true},
        run_export);
}

}  // namespace rigbake
