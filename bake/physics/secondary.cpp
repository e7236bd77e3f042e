// Secondary motion. A joint's spring is driven by the joints above it and never pulls on them, so a chain is solved
// one joint at a time, from its root down, each over the whole clip.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/physics/draft.h"
#include "bake/physics/spring.h"
#include "bake/physics/stages.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/input.h"

namespace rigbake::physics {
namespace {

/// Frames times joints, in one clip.
constexpr double kMostSpringSamples = 10'000'000;
/// Loops are seldom exact, and many leave out their closing frame. So a joint ends as it began if it is within this
/// angle and this share of its offset, or within what it moves in this time at either end of the clip.
constexpr double kSeamAngle = radians(3), kSeamShare = 0.02, kSeamSeconds = 1.0 / 15;

struct SpringJoint {
    ChainOptions options;
    Vec3 tip;  ///< The point that lags, in the joint's own space.
    std::vector<bool> in_clip;
};
using SpringJoints = std::map<uint32_t, SpringJoint>;

/// Towards its children; a leaf carries on as far again as it is from its parent.
Vec3 tip_of(const RestScene& rig, uint32_t joint) {
    Vec3 sum;
    for (const uint32_t child : rig.children[joint]) sum += rig.scene.nodes[child].rest.translation;
    if (length(sum) > 0) return sum / static_cast<double>(rig.children[joint].size());
    const Node& node = rig.scene.nodes[joint];
    const std::optional<Affine> back = inverse(to_affine(node.rest));
    return back && node.parent != kNone ? transform_vector(*back, node.rest.translation) : Vec3{};
}

void add_chain(const Entry& entry, const RestScene& rig, SpringJoints& springs, Diagnostics& diagnostics) {
    SpringJoint spring{overlaid(ChainOptions{}, entry), {}, std::vector<bool>(rig.scene.clips.size())};
    if (!rig.scene.clips.empty()) {
        for (const uint32_t clip : matching_clips(rig.scene, spring.options.clips, entry.where, diagnostics))
            spring.in_clip[clip] = true;
    }
    for (const uint32_t root : resolve_names({entry.name, entry.where}, rig.scene.nodes, "joint", diagnostics)) {
        if (spring.options.type == ChainType::kShift) {
            springs[root] = spring;
            continue;
        }
        bool swings = false;
        for (uint32_t joint = root; joint < rig.model.size() && rig.descends(joint, root); ++joint) {
            const Vec3 tip = tip_of(rig, joint);
            if (length(tip) == 0) continue;
            (springs[joint] = spring).tip = tip;
            swings = true;
        }
        if (swings) continue;
        diagnostics.error(
            codes::kBadValue, entry.where,
            fmt::format("'{}' has no length to swing; give it a child joint, or set \"type\" to \"shift\"",
                        rig.scene.nodes[root].name));
    }
}

/// Close to `amount` while that is small, and never as much as `most`.
double eased_below(double amount, double most) {
    const double share = amount / most;
    return amount / std::sqrt(std::sqrt(1 + share * share * share * share));
}

class ClipSprings {
public:
    ClipSprings(const Scene& rig, Clip& clip, size_t spans) : rig_(rig), clip_(clip), times_(spans + 1) {
        for (size_t frame = 0; frame < spans; ++frame) times_[frame] = clip.duration * frame / spans;
        times_.back() = clip.duration;
        for (size_t i = 0; i < clip.tracks.size(); ++i) tracks_[{clip.tracks[i].target, clip.tracks[i].property}] = i;
    }

    /// Joints must come parents first.
    void add(uint32_t joint, const SpringJoint& spring, Vec3 gravity) {
        const std::vector<Affine>& parents = model(rig_.nodes[joint].parent);
        const std::vector<Transform> locals = local(joint);
        std::vector<Vec3> tips;
        for (size_t i = 0; i < times_.size(); ++i)
            tips.push_back(transform_point(parents[i] * to_affine(locals[i]), spring.tip));

        const ChainOptions& options = spring.options;
        std::optional<Quat> cycle;
        if (repeats(joint))
            cycle = rigid_part(parents.back()).rotation * conjugate(rigid_part(parents.front()).rotation);
        const std::vector<Vec3> offsets = spring_offsets({options.frequency, options.damping}, tips, times_[1], cycle);
        const double w = 2 * kPi * options.frequency;
        const Vec3 sag = gravity * (options.gravity_factor / (w * w));

        Track track{joint, options.type == ChainType::kShift ? Property::kTranslation : Property::kRotation,
                    Interpolation::kLinear, times_};
        for (size_t i = 0; i < times_.size(); ++i) {
            // The last frame of a loop gets the very same change as the first, so that equal ends stay equal.
            const size_t from = cycle && i + 1 == times_.size() ? 0 : i;
            append_pulled(track, locals[i], parents[from], (offsets[from] + sag) * options.weight, spring);
        }
        const auto [slot, is_new] = tracks_.emplace(std::pair(joint, track.property), clip_.tracks.size());
        (is_new ? clip_.tracks.emplace_back() : clip_.tracks[slot->second]) = std::move(track);
    }

private:
    static void append_pulled(Track& track, const Transform& local, const Affine& parent, Vec3 offset,
                              const SpringJoint& spring) {
        const bool shifts = spring.options.type == ChainType::kShift;
        if (shifts) offset = normalised(offset) * eased_below(length(offset), spring.options.max_distance);
        const std::optional<Affine> back = inverse(parent);
        const Vec3 pull = back ? transform_vector(*back, offset) : Vec3{};
        if (shifts) {
            const Vec3 moved = local.translation + pull;
            track.values.insert(track.values.end(), {moved.x, moved.y, moved.z});
            return;
        }
        // Only the pull across the bone turns it. Aiming at the point would flip the bone when the point passed its
        // root.
        const Vec3 bone = transform_vector(to_affine(local), spring.tip);
        const Vec3 turn = dot(bone, bone) > 0 ? cross(bone, pull) / dot(bone, bone) : Vec3{};
        const Quat q =
            axis_angle(normalised(turn), eased_below(length(turn), radians(spring.options.max_angle))) * local.rotation;
        track.values.insert(track.values.end(), {q.x, q.y, q.z, q.w});
    }

    Transform local_at(uint32_t joint, double seconds) const {
        Transform local = rig_.nodes[joint].rest;
        for (const Property property : {Property::kTranslation, Property::kRotation, Property::kScale}) {
            const auto found = tracks_.find({joint, property});
            if (found == tracks_.end()) continue;
            const auto [x, y, z, w] = evaluate_track(clip_.tracks[found->second], seconds);
            if (property == Property::kRotation) {
                local.rotation = {x, y, z, w};
            } else {
                (property == Property::kScale ? local.scale : local.translation) = {x, y, z};
            }
        }
        return local;
    }

    std::vector<Transform> local(uint32_t joint) const {
        std::vector<Transform> locals;
        locals.reserve(times_.size());
        for (const double seconds : times_) locals.push_back(local_at(joint, seconds));
        return locals;
    }

    const std::vector<Affine>& model(uint32_t joint) {
        if (models_.contains(joint)) return models_[joint];
        std::vector<uint32_t> missing;
        uint32_t known = joint;
        for (; known != kNone && !models_.contains(known); known = rig_.nodes[known].parent) missing.push_back(known);
        std::vector<Affine> frames = known == kNone ? std::vector<Affine>(times_.size()) : models_[known];
        for (auto next = missing.rbegin(); next != missing.rend(); ++next) {
            for (size_t i = 0; i < frames.size(); ++i) frames[i] = frames[i] * to_affine(local_at(*next, times_[i]));
        }
        return models_[joint] = std::move(frames);
    }

    /// Most loops are never declared. One is known by the chain ending as it began, wherever one ancestor has taken it.
    bool repeats(uint32_t joint) const {
        if (clip_.loops || clip_.closed) return true;
        const double edge = std::min(kSeamSeconds, clip_.duration / 8);
        size_t travellers = 0;
        for (; joint != kNone; joint = rig_.nodes[joint].parent) {
            const Transform first = local_at(joint, 0), second = local_at(joint, edge),
                            penultimate = local_at(joint, clip_.duration - edge),
                            last = local_at(joint, clip_.duration);
            const double turn = std::max({kSeamAngle, angle_between(first.rotation, second.rotation),
                                          angle_between(penultimate.rotation, last.rotation)});
            const double shift = std::max({1e-3 + kSeamShare * length(first.translation),
                                           distance(first.translation, second.translation),
                                           distance(penultimate.translation, last.translation)});
            if (angle_between(first.rotation, last.rotation) > turn) return false;
            travellers += distance(first.translation, last.translation) > shift;
        }
        return travellers <= 1;
    }

    const Scene& rig_;
    Clip& clip_;
    std::vector<double> times_;
    std::map<std::pair<uint32_t, Property>, size_t> tracks_;
    std::map<uint32_t, std::vector<Affine>> models_;
};

void add_clip_springs(Scene& rig, size_t index, const SpringJoints& springs, Vec3 gravity, Diagnostics& diagnostics) {
    Clip& clip = rig.clips[index];
    double least_rate = 24;
    for (const auto& [joint, spring] : springs) {
        if (spring.in_clip[index]) least_rate = std::max(least_rate, 8 * spring.options.frequency);
    }
    const double spans = std::max(1.0, std::round(clip.duration * sampling_rate(clip, least_rate)));
    if (spans * springs.size() > kMostSpringSamples) {
        diagnostics.error(codes::kOverLimit, {clip.file, fmt::format("clip '{}'", clip.name)},
                          "its frames times its spring joints pass ten million; split it, or leave it out of 'clips'");
        return;
    }
    if (clip.duration <= 0) return;
    ClipSprings solver(rig, clip, static_cast<size_t>(spans));
    for (const auto& [joint, spring] : springs) {
        if (spring.in_clip[index]) solver.add(joint, spring, gravity);
    }
}

}  // namespace
}  // namespace rigbake::physics

namespace rigbake {

void add_secondary_motion(Scene& rig, const PhysicsSettings& settings, const Context& context,
                          Diagnostics& diagnostics) {
    if (settings.secondary_motion.empty()) return;
    physics::SpringJoints springs;
    const RestScene rest(rig);
    for (const physics::Entry& entry : settings.secondary_motion) physics::add_chain(entry, rest, springs, diagnostics);
    context.for_each(rig.clips.size(), diagnostics, [&](size_t clip, Diagnostics& found) {
        physics::add_clip_springs(rig, clip, springs, settings.world.gravity, found);
    });
}

}  // namespace rigbake
