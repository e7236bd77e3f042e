#include "bake/motion/retarget/likeness.h"

#include <algorithm>

#include "bake/motion/retarget/frames.h"

namespace rigbake::retarget {
namespace {

// Exporters round offsets, and artists nudge a joint, by less than this share of a bone.
constexpr double kSameBoneShare = 0.03;
// Other proportions turn a bone by less than this in its parent, and other axes by more.
constexpr double kSameWayRadians = 0.3;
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

// In metres along the parent's own axes.
Vec3 in_metres(const Affine& parent, Vec3 offset) {
    return scaled(offset, {length(parent.x), length(parent.y), length(parent.z)});
}

}  // namespace

std::vector<Box> seen_offsets(const Scene& scene) {
    std::vector<Box> offsets(scene.nodes.size());
    for (size_t node = 0; node < offsets.size(); ++node) offsets[node].add(scene.nodes[node].rest.translation);
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            if (track.property != Property::kTranslation) continue;
            const size_t stride = track.values.size() / track.times.size();
            for (size_t at = stride > 3 ? 3 : 0; at < track.values.size(); at += stride)
                offsets[track.target].add({track.values[at], track.values[at + 1], track.values[at + 2]});
        }
    }
    return offsets;
}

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

Likeness compare_bones(const RestScene& rig, std::span<const Box> our_offsets, const RestScene& later,
                       std::span<const uint32_t> node_of_joint) {
    const std::vector<Box> their_offsets = seen_offsets(later.scene);
    double total = 0, other_lengths = 0, other_axes = 0;
    for (const uint32_t joint : paired_bones(rig, node_of_joint)) {
        const uint32_t node = node_of_joint[joint], parent = rig.scene.nodes[joint].parent;
        const uint32_t their_parent = later.scene.nodes[node].parent;
        if (their_parent == kNone || node_of_joint[parent] != their_parent) continue;
        const Box &our_box = our_offsets[joint], &their_box = their_offsets[node];
        const Vec3 ours = in_metres(rig.model[parent], our_box.centre());
        const Vec3 theirs = in_metres(later.model[their_parent], their_box.centre());
        // A joint that slides about, as a foot that is an IK target does, may have been saved anywhere near its way.
        const double leeway = length(in_metres(rig.model[parent], our_box.size())) +
                              length(in_metres(later.model[their_parent], their_box.size()));
        const double bone = length(ours), turned = distance(normalised(theirs), normalised(ours)) * bone;
        total += bone;
        if (std::abs(length(theirs) - bone) > kSameBoneShare * bone + leeway) other_lengths += bone;
        if (turned > kSameWayRadians * bone + leeway) other_axes += bone;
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
            if (!a.whole() || !b.whole()) continue;
            if (std::max({node_of_joint[a.upper], node_of_joint[a.lower], node_of_joint[a.end]}) == kNone) return false;
        }
        const uint32_t thigh = ours.sides[side].leg.upper;
        if (dot(hip_axis(rig, ours, thigh), hip_axis(later, theirs, node_of_joint[thigh])) < 0.35) ++rolled;
    }
    return rolled < 2;
}

}  // namespace rigbake::retarget
