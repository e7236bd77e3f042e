#include "cli/commands/validate_targets.h"

#include <set>

#include "cli/asset/inputs.h"
#include "cli/batch/run.h"
#include "cli/system/disk.h"
#include "formats/base/codes/lint.h"
#include "formats/base/codes/run.h"
#include "formats/base/text.h"
#include "formats/json/document.h"
#include "formats/json/paths.h"

namespace rigbake {
namespace {

enum class FileRole : uint8_t { kOther, kAsset, kManifest };

/// The same for every spelling of one path.
std::string path_identity(const std::string& path) { return relative_path(path, ""); }

/// A project holds JSON of many kinds. One that cannot be parsed counts if it looks like a recipe.
FileRole json_role(const std::string& path) {
    if (path == join_path(folder_of(path), kManifestName)) return FileRole::kManifest;
    Diagnostics ignored;
    const std::optional<Bytes> bytes = read_whole_file(path, ignored);
    if (!bytes) return FileRole::kOther;
    const std::optional<Value> document = parse_json(*bytes, path, ignored);
    if (!document) {
        return decode_text(*bytes).find("\"inputs\"") == std::string::npos ? FileRole::kOther : FileRole::kAsset;
    }
    // Reports, and other tools' files, have a list of assets too.
    for (const Value& entry : (*document)["assets"].items()) {
        if (entry.contains("each") || entry.contains("inputs")) return FileRole::kManifest;
    }
    return is_paths_document(*document) || document->contains("inputs") ? FileRole::kAsset : FileRole::kOther;
}

FileRole file_role(const std::string& path) {
    if (has_extension(path, ".json")) return json_role(path);
    return has_source_extension(path) || has_extension(path, ".rbk") ? FileRole::kAsset : FileRole::kOther;
}

class TargetFinder {
public:
    TargetFinder(const Value& flags, const std::string& profile) : flags_(flags), profile_(profile) {}

    std::vector<ValidationTarget> of_argument(const std::string& path) {
        if (is_folder(path)) return of_folder(path);
        return file_role(path) == FileRole::kManifest ? of_manifest(path) : std::vector{of_file(path)};
    }

    bool met_manifest() const { return met_manifest_; }

private:
    ValidationTarget of_file(const std::string& path) const {
        ValidationTarget target{{path}, std::nullopt, is_baked_file(path)};
        DiskFiles files;
        Diagnostics& diagnostics = target.findings.diagnostics;
        target.recipe = target.is_baked ? read_recipe(flags_, path, diagnostics)
                                        : load_recipe({&path, 1}, flags_, files, diagnostics);
        return target;
    }

    std::vector<ValidationTarget> of_manifest(const std::string& path) {
        met_manifest_ = true;
        Findings own{path};
        const BuildRequest request{.manifest = path, .profile = profile_, .mode = BuildMode::kList, .settings = flags_};
        BuildResult listed = run_build(request, {}, own.diagnostics).value_or(BuildResult{});
        std::vector<ValidationTarget> targets;
        for (AssetResult& asset : listed.assets) {
            if (asset.status == AssetStatus::kRemoved) continue;
            ValidationTarget& target = targets.emplace_back(
                ValidationTarget{.findings = {asset.name, std::move(asset.diagnostics)}, .output = asset.output});
            if (asset.recipe.is_null()) continue;
            rebase_paths(asset.recipe, folder_of(path));
            target.recipe = read_recipe(asset.recipe, asset.name, target.findings.diagnostics);
        }
        if (targets.empty() && !own.diagnostics.failed()) {
            own.diagnostics.error(codes::kNoAssets, {path}, "the manifest matches no asset; check its paths");
        }
        if (!own.diagnostics.all().empty()) targets.push_back({std::move(own)});
        return targets;
    }

    std::vector<ValidationTarget> of_folder(const std::string& folder) {
        std::vector<ValidationTarget> targets;
        Findings listing{folder};
        for (const std::string& name : list_files(folder, listing.diagnostics)) {
            const std::string path = join_path(folder, name);
            const FileRole role = file_role(path);
            if (role == FileRole::kAsset) targets.push_back(of_file(path));
            if (role != FileRole::kManifest) continue;
            for (ValidationTarget& target : of_manifest(path)) targets.push_back(std::move(target));
        }
        leave_files_to_their_users(targets);
        if (targets.empty() && !listing.diagnostics.failed()) {
            listing.diagnostics.error(
                codes::kNoAssets, {folder},
                "the folder holds no glTF, GLB, FBX, BVH, SVG, recipe, manifest or .rbk file; check its path");
        }
        if (!listing.diagnostics.all().empty()) targets.push_back({std::move(listing)});
        return targets;
    }

    static void leave_files_to_their_users(std::vector<ValidationTarget>& targets) {
        std::set<std::string> used;
        for (const ValidationTarget& target : targets) {
            // An asset without inputs is named after its manifest, whose own findings must stay.
            if (!target.output.empty() && file_role(target.findings.name) != FileRole::kManifest) {
                used.insert(path_identity(target.findings.name));
            }
            if (!target.recipe) continue;
            for (const InputFile* input : source_files(target.recipe->settings)) {
                if (input->file != target.findings.name) used.insert(path_identity(input->file));
            }
        }
        std::erase_if(targets, [&](const ValidationTarget& target) {
            return target.output.empty() && used.contains(path_identity(target.findings.name));
        });
    }

    const Value& flags_;
    const std::string& profile_;
    bool met_manifest_ = false;
};

}  // namespace

std::vector<ValidationTarget> find_validation_targets(std::span<const std::string> paths, const Value& flags,
                                                      const std::string& profile) {
    TargetFinder finder(flags, profile);
    std::vector<ValidationTarget> targets;
    std::set<std::pair<std::string, std::string>> seen;
    for (const std::string& path : paths) {
        for (ValidationTarget& target : finder.of_argument(path)) {
            if (!seen.emplace(path_identity(target.findings.name), path_identity(target.output)).second) continue;
            targets.push_back(std::move(target));
        }
    }
    if (!profile.empty() && !finder.met_manifest()) {
        targets = {{{"--profile"}}};
        targets[0].findings.diagnostics.error(codes::kUsage, {}, "--profile needs a manifest; name one, or its folder");
    }
    return targets;
}

}  // namespace rigbake
