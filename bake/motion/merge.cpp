#include "bake/motion/merge.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/motion/rebind.h"
#include "bake/rig/names.h"
#include "bake/rig/rest.h"
#include "formats/base/codes/rig.h"
#include "formats/base/text.h"
#include "formats/scene/evaluate.h"

namespace rigbake {
namespace {

// Proportions differ between characters, but not by this much; units do.
constexpr double kLargestSizeRatio = 3;

std::string bare_morph_name(std::string_view name) { return lower_case(name.substr(name.find_last_of("/:.") + 1)); }

double median_or_one(std::vector<double> values) {
    if (values.empty()) return 1;
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

// Sets the binding's scale, and warns if the two skeletons look as if their units differ.
void compare_sizes(const Scene& rig, const Scene& later, RigMatch& binding, Diagnostics& diagnostics) {
    const std::vector<Affine> ours = rest_model(rig), theirs = rest_model(later);
    std::vector<double> scales, bones;
    for (uint32_t joint = 0; joint < ours.size(); ++joint) {
        const uint32_t node = binding.node_of_joint[joint], parent = rig.nodes[joint].parent;
        if (node == kNone) continue;
        if (length(theirs[node].x) > 0 && length(ours[joint].x) > 0)
            scales.push_back(length(ours[joint].x) / length(theirs[node].x));
        if (parent == kNone || binding.node_of_joint[parent] == kNone) continue;
        const double our_bone = distance(ours[joint].origin, ours[parent].origin);
        const double their_bone = distance(theirs[node].origin, theirs[binding.node_of_joint[parent]].origin);
        if (our_bone > 1e-6 && their_bone > 1e-6) bones.push_back(their_bone / our_bone);
    }
    const auto is_far = [](double ratio) { return std::max(ratio, 1 / ratio) > kLargestSizeRatio; };
    if (const double scale = median_or_one(scales); is_far(scale)) binding.scale = scale;
    if (const double size = median_or_one(bones); is_far(size)) {
        diagnostics.warn(codes::kImplausibleSize, {later.file},
                         fmt::format("its skeleton is {:.3g} times the size of the one in '{}'; give this input a "
                                     "\"scale\" of its own in a recipe",
                                     size, rig.file));
    }
}

bool binds_any_track(const Scene& later, const RigMatch& binding) {
    bool any_track = false;
    for (const Clip& clip : later.clips) {
        for (const Track& track : clip.tracks) {
            any_track = true;
            const auto& partner = track.property == Property::kWeight ? binding.morph_of_later : binding.joint_of_node;
            if (partner[track.target] != kNone) return true;
        }
    }
    const auto is_bound = [](uint32_t joint) { return joint != kNone; };
    return !any_track && std::any_of(binding.joint_of_node.begin(), binding.joint_of_node.end(), is_bound);
}

void report_differences(const Scene& rig, const Scene& later, const RigMatch& binding, Diagnostics& diagnostics) {
    std::vector<std::string> left_out, moved;
    for (size_t node = 0; node < later.nodes.size(); ++node) {
        if (binding.joint_of_node[node] == kNone) left_out.push_back(later.nodes[node].name);
    }
    note_left_out(rig, later, binding, std::move(left_out), diagnostics);

    bool only_tops = true;
    for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
        if (!is_reparented(rig, later, binding, joint)) continue;
        moved.push_back(rig.nodes[joint].name);
        only_tops = only_tops && is_top_in_both(rig, later, binding, joint);
    }
    if (moved.empty()) return;
    // Exporters wrap a skeleton in nodes of their own, which is no fault of the artist's.
    diagnostics.add(
        {only_tops ? Severity::kNote : Severity::kWarning,
         codes::kDifferentHierarchy,
         {later.file},
         fmt::format("the parent of {} is not the one in '{}', so the keys were converted to keep the pose{}",
                     quoted_list(moved), rig.file, only_tops ? "" : "; export both from one skeleton")});
}

std::vector<Clip> rebind_clips(const Scene& rig, const Scene& later, RigMatch binding, Diagnostics& diagnostics) {
    if (!binds_any_track(later, binding)) {
        diagnostics.error(
            codes::kNothingBound, {later.file},
            fmt::format("none of its animated joints is in '{}': it has {}, and that file has {}; use "
                        "clips made for that skeleton, or pair the names with --joint-names",
                        rig.file, quoted_list(names_of(later.nodes), 3), quoted_list(names_of(rig.nodes), 3)));
        return {};
    }
    compare_sizes(rig, later, binding, diagnostics);
    report_differences(rig, later, binding, diagnostics);
    std::vector<Clip> clips;
    clips.reserve(later.clips.size());
    for (const Clip& clip : later.clips) clips.push_back(rebind_clip(rig, later, binding, clip));
    return clips;
}

}  // namespace

void merge_clips(Scene& rig, const Scene& later, RetargetMode mode, RetargetMemo& memo, const Context& context,
                 Diagnostics& diagnostics) {
    RigMatch binding;
    binding.joint_of_node = pair_by_name(names_of(later.nodes), names_of(rig.nodes), bare_joint_name);
    binding.node_of_joint = reversed_pairs(binding.joint_of_node, rig.nodes.size());
    binding.morph_of_later = pair_by_name(names_of(later.morphs), names_of(rig.morphs), bare_morph_name);
    std::optional<std::vector<Clip>> clips = retarget_clips(rig, later, binding, mode, memo, context, diagnostics);
    if (!clips) clips = rebind_clips(rig, later, binding, diagnostics);
    for (size_t index = 0; index < clips->size(); ++index) {
        const Clip& clip = later.clips[index];
        Clip& added = rig.clips.emplace_back(std::move((*clips)[index]));
        if (is_meaningless_clip_name(clip.name)) added.name = file_stem(later.file);
    }
}

}  // namespace rigbake
