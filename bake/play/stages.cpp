#include "bake/play/stages.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/motion/contacts.h"
#include "bake/motion/loops.h"
#include "bake/motion/ranges.h"
#include "bake/motion/root_motion.h"
#include "bake/play/tree.h"
#include "bake/rig/names.h"
#include "formats/base/codes/play.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// A loop that is open by less than these does not show it.
constexpr double kVisibleSeamMetres = 1e-3, kVisibleSeamWeight = 0.01;

std::vector<ClipEvent> typed_events(const std::vector<TypedEvent>& typed) {
    std::vector<ClipEvent> events;
    events.reserve(typed.size());
    for (const TypedEvent& event : typed) events.push_back({event.ref.name, event.time.value});
    return events;
}

void sort_events(std::vector<ClipEvent>& events) {
    std::sort(events.begin(), events.end(), [](const ClipEvent& a, const ClipEvent& b) {
        return a.seconds != b.seconds ? a.seconds < b.seconds : a.name < b.name;
    });
}

void add_foot_markers(const Scene& rig, const Clip& clip, const MotionSettings& settings,
                      std::vector<ClipEvent>& markers, Diagnostics& diagnostics) {
    const std::vector<uint32_t> feet = chosen_feet(rig, clip, settings.feet, diagnostics);
    const size_t before = markers.size();
    for (const uint32_t foot : feet) {
        for (const double seconds : find_contacts(rig, clip, foot)) markers.push_back({rig.nodes[foot].name, seconds});
    }
    if (!feet.empty() && markers.size() == before) {
        diagnostics.note(codes::kNoContacts, clip_location(clip),
                         "no foot lifts and lands, so it has no foot markers; if it should, write its markers");
    }
}

void lint_seam(const Scene& rig, const Clip& clip, const Seam& seam, Diagnostics& diagnostics) {
    constexpr std::string_view kCure = "match the last frame to the first, or use --close-loop";
    if (seam.metres > kVisibleSeamMetres) {
        diagnostics.warn(codes::kLoopOpen, clip_location(clip),
                         fmt::format("it is declared a loop, but joint '{}' ends {} from where it begins; {}, and "
                                     "--root-motion if it travels",
                                     rig.nodes[seam.joint].name, format_length(seam.metres), kCure));
    } else if (seam.weight > kVisibleSeamWeight) {
        diagnostics.warn(codes::kLoopOpen, clip_location(clip),
                         fmt::format("it is declared a loop, but morph '{}' ends {:.3g} from where it begins; {}",
                                     rig.morphs[seam.morph].name, seam.weight, kCure));
    }
}

BakedMotion bake_clip_motion(const Scene& rig, Clip& clip, const MotionSettings& settings, bool lint,
                             Diagnostics& diagnostics) {
    BakedMotion baked;
    baked.events = typed_events(settings.events);
    baked.markers = typed_events(settings.markers);
    if (settings.foot_markers) add_foot_markers(rig, clip, settings, baked.markers, diagnostics);
    sort_events(baked.events);
    sort_events(baked.markers);
    extract_root_motion(rig, clip, settings, baked, diagnostics);
    if (!clip.loops) return baked;
    baked.flags = rbk::layout::kMotionLoops | (clip.closed ? rbk::layout::kMotionClosed : 0);
    const Pose start = evaluate_clip(rig, clip, 0);
    if (clip.closed) {
        // Taking root motion out leaves the ends apart by its rounding.
        bend_to_end(rig, clip, start);
        return baked;
    }
    const Seam seam = measure_seam(rig, evaluate_clip(rig, clip, clip.duration), start);
    baked.seam_metres = seam.metres;
    if (lint) lint_seam(rig, clip, seam, diagnostics);
    return baked;
}

// The clip stays absolute and the runtime takes the base away, so the codec's bound is one on base plus additive.
void set_additive_base(const Scene& rig, const MotionSettings& settings, BakedMotion& baked, Diagnostics& diagnostics) {
    const NameRef& base = settings.additive_base;
    if (settings.additive || !base.name.empty()) baked.flags |= rbk::layout::kMotionAdditive;
    if (base.name.empty()) return;
    if (const auto clip = resolve_name(base, rig.clips, "clip", diagnostics)) {
        baked.base_clip = *clip;
        baked.base_seconds = time_in_clip(rig.clips[*clip], settings.additive_seconds, base.where, diagnostics);
    }
}

BakedMask bake_mask(const Scene& rig, const MaskSettings& settings, Diagnostics& diagnostics) {
    constexpr float kInherited = -1;
    BakedMask mask{settings.name, std::vector<float>(rig.nodes.size(), kInherited)};
    for (const NamedNumber& entry : settings.joints) {
        for (const uint32_t joint : resolve_names(entry.ref, rig.nodes, "joint", diagnostics))
            mask.weights[joint] = narrow(entry.number);
    }
    for (size_t joint = 0; joint < rig.nodes.size(); ++joint) {
        const uint32_t parent = rig.nodes[joint].parent;
        if (mask.weights[joint] == kInherited) mask.weights[joint] = parent == kNone ? 0 : mask.weights[parent];
    }
    return mask;
}

}  // namespace

std::vector<std::string> joints_needed(std::span<const MotionSettings> motion, const PlaySettings& settings) {
    std::vector<std::string> names;
    for (const MotionSettings& clip : motion) {
        if (!clip.root_joint.name.empty()) names.push_back(clip.root_joint.name);
        for (const NameRef& foot : clip.feet) names.push_back(foot.name);
    }
    for (const MaskSettings& mask : settings.masks) {
        for (const NamedNumber& joint : mask.joints) names.push_back(joint.ref.name);
    }
    return names;
}

BakedPlay bake_play(Scene& rig, std::span<const MotionSettings> motion, const PlaySettings& settings,
                    const Context& context, Diagnostics& diagnostics) {
    BakedPlay baked;
    baked.motions.resize(rig.clips.size());
    context.for_each(rig.clips.size(), diagnostics, [&](size_t index, Diagnostics& found) {
        baked.motions[index] = bake_clip_motion(rig, rig.clips[index], motion[index], context.lint, found);
    });
    for (size_t i = 0; i < rig.clips.size(); ++i) set_additive_base(rig, motion[i], baked.motions[i], diagnostics);
    for (const MaskSettings& mask : settings.masks) baked.masks.push_back(bake_mask(rig, mask, diagnostics));
    if (settings.trees.empty()) return baked;
    const TreeSources sources{rig, baked.masks, tree_clips(rig, baked, settings.libraries)};
    for (const TreeSettings& tree : settings.trees) baked.trees.push_back(bake_tree(tree, sources, diagnostics));
    return baked;
}

}  // namespace rigbake
