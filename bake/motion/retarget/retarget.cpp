#include "bake/motion/retarget/retarget.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/motion/retarget/likeness.h"
#include "bake/motion/retarget/linkage.h"
#include "bake/motion/retarget/transfer.h"
#include "bake/rig/names.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/rig.h"
#include "formats/base/text.h"

namespace rigbake::retarget {
namespace {

// Frames times the joints of both rigs: four hours at 120 frames a second for two rigs of 60 joints.
constexpr size_t kMostJointFrames = 200'000'000;
// A file with fewer moving joints than this is a prop, a camera or a face, whose few names may well be all that pair.
constexpr size_t kFewestForABody = 10;

}  // namespace

struct Rig {
    explicit Rig(const Scene& scene) : rest(scene), roles(find_humanoid(rest)), is_humanoid(roles.understood()) {
        // Legs of no length give no scale, and no directions.
        for (const BodySide& side : roles.sides)
            is_humanoid = is_humanoid && rest.model[side.leg.upper].origin != rest.model[side.leg.lower].origin;
    }

    std::string fault() const {
        const std::vector<std::string> missing = roles.missing();
        if (!missing.empty()) return fmt::format("'{}' has no joint for {}", rest.scene.file, quoted_list(missing, 8));
        return fmt::format("'{}' {}", rest.scene.file,
                           roles.on_all_fours ? "stands on four legs" : "has legs of no length");
    }

    RestScene rest;
    Humanoid roles;
    bool is_humanoid;
};

struct Target : Rig {
    using Rig::Rig;

    std::vector<Box> offsets = seen_offsets(rest.scene);
    std::optional<Body> body;
};

namespace {

std::string worst_fit(std::span<const Clip> clips) {
    if (clips.empty() || !clips[0].retargeted) return "";
    RetargetFit worst;
    for (const Clip& clip : clips) {
        const RetargetFit fit = clip.retargeted.value_or(worst);
        worst = {std::max(worst.slide_metres, fit.slide_metres), std::max(worst.limb_radians, fit.limb_radians)};
    }
    return fmt::format("; feet slide by up to {}, and limbs differ by up to {:.1f} degrees",
                       format_length(worst.slide_metres), degrees(worst.limb_radians));
}

class Retargeter {
public:
    Retargeter(Target& target, const Scene& later, const RigMatch& names, const Context& context,
               Diagnostics& diagnostics)
        : target_(target),
          source_(later),
          names_(names),
          likeness_(compare_bones(target_.rest, target_.offsets, source_.rest, names.node_of_joint)),
          context_(context),
          diagnostics_(diagnostics) {}

    std::optional<std::vector<Clip>> run(RetargetMode mode) {
        const std::vector<Stirs> stirs = find_stirs(source_.rest.scene);
        for (uint32_t node = 0; node < stirs.size(); ++node) {
            if (stirs[node].turns || stirs[node].slides) moving_.push_back(node);
        }
        const bool forced = mode == RetargetMode::kAlways;
        const bool alike = likeness_.same_lengths && likeness_.same_axes;
        if (target_.is_humanoid && source_.is_humanoid) {
            const bool same =
                alike && same_humanoid(target_.rest, target_.roles, source_.rest, source_.roles, names_.node_of_joint);
            return same && !forced ? std::nullopt : std::optional(by_roles());
        }
        if (names_pair()) return alike && !forced ? std::nullopt : std::optional(by_names());
        const bool has_morphs =
            std::ranges::any_of(names_.morph_of_later, [](uint32_t morph) { return morph != kNone; });
        const bool is_a_part =
            moving_.size() < kFewestForABody && (moving_.empty() || moving_pairs() > 0 || has_morphs);
        if (!forced && (is_a_part || (alike && likeness_.compared))) return std::nullopt;
        refuse();
        return std::vector<Clip>{};
    }

private:
    size_t moving_pairs() const {
        return std::ranges::count_if(moving_, [&](uint32_t node) { return names_.joint_of_node[node] != kNone; });
    }

    // Half of what moves in the one has a partner, or half of what shows in the other.
    bool names_pair() const {
        const size_t moved = moving_pairs();
        size_t shown = 0, driven = 0;
        for (size_t joint = 0; joint < names_.node_of_joint.size(); ++joint) {
            if (!target_.rest.shows[joint]) continue;
            ++shown;
            if (names_.node_of_joint[joint] != kNone) ++driven;
        }
        return (moved > 0 && 2 * moved >= moving_.size()) || (driven > 0 && 2 * driven >= shown);
    }

    void refuse() const {
        const Scene &rig = target_.rest.scene, &later = source_.rest.scene;
        std::string faults = source_.is_humanoid ? "" : source_.fault();
        if (!target_.is_humanoid) faults += (faults.empty() ? "" : ", and ") + target_.fault();
        diagnostics_.error(
            codes::kNothingBound, {later.file},
            fmt::format("{} in '{}' (it has {}, and that file has {}), and {}; name a "
                        "humanoid's joints with --roles, or pair another creature's with --joint-names",
                        moving_pairs() == 0 ? "none of its animated joints is" : "too few of its animated joints are",
                        rig.file, quoted_list(names_of(later.nodes), 3), quoted_list(names_of(rig.nodes), 3), faults));
    }

    std::vector<Clip> by_roles() const {
        const Body& target = target_.body ? *target_.body : target_.body.emplace(target_.rest, target_.roles);
        const Body source(source_.rest, source_.roles);
        for (size_t side = 0; side < 2; ++side) {
            const bool ours = target.roles.sides[side].arm.has_bones(),
                       theirs = source.roles.sides[side].arm.has_bones();
            if (ours == theirs) continue;
            diagnostics_.warn(codes::kRoleMissing, {(ours ? source : target).rig.scene.file},
                              fmt::format("has no joint for '{0}_upper_arm' or '{0}_lower_arm', so that arm will not "
                                          "move; name them with --roles",
                                          side == 0 ? "left" : "right"));
        }
        const Linkage linkage = link_humanoids(target, source, names_.node_of_joint);
        const HumanoidTarget calibrated(target, source);
        return each_clip(linkage, "by its joints' roles", [&](const Clip& clip, std::span<const double> times) {
            return transfer_humanoid(calibrated, source, linkage, clip, times);
        });
    }

    std::vector<Clip> by_names() const {
        const Linkage linkage = link_creatures(target_.rest, source_.rest, names_.node_of_joint, likeness_.same_axes);
        return each_clip(linkage, "by its joints' names", [&](const Clip& clip, std::span<const double> times) {
            return transfer_creature(target_.rest.scene, source_.rest.scene, linkage, clip, times);
        });
    }

    std::vector<Clip> each_clip(const Linkage& linkage, std::string_view how,
                                const std::function<Clip(const Clip&, std::span<const double>)>& transfer) const {
        const Scene &rig = target_.rest.scene, &later = source_.rest.scene;
        std::vector<Clip> clips(later.clips.size());
        const size_t most = kMostJointFrames / (rig.nodes.size() + later.nodes.size());
        // Morphs, and all else that is not a joint, bind by name as ever.
        RigMatch no_joints = names_;
        std::ranges::fill(no_joints.node_of_joint, kNone);
        std::ranges::fill(no_joints.joint_of_node, kNone);
        const uint64_t errors = diagnostics_.error_count();
        context_.for_each(clips.size(), diagnostics_, [&](size_t index, Diagnostics& found) {
            const Clip& clip = later.clips[index];
            if (const auto times = frame_times(clip, most)) {
                Clip moved = transfer(clip, *times), &result = clips[index] = rebind_clip(rig, later, no_joints, clip);
                std::ranges::move(moved.tracks, std::back_inserter(result.tracks));
                result.frame_rate = moved.frame_rate;
                result.retargeted = moved.retargeted;
                if (result.retargeted) result.retargeted->source_clip = clip.name;
            } else {
                found.error(codes::kOverLimit, clip_location(clip),
                            fmt::format("has over {} frames, the most that these rigs can retarget; split it", most));
            }
        });
        if (diagnostics_.error_count() != errors) return {};
        diagnostics_.note(codes::kRetargeted, {later.file},
                          fmt::format("retargeted to '{}' {}, with travel scaled by {:.3g}{}", rig.file, how,
                                      linkage.scale, worst_fit(clips)));
        report_left_out(linkage);
        return clips;
    }

    // A node counts as taken if it or anything below it drives a joint.
    void report_left_out(const Linkage& linkage) const {
        const Scene& later = source_.rest.scene;
        std::vector<bool> taken(later.nodes.size());
        const auto take = [&](uint32_t node) {
            for (; node != kNone && !taken[node]; node = later.nodes[node].parent) taken[node] = true;
        };
        for (const Drive& drive : linkage.drives) take(drive.from), take(drive.to);
        for (const Slide& slide : linkage.slides) take(slide.node);
        std::vector<std::string> names;
        for (const uint32_t node : moving_) {
            if (!taken[node]) names.push_back(later.nodes[node].name);
        }
        note_left_out(target_.rest.scene, later, names_, std::move(names), diagnostics_);
    }

    Target& target_;
    Rig source_;
    const RigMatch& names_;
    Likeness likeness_;
    const Context& context_;
    Diagnostics& diagnostics_;
    std::vector<uint32_t> moving_;  // the source's nodes
};

}  // namespace
}  // namespace rigbake::retarget

namespace rigbake {

std::optional<std::vector<Clip>> retarget_clips(const Scene& rig, const Scene& later, const RigMatch& names,
                                                RetargetMode mode, RetargetMemo& memo, const Context& context,
                                                Diagnostics& diagnostics) {
    if (mode == RetargetMode::kNever) return std::nullopt;
    if (!memo || memo->rest.model.size() != rig.nodes.size()) memo = std::make_shared<retarget::Target>(rig);
    return retarget::Retargeter(*memo, later, names, context, diagnostics).run(mode);
}

}  // namespace rigbake
