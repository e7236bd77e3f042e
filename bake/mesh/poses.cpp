#include "bake/mesh/poses.h"

#include <algorithm>

#include "formats/base/trig.h"

namespace rigbake {
namespace {

constexpr size_t kClipExamples = 32;
// Examples are chosen from at most this many moments, evenly spread.
constexpr size_t kExampleCandidates = 1024;

double pose_difference(const Pose& a, const Pose& b) {
    double sum = 0;
    for (size_t i = 0; i < a.joints.size(); ++i) {
        const Transform &p = a.joints[i], &q = b.joints[i];
        const double size = length(p.scale) + length(q.scale);
        sum += 1 - std::abs(dot(p.rotation, q.rotation)) + (size > 0 ? distance(p.scale, q.scale) / size : 0);
        // A slide counts by its share of the bone's length, and for less than a turn, since a travelling root
        // deforms nothing.
        const double bone = length(p.translation) + length(q.translation);
        if (bone > 0) sum += 0.01 * distance(p.translation, q.translation) / bone;
    }
    for (size_t i = 0; i < a.weights.size(); ++i) sum += 0.1 * std::abs(a.weights[i] - b.weights[i]);
    return sum;
}

// Each is the candidate that differs most from all those chosen before it, starting from the rest pose.
std::vector<Pose> most_unlike_poses(const Scene& rig, std::span<const Moment> moments) {
    std::vector<Moment> times;
    for (size_t i = 0; i < moments.size(); i += moments.size() / kExampleCandidates + 1) {
        if (moments[i].clip != kNone) times.push_back(moments[i]);
    }
    // Poses are compared at the joints that have tracks, since the others never differ.
    std::vector<bool> tracked(rig.nodes.size());
    for (const Clip& clip : rig.clips) {
        for (const Track& track : clip.tracks) {
            if (track.property != Property::kWeight) tracked[track.target] = true;
        }
    }
    const auto tracked_part = [&](const Pose& pose) {
        Pose part{{}, pose.weights};
        for (size_t joint = 0; joint < tracked.size(); ++joint) {
            if (tracked[joint]) part.joints.push_back(pose.joints[joint]);
        }
        return part;
    };
    const auto pose_at = [&](const Moment& moment) {
        return evaluate_clip(rig, rig.clips[moment.clip], moment.seconds);
    };
    std::vector<Pose> chosen{rest_pose(rig)}, candidates;
    candidates.reserve(times.size());
    for (const Moment& moment : times) candidates.push_back(tracked_part(pose_at(moment)));
    std::vector<double> nearest(candidates.size(), HUGE_VAL);
    while (chosen.size() <= std::min(kClipExamples, candidates.size())) {
        const Pose latest = tracked_part(chosen.back());
        for (size_t i = 0; i < candidates.size(); ++i) {
            nearest[i] = std::min(nearest[i], pose_difference(candidates[i], latest));
        }
        const auto furthest = std::max_element(nearest.begin(), nearest.end());
        if (*furthest < 1e-9) break;
        chosen.push_back(pose_at(times[furthest - nearest.begin()]));
    }
    return chosen;
}

// Axes come from a low-discrepancy sequence, so each joint's bends are spread evenly over the sphere.
Pose bent_pose(const Scene& rig, size_t number) {
    constexpr double kGolden = 0.6180339887498949;
    Pose pose = rest_pose(rig);
    for (size_t joint = 0; joint < pose.joints.size(); ++joint) {
        const size_t step = (number + 3 * joint) % kBentExamples;
        const double z = 1 - (2.0 * static_cast<double>(step) + 1) / kBentExamples, ring = std::sqrt(1 - z * z);
        const double around = 2 * kPi * kGolden * static_cast<double>(step + joint);
        Quat& rotation = pose.joints[joint].rotation;
        rotation = rotation * axis_angle({ring * trig::cos(around), ring * trig::sin(around), z}, kBendRadians);
    }
    for (size_t morph = number; morph < pose.weights.size(); morph += kBentExamples) pose.weights[morph] = 1;
    return pose;
}

}  // namespace

std::vector<MorphRange> morph_ranges(const Scene& rig) {
    std::vector<MorphRange> ranges;
    ranges.reserve(rig.morphs.size());
    for (const Morph& morph : rig.morphs) ranges.push_back({morph.rest_weight, morph.rest_weight});
    for (const Clip& clip : rig.clips) {
        for (const Track& track : clip.tracks) {
            if (track.property != Property::kWeight) continue;
            MorphRange& range = ranges[track.target];
            const auto add = [&](double weight) {
                range = {std::min(range.low, weight), std::max(range.high, weight)};
            };
            const bool cubic = track.interpolation == Interpolation::kCubic;
            for (size_t key = 0; key < track.times.size(); ++key) {
                const double value = track.values[cubic ? 3 * key + 1 : key];
                add(value);
                // A cubic stays within its Bézier control points.
                if (cubic && key > 0)
                    add(value - track.values[3 * key] * (track.times[key] - track.times[key - 1]) / 3);
                if (cubic && key + 1 < track.times.size()) {
                    add(value + track.values[3 * key + 2] * (track.times[key + 1] - track.times[key]) / 3);
                }
            }
        }
    }
    return ranges;
}

std::vector<ModelPose> example_poses(const Scene& rig, std::span<const Moment> moments) {
    std::vector<Pose> poses = most_unlike_poses(rig, moments);
    for (size_t i = 0; i < kBentExamples; ++i) poses.push_back(bent_pose(rig, i));
    std::vector<ModelPose> result;
    result.reserve(poses.size());
    for (const Pose& pose : poses) result.push_back({model_pose(rig, pose.joints), pose.weights});
    return result;
}

}  // namespace rigbake
