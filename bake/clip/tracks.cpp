#include "bake/clip/tracks.h"

#include <algorithm>

namespace rigbake {
namespace {

namespace layout = rbk::layout;

// How many tracks above one another may use their whole slack.
constexpr double kSlacksPerChain = 3;

/// A box around every value that a track takes.
struct TrackRange {
    std::array<double, 4> centre{}, spread{};

    double largest(size_t component) const { return std::abs(centre[component]) + spread[component]; }
};

TrackRange track_range(const Track& track) {
    const size_t width = component_count(track.property), keys = track.times.size();
    const bool cubic = track.interpolation == Interpolation::kCubic;
    std::array<double, 4> low, high, first{};
    low.fill(HUGE_VAL), high.fill(-HUGE_VAL);
    for (size_t key = 0; key < keys; ++key) {
        const double* value = &track.values[(cubic ? 3 * key + 1 : key) * width];
        double factor = 1;
        if (track.property == Property::kRotation) {
            if (key == 0) std::copy_n(value, 4, first.begin());
            const Quat q{value[0], value[1], value[2], value[3]};
            // A spline between opposite signs does not stay where it is.
            const bool flipped = !cubic && dot(q, Quat{first[0], first[1], first[2], first[3]}) < 0;
            factor = (flipped ? -1 : 1) / std::max(std::sqrt(dot(q, q)), 1e-150);
        }
        for (size_t i = 0; i < width; ++i) {
            if (!cubic) {
                low[i] = std::min(low[i], value[i] * factor), high[i] = std::max(high[i], value[i] * factor);
                continue;
            }
            // A spline stays among its Bézier control points.
            const double before = key > 0 ? (value - width)[i] * (track.times[key - 1] - track.times[key]) / 3 : 0;
            const double after = key + 1 < keys ? value[width + i] * (track.times[key + 1] - track.times[key]) / 3 : 0;
            for (const double each : {value[i], value[i] + before, value[i] + after}) {
                low[i] = std::min(low[i], each * factor), high[i] = std::max(high[i], each * factor);
            }
        }
    }
    TrackRange range;
    for (size_t i = 0; i < width; ++i)
        range.centre[i] = (low[i] + high[i]) / 2, range.spread[i] = (high[i] - low[i]) / 2;
    return range;
}

struct JointTracks {
    std::array<const Track*, 3> tracks{};  // by property
    std::array<TrackRange, 3> ranges;
    double scale = 0;        // the largest of its own
    double outer_scale = 1;  // the largest that its parents give it
    double reach = 0;        // to the farthest point below it, in its own units
    double slack_left = 0;
};

std::vector<JointTracks> survey_joints(const ErrorMeter& meter, const Clip& clip) {
    const std::vector<Node>& nodes = meter.rig().nodes;
    std::vector<JointTracks> joints(nodes.size());
    for (size_t joint = 0; joint < nodes.size(); ++joint) {
        const Transform& rest = nodes[joint].rest;
        joints[joint].ranges = {{{{rest.translation.x, rest.translation.y, rest.translation.z}},
                                 {},
                                 {{rest.scale.x, rest.scale.y, rest.scale.z}}}};
    }
    for (const Track& track : clip.tracks) {
        if (track.property == Property::kWeight) continue;
        joints[track.target].tracks[static_cast<size_t>(track.property)] = &track;
        joints[track.target].ranges[static_cast<size_t>(track.property)] = track_range(track);
    }
    for (uint32_t joint = 0; joint < nodes.size(); ++joint) {
        JointTracks& each = joints[joint];
        const Vec3 rest = nodes[joint].rest.scale;
        // The rest scale counts too, so that a joint hidden by a scale of zero keeps a usable pose for blending.
        for (size_t axis = 0; axis < 3; ++axis)
            each.scale = std::max({each.scale, each.ranges[2].largest(axis), std::abs(rest[axis])});
        if (each.scale == 0) each.scale = 1;
        each.reach = meter.radius(joint);
        if (const uint32_t parent = nodes[joint].parent; parent != kNone)
            each.outer_scale = joints[parent].outer_scale * joints[parent].scale;
    }
    for (size_t joint = nodes.size(); joint-- > 0;) {
        if (nodes[joint].parent == kNone) continue;
        const JointTracks& each = joints[joint];
        const double offset = length({each.ranges[0].largest(0), each.ranges[0].largest(1), each.ranges[0].largest(2)});
        double& reach = joints[nodes[joint].parent].reach;
        reach = std::max(reach, offset + each.scale * each.reach);
    }
    return joints;
}

class TrackSorter {
public:
    explicit TrackSorter(double slack) : slack_(slack) {}

    // Makes sure that the last block has room for all that one joint or morph can add.
    void begin(uint32_t target, bool morphs, double slack_left) {
        constexpr size_t kMostChannels = layout::kMaxGroups * layout::kGroupChannels - 9, kMostConstants = 255 - 6;
        slack_left_ = slack_left;
        if (!plan_.blocks.empty() && is_empty(block())) plan_.blocks.pop_back();
        if (plan_.blocks.empty() || block().morphs != morphs || target - block().first > 255 ||
            3 * block().rotations.size() + block().scalars.size() > kMostChannels ||
            std::max(block().constant_scalars.size(), block().constant_rotations.size()) > kMostConstants) {
            plan_.blocks.push_back({morphs, target});
        }
    }

    void add_scalar(const Track& track, const TrackRange& range, uint32_t component, uint32_t target, double rest,
                    double lever) {
        if (spend((std::abs(range.centre[component] - rest) + range.spread[component]) * lever)) return;
        if (range.spread[component] == 0 || spend(range.spread[component] * lever)) {
            block().constant_scalars.push_back({target, narrow(range.centre[component])});
            return;
        }
        block().scalars.push_back({target, static_cast<uint32_t>(plan_.channels.size())});
        add_channel(track, component, lever);
    }

    void add_rotation(const Track& track, const TrackRange& range, uint32_t joint, Quat rest, double lever) {
        const Quat box{range.spread[0], range.spread[1], range.spread[2], range.spread[3]};
        Quat centre = normalised(Quat{range.centre[0], range.centre[1], range.centre[2], range.centre[3]});
        const Quat apart = centre + (dot(centre, rest) < 0 ? rest : -rest);
        const double spread = 2 * std::sqrt(dot(box, box));
        if (spend((2 * std::sqrt(dot(apart, apart)) + spread) * lever)) return;
        if (spread == 0 || spend(spread * lever)) {
            if (centre.w < 0) centre = -centre;
            const auto number = [&](double x) {
                return static_cast<int32_t>(std::round(x / (1 + centre.w) * layout::kConstantUnit));
            };
            block().constant_rotations.push_back({joint, {number(centre.x), number(centre.y), number(centre.z)}});
            return;
        }
        block().rotations.push_back({joint, static_cast<uint32_t>(plan_.channels.size())});
        for (uint32_t component = 0; component < 3; ++component) add_channel(track, component, lever);
    }

    double slack_left() const { return slack_left_; }

    TrackPlan finish() {
        std::erase_if(plan_.blocks, is_empty);
        return std::move(plan_);
    }

private:
    static bool is_empty(const ClipBlock& each) {
        return each.rotations.empty() && each.scalars.empty() && each.constant_rotations.empty() &&
               each.constant_scalars.empty();
    }
    ClipBlock& block() { return plan_.blocks.back(); }

    bool spend(double metres) {
        if (!(metres <= std::min(slack_, slack_left_))) return false;
        slack_left_ -= metres;
        return true;
    }

    void add_channel(const Track& track, uint32_t component, double lever) {
        if (plan_.moving.empty() || plan_.moving.back().track != &track) plan_.moving.push_back({&track, lever});
        plan_.channels.push_back(
            {track.property, track.target, component, static_cast<uint32_t>(plan_.moving.size() - 1)});
    }

    TrackPlan plan_;
    double slack_, slack_left_ = 0;
};

}  // namespace

TrackPlan plan_tracks(const ErrorMeter& meter, const Clip& clip, double slack) {
    const Scene& rig = meter.rig();
    std::vector<JointTracks> joints = survey_joints(meter, clip);
    TrackSorter sorter(slack);
    for (uint32_t joint = 0; joint < joints.size(); ++joint) {
        JointTracks& each = joints[joint];
        const Node& node = rig.nodes[joint];
        const uint32_t stored = meter.excerpt().whole_joint(joint);
        const auto add_vector = [&](size_t property, size_t byte, Vec3 rest, double lever) {
            const auto first = static_cast<uint32_t>(stored * layout::kTransformFloats + byte / sizeof(float));
            for (uint32_t axis = 0; axis < 3 && each.tracks[property]; ++axis) {
                sorter.add_scalar(*each.tracks[property], each.ranges[property], axis, first + axis, rest[axis], lever);
            }
        };
        sorter.begin(stored, false, node.parent == kNone ? kSlacksPerChain * slack : joints[node.parent].slack_left);
        add_vector(0, offsetof(rbk_transform, translation), node.rest.translation, each.outer_scale);
        if (each.tracks[1])
            sorter.add_rotation(*each.tracks[1], each.ranges[1], stored, node.rest.rotation,
                                each.outer_scale * each.scale * each.reach);
        add_vector(2, offsetof(rbk_transform, scale), node.rest.scale, each.outer_scale * each.reach);
        each.slack_left = sorter.slack_left();
    }
    std::vector<const Track*> weights(rig.morphs.size());
    for (const Track& track : clip.tracks) {
        if (track.property == Property::kWeight) weights[track.target] = &track;
    }
    double slack_left = kSlacksPerChain * slack;
    for (uint32_t morph = 0; morph < weights.size(); ++morph) {
        if (!weights[morph]) continue;
        sorter.begin(morph, true, slack_left);
        sorter.add_scalar(*weights[morph], track_range(*weights[morph]), 0, morph, rig.morphs[morph].rest_weight,
                          meter.morph_reach(morph));
        slack_left = sorter.slack_left();
    }
    return sorter.finish();
}

}  // namespace rigbake
