#pragma once

#include <vector>

#include "formats/scene/evaluate.h"

namespace rigbake {

/// `evaluate_track` for times that mostly ascend. It keeps its place and needs no trigonometry, and agrees with that
/// function to about 1e-12. The track must outlive it.
class TrackPlayer {
public:
    explicit TrackPlayer(const Track& track) : track_(&track) {}

    std::array<double, 4> at(double seconds, Side side = Side::kAfter);
    const Track& track() const { return *track_; }

private:
    const Track* track_;
    size_t key_ = 0;
};

/// `evaluate_clip` in the same way. Making one reads every key; copying one does not, so give each task a copy.
class SourcePlayer {
public:
    SourcePlayer(const Scene& rig, const Clip& clip);

    /// Valid until the next call.
    const Pose& at(double seconds, Side side = Side::kAfter);

private:
    Pose pose_;
    std::vector<TrackPlayer> moving_;
};

}  // namespace rigbake
