#include "cli/commands/bake.h"

#include <fmt/format.h>

#include <atomic>

#include "bake/lint/stages.h"
#include "cli/asset/beside.h"
#include "cli/asset/recipe.h"
#include "cli/batch/depfile.h"
#include "cli/batch/summary.h"
#include "cli/inspect/asset.h"
#include "cli/inspect/roles.h"
#include "cli/system/disk.h"
#include "formats/base/codes/build.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

struct BakeOptions {
    std::string output, output_folder, depfile;
    bool force = false;
};

void describe(Fields& fields, BakeOptions& options) {
    fields.text("output", options.output, "The .rbk file to write").short_flag('o').shown_as("FILE");
    fields.text("output_folder", options.output_folder, "Bake each input as an asset of its own, into this folder")
        .shown_as("FOLDER");
    fields.text("depfile", options.depfile, "Also write the files that were read, as a rule for Make or Ninja")
        .shown_as("FILE");
    describe_force(fields, options.force);
}

// Bakes `recipe` into `output`, unless that is one of the files it came from.
std::optional<Bytes> bake_to_disk(const Recipe& recipe, DiskFiles& files, const std::string& output,
                                  const BakeOptions& options, const Context& context, Diagnostics& diagnostics,
                                  Scene& rig) {
    const std::string& depfile = options.depfile;
    std::optional<Bytes> bytes = bake_recipe(recipe, files, context, diagnostics, &rig);
    if (!bytes) return std::nullopt;
    std::vector<std::string> read, folders = recipe.searched_folders;
    for (const auto& file : files.reads()) {
        if (file.first.ends_with('/')) folders.push_back(file.first.substr(0, file.first.size() - 1));
        if (file_stamp(file.first)) read.push_back(file.first);
        if (!same_file(file.first, output) && !same_file(file.first, depfile)) continue;
        diagnostics.error(codes::kOutputClash, {file.first},
                          "is an input, and would be overwritten; name another output");
        return std::nullopt;
    }
    if (!may_replace(output, kBakedOutput, options.force, diagnostics)) return std::nullopt;
    if (!depfile.empty()) {
        if (!watch_searched_folders(folders, recipe.settings.lint, output, depfile, read, diagnostics))
            return std::nullopt;
        Diagnostics found;
        const std::optional<std::string> rule = depfile_text(depfile, output, read, found);
        diagnostics.merge(apply_policy(found, recipe.settings.lint));
        if (!rule || diagnostics.failed() ||
            !write_output(depfile, bytes_of(*rule), kDepfileOutput, options.force, diagnostics)) {
            return std::nullopt;
        }
    }
    if (!write_files_beside(output, take_files_beside(rig), diagnostics)) return std::nullopt;
    return write_output(output, *bytes, kBakedOutput, options.force, diagnostics) ? std::move(bytes) : std::nullopt;
}

Report bake_one(const BakeOptions& options, const Invocation& invocation) {
    Report report;
    DiskFiles files;
    const std::optional<Recipe> recipe = load_recipe(invocation.inputs, invocation.settings, files, report.diagnostics);
    if (!recipe) return report;
    const std::string& output = options.output.empty() ? recipe->output : options.output;
    if (output.empty()) return usage_error("no output was named; add -o FILE.rbk");
    if (is_folder(output) || with_slashes(output).ends_with('/')) {
        return usage_error(fmt::format("'{}' is a folder; name an .rbk file, or use --output-folder", output));
    }
    if (has_source_extension(output) || has_extension(output, ".json")) {
        return usage_error(
            fmt::format("'{}' is named like a source file; end it in .rbk, or use `rigbake export` for glTF", output));
    }
    if (!options.depfile.empty() && relative_path(options.depfile, "") == relative_path(output, "")) {
        return usage_error("the depfile is also the output; give it another name");
    }
    Scene rig;
    std::optional<Bytes> bytes =
        bake_to_disk(*recipe, files, output, options, invocation.context, report.diagnostics, rig);
    if (const auto opened = bytes ? OpenAsset::open(std::move(*bytes), output, report.diagnostics) : std::nullopt) {
        inspect_asset(*opened, output, Detail::kSummary, report);
        report_retargeting(rig, report);
    }
    return report;
}

void bake_into_folder(AssetResult& result, const BakeOptions& options, const Invocation& invocation) {
    DiskFiles files;
    try {
        const auto recipe = load_recipe(std::span(&result.name, 1), invocation.settings, files, result.diagnostics);
        if (!recipe) return;
        Scene rig;
        const auto bytes = bake_to_disk(*recipe, files, result.output, options, {invocation.context.parallel_for},
                                        result.diagnostics, rig);
        if (!bytes) return;
        result.status = AssetStatus::kBaked;
        result.bytes = bytes->size();
        result.budget = recipe->settings.lint.max_bytes;
    } catch (const std::exception& error) {
        report_exception(error, result.name, result.diagnostics);
    }
}

Report bake_each(const BakeOptions& options, const Invocation& invocation) {
    std::vector<AssetResult> results;
    std::map<std::string, size_t> by_output;
    for (const std::string& input : invocation.inputs) {
        AssetResult& result =
            results.emplace_back(AssetResult{input, join_path(options.output_folder, file_stem(input) + ".rbk")});
        const auto [first, added] = by_output.emplace(lower_case(result.output), results.size() - 1);
        if (added) continue;
        for (AssetResult* each : {&results[first->second], &result}) {
            each->diagnostics.error(codes::kOutputClash, {input},
                                    fmt::format("this and '{}' would both be written to '{}'; bake one of them with -o",
                                                results[first->second].name, result.output));
        }
    }
    std::atomic<uint64_t> done = 0;
    invocation.context.parallel_for(results.size(), [&](size_t i) {
        if (!results[i].diagnostics.failed()) bake_into_folder(results[i], options, invocation);
        invocation.context.progress(results[i].name, ++done, results.size());
    });
    Report report;
    summarise(results, {}, invocation.json ? FindingsFormat::kJson : FindingsFormat::kText, report);
    return report;
}

Report run_bake(const BakeOptions& options, const Invocation& invocation) {
    if (options.output_folder.empty()) return bake_one(options, invocation);
    if (!options.output.empty() || !options.depfile.empty())
        return usage_error("--output-folder goes with neither -o nor --depfile");
    return bake_each(options, invocation);
}

}  // namespace

Command bake_command() {
    return make_command(
        {.name = "bake",
         .summary = "Bake one asset from one or more files",
         .details = "An input is a glTF, GLB, FBX, BVH, SVG or path JSON file. The first gives the skeleton; "
                    "later ones add clips, paths or physics. The first may also be a recipe: a JSON file with "
                    "\"inputs\" and any setting below as a key. Lengths take units: 0.1mm, 2cm, 1m.",
         .examples = {"rigbake bake knight.glb -o knight.rbk", "rigbake bake hero.fbx walk.fbx run.fbx -o hero.rbk",
                      "rigbake bake hero.json -o hero.rbk --tolerance 1mm",
                      "rigbake bake mocap/*.bvh --output-folder baked"},
         .inputs = "INPUT...",
         .takes_settings = true},
        run_bake);
}

}  // namespace rigbake
