#include "bake/mesh/poses.h"

#include <algorithm>

#include "formats/base/trig.h"

namespace rigbake {
namespace {

constexpr size_t kClipExamples = 32;
// Examples are chosen from at most this many moments, evenly spread.
constexpr size_t kExampleCandidates = 1024;

// How many steps the gap after a key needs. Powers of two, so that tracks with the same keys share their steps.
size_t steps_after_key(const Track& track, size_t key) {
    const size_t width = component_count(track.property);
    if (track.interpolation == Interpolation::kCubic) return track.times[key + 1] - track.times[key] > 0.05 ? 16 : 4;
    if (track.property != Property::kRotation) return 1;
    const double* v = &track.values[key * width];
    const double cosine =
        std::abs(dot(normalised(Quat{v[0], v[1], v[2], v[3]}), normalised(Quat{v[4], v[5], v[6], v[7]})));
    // The cosines of half of 20, 40, 80 and 160 degrees: no step turns more than 20.
    return cosine > 0.9848 ? 1 : cosine > 0.9397 ? 2 : cosine > 0.7660 ? 4 : cosine > 0.1736 ? 8 : 16;
}

bool jumps_after_key(const Track& track, size_t key) {
    if (track.times[key] == track.times[key + 1]) return true;
    const size_t width = component_count(track.property);
    const double* value = &track.values[key * width];
    return track.interpolation == Interpolation::kStep && !std::equal(value, value + width, value + width);
}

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
    std::vector<Pose> chosen{rest_pose(rig)}, candidates;
    for (size_t i = 0; i < moments.size(); i += moments.size() / kExampleCandidates + 1) {
        if (moments[i].clip == kNone) continue;
        candidates.push_back(evaluate_clip(rig, rig.clips[moments[i].clip], moments[i].seconds));
    }
    std::vector<double> nearest(candidates.size(), HUGE_VAL);
    while (chosen.size() <= std::min(kClipExamples, candidates.size())) {
        for (size_t i = 0; i < candidates.size(); ++i) {
            nearest[i] = std::min(nearest[i], pose_difference(candidates[i], chosen.back()));
        }
        const auto furthest = std::max_element(nearest.begin(), nearest.end());
        if (*furthest < 1e-9) break;
        chosen.push_back(candidates[furthest - nearest.begin()]);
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

std::vector<double> motion_times(const Clip& clip) {
    std::vector<double> times = key_times(clip);
    const auto tidy = [&] {
        std::sort(times.begin(), times.end());
        times.erase(std::unique(times.begin(), times.end()), times.end());
    };
    size_t tidy_size = times.size();
    for (const Track& track : clip.tracks) {
        for (size_t key = 0; key + 1 < track.times.size(); ++key) {
            const double from = track.times[key], to = track.times[key + 1];
            // Early enough to stay before the key when both are rounded to float32.
            if (jumps_after_key(track, key)) times.push_back(to * (1 - 0x1p-21));
            const size_t steps = track.interpolation == Interpolation::kStep ? 1 : steps_after_key(track, key);
            for (size_t i = 1; i < steps; ++i) {
                times.push_back(from + (to - from) * (static_cast<double>(i) / static_cast<double>(steps)));
            }
        }
        if (times.size() > 2 * tidy_size) tidy(), tidy_size = times.size();
    }
    tidy();
    std::erase_if(times, [&](double time) { return time < 0 || time > clip.duration; });
    return times;
}

std::vector<Moment> all_moments(const Scene& rig) {
    std::vector<Moment> moments(1);
    for (uint32_t clip = 0; clip < rig.clips.size(); ++clip) {
        const std::vector<double> times = motion_times(rig.clips[clip]);
        for (size_t i = 0; i < times.size(); ++i) {
            const double span = times[std::min(i + 1, times.size() - 1)] - times[i == 0 ? 0 : i - 1];
            const double share = times.size() == 1 ? 1 : span / (2 * rig.clips[clip].duration);
            moments.push_back({clip, times[i], share / static_cast<double>(rig.clips.size())});
        }
    }
    return moments;
}

void for_each_moment(const Scene& rig, std::span<const Moment> moments, const Context& context,
                     const std::function<void(size_t, const Moment&, const ModelPose&)>& visit) {
    const Pose rest = rest_pose(rig);
    context.parallel_for(kMomentParts, [&](size_t part) {
        Pose pose = rest;
        uint32_t clip = kNone;
        for (size_t i = moments.size() * part / kMomentParts; i < moments.size() * (part + 1) / kMomentParts; ++i) {
            if (moments[i].clip != clip) pose = rest;
            clip = moments[i].clip;
            if (clip != kNone) apply_clip(rig.clips[clip], moments[i].seconds, pose);
            visit(part, moments[i], {model_pose(rig, pose.joints), pose.weights});
        }
    });
}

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
