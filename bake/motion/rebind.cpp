#include "bake/motion/rebind.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/rig/sampling.h"
#include "formats/base/codes/rig.h"
#include "formats/base/text.h"
#include "formats/scene/edit.h"

namespace rigbake {
namespace {

constexpr Property kJointProperties[] = {Property::kTranslation, Property::kRotation, Property::kScale};
// Keys a second, for a joint whose converted motion has no exact form as curves and whose file declares no rate.
constexpr double kConversionRate = 60;

// The unbound nodes between a joint and its nearest bound ancestor.
struct Chain {
    uint32_t anchor = kNone;
    std::vector<uint32_t> nodes;
    Affine at_rest;
};

Chain chain_above(const Scene& scene, const std::vector<uint32_t>& partner, uint32_t joint) {
    Chain chain{scene.nodes[joint].parent};
    for (; chain.anchor != kNone && partner[chain.anchor] == kNone; chain.anchor = scene.nodes[chain.anchor].parent) {
        chain.nodes.push_back(chain.anchor);
        chain.at_rest = to_affine(scene.nodes[chain.anchor].rest) * chain.at_rest;
    }
    return chain;
}

Affine scaled_axes(const Affine& m, double axes, double origin) {
    return {m.x * axes, m.y * axes, m.z * axes, m.origin * origin};
}

// The constant that goes above a joint's keys, if one will do.
std::optional<Similarity> exact_conversion(const Scene& rig, const Scene& later, const RigMatch& binding,
                                           const std::vector<bool>& animated, uint32_t joint) {
    if (!is_reparented(rig, later, binding, joint)) return Similarity{};
    const Chain ours = chain_above(rig, binding.node_of_joint, joint);
    const Chain theirs = chain_above(later, binding.joint_of_node, binding.node_of_joint[joint]);
    const std::optional<Affine> undo = inverse(ours.at_rest);
    if (!undo || (ours.anchor == kNone ? kNone : binding.node_of_joint[ours.anchor]) != theirs.anchor ||
        std::any_of(theirs.nodes.begin(), theirs.nodes.end(), [&](uint32_t node) { return animated[node]; })) {
        return std::nullopt;
    }
    const bool holds_root = theirs.anchor == kNone && !theirs.nodes.empty();
    return as_similarity(*undo * (holds_root ? scaled_axes(theirs.at_rest, binding.scale, 1)
                                             : scaled_axes(theirs.at_rest, 1, 1 / binding.scale)));
}

// Scales a root up, and the translations below it down: positions stay, and axes grow by `scale`.
void move_scale_to_root(Track& track, bool is_root, double scale) {
    if (track.property != (is_root ? Property::kScale : Property::kTranslation)) return;
    for (double& value : track.values) value = is_root ? value * scale : value / scale;
}

std::vector<double> conversion_times(const Clip& clip) {
    std::vector<double> times = key_times(clip);
    if (clip.frame_rate > 0) return times;
    for (size_t gap = 0, gaps = times.size() - 1; gap < gaps; ++gap) {
        const double start = times[gap], span = times[gap + 1] - start;
        const auto parts = static_cast<size_t>(std::ceil(span * kConversionRate - 0.01));
        for (size_t part = 1; part < parts; ++part) times.push_back(start + span * part / parts);
    }
    std::sort(times.begin(), times.end());
    return times;
}

// Keys `joints` so that they land where their partners are in the world. `result` holds the other joints' tracks.
void convert_by_sampling(const Scene& rig, const Scene& later, const RigMatch& binding, const Clip& clip,
                         const std::vector<uint32_t>& joints, Clip& result) {
    std::vector<Track> tracks;
    for (const uint32_t joint : joints) {
        for (const Property property : kJointProperties) tracks.push_back({joint, property});
    }
    std::vector<Affine> before;
    const auto add_keys = [&](double time, Side side) {
        std::vector<Affine> theirs = model_pose(later, evaluate_clip(later, clip, time, side).joints);
        const auto same = [](const Affine& a, const Affine& b) {
            return distance(transform_point(a, {1, 2, 3}), transform_point(b, {1, 2, 3})) < 1e-9;
        };
        if (side == Side::kAfter && std::equal(theirs.begin(), theirs.end(), before.begin(), same)) return;
        Pose pose = evaluate_clip(rig, result, time, side);
        std::vector<Affine> ours(rig.nodes.size());
        for (size_t joint = 0, next = 0; joint < ours.size(); ++joint) {
            const Affine above = rig.nodes[joint].parent == kNone ? Affine{} : ours[rig.nodes[joint].parent];
            if (next < tracks.size() && tracks[next].target == joint) {
                const Affine wanted = scaled_axes(theirs[binding.node_of_joint[joint]], binding.scale, 1);
                pose.joints[joint] = decompose(inverse(above).value_or(Affine{}) * wanted);
                for (int part = 0; part < 3; ++part) append_key(tracks[next++], time, pose.joints[joint]);
            }
            ours[joint] = above * to_affine(pose.joints[joint]);
        }
        before = std::move(theirs);
    };
    for (const double time : conversion_times(clip)) {
        add_keys(time, Side::kBefore);
        add_keys(time, Side::kAfter);
    }
    result.tracks.insert(result.tracks.end(), tracks.begin(), tracks.end());
}

}  // namespace

bool is_reparented(const Scene& rig, const Scene& later, const RigMatch& binding, uint32_t joint) {
    const uint32_t node = binding.node_of_joint[joint], parent = rig.nodes[joint].parent;
    if (node == kNone) return false;
    const uint32_t their_parent = later.nodes[node].parent;
    return parent == kNone || their_parent == kNone ? parent != their_parent
                                                    : binding.node_of_joint[parent] != their_parent;
}

bool is_top_in_both(const Scene& rig, const Scene& later, const RigMatch& binding, uint32_t joint) {
    return chain_above(rig, binding.node_of_joint, joint).anchor == kNone &&
           chain_above(later, binding.joint_of_node, binding.node_of_joint[joint]).anchor == kNone;
}

void note_left_out(const Scene& rig, const Scene& later, const RigMatch& names, std::vector<std::string> left_out,
                   Diagnostics& diagnostics) {
    for (size_t morph = 0; morph < later.morphs.size(); ++morph) {
        if (names.morph_of_later[morph] == kNone) left_out.push_back(later.morphs[morph].name);
    }
    std::string parts =
        left_out.empty() ? "" : fmt::format("{}, which '{}' does not have", quoted_list(left_out), rig.file);
    if (!later.meshes.empty())
        parts += (parts.empty() ? "its " : ", and its ") + counted(later.meshes.size(), "mesh", "meshes") +
                 ", which --parts would add";
    if (!parts.empty()) diagnostics.note(codes::kLeftOut, {later.file}, "left out: " + parts);
}

Clip rebind_clip(const Scene& rig, const Scene& later, const RigMatch& binding, const Clip& clip) {
    Clip result{clip.name, clip.file, clip.duration, clip.frame_rate};
    std::vector<std::array<const Track*, 3>> tracks_of(later.nodes.size());
    std::vector<bool> animated(later.nodes.size());
    for (const Track& track : clip.tracks) {
        if (track.property != Property::kWeight) {
            tracks_of[track.target][static_cast<size_t>(track.property)] = &track;
            animated[track.target] = true;
        } else if (binding.morph_of_later[track.target] != kNone) {
            result.tracks.emplace_back(track).target = binding.morph_of_later[track.target];
        }
    }
    std::vector<uint32_t> to_sample;
    for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
        const uint32_t node = binding.node_of_joint[joint];
        if (node == kNone) continue;
        const std::optional<Similarity> above = exact_conversion(rig, later, binding, animated, joint);
        if (!above) {
            to_sample.push_back(joint);
            continue;
        }
        for (const Property property : kJointProperties) {
            const Track* keyed = tracks_of[node][static_cast<size_t>(property)];
            Track track = keyed ? *keyed : constant_track(joint, property, later.nodes[node].rest);
            track.target = joint;
            move_scale_to_root(track, later.nodes[node].parent == kNone, binding.scale);
            premultiply(*above, track);
            if (track.values != constant_track(joint, property, rig.nodes[joint].rest).values) {
                result.tracks.push_back(std::move(track));
            }
        }
    }
    if (!to_sample.empty()) convert_by_sampling(rig, later, binding, clip, to_sample, result);
    return result;
}

}  // namespace rigbake
