#include "cli/asset/contents.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "bake/lint/stages.h"
#include "bake/mesh/stages.h"
#include "bake/rig/drawn.h"
#include "bake/rig/names.h"
#include "bake/unbake/for_players.h"
#include "cli/asset/idle_settings.h"
#include "cli/asset/libraries.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/play.h"
#include "formats/base/codes/run.h"
#include "formats/base/text.h"
#include "formats/scene/check.h"
#include "rbk/mesh.h"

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

// With a baked file of its skeleton, paths and physics.
std::optional<Contents> contents_of(Recipe recipe, std::optional<Prepared> prepared, Diagnostics& found) {
    Bytes bytes;
    rbk_asset checked;
    if (!prepared || !write_and_open(*prepared, bytes, checked, found)) return std::nullopt;
    check_libraries({recipe.settings.name, checked}, recipe.settings.play.libraries, found);
    std::optional<OpenAsset> cooked = OpenAsset::open(std::move(bytes), recipe.settings.name, found);
    if (!cooked) return std::nullopt;
    return Contents{std::move(recipe), std::move(prepared->rig), std::move(*cooked)};
}

void add_library_clips(Contents& contents, ContentsOptions options, const Context& context, Diagnostics& diagnostics) {
    if (!options.libraries) return;
    Scene& scene = contents.scene;
    for (const BakedFile& library : contents.recipe.settings.play.libraries) {
        const LibraryBinding binding({"", contents.cooked.asset()}, library);
        const std::vector<BakedMotion> motions = unbake_motions(library.asset);
        const std::vector<std::string> own = names_of(scene.clips);
        const std::set<std::string> taken(own.begin(), own.end());
        Scene played{.file = scene.file, .metres_per_unit = 1, .nodes = scene.nodes, .morphs = scene.morphs};
        std::vector<rbk_clip> handles;
        contents.motions.resize(scene.clips.size());
        for (uint32_t index = 0; binding.get() && index < motions.size(); ++index) {
            const char* name = rbk_name(&library.asset, RBK_CLIP, index);
            rbk_clip handle;
            if (taken.contains(name) || rbk_binding_clip(binding.get(), index, &handle) != RBK_OK) continue;
            handles.push_back(handle);
            played.clips.push_back({name});
            contents.motions.push_back(motions[index]);
        }
        context.parallel_for(handles.size(), [&](size_t i) {
            played.clips[i] = unbake_clip(handles[i], scene, played.clips[i].name, options.in_place);
            played.clips[i].file = library.name;
        });
        // The runtime checks a file's structure, but not its numbers.
        if (!check_scene(played, diagnostics)) return;
        std::ranges::move(played.clips, std::back_inserter(scene.clips));
    }
}

// Applies the policy, and drops the meshes that only served to measure.
std::optional<Contents> finished(std::optional<Contents> contents, const Settings& settings, const Diagnostics& found,
                                 Diagnostics& diagnostics) {
    const Diagnostics judged = apply_policy(found, settings.lint);
    diagnostics.merge(judged);
    if (!contents || judged.failed()) return std::nullopt;
    if (!settings.meshes) {
        contents->scene.meshes.clear();
        contents->scene.materials.clear();
        contents->scene.images.clear();
    }
    return contents;
}

std::optional<Contents> load_authored(std::span<const std::string> inputs, const Invocation& invocation,
                                      ContentsOptions options, Diagnostics& diagnostics) {
    DiskFiles files;
    std::vector<std::string> left_out;
    std::optional<Recipe> recipe = load_recipe(inputs, invocation.settings, files, diagnostics);
    if (recipe) recipe = as_authored(*recipe, left_out, diagnostics);
    if (!recipe || !load_libraries(*recipe, files, invocation.context, diagnostics)) return std::nullopt;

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
    std::optional<Contents> contents = contents_of(*recipe, std::move(prepared), found);
    if (contents) add_library_clips(*contents, options, invocation.context, found);
    return finished(std::move(contents), recipe->settings, found, diagnostics);
}

std::optional<Contents> load_played(std::span<const std::string> inputs, const Invocation& invocation,
                                    ContentsOptions options, Diagnostics& diagnostics) {
    std::optional<LoadedAsset> loaded = load_asset(inputs, invocation.settings, invocation.context, diagnostics);
    if (!loaded) return std::nullopt;
    const rbk_asset& asset = loaded->opened.asset();
    if (const uint32_t levels = std::max(1u, rbk_level_count(&asset)); options.level >= levels) {
        diagnostics.error(
            codes::kBadValue, {inputs[0]},
            fmt::format("it has {} of detail, counted from 0; choose another --level, or add some with --levels",
                        counted(levels, "level")));
        return std::nullopt;
    }
    Scene scene = unbake_scene(asset, invocation.context, options);
    scene.file = loaded->rig.file.empty() ? inputs[0] : loaded->rig.file;
    for (Clip& clip : scene.clips) clip.file = scene.file;
    for (size_t i = 0; i < std::min(scene.images.size(), loaded->rig.images.size()); ++i) {
        if (loaded->rig.images[i].is_beside) scene.images[i].bytes = std::move(loaded->rig.images[i].bytes);
    }
    // The runtime checks a file's structure, but not its numbers.
    if (!check_scene(scene, diagnostics)) return std::nullopt;
    std::vector<BakedMotion> motions = unbake_motions(asset);
    Contents contents{std::move(loaded->recipe), std::move(scene), std::move(loaded->opened), std::move(motions)};
    const uint64_t errors = diagnostics.error_count();
    add_library_clips(contents, options, invocation.context, diagnostics);
    return diagnostics.error_count() == errors ? std::optional(std::move(contents)) : std::nullopt;
}

std::optional<Contents> round_contents(std::optional<Contents> contents, const Settings& settings,
                                       const Context& context, Diagnostics& found, Diagnostics& diagnostics) {
    if (contents && !found.failed()) contents->rotations = compact(contents->scene, settings, context, found);
    return finished(std::move(contents), settings, found, diagnostics);
}

std::optional<Contents> compact_baked(std::span<const std::string> inputs, const Invocation& invocation,
                                      ContentsOptions options, Diagnostics& diagnostics) {
    std::optional<Contents> contents = load_played(inputs, invocation, options, diagnostics);
    if (!contents) return std::nullopt;
    const Settings settings = contents->recipe.settings;
    Diagnostics found;
    repair_weights(contents->scene, invocation.context, found);
    return round_contents(std::move(contents), settings, invocation.context, found, diagnostics);
}

std::optional<Contents> compact_sources(std::span<const std::string> inputs, const Invocation& invocation,
                                        ContentsOptions options, Diagnostics& diagnostics) {
    DiskFiles files;
    const Context& context = invocation.context;
    std::optional<Recipe> recipe = load_recipe(inputs, invocation.settings, files, diagnostics);
    if (!recipe || !load_libraries(*recipe, files, context, diagnostics)) return std::nullopt;
    Diagnostics found = find_settings_lost_in_gltf(*recipe, options.level > 0);
    std::optional<Prepared> prepared = prepare_recipe(*recipe, files, context, found);
    const std::vector<MotionSettings> motion = prepared ? prepared->motion : std::vector<MotionSettings>();
    std::optional<Contents> contents = contents_of(*recipe, std::move(prepared), found);
    if (contents)
        contents->motions =
            separate_motion(contents->scene, motion, recipe->settings, options.in_place, context, found);
    if (contents && !found.failed()) add_library_clips(*contents, options, context, found);
    if (contents && options.level > 0 && !found.failed()) {
        // Only a bake makes levels of detail. What it finds on the way has been said.
        Diagnostics again;
        std::optional<Contents> played = load_played(inputs, invocation, options, again);
        if (!played) return diagnostics.merge(again), std::nullopt;
        contents->scene.skins = std::move(played->scene.skins);
        contents->scene.meshes = std::move(played->scene.meshes);
        repair_weights(contents->scene, context, again);
    }
    return round_contents(std::move(contents), recipe->settings, context, found, diagnostics);
}

}  // namespace

std::optional<Contents> load_contents(std::span<const std::string> inputs, const Invocation& invocation,
                                      SourceForm form, Diagnostics& diagnostics, ContentsOptions options) {
    const bool baked = inputs.size() == 1 && is_baked_file(inputs[0]);
    if (form == SourceForm::kCompact)
        return (baked ? compact_baked : compact_sources)(inputs, invocation, options, diagnostics);
    if (form == SourceForm::kAuthored && !baked) return load_authored(inputs, invocation, options, diagnostics);
    return load_played(inputs, invocation, options, diagnostics);
}

}  // namespace rigbake
