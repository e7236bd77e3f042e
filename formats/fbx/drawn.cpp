#include "formats/fbx/drawn.h"

#include <algorithm>

#include "formats/base/text.h"
#include "formats/scene/levels.h"

namespace rigbake::fbx {
namespace {

// A node that some take shows counts as visible, since a baked mesh cannot appear later.
bool is_ever_visible(const Document& document, const Object& model) {
    if (model.properties.real("Visibility", 1) > 0) return true;
    for (const Link& link : model.sources) {
        if (link.property != "Visibility") continue;
        document.budget().steps.spend(link.object->sources.size());
        for (const Link& curve : link.object->sources) {
            const std::vector<double> values = curve.object->record["KeyValueFloat"].reals();
            if (std::ranges::any_of(values, [](double value) { return value > 0; })) return true;
        }
    }
    return false;
}

bool is_on_hidden_layer(const Object& model) {
    return std::ranges::any_of(model.targets, [](const Link& link) {
        return link.object->subtype == "DisplayLayer" && link.object->properties.integer("Show", 1) == 0;
    });
}

bool is_level_group(const Document& document, const Object& model) {
    return model.subtype == "LodGroup" || !document.children(model, "NodeAttribute", "LodGroup").empty();
}

// The group's children in order, or by their names' numbers if all have one. Collision meshes may lie among them.
LevelGroup levels_below(const Document& document, const Rig& rig, uint32_t group) {
    std::vector<std::pair<std::optional<uint32_t>, uint32_t>> children;
    for (const Object* child : document.children(*rig.nodes[group].object, "Model")) {
        const uint32_t node = rig.node_of[child->index];
        const std::string prefix = lower_case(child->name.substr(0, 4));
        const bool collides = prefix == "ucx_" || prefix == "ubx_" || prefix == "usp_" || prefix == "ucp_";
        if (node == kNone || rig.nodes[node].parent != group || collides) continue;
        children.emplace_back(level_in_name(child->name), node);
    }
    if (std::ranges::all_of(children, [](const auto& child) { return child.first.has_value(); })) {
        std::ranges::sort(children);
    }
    LevelGroup levels;
    for (const auto& [number, node] : children) levels.push_back(node);
    return levels;
}

}  // namespace

void mark_undrawn(const Document& document, const Rig& rig, Scene& scene) {
    std::vector<LevelGroup> groups;
    std::vector<bool> is_level(rig.nodes.size()), invisible(rig.nodes.size()), hidden(rig.nodes.size());
    for (uint32_t node = 0; node < rig.nodes.size(); ++node) {
        const Object& model = *rig.nodes[node].object;
        const uint32_t parent = rig.nodes[node].parent;
        if (is_level_group(document, model)) {
            for (const uint32_t level : groups.emplace_back(levels_below(document, rig, node))) is_level[level] = true;
        }
        // Blender hides an object alone, whatever it writes. `Show` is never handed down.
        const bool inherits = model.properties.integer("Visibility Inheritance", 1) != 0 && !document.from_blender();
        const bool shown = model.properties.integer("Show", 1) != 0;
        const bool visible = is_ever_visible(document, model) && !is_on_hidden_layer(model);
        // An editor hides all of a group's levels but the one that it is showing.
        invisible[node] = (!visible && !is_level[node]) || (inherits && parent != kNone && invisible[parent]);
        hidden[node] = invisible[node] || (!shown && !is_level[node]);
    }
    for (Mesh& mesh : scene.meshes) mesh.hidden = hidden[mesh.node];
    assign_levels(scene, groups);
}

}  // namespace rigbake::fbx
