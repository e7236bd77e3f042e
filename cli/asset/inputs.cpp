#include "cli/asset/inputs.h"

#include <fmt/core.h>

#include <cstdio>

#include "bake/lint/stages.h"
#include "bake/pipeline.h"
#include "bake/rig/names.h"
#include "cli/asset/recipe.h"
#include "cli/system/disk.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/lint.h"
#include "formats/base/codes/run.h"
#include "formats/base/text.h"
#include "formats/import.h"
#include "rbk/physics.h"

namespace rigbake {
namespace {

bool holds_physics(const Bytes& baked) {
    rbk_asset asset;
    rbk_physics physics;
    return rbk_open(baked.data(), baked.size(), 0, &asset) == RBK_OK && rbk_physics_get(&asset, &physics) == RBK_OK;
}

}  // namespace

std::optional<OpenAsset> OpenAsset::open(Bytes bytes, const std::string& file, Diagnostics& diagnostics) {
    OpenAsset opened;
    opened.bytes_ = std::move(bytes);
    const rbk_status status = rbk_open(opened.bytes_.data(), opened.bytes_.size(), RBK_OPEN_CHECKSUM, &opened.asset_);
    if (status == RBK_OK) return opened;
    if (as_text(opened.bytes_).starts_with("version https://git-lfs")) {
        diagnostics.error(codes::kLfsPointer, {file}, "this is a Git LFS pointer, not the asset; run `git lfs pull`");
    } else {
        diagnostics.error(codes::kBadBakedFile, {file},
                          fmt::format("{}; {}", rbk_status_text(status),
                                      status == RBK_ERROR_VERSION ? "update rigbake" : "bake it again"));
    }
    return std::nullopt;
}

std::optional<Recipe> load_recipe(std::span<const std::string> inputs, const Value& flags, DiskFiles& files,
                                  Diagnostics& diagnostics) {
    std::optional<Value> document = recipe_document(inputs, files, diagnostics);
    if (!document) return std::nullopt;
    overlay_recipe(*document, flags);
    return read_recipe(*document, inputs.empty() ? "" : inputs[0], diagnostics);
}

Recipe peek_recipe(std::span<const std::string> inputs, const Value& flags) {
    DiskFiles files;
    Diagnostics ignored;
    return load_recipe(inputs, flags, files, ignored).value_or(Recipe{});
}

Diagnostics under_policy(const Diagnostics& found, std::span<const std::string> inputs, const Value& flags) {
    return found.all().empty() ? found : apply_policy(found, peek_recipe(inputs, flags).settings.lint);
}

std::optional<std::vector<Source>> import_inputs(const Recipe& recipe, DiskFiles& files, Diagnostics& diagnostics) {
    for (const std::string& path : recipe.allow_read) files.allow(path);
    std::vector<Source> sources;
    Diagnostics found;
    for (const InputFile& input : recipe.settings.inputs) {
        const std::optional<Bytes> bytes = files.read(input.file, found);
        if (!bytes) continue;
        const std::string encoding = input_settings(recipe.settings, &input - recipe.settings.inputs.data()).encoding;
        if (auto source = import_file({input.file, *bytes, files, encoding}, found))
            sources.push_back(std::move(*source));
    }
    diagnostics.merge(apply_policy(found, recipe.settings.lint));
    return found.failed() ? std::nullopt : std::optional(std::move(sources));
}

std::optional<Bytes> bake_recipe(const Recipe& recipe, DiskFiles& files, const Context& context,
                                 Diagnostics& diagnostics, Scene* rig) {
    const uint64_t before = diagnostics.error_count();
    std::optional<std::vector<Source>> sources = import_inputs(recipe, files, diagnostics);
    if (!sources) return std::nullopt;
    // A warning of the importer's that the settings deny fails the bake, but does not hide what else it would find.
    std::optional<Bytes> bytes = bake(std::move(*sources), recipe.settings, context, diagnostics, rig);
    if (bytes && recipe.settings.inputs.empty() && !holds_physics(*bytes)) {
        Diagnostics found;
        found.warn(codes::kNoAssets, {recipe.settings.name},
                   "it has neither inputs nor physics, so the asset is empty; list its files under \"inputs\"");
        diagnostics.merge(apply_policy(found, recipe.settings.lint));
    }
    return diagnostics.error_count() == before ? std::move(bytes) : std::nullopt;
}

bool is_baked_file(const std::string& path) {
    if (has_extension(path, ".rbk")) return true;
    std::FILE* file = file_stamp(path) ? std::fopen(path.c_str(), "rb") : nullptr;
    if (!file) return false;
    uint8_t start[4] = {};
    const size_t size = std::fread(start, 1, sizeof(start), file);
    std::fclose(file);
    return recognise({start, size}) == Format::kRbk;
}

std::optional<OpenAsset> load_asset(std::span<const std::string> inputs, const Value& flags, const Context& context,
                                    Diagnostics& diagnostics, Scene* rig) {
    DiskFiles files;
    std::optional<Bytes> bytes;
    if (inputs.size() == 1 && is_baked_file(inputs[0])) {
        bytes = read_whole_file(inputs[0], diagnostics);
    } else if (const std::optional<Recipe> recipe = load_recipe(inputs, flags, files, diagnostics)) {
        bytes = bake_recipe(*recipe, files, context, diagnostics, rig);
    }
    return bytes ? OpenAsset::open(std::move(*bytes), inputs[0], diagnostics) : std::nullopt;
}

std::vector<std::string> names_in(const rbk_asset& asset, rbk_kind kind) {
    std::vector<std::string> names(rbk_count(&asset, kind));
    for (uint32_t i = 0; i < names.size(); ++i) names[i] = rbk_name(&asset, kind, i);
    return names;
}

std::optional<uint32_t> find_named(const rbk_asset& asset, rbk_kind kind, std::string_view noun,
                                   const std::string& name, const std::string& file, Diagnostics& diagnostics) {
    return resolve_name({name, {file}}, names_in(asset, kind), noun, diagnostics);
}

}  // namespace rigbake
