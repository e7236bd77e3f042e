#include "bake/clip/timeline.h"

#include <iterator>

namespace rigbake {
namespace {

// An even grid needs no table and suits polynomials, so it is worth this many times the frames.
constexpr double kGridOverKeys = 1.5, kGridOverPieces = 2.5;

// Captured motion is noisy and fills every row, so shorter segments sample it a tenth faster for 3% more bytes.
constexpr double kDenseRate = 55;
constexpr size_t kDenseSegmentFrames = 12;

struct KeyTimes {
    std::vector<double> all, jumps;  // ascending and distinct
};

void merge_times(std::vector<double>& into, const std::vector<double>& more) {
    if (more.empty() || into == more) return;
    std::vector<double> merged;
    std::set_union(into.begin(), into.end(), more.begin(), more.end(), std::back_inserter(merged));
    into = std::move(merged);
}

// How far the value moves from one key to the next, in the track's units or in radians.
double key_change(const Track& track, size_t key) {
    const size_t width = component_count(track.property);
    const bool cubic = track.interpolation == Interpolation::kCubic;
    const double *a = &track.values[(cubic ? 3 * key + 1 : key) * width], *b = a + (cubic ? 3 : 1) * width;
    double apart = 0, together = 0;
    for (size_t i = 0; i < width; ++i)
        apart += (a[i] - b[i]) * (a[i] - b[i]), together += (a[i] + b[i]) * (a[i] + b[i]);
    return track.property == Property::kRotation ? 2 * std::sqrt(std::min(apart, together)) : std::sqrt(apart);
}

KeyTimes gather_key_times(const Clip& clip, const TrackPlan& plan) {
    KeyTimes keys{{0}};
    std::vector<double> own, jumps;
    for (const MovingTrack& moving : plan.moving) {
        const Track& track = *moving.track;
        const bool steps = track.interpolation == Interpolation::kStep;
        own.clear(), jumps.clear();
        for (size_t key = 0; key < track.times.size(); ++key) {
            const double time = track.times[key];
            if (time <= 0 || time > clip.duration) continue;
            const bool jump = key > 0 && (steps || track.times[key - 1] == time) && key_change(track, key - 1) > 0;
            if (jump && (jumps.empty() || jumps.back() != time)) jumps.push_back(time);
            if ((jump || !steps) && (own.empty() || own.back() != time)) own.push_back(time);
        }
        merge_times(keys.all, own);
        merge_times(keys.jumps, jumps);
    }
    if (keys.all.back() < clip.duration || keys.all.size() == 1) keys.all.push_back(clip.duration);
    return keys;
}

// Whether no track is moved further than `budget` when `snap` moves its keys.
template <class Snap>
bool can_shift_keys(const Clip& clip, const TrackPlan& plan, double budget, Snap snap) {
    for (const MovingTrack& moving : plan.moving) {
        const std::vector<double>& times = moving.track->times;
        for (size_t key = 0; key + 1 < times.size() && times[key] < clip.duration; ++key) {
            const double end = std::min(times[key + 1], clip.duration);
            const double shift = std::max(std::abs(snap(times[key]) - times[key]), std::abs(snap(end) - end));
            if (shift * key_change(*moving.track, key) * moving.lever > budget * (times[key + 1] - times[key]))
                return false;
        }
    }
    return true;
}

// The fewest even intervals that have a frame at every key, or 0.
size_t find_grid(const Clip& clip, const TrackPlan& plan, const std::vector<double>& keys, double most, double budget) {
    constexpr double kSameTime = 1e-3;  // of the mean gap: two tracks' roundings of one time
    const double least_gap = kSameTime * clip.duration / static_cast<double>(keys.size());
    double shortest = clip.duration;
    for (size_t i = 1; i < keys.size(); ++i) {
        if (keys[i] - keys[i - 1] > least_gap) shortest = std::min(shortest, keys[i] - keys[i - 1]);
    }
    for (int parts = 1; parts <= 3; ++parts) {
        double intervals = 0;
        for (size_t i = 1; i < keys.size(); ++i) intervals += std::round((keys[i] - keys[i - 1]) * parts / shortest);
        if (intervals > most) break;
        const auto snap = [&](double time) {
            return std::round(time / clip.duration * intervals) * clip.duration / intervals;
        };
        const auto is_near = [&](double time) {
            return std::abs(snap(time) - time) < 0.01 * clip.duration / intervals;
        };
        if (std::all_of(keys.begin(), keys.end(), is_near) && can_shift_keys(clip, plan, budget, snap))
            return static_cast<size_t>(intervals);
    }
    return 0;
}

/// Cuts the time between keys until straight lines and slerps follow the splines.
class CurveCutter {
public:
    CurveCutter(const ErrorMeter& meter, const SourcePlayer& source, double budget, size_t most)
        : meter_(meter), source_(source), budget_(budget), most_(most) {}

    // Adds the times after `start`, up to `end`.
    void cut(double start, double end, std::vector<double>& times, int depth = 0) {
        constexpr int kDeepest = 8;
        constexpr double kMostParts = 16;
        const double error = depth == kDeepest || times.size() > most_ ? 0 : chord_error(start, end);
        if (error <= budget_) {
            if (end > times.back()) times.push_back(end);
            return;
        }
        // The error falls with the square of the length.
        const int parts = static_cast<int>(std::min(kMostParts, std::ceil(std::sqrt(error / budget_) * 1.05)));
        for (int part = 0; part < parts; ++part) {
            const double stop = part + 1 == parts ? end : start + (end - start) * (part + 1) / parts;
            cut(start + (end - start) * part / parts, stop, times, depth + 1);
        }
    }

    double chord_error(double start, double end) {
        const Pose from = source_.at(start), to = source_.at(end, Side::kBefore);
        Pose chord = from;
        WorstError worst;
        for (const double u : {0.22, 0.5, 0.78}) {
            for (size_t joint = 0; joint < chord.joints.size(); ++joint) {
                const Transform &a = from.joints[joint], &b = to.joints[joint];
                if (a == b) continue;
                chord.joints[joint] = {lerp(a.translation, b.translation, u), slerp(a.rotation, b.rotation, u),
                                       lerp(a.scale, b.scale, u)};
            }
            for (size_t i = 0; i < chord.weights.size(); ++i)
                chord.weights[i] = from.weights[i] + (to.weights[i] - from.weights[i]) * u;
            compare_poses(meter_.rig(), source_.at(start + (end - start) * u), chord, deviation_);
            meter_.measure(deviation_, worst);
        }
        return worst.metres;
    }

private:
    const ErrorMeter& meter_;
    SourcePlayer source_;
    Deviation deviation_;
    double budget_;
    size_t most_;
};

// The least multiple of `grid` that follows the splines, or 0 if that is above `most`.
size_t refine_grid(CurveCutter& cutter, double duration, size_t grid, double most, double budget) {
    for (double parts = 1; parts * static_cast<double>(grid) <= most;) {
        const std::vector<double> times = even_times(duration, grid * static_cast<size_t>(parts));
        double error = 0;
        for (size_t i = 1; i < times.size(); ++i) error = std::max(error, cutter.chord_error(times[i - 1], times[i]));
        if (error <= budget) return times.size() - 1;
        parts = std::max(parts + 1, std::ceil(parts * std::sqrt(error / budget)));
    }
    return 0;
}

Timeline time_table(const Clip& clip, const TrackPlan& plan, std::vector<double> times,
                    const std::vector<double>& jumps, double budget) {
    const auto single = [](double time) -> double { return narrow(time); };
    bool narrows = std::all_of(jumps.begin(), jumps.end(), [&](double time) { return single(time) == time; }) &&
                   can_shift_keys(clip, plan, budget, single);
    for (size_t i = 1; i < times.size() && narrows; ++i) {
        const double gap = times[i] - times[i - 1];
        narrows = std::abs(single(times[i]) - single(times[i - 1]) - gap) <= 0.02 * gap;
    }
    if (narrows) std::transform(times.begin(), times.end(), times.begin(), single);
    Timeline timeline{.time_bytes = static_cast<uint8_t>(narrows ? 4 : 8)};
    std::merge(times.begin(), times.end(), jumps.begin(), jumps.end(), std::back_inserter(timeline.times));
    return timeline;
}

}  // namespace

std::vector<size_t> Timeline::sample_segments(size_t most) const {
    const size_t all = segment_count(), count = std::min(most, all);
    std::vector<size_t> chosen(count);
    for (size_t i = 0; i < count; ++i) chosen[i] = (2 * i + 1) * all / (2 * count);
    return chosen;
}

std::optional<Timeline> plan_timeline(const ErrorMeter& meter, const Clip& clip, const TrackPlan& plan,
                                      const SourcePlayer& source, TimelineBudget budget) {
    const size_t most_frames = std::min(kMaxClipFrames, kMaxClipNumbers / std::max<size_t>(1, plan.channels.size()));
    const KeyTimes keys = gather_key_times(clip, plan);
    const bool curved =
        clip.duration > 0 && std::any_of(plan.moving.begin(), plan.moving.end(), [](const MovingTrack& each) {
            return each.track->interpolation == Interpolation::kCubic;
        });
    CurveCutter cutter(meter, source, budget.curves, most_frames);
    std::vector<double> times = curved ? std::vector<double>{0} : keys.all;
    for (size_t i = 1; curved && i < keys.all.size(); ++i) cutter.cut(keys.all[i - 1], keys.all[i], times);
    if (times.size() + keys.jumps.size() > most_frames) return std::nullopt;

    const double most = std::min(static_cast<double>(most_frames - 1),
                                 static_cast<double>(times.size() - 1) * (curved ? kGridOverPieces : kGridOverKeys));
    size_t grid = clip.duration == 0   ? 1
                  : keys.jumps.empty() ? find_grid(clip, plan, keys.all, most, budget.shifting)
                                       : 0;
    if (grid > 0 && curved) grid = refine_grid(cutter, clip.duration, grid, most, budget.curves);
    Timeline timeline = grid > 0 ? Timeline{even_times(clip.duration, grid)}
                                 : time_table(clip, plan, std::move(times), keys.jumps, budget.shifting);

    timeline.curved = curved;
    const bool dense = static_cast<double>(timeline.times.size() - 1) > kDenseRate * clip.duration;
    const size_t longest = (dense ? kDenseSegmentFrames : rbk::layout::kMaxSegmentFrames) - 1;
    const size_t intervals = timeline.times.size() - 1, segments = (intervals + longest - 1) / longest;
    timeline.segment_intervals = static_cast<uint8_t>((intervals + segments - 1) / segments);
    return timeline;
}

}  // namespace rigbake
