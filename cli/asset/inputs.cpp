#include "cli/asset/inputs.h"

#include <fmt/format.h>

#include "bake/lint/stages.h"
#include "bake/rig/names.h"
#include "cli/asset/idle_settings.h"
#include "cli/asset/libraries.h"
#include "cli/system/disk.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/lint.h"
#include "formats/base/codes/run.h"
#include "formats/base/text.h"
#include "formats/import.h"
#include "rbk/pack.h"
#include "rbk/physics.h"

namespace rigbake {
namespace {

bool holds_physics(const Bytes& baked) {
    Diagnostics ignored;
    const std::optional<OpenAsset> opened = OpenAsset::open(baked, "", ignored);
    rbk_physics physics;
    return opened && rbk_physics_get(&opened->asset(), &physics) == RBK_OK;
}

std::optional<Source> import_input(const Settings& settings, size_t index, DiskFiles& files, Diagnostics& diagnostics) {
    const InputFile& input = *source_files(settings)[index];
    // "anims\run.bvh" is valid JSON, with a carriage return in it.
    if (input.file.find_first_of("\b\f\n\r\t") != std::string::npos && !file_stamp(input.file)) {
        diagnostics.error(codes::kCannotRead, {input.file},
                          "there is no such file, and JSON reads a backslash before b, f, n, r or t as a control "
                          "character; write / in paths, or double each backslash");
        return std::nullopt;
    }
    const std::optional<Bytes> bytes = files.read(input.file, diagnostics);
    const std::string encoding = input_settings(settings, index).encoding;
    std::optional<Source> source =
        bytes ? import_file({input.file, *bytes, files, encoding}, diagnostics) : std::nullopt;
    if (!source || index < settings.inputs.size() || settings.inputs.empty()) return source;
    // A part's images join those of the first input, whose paths start at its folder.
    const std::string from = folder_of(input.file), to = folder_of(settings.inputs.front().file);
    for (Image& image : source->scene.images) {
        if (from != to && !image.reference.empty())
            image.reference = relative_path(written_path(from, image.reference), to);
    }
    return source;
}

}  // namespace

std::optional<OpenAsset> OpenAsset::open(Bytes bytes, const std::string& file, Diagnostics& diagnostics) {
    OpenAsset opened;
    opened.file_size_ = bytes.size();
    opened.bytes_.resize(rbk_unpacked_size(bytes.data(), bytes.size()));
    rbk_status status = RBK_OK;
    if (opened.bytes_.empty()) {
        opened.bytes_ = std::move(bytes);
    } else {
        opened.is_packed_ = true;
        status = rbk_unpack(bytes.data(), bytes.size(), opened.bytes_.data(), opened.bytes_.size());
    }
    if (status == RBK_OK)
        status = rbk_open(opened.bytes_.data(), opened.bytes_.size(), RBK_OPEN_CHECKSUM, &opened.asset_);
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
    std::vector<std::string> searched_folders;
    std::optional<Value> document = recipe_document(inputs, files, diagnostics, &searched_folders);
    if (!document) return std::nullopt;
    overlay_recipe(*document, flags);
    std::optional<Recipe> recipe = read_recipe(*document, inputs.empty() ? "" : inputs[0], diagnostics);
    if (!recipe) return std::nullopt;
    recipe->searched_folders = std::move(searched_folders);
    const Diagnostics idle = apply_policy(find_idle_settings(*recipe), recipe->settings.lint);
    diagnostics.merge(idle);
    return idle.failed() ? std::nullopt : std::move(recipe);
}

std::optional<Prepared> prepare_recipe(const Recipe& recipe, DiskFiles& files, const Context& context,
                                       Diagnostics& found) {
    for (const std::string& path : recipe.allow_read) files.allow(path);
    std::vector<Source> sources;
    for (size_t index = 0, count = source_files(recipe.settings).size(); index < count; ++index) {
        if (auto source = import_input(recipe.settings, index, files, found)) sources.push_back(std::move(*source));
    }
    return found.failed() ? std::nullopt : prepare(std::move(sources), recipe.settings, context, found);
}

std::optional<Bytes> bake_recipe(const Recipe& recipe, DiskFiles& files, const Context& context,
                                 Diagnostics& diagnostics, Scene* rig) {
    if (recipe.settings.play.libraries.size() < recipe.settings.play.library_files.size()) {
        Recipe whole = recipe;
        if (!load_libraries(whole, files, context, diagnostics)) return std::nullopt;
        return bake_recipe(whole, files, context, diagnostics, rig);
    }
    Diagnostics found;
    std::optional<Prepared> prepared = prepare_recipe(recipe, files, context, found);
    std::optional<Bytes> bytes = prepared ? bake(*prepared, recipe.settings, context, found) : std::nullopt;
    if (bytes && recipe.settings.inputs.empty() && !holds_physics(*bytes)) {
        found.warn(codes::kNoAssets, {recipe.settings.name},
                   "it has neither inputs nor physics, so the asset is empty; list its files under \"inputs\"");
    }
    if (prepared && rig) *rig = std::move(prepared->rig);
    // Judged last, so that a warning which the settings deny does not hide what else there is to find.
    found = apply_policy(found, recipe.settings.lint);
    diagnostics.merge(found);
    return found.failed() ? std::nullopt : std::move(bytes);
}

bool watch_searched_folders(std::span<const std::string> folders, const LintSettings& policy, const std::string& output,
                            const std::string& depfile, std::vector<std::string>& prerequisites,
                            Diagnostics& diagnostics) {
    Diagnostics found;
    for (const std::string& folder : std::set(folders.begin(), folders.end())) {
        const auto holds = [&](const std::string& file) { return folder_of(relative_path(file, folder)).empty(); };
        if (holds(output) || holds(depfile)) {
            found.note(codes::kNotApplied, {depfile},
                       fmt::format("it cannot watch '{}' for new inputs, since the bake writes there; write the output "
                                   "and the depfile elsewhere",
                                   folder));
        } else {
            prerequisites.push_back(folder);
        }
    }
    found = apply_policy(found, policy);
    diagnostics.merge(found);
    return !found.failed();
}

bool is_baked_file(const std::string& path) {
    return has_extension(path, ".rbk") || recognise(read_file_start(path, 4)) == Format::kRbk;
}

std::optional<OpenAsset> open_baked_file(const std::string& path, Diagnostics& diagnostics) {
    std::optional<Bytes> bytes = read_whole_file(path, diagnostics);
    return bytes ? OpenAsset::open(std::move(*bytes), path, diagnostics) : std::nullopt;
}

std::optional<LoadedAsset> load_asset(std::span<const std::string> inputs, const Value& flags, const Context& context,
                                      Diagnostics& diagnostics) {
    DiskFiles files;
    const bool baked = inputs.size() == 1 && is_baked_file(inputs[0]);
    std::optional<Recipe> recipe =
        baked ? read_recipe(flags, inputs[0], diagnostics) : load_recipe(inputs, flags, files, diagnostics);
    if (!recipe || !load_libraries(*recipe, files, context, diagnostics)) return std::nullopt;
    Scene rig;
    std::optional<Bytes> bytes =
        baked ? read_whole_file(inputs[0], diagnostics) : bake_recipe(*recipe, files, context, diagnostics, &rig);
    std::optional<OpenAsset> opened = bytes ? OpenAsset::open(std::move(*bytes), inputs[0], diagnostics) : std::nullopt;
    if (!opened) return std::nullopt;
    Diagnostics found;
    if (baked) check_libraries({inputs[0], opened->asset()}, recipe->settings.play.libraries, found);
    found = apply_policy(found, recipe->settings.lint);
    diagnostics.merge(found);
    if (found.failed()) return std::nullopt;
    return LoadedAsset{std::move(*recipe), std::move(*opened), std::move(rig)};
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
