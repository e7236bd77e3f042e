#include "bake/clip/keyed.h"

#include <algorithm>

#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

// Keys are slower to sample than frames, and break even in bytes at about 14 frames a key.
constexpr size_t kFramesPerKey = 32, kFramesPerKeyOfLongest = 16;

std::array<double, 4> property_of(const Transform& t, Property property) {
    const Vec3 v = property == Property::kScale ? t.scale : t.translation;
    if (property != Property::kRotation) return {v.x, v.y, v.z};
    return {t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w};
}

// In the track's units, or in radians.
double key_error(const Excerpt& excerpt, const Track& track, const rbk_clip& played, double seconds) {
    std::array<double, 4> found{};
    if (track.property == Property::kWeight) {
        std::vector<float> weights(excerpt.rig().morphs.size());
        rbk_clip_sample_morphs(&played, seconds, weights.data(), static_cast<uint32_t>(weights.size()));
        found[0] = weights[track.target];
    } else {
        rbk_transform local;
        rbk_clip_sample_joint(&played, seconds, excerpt.whole_joint(track.target), &local);
        found = property_of(from_runtime(local), track.property);
    }
    const std::array<double, 4> wanted = evaluate_track(track, seconds);
    double apart = 0, together = 0;
    for (size_t i = 0; i < component_count(track.property); ++i)
        apart += (found[i] - wanted[i]) * (found[i] - wanted[i]),
            together += (found[i] + wanted[i]) * (found[i] + wanted[i]);
    return track.property == Property::kRotation ? 2 * std::sqrt(std::min(apart, together)) : std::sqrt(apart);
}

}  // namespace

bool has_scattered_keys(const TrackPlan& plan, std::span<const double> keys) {
    size_t all = 0, longest = 0;
    for (const MovingTrack& moving : plan.moving)
        all += moving.track->times.size(), longest = std::max(longest, moving.track->times.size());
    return keys.size() >= kFramesPerKeyOfLongest * longest && keys.size() * plan.moving.size() > kFramesPerKey * all;
}

std::vector<Track> keyed_tracks(const Excerpt& excerpt, const Clip& clip) {
    std::vector<Track> tracks;
    for (Track track : clip.tracks) {
        const auto width = static_cast<ptrdiff_t>(component_count(track.property));
        if (track.interpolation != Interpolation::kCubic) {
            if (std::equal(track.values.begin() + width, track.values.end(), track.values.begin()))
                track.times.resize(1), track.values.resize(width);
            for (size_t i = 0; track.property == Property::kRotation && i < track.values.size(); i += 4) {
                double* v = &track.values[i];
                const Quat q = normalised(Quat{v[0], v[1], v[2], v[3]});
                v[0] = q.x, v[1] = q.y, v[2] = q.z, v[3] = q.w;
            }
        }
        if (track.property != Property::kWeight) {
            const Transform& rest = excerpt.rig().nodes[track.target].rest;
            if (track.times.size() == 1 && evaluate_track(track, 0) == property_of(rest, track.property)) continue;
            track.target = excerpt.whole_joint(track.target);
        }
        tracks.push_back(std::move(track));
    }
    return tracks;
}

ErrorSample worst_key_error(const ErrorMeter& meter, const TrackPlan& plan, double duration, const rbk_clip& played) {
    const std::vector<Node>& nodes = meter.rig().nodes;
    std::vector<double> chains(nodes.size());
    double morphs = 0, most = 0;
    ErrorSample largest;
    for (const auto& [track, lever] : plan.moving) {
        WorstError worst;
        for (size_t key = 0; key < track->times.size(); ++key) {
            const double start = track->times[key], end = track->times[std::min(key + 1, track->times.size() - 1)];
            for (const double u : {0.0, 0.25, 0.5, 0.75}) {
                const double seconds = narrow(start + (end - start) * u);
                if (seconds < 0 || seconds >= duration) continue;
                const uint32_t joint =
                    track->property == Property::kWeight ? meter.rig().morphs[track->target].node : track->target;
                worst.raise(key_error(meter.excerpt(), *track, played, seconds) * lever, joint);
                if (worst.metres > largest.metres) largest = {seconds, worst.metres, joint};
            }
        }
        (track->property == Property::kWeight ? morphs : chains[track->target]) += worst.metres;
    }
    for (size_t joint = 0; joint < nodes.size(); ++joint) {
        if (nodes[joint].parent != kNone) chains[joint] += chains[nodes[joint].parent];
        most = std::max(most, chains[joint]);
    }
    return {largest.seconds, most + morphs, largest.joint};
}

}  // namespace rigbake
