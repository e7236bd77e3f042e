#include "bake/rig/source_player.h"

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

bool never_changes(const Track& track) {
    const auto width = static_cast<ptrdiff_t>(component_count(track.property));
    return track.interpolation != Interpolation::kCubic &&
           std::equal(track.values.begin() + width, track.values.end(), track.values.begin());
}

}  // namespace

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
    for (TrackPlayer& player : moving_) {
        const auto [x, y, z, w] = player.at(seconds, side);
        const uint32_t target = player.track().target;
        switch (player.track().property) {
            case Property::kTranslation: pose_.joints[target].translation = {x, y, z}; break;
            case Property::kRotation: pose_.joints[target].rotation = {x, y, z, w}; break;
            case Property::kScale: pose_.joints[target].scale = {x, y, z}; break;
            case Property::kWeight: pose_.weights[target] = x; break;
        }
    }
    return pose_;
}

}  // namespace rigbake
