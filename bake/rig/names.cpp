#include "bake/rig/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "formats/base/codes/rig.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// Returns the names that were repeated.
template <class Named>
std::vector<std::string> make_names_unique(std::vector<Named>& items, std::string_view unnamed_prefix) {
    std::set<std::string> taken, seen, repeated;
    for (Named& item : items) taken.insert(item.name = valid_utf8(item.name));
    for (size_t i = 0; i < items.size(); ++i) {
        std::string& name = items[i].name;
        if (name.empty()) {
            name = claim_name(fmt::format("{}_{}", unnamed_prefix, i), taken);
        } else if (!seen.insert(name).second) {
            repeated.insert(name);
            name = claim_name(name, taken);
        }
    }
    return {repeated.begin(), repeated.end()};
}

void warn_of_repeats(std::span<const std::string> repeated, std::string_view kind, const Scene& scene,
                     Diagnostics& diagnostics) {
    if (repeated.empty()) return;
    diagnostics.warn(codes::kRepeatedName, {scene.file},
                     fmt::format("several {} are named {}, so the later ones end in _2, _3 and so on; rename them",
                                 kind, quoted_list(repeated)));
}

// Blender names a rigid part after its bone. The joint is what clips and games look for, so it keeps the name.
void rename_parts_named_after_joints(Scene& scene, Diagnostics& diagnostics) {
    std::vector<bool> is_part(scene.nodes.size());
    for (const Mesh& mesh : scene.meshes) is_part[mesh.node] = true;
    std::set<std::string> joints, taken;
    for (size_t node = 0; node < scene.nodes.size(); ++node) {
        taken.insert(scene.nodes[node].name);
        if (!is_part[node]) joints.insert(scene.nodes[node].name);
    }
    std::vector<std::string> renamed;
    for (size_t node = 0; node < scene.nodes.size(); ++node) {
        std::string& name = scene.nodes[node].name;
        if (is_part[node] && !name.empty() && joints.contains(name)) renamed.push_back(name = claim_name(name, taken));
    }
    if (renamed.empty()) return;
    diagnostics.note(codes::kRepeatedName, {scene.file},
                     "mesh nodes that share a joint's name became " + quoted_list(renamed));
}

// Meshes of one face usually share their morphs' names, so those are told apart by their node, without a warning.
void settle_morph_names(Scene& scene) {
    std::map<std::string, size_t> uses;
    for (const Morph& morph : scene.morphs) ++uses[morph.name];
    for (Morph& morph : scene.morphs) {
        if (!morph.name.empty() && uses[morph.name] > 1) morph.name = scene.nodes[morph.node].name + "/" + morph.name;
    }
    make_names_unique(scene.morphs, "morph");
}

}  // namespace

void settle_names(Scene& scene, std::span<const NamePair> joint_names, Diagnostics& diagnostics) {
    std::map<std::string, std::string> new_names;
    for (const NamePair& pair : joint_names) new_names[pair.from] = pair.to;
    for (Node& node : scene.nodes) {
        if (const auto found = new_names.find(node.name); found != new_names.end()) node.name = found->second;
    }
    rename_parts_named_after_joints(scene, diagnostics);
    warn_of_repeats(make_names_unique(scene.nodes, "node"), "nodes", scene, diagnostics);
    settle_morph_names(scene);
    settle_clip_names(scene, diagnostics);
    for (Mesh& mesh : scene.meshes) mesh.name = mesh.name.empty() ? scene.nodes[mesh.node].name : valid_utf8(mesh.name);
    for (Skin& skin : scene.skins) skin.name = valid_utf8(skin.name);
    for (Material& material : scene.materials) material.name = valid_utf8(material.name);
    for (Image& image : scene.images) image.name = valid_utf8(image.name);
}

void settle_clip_names(Scene& scene, Diagnostics& diagnostics) {
    warn_of_repeats(make_names_unique(scene.clips, "clip"), "clips", scene, diagnostics);
}

bool is_meaningless_clip_name(std::string_view name) {
    constexpr std::string_view kMadeUp[] = {"",          "take",      "clip",      "anim",           "animation",
                                            "animstack", "action",    "scene",     "armatureaction", "unreal take",
                                            "default",   "baselayer", "layer",     "default take",   "all animations",
                                            "armature",  "rig",       "mixamo.com"};
    const std::string lower = lower_case(name);
    // Blender joins the object, the take and the layer with bars.
    for (size_t start = 0; start <= lower.size();) {
        const size_t end = std::min(lower.find('|', start), lower.size());
        std::string_view part = std::string_view(lower).substr(start, end - start);
        part = part.substr(0, part.find_last_not_of("0123456789 ._") + 1);
        if (std::find(std::begin(kMadeUp), std::end(kMadeUp), part) == std::end(kMadeUp)) return false;
        start = end + 1;
    }
    return true;
}

std::string bare_joint_name(std::string_view name) {
    std::string bare = lower_case(name.substr(name.find_last_of(":|") + 1));
    // Exporters that cannot write a colon leave "mixamorig_Hips", "mixamorig1_Hips" or "mixamorigHips".
    constexpr std::string_view kMixamo = "mixamorig";
    if (bare.starts_with(kMixamo)) bare.erase(0, bare.find_first_not_of("0123456789_", kMixamo.size()));
    return bare;
}

}  // namespace rigbake
