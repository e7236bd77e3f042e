#include "formats/scene/levels.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "formats/base/codes/scene.h"
#include "formats/base/text.h"

namespace rigbake {

std::vector<uint32_t> parents_first(const Scene& scene) {
    std::vector<std::vector<uint32_t>> children(scene.nodes.size());
    std::vector<uint32_t> order;
    for (uint32_t node = 0; node < scene.nodes.size(); ++node) {
        (scene.nodes[node].parent == kNone ? order : children[scene.nodes[node].parent]).push_back(node);
    }
    for (size_t i = 0; i < order.size(); ++i) {
        const std::vector<uint32_t>& below = children[order[i]];
        order.insert(order.end(), below.begin(), below.end());
    }
    return order;
}

void assign_levels(Scene& scene, std::span<const LevelGroup> groups) {
    if (groups.empty()) return;
    struct Levels {
        size_t first = 0, last = kLastLevel;
        void narrow_to(Levels other) { *this = {std::max(first, other.first), std::min(last, other.last)}; }
    };
    std::vector<Levels> levels(scene.nodes.size());
    for (const LevelGroup& group : groups) {
        for (size_t i = 0; i < group.size(); ++i)
            levels[group[i]].narrow_to({i, i + 1 < group.size() ? i : kLastLevel});
    }
    for (const uint32_t node : parents_first(scene)) {
        if (scene.nodes[node].parent != kNone) levels[node].narrow_to(levels[scene.nodes[node].parent]);
    }
    for (Mesh& mesh : scene.meshes) {
        const auto [first, last] = levels[mesh.node];
        mesh.hidden = mesh.hidden || first > last;
        mesh.first_level = static_cast<uint8_t>(std::min(first, last));
        mesh.last_level = static_cast<uint8_t>(last);
    }
}

std::optional<uint32_t> level_in_name(std::string_view name) {
    const size_t digits = name.find_last_not_of("0123456789") + 1;
    const std::string before = lower_case(name.substr(0, digits));
    uint32_t level = 0;
    const bool numbered = std::from_chars(name.data() + digits, name.data() + name.size(), level).ec == std::errc{};
    return numbered && (before.ends_with("_lod") || before == "lod" || before == "lod_") ? std::optional(level)
                                                                                         : std::nullopt;
}

void assign_levels_by_name(Scene& scene, Diagnostics& diagnostics) {
    if (std::ranges::any_of(scene.meshes, &Mesh::first_level)) return;
    std::map<std::pair<uint32_t, std::string>, std::multimap<uint32_t, uint32_t>> families;  // By parent and stem.
    for (uint32_t node = 0; node < scene.nodes.size(); ++node) {
        const std::string& name = scene.nodes[node].name;
        const std::optional<uint32_t> level = level_in_name(name);
        if (!level) continue;
        families[{scene.nodes[node].parent, name.substr(0, name.find_last_not_of("0123456789") + 1)}].emplace(*level,
                                                                                                              node);
    }
    std::vector<LevelGroup> groups;
    std::vector<std::string> names;
    for (const auto& [key, family] : families) {
        const auto repeats = [](const auto& a, const auto& b) { return a.first == b.first; };
        if (family.size() < 2 || std::ranges::adjacent_find(family, repeats) != family.end()) continue;
        groups.emplace_back();
        for (const auto& [level, node] : family) groups.back().push_back(node);
        names.push_back(key.second + "*");
    }
    assign_levels(scene, groups);
    if (std::ranges::none_of(scene.meshes, &Mesh::first_level)) return;
    diagnostics.note(codes::kAuthoredLevels, {scene.file},
                     quoted_list(names) + " are taken as levels of detail; rename them if all should be drawn at once");
}

}  // namespace rigbake
