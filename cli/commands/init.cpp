#include "cli/commands/init.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "cli/asset/inputs.h"
#include "cli/asset/recipe.h"
#include "cli/batch/manifest.h"
#include "cli/system/disk.h"
#include "cli/system/output.h"
#include "formats/base/codes/build.h"
#include "formats/base/text.h"
#include "formats/import.h"
#include "formats/json/document.h"
#include "formats/json/paths.h"

namespace rigbake {
namespace {

struct InitOptions {
    bool force = false;
};

void describe(Fields& fields, InitOptions& options) { describe_force(fields, options.force); }

/// People edit a manifest, so none counts as rigbake's own.
constexpr OutputKind kNewManifest{"empty"};

struct FolderContents {
    std::vector<std::string> sources, documents;  ///< The latter are recipes and path files.
    std::set<std::string> used;                   ///< Inputs of the recipes.
};

// Other JSON files are none of our business, so they raise nothing.
void add_if_ours(const std::string& folder, const std::string& file, FolderContents& contents) {
    const std::vector<std::string> path{join_path(folder, file)};
    Diagnostics ignored;
    DiskFiles files;
    const Bytes bytes = files.read(path[0], ignored).value_or(Bytes());
    const Value json = recognise(bytes) == Format::kJson ? parse_json(bytes, file, ignored).value_or(Value()) : Value();
    if (json.members().empty()) return;
    const std::optional<Recipe> recipe = load_recipe(path, {}, files, ignored);
    if (!recipe) return;
    contents.documents.push_back(file);
    if (is_paths_document(json)) return;
    for (const InputFile* input : source_files(recipe->settings))
        contents.used.insert(relative_path(input->file, folder));
}

FolderContents survey(const std::string& folder, Diagnostics& diagnostics) {
    FolderContents contents;
    for (const std::string& file : list_files(folder, diagnostics)) {
        if (has_extension(file, ".json")) add_if_ours(folder, file, contents);
        if (!has_source_extension(file)) continue;
        contents.sources.push_back(file);
    }
    return contents;
}

Value asset_list(const FolderContents& contents, size_t& count) {
    Value except = Value::array(), named = Value::array();
    std::set<std::string> outputs, globs;
    for (const std::vector<std::string>* files : {&contents.documents, &contents.sources}) {
        for (const std::string& file : *files) {
            const bool is_source = files == &contents.sources, used = contents.used.contains(file);
            const bool clashes = !used && !outputs.insert(lower_case(with_extension(file, ""))).second;
            if (is_source && (used || clashes)) except.push(file);
            if (is_source && !used && !clashes) globs.insert("**/*" + lower_case(file.substr(file.rfind('.'))));
            count += !used;
            if (used || (is_source && !clashes)) continue;
            Value& entry = named.push(Value::object({{"inputs", file}}));
            if (clashes) entry.set("output", file + ".rbk");  // walk.fbx beside walk.glb
        }
    }
    if (globs.empty() && named.items().empty()) globs = {"**/*.fbx", "**/*.glb", "**/*.gltf"};
    Value assets = Value::array();
    if (!globs.empty()) assets.push(Value::object({{"each", Value::array_of(globs)}, {"except", except}}));
    for (const Value& entry : named.items()) assets.push(entry);
    return assets;
}

// A flag's path starts at the working directory, and a manifest's at its own folder.
Value as_defaults(Value settings, const std::string& folder) {
    rebase_paths(settings, relative_path(".", folder));
    return settings;
}

// For a command that can be pasted into a shell.
std::string shell_word(const std::string& text) {
    const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) || std::strchr("/._-", letter); };
    if (std::ranges::all_of(text, is_plain)) return text;
    std::string quoted = "'";
    for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    return quoted + "'";
}

Report run_init(const InitOptions& options, const Invocation& invocation) {
    const std::string folder = invocation.inputs.empty() ? "" : invocation.inputs[0];
    const std::string path = join_path(folder, kManifestName);
    Report report;
    const FolderContents contents = survey(folder, report.diagnostics);
    if (report.diagnostics.failed()) return report;
    size_t count = 0;
    const Value manifest = Value::object({{"output_folder", Manifest().output_folder},
                                          {"defaults", as_defaults(invocation.settings, folder)},
                                          {"assets", asset_list(contents, count)}});
    if (!write_output(path, bytes_of(print_json(manifest, 2) + '\n'), kNewManifest, options.force, report.diagnostics))
        return report;
    report.json = Value::object({{"manifest", path}, {"asset_count", count}});
    report.add_line(fmt::format("Wrote {}, with {}. Bake them with: rigbake build{}{}", path, counted(count, "asset"),
                                folder.empty() ? "" : " ", shell_word(folder)));
    return report;
}

}  // namespace

Command init_command() {
    return make_command(
        {.name = "init",
         .summary = "Write a manifest for a folder of assets",
         .details = "Writes rigbake.json in FOLDER, by default the working directory, with every source, "
                    "recipe and path file below it. Settings given as flags become its defaults.",
         .examples = {"rigbake init art", "rigbake init mocap --scale 2.54cm"},
         .inputs = "[FOLDER]",
         .least_inputs = 0,
         .most_inputs = 1,
         .takes_settings = true},
        run_init);
}

}  // namespace rigbake
