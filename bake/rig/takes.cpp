#include "bake/rig/takes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/rig/names.h"
#include "formats/base/codes/rig.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// `nodes` holds the scene's names in lower case, since Blender calls an object's first action "CubeAction".
bool is_made_up(std::string_view part, const std::set<std::string>& nodes) {
    constexpr std::string_view kMadeUp[] = {"cinema_4d_main",
                                            "cinema_4d_principal",
                                            "cinema_4d_basis",
                                            "c4d animation take",
                                            "main",
                                            "base layer",
                                            "base stack",
                                            "baseanimation",
                                            "animlayer",
                                            "anim_stack",
                                            "motion",
                                            "maya_animation",
                                            "mocap",
                                            "take_default",
                                            "unreal_take",
                                            "new animation",
                                            "untitled",
                                            "unnamed",
                                            "<untitled>",
                                            "timeline",
                                            "nlatrack",
                                            "keyaction"};
    std::string name = lower_case(part);
    name.resize(name.find_last_not_of("0123456789 ._") + 1);
    constexpr std::string_view kAction = "action";
    return is_meaningless_clip_name(part) || std::ranges::count(kMadeUp, name) > 0 ||
           (name.ends_with(kAction) && nodes.contains(name.substr(0, name.size() - kAction.size())));
}

std::string_view after_at_sign(std::string_view name) {
    return name.ends_with('@') ? name : name.substr(name.rfind('@') + 1);
}

// Blender joins the object, the action and the layer with bars, and does so again on each trip. Empty if no part is
// the artist's.
std::string artists_name(std::string_view name, const std::set<std::string>& nodes) {
    if (name.starts_with("AnimStack::")) name.remove_prefix(name.find(':') + 2);
    name.remove_prefix(name.find('|') + 1);
    for (bool last = true; !name.empty(); last = false) {
        const size_t start = name.rfind('|') + 1;
        const std::string_view part = after_at_sign(trimmed(name.substr(start)));
        if (!is_made_up(part, nodes) && (last || !nodes.contains(lower_case(part)))) return std::string(part);
        name = name.substr(0, std::max<size_t>(start, 1) - 1);
    }
    return {};
}

// The name that each clip has once repeats have their suffixes.
std::vector<std::string> settled_names(const Scene& rig) {
    Scene names;
    for (const Clip& clip : rig.clips) names.clips.push_back({clip.name});
    Diagnostics said_later;
    settle_clip_names(names, said_later);
    return names_of(names.clips);
}

}  // namespace

void tidy_clip_names(Scene& scene) {
    std::set<std::string> nodes, taken;
    for (const Node& node : scene.nodes) nodes.insert(lower_case(node.name));
    const std::string stem = valid_utf8(file_stem(scene.file)), own(after_at_sign(stem));
    const bool named_by_file = own != stem && std::ranges::count(scene.clips, false, &Clip::empty_take) <= 1;
    std::vector<std::string> names;
    std::map<std::string, size_t> uses;
    for (const Clip& clip : scene.clips) {
        names.push_back(named_by_file ? "" : artists_name(clip.name, nodes));
        if (!clip.empty_take) ++uses[names.back()], taken.insert(names.back());
    }
    const bool all_empty = uses.empty();
    for (size_t i = 0; i < names.size(); ++i) {
        Clip& clip = scene.clips[i];
        if ((clip.empty_take && !all_empty) || (!names[i].empty() && uses[names[i]] > 1)) continue;
        clip.former_name = clip.name.empty() ? fmt::format("clip_{}", i) : clip.name;
        clip.name = names[i].empty() ? claim_name(own, taken) : names[i];
    }
}

void mark_merged_takes(Scene& rig, const Scene& later) {
    if (rig.clips.size() < later.clips.size()) return;
    const bool only_poses = std::ranges::all_of(later.clips, &Clip::empty_take);
    Clip* merged = rig.clips.data() + rig.clips.size() - later.clips.size();
    for (const Clip& source : later.clips) {
        merged->empty_take = source.empty_take && !only_poses;
        merged->former_name = source.former_name;
        if (!source.former_name.empty()) merged->name = source.name;
        ++merged;
    }
}

void drop_empty_takes(Scene& rig, std::span<const std::string> asked_for, std::span<const std::string> skipped,
                      Diagnostics& diagnostics) {
    if (std::ranges::none_of(rig.clips, &Clip::empty_take)) return;
    const std::vector<std::string> names = settled_names(rig);
    const std::set<std::string> asked(asked_for.begin(), asked_for.end());
    // A name that passes from an empty take to a clip means the clip, unless that is asked for by its suffix too.
    std::set<std::string> passed_on;
    for (size_t i = 0; i < names.size(); ++i) {
        if (!rig.clips[i].empty_take && !asked.contains(names[i])) passed_on.insert(rig.clips[i].name);
    }
    const auto plain = [](std::span<const std::string> patterns) {
        std::vector<std::string> found;
        std::ranges::remove_copy_if(patterns, std::back_inserter(found), is_wildcard);
        return found;
    };
    const std::vector<bool> is_asked = named_by_any(plain(asked_for), names),
                            is_skipped = named_by_any(plain(skipped), names);
    std::vector<Clip> kept;
    for (size_t i = 0; i < names.size(); ++i) {
        Clip& clip = rig.clips[i];
        if (clip.empty_take && !is_skipped[i] && (!is_asked[i] || passed_on.contains(names[i]))) {
            diagnostics.note(codes::kEmptyTake, {clip.file, fmt::format("clip '{}'", names[i])},
                             "is a take without keys, and is left out");
            continue;
        }
        if (names[i] != clip.name) clip.former_name = names[i];
        kept.push_back(std::move(clip));
    }
    rig.clips = std::move(kept);
}

}  // namespace rigbake
