#include "bake/rig/sampling.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "bake/rig/followers.h"

namespace rigbake {
namespace {

// sin(share * t) / sin(t) as a power series in cos(t) - 1, for t up to a right angle.
double slerp_weight(double share, double cosine_less_one) {
    constexpr double kLastTerm = 1e-13;
    double term = share, sum = share;
    for (double i = 1; std::abs(term) > kLastTerm; ++i) {
        term *= (share * share - i * i) / (i * (2 * i + 1)) * cosine_less_one;
        sum += term;
    }
    return sum;
}

// The same where that is near zero, in as many terms as it then takes.
double small_slerp_weight(double share, double cosine_less_one) {
    const auto factor = [&](double i) { return (share * share - i * i) * (cosine_less_one * (1 / (i * (2 * i + 1)))); };
    return share * ((1 + factor(1) * (1 + factor(2))) +
                    factor(1) * factor(2) * factor(3) * ((1 + factor(4)) + factor(4) * factor(5) * (1 + factor(6))));
}

// Most keys are unit to within float32, where a short series is as good as a root and much quicker.
inline void make_unit(std::array<double, 4>& q) {
    constexpr double kNearlyUnit = 1e-5;
    const double excess = (q[0] * q[0] + q[2] * q[2]) + (q[1] * q[1] + q[3] * q[3]) - 1;
    if (std::abs(excess) < kNearlyUnit) {
        for (double& number : q) number *= 1 - excess * (0.5 - 0.375 * excess);
    } else {
        const Quat unit = normalised(Quat{q[0], q[1], q[2], q[3]});
        q = {unit.x, unit.y, unit.z, unit.w};
    }
}

// The last key at or before a time that lies between the first and the last. Keys are mostly even, so it guesses first.
size_t key_before(const std::vector<double>& times, double seconds) {
    const double share = (seconds - times.front()) / (times.back() - times.front());
    const size_t guess = std::min(static_cast<size_t>(share * static_cast<double>(times.size())), times.size() - 1);
    const size_t key = guess - (times[guess] > seconds ? 1 : 0);
    if (times[key] <= seconds && seconds < times[key + 1]) return key;
    return static_cast<size_t>(std::upper_bound(times.begin(), times.end(), seconds) - times.begin()) - 1;
}

void set_property(Transform& joint, Property property, const std::array<double, 4>& v) {
    if (property == Property::kRotation) {
        joint.rotation = {v[0], v[1], v[2], v[3]};
    } else {
        (property == Property::kScale ? joint.scale : joint.translation) = {v[0], v[1], v[2]};
    }
}

void set_track_value(Pose& pose, const Track& track, const std::array<double, 4>& value) {
    if (track.property == Property::kWeight) {
        pose.weights[track.target] = value[0];
    } else {
        set_property(pose.joints[track.target], track.property, value);
    }
}

void apply_clip(const Clip& clip, double seconds, Pose& pose, Side side) {
    for (const Track& track : clip.tracks) set_track_value(pose, track, evaluate_track(track, seconds, side));
}

bool never_changes(const Track& track) {
    const auto width = static_cast<ptrdiff_t>(component_count(track.property));
    return track.interpolation != Interpolation::kCubic &&
           std::equal(track.values.begin() + width, track.values.end(), track.values.begin());
}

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

}  // namespace

Pose evaluate_clip(const Scene& scene, const Clip& clip, double seconds, Side side) {
    Pose pose = rest_pose(scene);
    apply_clip(clip, seconds, pose, side);
    return pose;
}

bool TrackPlayer::find_keys(double seconds) {
    const std::vector<double>& times = track_->times;
    if (track_->interpolation == Interpolation::kCubic || !(seconds >= times.front())) return false;
    if (seconds >= times.back()) {
        start_ = times.back(), end_ = HUGE_VAL, cosine_ = 1;
        from_ = to_ = evaluate_track(*track_, seconds);
        return true;
    }
    const bool follows = start_ < end_ && seconds >= end_ && seconds < times[key_ + 2];
    key_ = follows ? key_ + 1 : key_before(times, seconds);
    start_ = times[key_], end_ = times[key_ + 1];
    smooth_end_ = key_ + 2 == times.size() || times[key_ + 2] > end_;
    const auto load = [&](size_t key, std::array<double, 4>& value) {
        if (track_->property == Property::kRotation) {
            std::memcpy(value.data(), &track_->values[4 * key], 4 * sizeof(double));
            make_unit(value);
        } else if (track_->property == Property::kWeight) {
            value[0] = track_->values[key];
        } else {
            std::memcpy(value.data(), &track_->values[3 * key], 3 * sizeof(double));
        }
    };
    if (follows) {
        from_ = to_;
    } else {
        load(key_, from_);
    }
    load(key_ + 1, to_);
    cosine_ = (from_[0] * to_[0] + from_[2] * to_[2]) + (from_[1] * to_[1] + from_[3] * to_[3]);
    return true;
}

std::array<double, 4> TrackPlayer::at(double seconds, Side side) {
    constexpr double kSmallTurn = -0.03;
    if (side == Side::kBefore) return evaluate_track(*track_, seconds, side);
    if (seconds == end_ && smooth_end_) return to_;
    if (!(seconds >= start_ && seconds < end_) && !find_keys(seconds)) return evaluate_track(*track_, seconds, side);
    if (seconds == start_ || track_->interpolation == Interpolation::kStep || end_ == HUGE_VAL) return from_;
    const double u = (seconds - start_) / (end_ - start_);
    std::array<double, 4> value;
    if (track_->property != Property::kRotation) {
        for (size_t i = 0; i < value.size(); ++i) value[i] = from_[i] + (to_[i] - from_[i]) * u;
        return value;
    }
    const double gap = std::abs(cosine_) - 1;
    std::array<double, 2> weights{1 - u, u};
    if (gap > kSmallTurn) {
        for (double& weight : weights) weight = small_slerp_weight(weight, gap);
    } else {
        for (double& weight : weights) weight = slerp_weight(weight, gap);
    }
    if (cosine_ < 0) weights[1] = -weights[1];
    for (size_t i = 0; i < value.size(); ++i) value[i] = from_[i] * weights[0] + to_[i] * weights[1];
    return value;
}

SourcePlayer::SourcePlayer(const Scene& rig, const Clip& clip) : pose_(evaluate_clip(rig, clip, 0)) {
    for (const Track& track : clip.tracks) {
        if (!never_changes(track)) moving_.emplace_back(track);
    }
}

const Pose& SourcePlayer::at(double seconds, Side side) {
    for (TrackPlayer& player : moving_) set_track_value(pose_, player.track(), player.at(seconds, side));
    return pose_;
}

JointCurves::JointCurves(const Scene& rig, const Clip& clip)
    : rig_(rig), duration_(clip.duration), tracks_(rig.nodes.size()) {
    for (const Track& each : clip.tracks) {
        if (each.property != Property::kWeight) tracks_[each.target][static_cast<size_t>(each.property)] = &each;
    }
}

Transform JointCurves::local(uint32_t joint, double seconds, Side side) const {
    Transform result = rig_.nodes[joint].rest;
    for (const Track* each : tracks_[joint]) {
        if (each) set_property(result, each->property, evaluate_track(*each, seconds, side));
    }
    return result;
}

Affine JointCurves::model(uint32_t joint, double seconds, Side side) const {
    Affine result;
    for (; joint != kNone; joint = rig_.nodes[joint].parent) result = to_affine(local(joint, seconds, side)) * result;
    return result;
}

std::vector<double> JointCurves::key_times(uint32_t joint) const {
    Clip chain{.duration = duration_};
    for (; joint != kNone; joint = rig_.nodes[joint].parent) {
        for (const Track* each : tracks_[joint]) {
            if (each) chain.tracks.push_back({.times = each->times});
        }
    }
    return rigbake::key_times(chain);
}

double usual_rate(double preferred, const std::function<bool(double)>& fits) {
    for (const double rate :
         {preferred, 30.0, 24.0, 25.0, 60.0, 50.0, 48.0, 30 / 1.001, 24 / 1.001, 60 / 1.001, 120.0, 100.0}) {
        if (rate > 0 && fits(rate)) return rate;
    }
    return 0;
}

bool on_frames(std::span<const double> times, double start, double rate, double slack_frames) {
    return std::ranges::all_of(times, [&](double time) {
        const double frames = (time - start) * rate;
        return time < start || std::abs(frames - std::round(frames)) <= slack_frames;
    });
}

double sampling_rate(const Clip& clip, double at_least) {
    constexpr double kFastest = 240;
    double rate = clip.frame_rate;
    if (rate <= 0) {
        const std::vector<double> times = key_times(clip);
        std::vector<double> gaps;
        for (size_t i = 1; i < times.size(); ++i) gaps.push_back(times[i] - times[i - 1]);
        std::sort(gaps.begin(), gaps.end());
        rate = gaps.empty() ? at_least : 1 / gaps[gaps.size() / 2];
    }
    // Key times are single-precision, so a rate of 30 may come out just below it.
    return std::min(rate * std::ceil(at_least / rate * 0.999), kFastest);
}

std::vector<double> even_times(double duration, size_t intervals) {
    std::vector<double> times(intervals + 1, duration);
    for (size_t i = 0; i < intervals; ++i)
        times[i] = duration * static_cast<double>(i) / static_cast<double>(intervals);
    return times;
}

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

std::vector<Moment> frame_moments(const Scene& rig, uint32_t clip, size_t most) {
    const double duration = rig.clips[clip].duration,
                 frames = std::round(duration * sampling_rate(rig.clips[clip], 24));
    std::vector<Moment> moments;
    for (const double seconds : even_times(duration, static_cast<size_t>(std::clamp(frames, 1.0, 1.0 * most))))
        moments.push_back({clip, seconds});
    return moments;
}

void for_each_moment(const Scene& rig, std::span<const Moment> moments,
                     const std::function<void(const Moment&, const ModelPose&)>& visit) {
    if (moments.empty()) return;
    const Followers followers(rig);
    Pose pose = rest_pose(rig);
    ModelPose posed{std::vector<Affine>(rig.nodes.size())};
    std::vector<uint32_t> moved(rig.nodes.size());
    std::iota(moved.begin(), moved.end(), 0);
    for (size_t i = 0; i < moments.size(); ++i) {
        const Moment& moment = moments[i];
        posed.changed = moved;
        if (i == 0 || moment.clip != moments[i - 1].clip) {
            const std::vector<uint32_t> earlier = std::move(moved);
            for (const uint32_t joint : earlier) pose.joints[joint] = rig.nodes[joint].rest;
            for (size_t morph = 0; morph < rig.morphs.size(); ++morph)
                pose.weights[morph] = rig.morphs[morph].rest_weight;
            moved = moment.clip == kNone ? std::vector<uint32_t>{} : followers.moved_joints(rig.clips[moment.clip]);
            posed.changed.clear();
            std::ranges::set_union(earlier, moved, std::back_inserter(posed.changed));
        }
        if (moment.clip != kNone) apply_clip(rig.clips[moment.clip], moment.seconds, pose, Side::kAfter);
        for (const uint32_t joint : posed.changed) {
            const uint32_t parent = rig.nodes[joint].parent;
            const Affine local = to_affine(pose.joints[joint]);
            posed.model[joint] = parent == kNone ? local : posed.model[parent] * local;
        }
        posed.morphs = pose.weights;
        visit(moment, posed);
    }
}

void for_each_moment(const Scene& rig, std::span<const Moment> moments, const Context& context,
                     const std::function<void(size_t, const Moment&, const ModelPose&)>& visit) {
    context.parallel_for(kMomentParts, [&](size_t part) {
        const size_t first = moments.size() * part / kMomentParts, end = moments.size() * (part + 1) / kMomentParts;
        for_each_moment(rig, moments.subspan(first, end - first),
                        [&](const Moment& moment, const ModelPose& pose) { visit(part, moment, pose); });
    });
}

}  // namespace rigbake
