#include "bake/rig/sampling.h"

#include <algorithm>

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

Quat unit_key(const double* q) {
    const Quat raw{q[0], q[1], q[2], q[3]};
    const double square = dot(raw, raw);
    return square > 1e-100 ? raw * (1 / std::sqrt(square)) : normalised(raw);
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

std::array<double, 4> TrackPlayer::at(double seconds, Side side) {
    const std::vector<double>& times = track_->times;
    if (track_->interpolation != Interpolation::kLinear || side == Side::kBefore || seconds < times.front() ||
        seconds >= times.back()) {
        return evaluate_track(*track_, seconds, side);
    }
    if (seconds >= times[key_ + 1]) ++key_;
    if (seconds < times[key_] || seconds >= times[key_ + 1]) {
        key_ = static_cast<size_t>(std::upper_bound(times.begin(), times.end(), seconds) - times.begin()) - 1;
    }
    const size_t width = component_count(track_->property);
    const double *from = &track_->values[key_ * width], *to = from + width;
    const double u = (seconds - times[key_]) / (times[key_ + 1] - times[key_]);
    if (track_->property != Property::kRotation) {
        std::array<double, 4> value{};
        for (size_t i = 0; i < width; ++i) value[i] = from[i] + (to[i] - from[i]) * u;
        return value;
    }
    Quat q = unit_key(from);
    if (u > 0) {
        const Quat next = unit_key(to);
        const double cosine = dot(q, next), gap = std::abs(cosine) - 1;
        q = q * slerp_weight(1 - u, gap) + (cosine < 0 ? -next : next) * slerp_weight(u, gap);
    }
    return {q.x, q.y, q.z, q.w};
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
    Pose pose;
    for (size_t i = 0; i < moments.size(); ++i) {
        const Moment& moment = moments[i];
        if (i == 0 || moment.clip != moments[i - 1].clip) pose = rest_pose(rig);
        if (moment.clip != kNone) apply_clip(rig.clips[moment.clip], moment.seconds, pose, Side::kAfter);
        visit(moment, {model_pose(rig, pose.joints), pose.weights});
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
