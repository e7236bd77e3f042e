#include "cli/commands/export.h"

#include <fmt/core.h>

#include "bake/lint/stages.h"
#include "bake/unbake/unbake.h"
#include "cli/asset/contents.h"
#include "cli/asset/libraries.h"
#include "cli/options/misuse.h"
#include "cli/system/disk.h"
#include "cli/system/output.h"
#include "cli/version.h"
#include "formats/base/text.h"
#include "formats/gltf/write.h"
#include "rbk/path.h"
#include "rbk/physics.h"

namespace rigbake {
namespace {

struct ExportOptions {
    std::string output;
    bool force = false;
    bool as_baked = false;
    double line_tolerance_metres = 1e-3;
};

void describe(Fields& fields, ExportOptions& options) {
    fields.text("output", options.output, "The .glb file to write").short_flag('o').shown_as("FILE");
    fields.boolean("as_baked", options.as_baked, "Apply every setting, and export the asset as it would be baked");
    describe_force(fields, options.force);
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

Report run_export(const ExportOptions& options, const Invocation& invocation) {
    if (std::string fault = output_misuse(invocation, options.output, {".glb"}); !fault.empty())
        return usage_error(std::move(fault));
    if (std::string fault = settings_misuse(invocation); !fault.empty()) return usage_error(std::move(fault));
    Report report;
    const SourceForm form = options.as_baked ? SourceForm::kBaked : SourceForm::kAuthored;
    std::optional<Contents> contents = load_contents(invocation.inputs, invocation, form, report.diagnostics);
    if (!contents) return report;
    if (contents->recipe.lists_input(options.output)) return usage_error(kOutputIsAnInput);
    if (!add_library_clips(contents->scene, contents->cooked.asset(), contents->recipe, invocation.context,
                           report.diagnostics))
        return report;
    std::string summary;
    count_exported(*contents, report, summary);

    Scene& scene = contents->scene;
    if (options.as_baked || is_baked_file(invocation.inputs[0])) embed_referenced_images(scene, contents->recipe);
    Diagnostics found;
    const SourcePhysics physics = unbake_physics(contents->cooked.asset(), scene, found);
    add_paths_as_lines(contents->cooked.asset(), options.line_tolerance_metres, scene, found);
    const std::optional<Bytes> bytes = write_glb(scene, physics, fmt::format("rigbake {}", version()), found);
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
         .examples = {"rigbake export hero.rbk -o hero.glb", "rigbake export hero.fbx walk.fbx run.bvh -o hero.glb"},
         .inputs = "INPUT...",
         .takes_settings = true},
        run_export);
}

}  // namespace rigbake
