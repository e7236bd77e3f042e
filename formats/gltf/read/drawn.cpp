// What is drawn: the default scene, KHR_node_visibility and MSFT_lod.
#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/gltf.h"
#include "formats/base/codes/scene.h"
#include "formats/base/text.h"
#include "formats/gltf/read/file.h"
#include "formats/scene/levels.h"

namespace rigbake::gltf {
namespace {

// A coarser level is a root that is in no scene, and takes the place of the node that lists it.
std::vector<LevelGroup> read_level_groups(const File& file, Scene& scene) {
    std::vector<LevelGroup> groups;
    std::vector<bool> taken(scene.nodes.size());
    for (uint32_t node = 0; node < file.json["nodes"].items().size(); ++node) {
        LevelGroup group{node};
        for (const Value& id : file.json["nodes"][node]["extensions"]["MSFT_lod"]["ids"].items()) {
            const auto level = static_cast<uint32_t>(whole(id));
            if (level == node || taken[level]) {
                file.diagnostics.warn(codes::kUnusedData, file.at(label("node", scene.nodes[node].name, node)),
                                      "one of its levels of detail is in use already, and is left out; give each "
                                      "level a node of its own");
                continue;
            }
            taken[level] = true;
            group.push_back(level);
            if (scene.nodes[level].parent == kNone) scene.nodes[level].parent = scene.nodes[node].parent;
        }
        if (group.size() > 1) groups.push_back(std::move(group));
    }
    return groups;
}

// A node that some clip may show counts as visible, since a baked mesh cannot appear later.
std::vector<bool> invisible_nodes(const File& file, size_t count) {
    std::set<std::string_view> animated;
    for (const Value& animation : file.json["animations"].items()) {
        for (const Value& channel : animation["channels"].items()) {
            animated.insert(channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"].text());
        }
    }
    std::vector<bool> invisible(count);
    for (size_t node = 0; node < count; ++node) {
        invisible[node] = file.json["nodes"][node]["extensions"]["KHR_node_visibility"]["visible"] == Value(false) &&
                          !animated.contains(fmt::format("/nodes/{}/extensions/KHR_node_visibility/visible", node));
    }
    return invisible;
}

// Marks the descendants of marked nodes too.
void hand_down(const Scene& scene, std::span<const uint32_t> order, std::vector<bool>& marked) {
    for (const uint32_t node : order) {
        if (scene.nodes[node].parent != kNone && marked[scene.nodes[node].parent]) marked[node] = true;
    }
}

void note_unplaced_meshes(const File& file) {
    std::vector<bool> placed(file.model.meshes.size());
    for (const tinygltf::Node& node : file.model.nodes) {
        if (node.mesh >= 0) placed[node.mesh] = true;
    }
    for (size_t mesh = 0; mesh < placed.size(); ++mesh) {
        if (placed[mesh]) continue;
        file.diagnostics.note(codes::kUnusedData, file.at(label("mesh", file.model.meshes[mesh].name, mesh)),
                              "no node places it, so it is left out");
    }
}

}  // namespace

std::vector<bool> mark_undrawn(const File& file, Scene& scene) {
    const size_t count = scene.nodes.size(), chosen = whole(file.json["scene"]);
    const std::vector<LevelGroup> groups = read_level_groups(file, scene);
    const std::vector<uint32_t> order = parents_first(scene);
    const std::vector<Value>& scenes = file.json["scenes"].items();
    // A file without a scene, or with an empty one, is a collection of things, and all of them count.
    const std::vector<Value>& roots = file.json["scenes"][chosen]["nodes"].items();
    std::vector<bool> shown(count, roots.empty()), invisible = invisible_nodes(file, count), elsewhere(count);
    for (const Value& root : roots) shown[whole(root)] = true;
    hand_down(scene, order, shown);
    for (const LevelGroup& group : groups) {
        for (const uint32_t level : group) {
            shown[level] = shown[group[0]];
            invisible[level] = invisible[level] || invisible[group[0]];
        }
    }
    hand_down(scene, order, shown);
    hand_down(scene, order, invisible);
    for (Mesh& mesh : scene.meshes) mesh.hidden = !shown[mesh.node] || invisible[mesh.node];
    for (size_t node = 0; node < count; ++node) {
        Node& own = scene.nodes[node];
        if (!shown[node]) own.camera.reset(), own.light.reset();
        if (invisible[node] && own.light) own.light->intensity = 0;
    }
    assign_levels(scene, groups);

    std::vector<std::string> others;
    for (size_t i = 0; i < scenes.size(); ++i) {
        bool adds = false;
        for (const Value& root : scenes[i]["nodes"].items()) {
            if (!shown[whole(root)]) elsewhere[whole(root)] = adds = true;
        }
        if (adds) others.push_back(scenes[i]["name"].text().empty() ? fmt::format("#{}", i) : scenes[i]["name"].text());
    }
    if (!others.empty()) {
        file.diagnostics.note(codes::kNotDrawn, file.at(""),
                              fmt::format("only the default scene is drawn and collides, not {}", quoted_list(others)));
    }
    note_unplaced_meshes(file);
    hand_down(scene, order, elsewhere);
    for (size_t node = 0; node < count; ++node) elsewhere[node] = elsewhere[node] && !shown[node];
    return elsewhere;
}

}  // namespace rigbake::gltf
