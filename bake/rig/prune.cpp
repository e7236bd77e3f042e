#include "bake/rig/prune.h"

#include <fmt/format.h>

#include "bake/rig/names.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/mesh.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

std::vector<bool> joints_in_use(const Scene& rig, const PruneSettings& settings, std::span<const std::string> needed) {
    // A level may need thousands of joints, so exact names are struck off before any is searched for.
    std::set<std::string> patterns(needed.begin(), needed.end());
    patterns.insert(settings.keep_joints.begin(), settings.keep_joints.end());
    std::vector<bool> used(rig.nodes.size());
    for (size_t joint = 0; joint < used.size(); ++joint) used[joint] = patterns.erase(rig.nodes[joint].name) > 0;
    for (const std::string& pattern : patterns) {
        for (const uint32_t joint : find_names(pattern, rig.nodes)) used[joint] = true;
    }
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
        // A custom property outlives its joint, on the first one.
        std::erase_if(clip.curves, [&](const NamedCurve& curve) {
            return rig.nodes.empty() || (joint_of[curve.node] == kNone && curve.type != CurveType::kProperty);
        });
        for (NamedCurve& curve : clip.curves) curve.node = joint_of[curve.node] == kNone ? 0 : joint_of[curve.node];
    }
}

}  // namespace

void mark_ancestors(const Scene& rig, std::vector<bool>& marked) {
    for (size_t joint = marked.size(); joint-- > 0;) {
        if (marked[joint] && rig.nodes[joint].parent != kNone) marked[rig.nodes[joint].parent] = true;
    }
}

void prune_joints(Scene& rig, const PruneSettings& settings, std::span<const std::string> needed,
                  Diagnostics& diagnostics) {
    bool known = true;
    for (const std::string& name : settings.keep_joints) {
        known = !resolve_names({name, {rig.file, "keep_joints"}}, rig.nodes, "joint", diagnostics).empty() && known;
    }
    if (!known || !settings.prune_joints || rig.nodes.empty()) return;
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
