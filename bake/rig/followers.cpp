#include "bake/rig/followers.h"

#include <algorithm>
#include <set>

namespace rigbake {
namespace {

// A part is copied, and played a joint at a time. That pays when it is under half of the rig by this many joints.
constexpr size_t kLeastJointsSaved = 32;

}  // namespace

Followers::Followers(const Scene& rig)
    : rig_(rig),
      children_(rig.nodes.size()),
      meshes_(rig.nodes.size()),
      skins_(rig.nodes.size()),
      skinned_(rig.skins.size()) {
    for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
        if (rig.nodes[joint].parent != kNone) children_[rig.nodes[joint].parent].push_back(joint);
    }
    for (uint32_t index = 0; index < rig.meshes.size(); ++index) {
        const Mesh& mesh = rig.meshes[index];
        (mesh.skin == kNone ? meshes_[mesh.node] : skinned_[mesh.skin]).push_back(index);
        for (const MorphTarget& target : mesh.targets) {
            std::vector<uint32_t>& morphed = meshes_[rig.morphs[target.morph].node];
            if (morphed.empty() || morphed.back() != index) morphed.push_back(index);
        }
    }
    for (uint32_t skin = 0; skin < rig.skins.size(); ++skin) {
        for (const uint32_t joint : rig.skins[skin].joints) skins_[joint].push_back(skin);
    }
}

std::vector<uint32_t> Followers::moved_joints(const Clip& clip, std::vector<uint32_t> also) const {
    for (const Track& track : clip.tracks)
        also.push_back(track.property == Property::kWeight ? rig_.morphs[track.target].node : track.target);
    // Children come after their parents, so the walk meets all that it adds.
    std::set<uint32_t> moved(also.begin(), also.end());
    for (const uint32_t joint : moved) moved.insert(children_[joint].begin(), children_[joint].end());
    return {moved.begin(), moved.end()};
}

std::optional<Extent> Followers::extent(std::span<const uint32_t> moved) const {
    const auto is_much = [&](size_t joints) { return 2 * (joints + kLeastJointsSaved) > rig_.nodes.size(); };
    if (is_much(moved.size())) return std::nullopt;
    std::set<uint32_t> joints, meshes, skins;
    const auto add = [&](uint32_t joint) {
        while (joint != kNone && joints.insert(joint).second) joint = rig_.nodes[joint].parent;
    };
    for (const uint32_t joint : moved) {
        add(joint);
        meshes.insert(meshes_[joint].begin(), meshes_[joint].end());
        skins.insert(skins_[joint].begin(), skins_[joint].end());
    }
    for (const uint32_t skin : skins) meshes.insert(skinned_[skin].begin(), skinned_[skin].end());
    for (const uint32_t index : meshes) {
        const Mesh& mesh = rig_.meshes[index];
        add(mesh.node);
        if (mesh.skin != kNone) std::ranges::for_each(rig_.skins[mesh.skin].joints, add);
    }
    for (const Morph& morph : rig_.morphs) add(morph.node);
    if (is_much(joints.size())) return std::nullopt;
    return Extent{{joints.begin(), joints.end()}, {meshes.begin(), meshes.end()}};
}

}  // namespace rigbake
