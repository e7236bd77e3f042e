#include "bake/motion/retarget/likeness.h"

#include <algorithm>

#include "bake/motion/retarget/frames.h"
#include "formats/scene/evaluate.h"

namespace rigbake::retarget {
namespace {

// Exporters round offsets, and artists nudge a joint, by less than this share of a bone.
constexpr double kSameBoneShare = 0.03;
// Skeletons differ when this share of their length does. A prop or a helper that is parked elsewhere is less.
constexpr double kDifferingShare = 0.1;

bool changes(const Track& track) {
    const size_t width = component_count(track.property), stride = track.values.size() / track.times.size();
    const size_t first = track.interpolation == Interpolation::kCubic ? width : 0;
    double size = 0, change = 0;
    for (size_t at = first; at < track.values.size(); at += stride) {
        for (size_t i = 0; i < width; ++i) {
            size = std::max(size, std::abs(track.values[at + i]));
            change = std::max(change, std::abs(track.values[at + i] - track.values[first + i]));
        }
    }
    return change > 1e-4 * size;
}

// For each joint, its translation at rest and at the start of each track.
std::vector<std::vector<Vec3>> seen_offsets(const Scene& scene) {
    std::vector<std::vector<Vec3>> offsets;
    offsets.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) offsets.push_back({node.rest.translation});
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            if (track.property != Property::kTranslation) continue;
            const std::array<double, 4> value = evaluate_track(track, 0);
            offsets[track.target].push_back({value[0], value[1], value[2]});
        }
    }
    return offsets;
}

// In metres along the parent's own axes.
Vec3 in_metres(const Affine& parent, Vec3 offset) {
    return scaled(offset, {length(parent.x), length(parent.y), length(parent.z)});
}

}  // namespace

std::vector<Stirs> find_stirs(const Scene& scene) {
    std::vector<Stirs> stirs(scene.nodes.size());
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            if (track.property == Property::kWeight) continue;
            Stirs& own = stirs[track.target];
            bool& flag = track.property == Property::kTranslation ? own.slides
                         : track.property == Property::kRotation  ? own.turns
                                                                  : own.grows;
            flag = flag || changes(track);
        }
    }
    return stirs;
}

uint32_t paired_above(const Scene& rig, std::span<const uint32_t> node_of_joint, uint32_t joint) {
    joint = rig.nodes[joint].parent;
    while (joint != kNone && node_of_joint[joint] == kNone) joint = rig.nodes[joint].parent;
    return joint;
}

std::vector<uint32_t> paired_bones(const RestScene& rig, std::span<const uint32_t> node_of_joint) {
    // The body starts at the first joint that has skin or forks. In a bare chain it starts at the top.
    std::vector<bool> starts(rig.model.size()), in_body(rig.model.size());
    for (uint32_t joint = 0; joint < starts.size(); ++joint) {
        const auto is_limb = [&](uint32_t child) { return rig.has_limbs[child] || rig.weighted[child]; };
        starts[joint] =
            rig.weighted[joint] || (rig.scene.skins.empty() && std::ranges::count_if(rig.children[joint], is_limb) > 1);
    }
    const bool is_chain = std::ranges::count(starts, true) == 0;
    std::vector<uint32_t> bones;
    for (uint32_t joint = 0; joint < starts.size(); ++joint) {
        const uint32_t parent = rig.scene.nodes[joint].parent;
        in_body[joint] = parent != kNone && (is_chain || starts[parent] || in_body[parent]);
        if (in_body[joint] && rig.shows[joint] && node_of_joint[joint] != kNone &&
            paired_above(rig.scene, node_of_joint, joint) != kNone) {
            bones.push_back(joint);
        }
    }
    return bones;
}

Likeness compare_bones(const RestScene& rig, const RestScene& later, std::span<const uint32_t> node_of_joint) {
    const std::vector<Stirs> stirs = find_stirs(later.scene);
    const std::vector<std::vector<Vec3>> offsets = seen_offsets(later.scene);
    double total = 0, other_lengths = 0, other_axes = 0;
    for (const uint32_t joint : paired_bones(rig, node_of_joint)) {
        const uint32_t node = node_of_joint[joint], parent = rig.scene.nodes[joint].parent;
        const uint32_t their_parent = later.scene.nodes[node].parent;
        if (their_parent == kNone || node_of_joint[parent] != their_parent) continue;
        const Vec3 ours = in_metres(rig.model[parent], rig.scene.nodes[joint].rest.translation);
        const double bone = length(ours);
        bool same_length = false, same_way = false;
        for (const Vec3 offset : offsets[node]) {
            const Vec3 theirs = in_metres(later.model[their_parent], offset);
            same_length |= std::abs(length(theirs) - bone) <= kSameBoneShare * bone;
            same_way |= distance(normalised(theirs), normalised(ours)) <= 10 * kSameBoneShare;
        }
        // A joint that slides about, as a foot that is an IK target does, may have been saved anywhere.
        if (stirs[node].slides && !(same_length && same_way)) continue;
        total += bone;
        other_lengths += same_length ? 0 : bone;
        other_axes += same_way ? 0 : bone;
    }
    return {total > 0, other_lengths <= kDifferingShare * total, other_axes <= kDifferingShare * total};
}

bool same_humanoid(const RestScene& rig, const Humanoid& ours, const RestScene& later, const Humanoid& theirs,
                   std::span<const uint32_t> node_of_joint) {
    const auto hip_axis = [](const RestScene& scene, const Humanoid& body, uint32_t joint) {
        return local_direction(scene.model[joint], scene.model[body.sides[0].leg.upper].origin -
                                                       scene.model[body.sides[1].leg.upper].origin);
    };
    size_t rolled = 0;
    for (size_t side = 0; side < 2; ++side) {
        for (const Limb BodySide::*limb : {&BodySide::leg, &BodySide::arm}) {
            const Limb &a = ours.sides[side].*limb, &b = theirs.sides[side].*limb;
            if (!a.has_bones() || !b.has_bones()) continue;
            if (node_of_joint[a.upper] != b.upper || node_of_joint[a.lower] != b.lower) return false;
        }
        const uint32_t thigh = ours.sides[side].leg.upper;
        if (dot(hip_axis(rig, ours, thigh), hip_axis(later, theirs, node_of_joint[thigh])) < 0.35) ++rolled;
    }
    return rolled < 2;
}

}  // namespace rigbake::retarget
