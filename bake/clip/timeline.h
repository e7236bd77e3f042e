// Chooses the times of a clip's frames, and cuts them into segments.
#pragma once

#include <algorithm>
#include <optional>

#include "bake/clip/tracks.h"
#include "bake/rig/sampling.h"

namespace rigbake {

/// The most frames in one clip, and the most numbers: frames times channels.
inline constexpr size_t kMaxClipFrames = 4'000'000, kMaxClipNumbers = 250'000'000;

struct FrameRange {
    size_t first = 0, count = 0;
};

struct Timeline {
    std::vector<double> times;  ///< At least two. Two at one time are a jump.
    uint8_t time_bytes = 0;     ///< As in rbk::layout::ClipHeader.
    uint8_t segment_intervals = 1;
    bool curved = false;  ///< Whether the source has splines between the frames.

    bool jumps_after(size_t frame) const {
        return time_bytes != 0 && frame + 1 < times.size() && times[frame + 1] == times[frame];
    }
    Side side(size_t frame) const { return jumps_after(frame) ? Side::kBefore : Side::kAfter; }
    size_t segment_count() const { return (times.size() - 2) / segment_intervals + 1; }
    FrameRange segment(size_t index) const {
        const size_t first = index * segment_intervals;
        return {first, std::min<size_t>(segment_intervals + 1, times.size() - first)};
    }
    /// Up to `most` segments, spread evenly.
    std::vector<size_t> sample_segments(size_t most) const;
};

struct TimelineBudget {
    double shifting = 0;  ///< Metres of error for moving keys on to an even grid, or to float32 times.
    double curves = 0;    ///< Metres of error for cutting splines into straight pieces.
};

/// Frames at every key of the moving tracks, and as many between as splines need. Nothing if they pass the limits.
std::optional<Timeline> plan_timeline(const ErrorMeter& meter, const Clip& clip, const TrackPlan& plan,
                                      const SourcePlayer& source, TimelineBudget budget);

}  // namespace rigbake
