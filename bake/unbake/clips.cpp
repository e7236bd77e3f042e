// A baked clip as linear tracks. Keys start at the clip's frames; more are added wherever a straight line, or a slerp,
// would stray from what the runtime plays, and those that say nothing are left out.
#include <algorithm>
#include <cstring>

#include "bake/rig/rest.h"
#include "bake/unbake/travelling_clip.h"
#include "bake/unbake/unbake.h"
#include "formats/rbk/convert.h"
#include "formats/scene/evaluate.h"

namespace rigbake {
namespace {

// A few roundings of float32: a micrometre for a translation, and two for each metre of reach for a rotation.
constexpr double kUnbakeSlack = 1e-6;
// A frame is sampled this much later than its time, so that rounding cannot put it in the interval before.
constexpr double kJustAfter = 1 + 1e-12;
constexpr int kMostUnbakeHalvings = 5;

using TrackValue = std::array<double, 4>;

struct TimedKey {
    double seconds = 0;
    TrackValue value{};
};

TrackValue part_of(const Transform& transform, Property property) {
    const Quat q = normalised(transform.rotation);
    const Vec3 v = property == Property::kScale ? transform.scale : transform.translation;
    return property == Property::kRotation ? TrackValue{q.x, q.y, q.z, q.w} : TrackValue{v.x, v.y, v.z};
}

Quat as_rotation(const TrackValue& v) { return {v[0], v[1], v[2], v[3]}; }

// `unit` is the size of a metre in a translation's own units, and otherwise 1.
bool nearly_same(const TrackValue& a, const TrackValue& b, Property property, double unit) {
    const double sign = property == Property::kRotation && dot(as_rotation(a), as_rotation(b)) < 0 ? -1 : 1;
    for (size_t i = 0; i < a.size(); ++i) {
        const double size = property == Property::kScale ? std::abs(a[i]) : std::max(unit, std::abs(a[i]) / 4);
        if (std::abs(a[i] - sign * b[i]) > kUnbakeSlack * size) return false;
    }
    return true;
}

TrackValue interpolated(TrackValue a, const TrackValue& b, double u, Property property) {
    if (property == Property::kRotation)
        return part_of({.rotation = slerp(as_rotation(a), as_rotation(b), u)}, property);
    for (size_t i = 0; i < a.size(); ++i) a[i] += (b[i] - a[i]) * u;
    return a;
}

// Each frame's time, after the last float32 before it. The pose may jump between the two: at a step key, and very
// slightly wherever two of the codec's segments meet.
std::vector<double> probe_times(const rbk_clip& clip) {
    std::vector<double> times{0};
    const uint32_t frames = described<rbk_clip_info>(rbk_clip_describe, &clip).frame_count;
    for (uint32_t frame = 1; frame < frames; ++frame) {
        const double seconds = rbk_clip_frame_time(&clip, frame), previous = times.back();
        if (!(seconds > previous)) continue;
        times.insert(times.end(), {std::max<double>(previous, std::nextafter(narrow(seconds), 0.0f)), seconds});
    }
    return times;
}

class ClipUnbaker {
public:
    ClipUnbaker(const rbk_clip& clip, const Scene& skeleton, bool in_place)
        : clip_(clip),
          skeleton_(skeleton),
          rest_model_(rest_model(skeleton)),
          times_(probe_times(clip)),
          played_(clip, skeleton, times_, in_place),
          moving_(find_moving_joints()),
          pose_jumps_(find_pose_jumps()) {}

    std::vector<Track> tracks() const {
        std::vector<Track> tracks;
        const auto add = [&](uint32_t target, Property property, std::span<const TimedKey> frames,
                             const TrackValue& rest) {
            if (auto track = track_from(target, property, frames, rest)) tracks.push_back(std::move(*track));
        };
        std::vector<TimedKey> frames(times_.size());
        std::vector<Transform> locals(times_.size());
        for (uint32_t joint = 0; joint < skeleton_.nodes.size(); ++joint) {
            const Transform& rest = skeleton_.nodes[joint].rest;
            const size_t count =
                std::ranges::binary_search(moving_, joint) || played_.carries_motion(joint) ? times_.size() : 1;
            for (size_t i = 0; i < count; ++i) locals[i] = local_at(joint, times_[i]);
            Transform unit = locals[0];
            unit.rotation = normalised(unit.rotation);
            if (count == 1 && unit == rest) continue;
            for (const Property property : {Property::kTranslation, Property::kRotation, Property::kScale}) {
                for (size_t i = 0; i < count; ++i) frames[i] = {times_[i], part_of(locals[i], property)};
                // Normalising the rest pose again could change its last bits.
                const bool at_rest = property == Property::kRotation && unit.rotation == rest.rotation;
                add(joint, property, std::span(frames).first(count),
                    at_rest ? frames[0].value : part_of(rest, property));
            }
        }
        const auto morphs = static_cast<uint32_t>(skeleton_.morphs.size());
        std::vector<float> weights(times_.size() * morphs);
        for (size_t i = 0; i < times_.size() && morphs > 0; ++i)
            rbk_clip_sample_morphs(&clip_, times_[i] * kJustAfter, &weights[i * morphs], morphs);
        for (uint32_t morph = 0; morph < morphs; ++morph) {
            for (size_t i = 0; i < times_.size(); ++i) frames[i] = {times_[i], {weights[i * morphs + morph]}};
            add(morph, Property::kWeight, frames, {skeleton_.morphs[morph].rest_weight});
        }
        return tracks;
    }

private:
    bool strays_between(const TimedKey& probe, const TimedKey& a, const TimedKey& b, const Track& track) const {
        const double u = (probe.seconds - a.seconds) / (b.seconds - a.seconds);
        if (!(u > 0 && u < 1)) return false;
        double unit = 1;
        if (track.property == Property::kTranslation && skeleton_.nodes[track.target].parent != kNone) {
            const Affine& above = rest_model_[skeleton_.nodes[track.target].parent];
            unit = 1 / std::max({length(above.x), length(above.y), length(above.z), kUnbakeSlack});
        }
        return !nearly_same(probe.value, interpolated(a.value, b.value, u, track.property), track.property, unit);
    }

    std::vector<uint32_t> find_moving_joints() const {
        const auto joints = static_cast<uint32_t>(skeleton_.nodes.size());
        std::vector<rbk_transform> first(joints), pose(joints);
        rbk_clip_sample(&clip_, 0, first.data(), joints);
        std::vector<uint32_t> moving;
        for (const double seconds : times_) {
            rbk_clip_sample(&clip_, seconds * kJustAfter, pose.data(), joints);
            for (const uint32_t joint : moving) pose[joint] = first[joint];
            if (joints == 0 || std::memcmp(pose.data(), first.data(), joints * sizeof(rbk_transform)) == 0) continue;
            for (uint32_t joint = 0; joint < joints; ++joint) {
                if (std::memcmp(&pose[joint], &first[joint], sizeof(rbk_transform)) != 0) moving.push_back(joint);
            }
        }
        std::ranges::sort(moving);
        return moving;
    }

    // Joints make up for one another's errors, differently on each side of a join between segments. If only some of
    // them kept both sides, the pose just before the join would be further from the source than either.
    std::vector<bool> find_pose_jumps() const {
        const auto joints = static_cast<uint32_t>(skeleton_.nodes.size());
        std::vector<bool> jumps(times_.size());
        std::array<std::vector<rbk_transform>, 3> poses;
        for (size_t i = 2; i < times_.size(); i += 2) {
            for (size_t k = 0; k < poses.size(); ++k) {
                poses[k].resize(joints);
                rbk_clip_sample(&clip_, times_[i - 2 + k] * kJustAfter, poses[k].data(), joints);
            }
            for (const uint32_t joint : moving_) {
                if (jumps[i]) break;
                for (const Property property : {Property::kTranslation, Property::kRotation}) {
                    const auto key = [&](size_t k) {
                        return TimedKey{times_[i - 2 + k], part_of(from_runtime(poses[k][joint]), property)};
                    };
                    if (strays_between(key(1), key(0), key(2), {joint, property})) jumps[i] = true;
                }
            }
        }
        return jumps;
    }

    Transform local_at(uint32_t joint, double seconds) const { return played_.local_at(joint, seconds * kJustAfter); }

    // Appends the keys that are needed between `a` and `b`. The runtime's rotations are furthest from a slerp about a
    // quarter of the way from either end, and a turning root's path is furthest from its chord half way.
    void refine(const Track& track, const TimedKey& a, const TimedKey& b, int depth,
                std::vector<TimedKey>& keys) const {
        const auto at = [&](double u) {
            const double seconds = narrow(a.seconds + (b.seconds - a.seconds) * u);
            return TimedKey{seconds, part_of(local_at(track.target, seconds), track.property)};
        };
        const auto strays = [&](double u) { return strays_between(at(u), a, b, track); };
        if (depth == kMostUnbakeHalvings || !(strays(0.2) || strays(0.6))) return;
        const TimedKey middle = at(0.5);
        refine(track, a, middle, depth + 1, keys);
        keys.push_back(middle);
        refine(track, middle, b, depth + 1, keys);
    }

    std::optional<Track> track_from(uint32_t target, Property property, std::span<const TimedKey> frames,
                                    const TrackValue& rest) const {
        Track track{target, property};
        const bool moved = property != Property::kWeight && played_.carries_motion(target);
        std::vector<TimedKey> keys{frames[0]};
        for (size_t i = 2; i < frames.size(); i += 2) {
            const TimedKey &from = frames[i - 2], &before = frames[i - 1], &to = frames[i];
            const bool changes = from.value != to.value || before.value != to.value;
            const bool jumps =
                changes && before.seconds > from.seconds && (pose_jumps_[i] || strays_between(before, from, to, track));
            if (moved || (changes && property == Property::kRotation))
                refine(track, from, jumps ? before : to, 0, keys);
            if (jumps) keys.push_back(before);
            keys.push_back(to);
        }
        const auto is_still = [&](const TimedKey& key) { return key.value == keys[0].value; };
        if (std::ranges::all_of(keys, is_still)) keys.resize(1);
        if (keys.size() == 1 && keys[0].value == rest) return std::nullopt;
        for (const TimedKey& key : keys) {
            track.times.push_back(key.seconds);
            track.values.insert(track.values.end(), key.value.begin(), key.value.begin() + component_count(property));
        }
        return track;
    }

    const rbk_clip& clip_;
    const Scene& skeleton_;
    std::vector<Affine> rest_model_;
    std::vector<double> times_;
    TravellingClip played_;
    std::vector<uint32_t> moving_;
    std::vector<bool> pose_jumps_;  // for each of `times_`
};

}  // namespace

Clip unbake_clip(const rbk_clip& baked, const Scene& skeleton, std::string name, bool in_place) {
    Clip clip{std::move(name)};
    clip.duration = rbk_clip_duration(&baked);
    clip.tracks = ClipUnbaker(baked, skeleton, in_place).tracks();
    return clip;
}

}  // namespace rigbake
