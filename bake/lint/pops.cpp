// A pop is judged against the same track's motion on either side of it, so that fast action is not mistaken for one.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "bake/lint/checks.h"
#include "formats/base/codes/lint.h"
#include "formats/base/text.h"
#include "formats/scene/evaluate.h"

namespace rigbake {
namespace {

/// Keys further apart than a frame at 20 fps show their in-betweens, and so cannot pop.
constexpr double kLongestFrameSeconds = 0.051;
constexpr double kShortestFrameSeconds = 1.0 / 240;
/// The least that is reported: a turn, a move as a share of the rig's size, a change of scale as a share of the larger
/// scale, and a change of a morph's weight. A blink closes over at least two frames.
constexpr double kLeastPopRadians = radians(25);
constexpr double kLeastPopShare = 0.1;
constexpr double kLeastPopScaling = 0.25;
constexpr double kLeastPopWeight = 0.75;
/// Scaling to under this share of the size, or back, is how glTF hides and shows things.
constexpr double kHiddenScale = 0.02;
/// How many times faster than the frames around it a pop is. Hand-keyed punches and gallops can pause for a frame
/// between two fast ones, so several frames count.
constexpr double kPopContrast = 12;
constexpr size_t kNearbyFrames = 3;
/// Nobody means to turn a joint most of the way round in a frame, so less contrast convicts a flip.
constexpr double kFlipRadians = radians(150);
constexpr double kFlipContrast = 4;
/// A glitch of a few frames comes back to within this share of how far it went.
constexpr double kSpikeReturn = 0.3;
constexpr double kSpikeContrast = 6;
constexpr size_t kMostPopTimes = 8;

struct Pop {
    const Track* track = nullptr;
    double from = 0, to = 0;  ///< Seconds.
    double amount = 0;        ///< In the units of the least that is reported.
    double severity = 0;      ///< `amount` over the least that is reported.
    bool returns = false;
};

double scaling(double a, double b) {
    const auto [smaller, larger] = std::minmax({std::abs(a), std::abs(b)});
    return smaller <= kHiddenScale * larger ? 0 : std::abs(a - b) / larger;
}

/// Measures how far one track moves.
struct TrackGauge {
    const Track& track;
    double metres_per_unit;

    /// Counts a jump at either end if `inclusive`.
    double moved(double from, double to, bool inclusive) const {
        const auto a = evaluate_track(track, from, inclusive ? Side::kBefore : Side::kAfter);
        const auto b = evaluate_track(track, to, inclusive ? Side::kAfter : Side::kBefore);
        switch (track.property) {
            case Property::kRotation: return angle_between({a[0], a[1], a[2], a[3]}, {b[0], b[1], b[2], b[3]});
            case Property::kScale: return std::max({scaling(a[0], b[0]), scaling(a[1], b[1]), scaling(a[2], b[2])});
            case Property::kWeight: return std::abs(a[0] - b[0]);
            default: return metres_per_unit * distance({a[0], a[1], a[2]}, {b[0], b[1], b[2]});
        }
    }

    /// The largest motion in one of the frames that lie before and after a span.
    double around(double from, double to, double frame, size_t frames = kNearbyFrames) const {
        double largest = 0;
        for (size_t i = 0; i < frames; ++i) {
            const double gap = frame * static_cast<double>(i);
            largest = std::max(
                {largest, moved(from - gap - frame, from - gap, false), moved(to + gap, to + gap + frame, false)});
        }
        return largest;
    }
};

/// How many keys later a jump of `amount` after `key` is undone by another, or 0 if it is not.
size_t keys_until_return(const TrackGauge& gauge, size_t key, double amount, double frame) {
    const std::vector<double>& times = gauge.track.times;
    for (size_t keys = 1; keys <= kNearbyFrames && key + keys + 1 < times.size(); ++keys) {
        const double away = times[key + keys], back = times[key + keys + 1];
        if (back - away > kLongestFrameSeconds) break;
        const bool undone = gauge.moved(times[key], back, true) < kSpikeReturn * amount &&
                            gauge.moved(away, back, away == back) > (1 - kSpikeReturn) * amount;
        if (undone && amount > kSpikeContrast * gauge.around(times[key], back, frame)) return keys;
    }
    return 0;
}

void find_pops(const TrackGauge& gauge, double least, double duration, std::vector<Pop>& pops) {
    const std::vector<double>& times = gauge.track.times;
    // A track of two keys has no other motion to be out of line with.
    for (size_t key = 0; times.size() > 2 && key + 1 < times.size(); ++key) {
        const double from = times[key], to = times[key + 1];
        if (to - from > kLongestFrameSeconds || to <= 0 || from >= duration) continue;
        const double amount = gauge.moved(from, to, from == to);
        if (amount <= least) continue;

        const double frame = std::max(to - from, kShortestFrameSeconds);
        const size_t away = keys_until_return(gauge, key, amount, frame);
        const bool flips = gauge.track.property == Property::kRotation && amount > kFlipRadians;
        const double usual =
            flips ? kFlipContrast * gauge.around(from, to, frame, 1) : kPopContrast * gauge.around(from, to, frame);
        if (away > 0 || amount > usual) pops.push_back({&gauge.track, from, to, amount, amount / least, away > 0});
        key += away;
    }
}

double weight_change(const Track& track, double from, double to) {
    return evaluate_track(track, to, Side::kAfter)[0] - evaluate_track(track, from, Side::kBefore)[0];
}

/// In a flip book, a viseme track or a shape with in-betweens, one morph hands its weight to another of the same mesh.
void drop_handovers(const Scene& rig, const Clip& clip, std::vector<Pop>& pops) {
    std::map<std::tuple<uint32_t, double, double>, double> net_changes;
    std::erase_if(pops, [&](const Pop& pop) {
        if (pop.track->property != Property::kWeight) return false;
        const uint32_t node = rig.morphs[pop.track->target].node;
        const auto [net, is_new] = net_changes.try_emplace({node, pop.from, pop.to});
        for (size_t i = 0; is_new && i < clip.tracks.size(); ++i) {
            const Track& other = clip.tracks[i];
            if (other.property != Property::kWeight || rig.morphs[other.target].node != node) continue;
            net->second += weight_change(other, pop.from, pop.to);
        }
        return std::abs(net->second) <= kLeastPopWeight;
    });
}

/// 0 if the track is not judged.
double least_pop(const RestScene& survey, const Track& track) {
    if (track.interpolation == Interpolation::kStep) return 0;
    if (track.property == Property::kWeight) return kLeastPopWeight;
    if (!survey.shows[track.target]) return 0;
    if (track.property == Property::kTranslation) return kLeastPopShare * survey.size_metres;
    return track.property == Property::kRotation ? kLeastPopRadians : kLeastPopScaling;
}

std::string what_pops(const Pop& pop) {
    switch (pop.track->property) {
        case Property::kRotation: return fmt::format("the joint turns {:.0f} degrees", degrees(pop.amount));
        case Property::kScale: return fmt::format("the joint's scale changes by {:.0f}%", 100 * pop.amount);
        case Property::kWeight: return fmt::format("the morph's weight changes by {:.2f}", pop.amount);
        default: return "the joint moves " + format_length(pop.amount);
    }
}

std::string pop_message(const Clip& clip, const Pop& worst, const std::set<double>& times) {
    std::string message = fmt::format("'{}' pops: {} in one frame{}", clip.name, what_pops(worst),
                                      worst.returns ? ", then snaps back" : "");
    size_t listed = 0;
    for (const double seconds : times) {
        if (seconds == worst.to) continue;
        if (listed == kMostPopTimes) {
            message += fmt::format(" and {} more", times.size() - 1 - listed);
            break;
        }
        message += fmt::format("{} {:.3f} s", listed++ == 0 ? ", and there are lesser pops at" : ",", seconds);
    }
    const bool opens = worst.from == 0 && !worst.returns;
    return message + (opens ? "; if the first frame is a reference pose, cut it from the clip"
                            : "; fix the key, or make it a stepped key if the cut is meant");
}

}  // namespace

void check_pops(const Scene& rig, const RestScene& survey, const Clip& clip, Diagnostics& diagnostics) {
    std::vector<Pop> pops;
    for (const Track& track : clip.tracks) {
        if (track.property == Property::kWeight && rig.morphs[track.target].curve) continue;
        const double least = least_pop(survey, track);
        const double unit = track.property == Property::kTranslation ? survey.translation_unit(track.target) : 1;
        if (least > 0) find_pops({track, unit}, least, clip.duration, pops);
    }
    drop_handovers(rig, clip, pops);
    if (pops.empty()) return;

    const Pop& worst =
        *std::max_element(pops.begin(), pops.end(), [](const Pop& a, const Pop& b) { return a.severity < b.severity; });
    std::set<double> times;
    for (const Pop& pop : pops) times.insert(pop.to);
    const uint32_t target = worst.track->target;
    const std::string owner = worst.track->property == Property::kWeight ? "morph '" + rig.morphs[target].name + "'"
                                                                         : joint_place(rig, target);
    const std::string place = fmt::format("clip '{}', {}, {:.3f} s", clip.name, owner, worst.to);
    diagnostics.warn(codes::kPop, {clip.file.empty() ? rig.file : clip.file, place}, pop_message(clip, worst, times));
}

}  // namespace rigbake
