// Drops the joints that move nothing.
#include "bake/mesh/prune.h"

#include <fmt/core.h>

#include <algorithm>

#include "bake/mesh/stages.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/mesh.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

bool check_kept_names(const Scene& rig, const MeshSettings& settings, Diagnostics& diagnostics) {
    std::vector<std::string> names;
    names.reserve(rig.nodes.size());
    for (const Node& node : rig.nodes) names.push_back(node.name);
    bool ok = true;
    for (const std::string& pattern : settings.keep_joints) {
        const auto matches = [&](const std::string& name) { return matches_wildcard(pattern, name); };
        if (std::any_of(names.begin(), names.end(), matches)) continue;
        ok = diagnostics.error(codes::kUnknownName, {rig.file, "keep_joints"},
                               fmt::format("no joint matches '{}'; {}", pattern, suggestion(pattern, names)));
    }
    return ok;
}

std::vector<bool> joints_in_use(const Scene& rig, const MeshSettings& settings, std::span<const std::string> needed) {
    std::vector<bool> used = joints_kept_by_name(rig, settings);
    const std::set<std::string> named(needed.begin(), needed.end());
    for (size_t joint = 0; joint < used.size(); ++joint)
        used[joint] = used[joint] || named.contains(rig.nodes[joint].name);
    for (const Morph& morph : rig.morphs) used[morph.node] = true;
    for (const Mesh& mesh : rig.meshes) {
        used[mesh.node] = true;
        if (mesh.skin == kNone) continue;
        for (const Influence influence : mesh.influences) {
            if (influence.weight > 0) used[rig.skins[mesh.skin].joints[influence.joint]] = true;
        }
    }
    mark_ancestors(rig, used);
    return used;
}

// Returns the new slot of each old one that is left.
std::vector<uint32_t> renumber_skin(Skin& skin, std::span<const uint32_t> joint_of) {
    std::vector<uint32_t> slot_of(skin.joints.size());
    uint32_t kept = 0;
    for (size_t slot = 0; slot < slot_of.size(); ++slot) {
        if (joint_of[skin.joints[slot]] == kNone) continue;
        skin.joints[kept] = joint_of[skin.joints[slot]];
        skin.inverse_bind[kept] = skin.inverse_bind[slot];
        slot_of[slot] = kept++;
    }
    skin.joints.resize(kept);
    skin.inverse_bind.resize(kept);
    return slot_of;
}

void renumber_joints(Scene& rig, std::span<const uint32_t> joint_of) {
    for (Node& node : rig.nodes) node.parent = node.parent == kNone ? kNone : joint_of[node.parent];
    for (Morph& morph : rig.morphs) morph.node = joint_of[morph.node];
    std::vector<std::vector<uint32_t>> slots_of;
    slots_of.reserve(rig.skins.size());
    for (Skin& skin : rig.skins) slots_of.push_back(renumber_skin(skin, joint_of));
    for (Mesh& mesh : rig.meshes) {
        mesh.node = joint_of[mesh.node];
        if (mesh.skin == kNone) continue;
        for (Influence& influence : mesh.influences) {
            if (influence.weight > 0) influence.joint = slots_of[mesh.skin][influence.joint];
        }
    }
    for (Clip& clip : rig.clips) {
        for (Track& track : clip.tracks) {
            if (track.property != Property::kWeight) track.target = joint_of[track.target];
        }
        std::erase_if(clip.tracks, [](const Track& track) { return track.target == kNone; });
    }
}

}  // namespace

std::vector<bool> joints_kept_by_name(const Scene& rig, const MeshSettings& settings) {
    std::vector<bool> kept(rig.nodes.size());
    for (size_t joint = 0; joint < kept.size(); ++joint) {
        for (const std::string& pattern : settings.keep_joints) {
            if (matches_wildcard(pattern, rig.nodes[joint].name)) kept[joint] = true;
        }
    }
    return kept;
}

void mark_ancestors(const Scene& rig, std::vector<bool>& marked) {
    for (size_t joint = marked.size(); joint-- > 0;) {
        if (marked[joint] && rig.nodes[joint].parent != kNone) marked[rig.nodes[joint].parent] = true;
    }
}

void prune_joints(Scene& rig, const MeshSettings& settings, std::span<const std::string> needed,
                  Diagnostics& diagnostics) {
    if (!check_kept_names(rig, settings, diagnostics) || !settings.prune_joints || rig.nodes.empty()) return;
    if (rig.meshes.empty() && settings.keep_joints.empty()) {
        diagnostics.error(codes::kBadValue, {rig.file, "prune_joints"},
                          "the asset has no mesh, so every joint would be dropped; give the file with the mesh first, "
                          "or name the joints to keep with --keep-joints");
        return;
    }
    const std::vector<bool> used = joints_in_use(rig, settings, needed);
    std::vector<uint32_t> joint_of(used.size(), kNone);
    std::vector<Node> kept;
    std::vector<std::string> dropped;
    for (size_t joint = 0; joint < used.size(); ++joint) {
        if (used[joint]) {
            joint_of[joint] = static_cast<uint32_t>(kept.size());
            kept.push_back(rig.nodes[joint]);
        } else {
            dropped.push_back(rig.nodes[joint].name);
        }
    }
    if (dropped.empty()) return;
    rig.nodes = std::move(kept);
    renumber_joints(rig, joint_of);
    diagnostics.note(
        codes::kJointsPruned, {rig.file},
        fmt::format("dropped {} that no vertex follows: {}; name any that the game needs with --keep-joints",
                    counted(dropped.size(), "joint"), quoted_list(dropped)));
}

}  // namespace rigbake
