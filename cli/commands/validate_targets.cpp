#include "cli/commands/validate_targets.h"

#include <set>

#include "cli/asset.h"
#include "cli/disk.h"
#include "formats/base/codes/lint.h"
#include "formats/base/text.h"
#include "formats/json/document.h"
#include "formats/json/paths.h"

namespace rigbake {
namespace {

/// The same for every spelling of one path.
std::string path_identity(const std::string& path) { return relative_path(path, ""); }

ValidationTarget file_target(const std::string& path, const Value& flags) {
    ValidationTarget target{{path}, std::nullopt, is_baked_file(path)};
    DiskFiles files;
    Diagnostics& diagnostics = target.findings.diagnostics;
    target.recipe =
        target.is_baked ? read_recipe(flags, path, diagnostics) : load_recipe({&path, 1}, flags, files, diagnostics);
    return target;
}

/// A project holds JSON of many kinds. One that cannot be parsed counts if it looks like a recipe.
bool is_asset_json(const std::string& path) {
    Diagnostics ignored;
    const std::optional<Bytes> bytes = read_whole_file(path, ignored);
    if (!bytes) return false;
    const std::optional<Value> document = parse_json(*bytes, path, ignored);
    if (!document) return decode_text(*bytes).find("\"inputs\"") != std::string::npos;
    return is_paths_document(*document) || (document->contains("inputs") && !document->contains("assets"));
}

std::vector<ValidationTarget> folder_targets(const std::string& folder, const Value& flags) {
    std::vector<ValidationTarget> targets;
    std::set<std::string> used_by_recipes;
    Findings listing{folder};
    for (const std::string& name : list_files(folder, listing.diagnostics)) {
        const std::string path = join_path(folder, name);
        const bool is_json = has_extension(path, ".json");
        if (is_json ? !is_asset_json(path) : !has_source_extension(path) && !has_extension(path, ".rbk")) continue;
        const ValidationTarget& target = targets.emplace_back(file_target(path, flags));
        if (!is_json || !target.recipe) continue;
        for (const InputFile& input : target.recipe->settings.inputs) {
            if (input.file != path) used_by_recipes.insert(path_identity(input.file));
        }
    }
    std::erase_if(targets, [&](const ValidationTarget& target) {
        return used_by_recipes.contains(path_identity(target.findings.name));
    });
    if (targets.empty() && !listing.diagnostics.failed()) {
        listing.diagnostics.error(codes::kNoAssets, {folder},
                                  "the folder holds no glTF, GLB, FBX, BVH, SVG, recipe or .rbk file; check its path");
    }
    if (!listing.diagnostics.all().empty()) targets.push_back({std::move(listing)});
    return targets;
}

}  // namespace

std::vector<ValidationTarget> find_validation_targets(std::span<const std::string> paths, const Value& flags) {
    std::vector<ValidationTarget> targets;
    std::set<std::string> seen;
    for (const std::string& path : paths) {
        for (ValidationTarget& target :
             is_folder(path) ? folder_targets(path, flags) : std::vector{file_target(path, flags)}) {
            if (seen.insert(path_identity(target.findings.name)).second) targets.push_back(std::move(target));
        }
    }
    return targets;
}

}  // namespace rigbake
