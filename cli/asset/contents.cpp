#include "cli/asset/contents.h"

#include <fmt/format.h>

#include "bake/lint/stages.h"
#include "bake/rig/drawn.h"
#include "bake/unbake/unbake.h"
#include "cli/asset/idle_settings.h"
#include "formats/base/codes/play.h"
#include "formats/base/codes/run.h"
#include "formats/scene/check.h"

namespace rigbake {
namespace {

// The recipe without the settings that edit or compress, whose flags are added to `left_out`.
std::optional<Recipe> as_authored(const Recipe& whole, std::vector<std::string>& left_out, Diagnostics& diagnostics) {
    Value document = Value::object();
    for (const Member& setting : whole.document.members()) {
        const bool names_files = setting.key == "inputs" || setting.key == "output" || setting.key == "allow_read";
        if (names_files || role_of_setting(setting.key) == SettingRole::kAssembles) {
            document.append(setting.key, setting.value);
        } else {
            left_out.push_back(flag_for(setting));
        }
    }
    std::optional<Recipe> recipe = read_recipe(document, whole.settings.name, diagnostics);
    if (!recipe) return std::nullopt;
    // Paths have no form but the baked one, so they keep their tolerance.
    recipe->settings.clip.codec.tolerance_metres = whole.settings.clip.codec.tolerance_metres;
    // Its cure is one of the settings that were left out.
    recipe->settings.lint.allow.emplace_back(codes::kStartsLate.name);
    return recipe;
}

std::optional<Contents> load_authored(std::span<const std::string> inputs, const Invocation& invocation,
                                      Diagnostics& diagnostics) {
    DiskFiles files;
    std::vector<std::string> left_out;
    std::optional<Recipe> recipe = load_recipe(inputs, invocation.settings, files, diagnostics);
    if (recipe) recipe = as_authored(*recipe, left_out, diagnostics);
    if (!recipe) return std::nullopt;

    Diagnostics found;
    std::optional<Prepared> prepared = prepare_recipe(*recipe, files, invocation.context, found);
    if (prepared && prepared->rig.clips.empty() && !prepared->asset.paths.paths.empty())
        std::erase(left_out, "--tolerance");
    if (!left_out.empty()) {
        found.note(codes::kNotApplied, {inputs[0]},
                   fmt::format("the sources are taken as they were authored, without {}; to apply every setting, use "
                               "`export --as-baked`, or bake first",
                               fmt::join(left_out, ", ")));
    }
    if (prepared) drop_coarser_levels(prepared->rig, "only a baked file holds levels", found);
    Bytes bytes;
    if (rbk_asset checked; prepared) {
        prepared->asset.play = {};  // it refers to clips, and this file has none
        write_and_open(*prepared, bytes, checked, found);
    }
    found = apply_policy(found, recipe->settings.lint);
    diagnostics.merge(found);
    if (!prepared || found.failed()) return std::nullopt;
    std::optional<OpenAsset> cooked = OpenAsset::open(std::move(bytes), inputs[0], diagnostics);
    if (!cooked) return std::nullopt;
    Scene& rig = prepared->rig;
    if (!recipe->settings.meshes) {
        rig.meshes.clear();
        rig.materials.clear();
        rig.images.clear();
    }
    return Contents{std::move(*recipe), std::move(rig), std::move(*cooked)};
}

}  // namespace

std::optional<Contents> load_contents(std::span<const std::string> inputs, const Invocation& invocation,
                                      SourceForm form, Diagnostics& diagnostics) {
    const bool baked = inputs.size() == 1 && is_baked_file(inputs[0]);
    if (!baked && form == SourceForm::kAuthored) return load_authored(inputs, invocation, diagnostics);
    std::optional<LoadedAsset> loaded = load_asset(inputs, invocation.settings, invocation.context, diagnostics);
    if (!loaded) return std::nullopt;
    Scene scene = unbake_scene(loaded->opened.asset(), invocation.context);
    scene.file = baked ? inputs[0] : loaded->rig.file;
    // The runtime checks a file's structure, but not its numbers.
    if (!check_scene(scene, diagnostics)) return std::nullopt;
    return Contents{std::move(loaded->recipe), std::move(scene), std::move(loaded->opened)};
}

}  // namespace rigbake
