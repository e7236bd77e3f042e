#include "cli/asset/idle_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bake/lint/stages.h"
#include "cli/asset/inputs.h"
#include "formats/base/codes/run.h"
#include "formats/base/fields.h"

namespace rigbake {
namespace {

struct Dependence {
    const char* key;
    std::vector<const char*> needs;  ///< Any one of them.
};

// Whether a setting is there and on, for the whole asset or for any clip.
bool is_in_use(const Value& document, const char* key) {
    const auto on = [&](const Value& in) { return in.contains(key) && in[key] != Value(false) && in[key] != "none"; };
    return on(document) ||
           std::ranges::any_of(document["per_clip"].members(), [&](const Member& clip) { return on(clip.value); });
}

template <class Part>
bool has_key(std::string_view key) {
    return schema_of<Part>()["properties"].contains(key);
}

// What must be added or left out for the setting to count; empty if it does.
std::string cure_for_idle(const std::string& key, const Recipe& recipe) {
    static const Dependence kDependences[] = {{"root_joint", {"root_motion", "in_place"}},
                                              {"root_steady", {"root_motion", "in_place"}},
                                              {"root_centre", {"root_motion", "in_place"}},
                                              {"additive_time", {"additive_base"}},
                                              {"crowd_rate", {"crowd"}},
                                              {"keep_uv_seams", {"levels", "simplify"}}};
    // Paths have a tolerance too, and pruning changes the skeleton.
    if (key == "tolerance" || key == "prune_joints" || key == "keep_joints") return "";
    if (key == "retarget" && recipe.settings.inputs.size() < 2) return "without a later input";
    if (!recipe.settings.clips && (has_key<ClipSettings>(key) || key == "per_clip")) return "with --no-clips";
    if (!recipe.settings.meshes && (has_key<MeshSettings>(key) || has_key<TextureSettings>(key)))
        return "with --no-meshes";
    for (const Dependence& each : kDependences) {
        const auto in_use = [&](const char* needed) { return is_in_use(recipe.document, needed); };
        if (key == each.key && std::ranges::none_of(each.needs, in_use)) return "without " + flag_for({each.needs[0]});
    }
    return "";
}

}  // namespace

std::string flag_for(const Member& setting) {
    std::string flag = (setting.value == Value(false) ? "--no-" : "--") + setting.key;
    std::ranges::replace(flag, '_', '-');
    return flag;
}

Diagnostics find_idle_settings(const Recipe& recipe) {
    Diagnostics found;
    for (const Member& setting : recipe.document.members()) {
        const std::string cure = cure_for_idle(setting.key, recipe);
        if (cure.empty()) continue;
        found.note(codes::kNotApplied, {recipe.settings.name, "", setting.value.line()},
                   fmt::format("{} has no effect {}; change one or the other", flag_for(setting), cure));
    }
    return found;
}

Diagnostics find_settings_lost_in_gltf(const Recipe& recipe, bool takes_a_level) {
    static const std::set<std::string> kKept{"mesh_tolerance", "max_influences", "fit_weights", "prune_joints",
                                             "keep_joints"};
    Diagnostics found;
    for (const Member& setting : recipe.document.members()) {
        const std::string& key = setting.key;
        const bool lost = (has_key<PlaySettings>(key) && key != "library") || has_key<CrowdSettings>(key) ||
                          key.starts_with("additive") || key == "pack" || key == "texture_folder" ||
                          (has_key<LintSettings>(key) && !is_policy_setting(key)) ||
                          (has_key<MeshSettings>(key) && !kKept.contains(key) && !takes_a_level);
        if (!lost) continue;
        found.note(codes::kNotApplied, {recipe.settings.name, "", setting.value.line()},
                   fmt::format("{} has no effect on a compact glTF; {}", flag_for(setting),
                               key == "levels" ? "choose one with --level" : "it is for `rigbake bake`"));
    }
    return found;
}

Diagnostics find_idle_flags(std::string_view command, std::span<const std::string> inputs, const Value& flags) {
    Diagnostics found;
    if (flags.members().empty()) return found;
    const bool validates = command == "validate";
    // The other commands refuse settings with a baked file.
    const bool all_baked = (validates || command == "diff") && std::ranges::all_of(inputs, is_baked_file);
    for (const Member& flag : flags.members()) {
        const bool judges_baked = has_key<LintSettings>(flag.key) || flag.key == "check_intersections";
        if (all_baked && !is_policy_setting(flag.key) && !(validates && judges_baked)) {
            found.note(codes::kNotApplied, {},
                       fmt::format("{} has no effect on baked files; give it with their sources", flag_for(flag)));
        } else if (!validates && (flag.key == "reference_skeleton" || flag.key == "max_volume_loss")) {
            found.note(codes::kNotApplied, {},
                       fmt::format("{} has no effect here; give it to `rigbake validate`", flag_for(flag)));
        }
    }
    return apply_policy(found, read_recipe(flags, "", found).value_or(Recipe{}).settings.lint);
}

}  // namespace rigbake
