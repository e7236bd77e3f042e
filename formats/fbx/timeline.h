// The times at which a take is sampled.
#pragma once

#include "formats/fbx/take.h"

namespace rigbake::fbx {

struct Sample {
    double seconds = 0;  ///< From the clip's start.
    Ticks time = 0;
    Edge edge = Edge::kAt;
};

class Timeline {
public:
    /// A range that ends between frames has a last frame that is short. Fails if it is too long; `place` names the
    /// take.
    Timeline(Ticks start, Ticks stop, const Clock& clock, const std::string& place);

    uint64_t frame_count() const { return static_cast<uint64_t>(last_frame_) + 1; }
    double duration() const { return frame_seconds(last_frame_); }
    /// Every frame and every key of `curves` between frames, in order, with two samples for each jump.
    /// Without curves there is one sample. `cost` is what a sample takes from the budget.
    std::vector<Sample> samples(std::span<const Curve* const> curves, uint64_t cost, Budget& budget) const;

private:
    Ticks frame_time(int64_t frame) const;
    double frame_seconds(int64_t frame) const;

    Ticks start_;
    Clock clock_;
    double frame_ticks_;
    int64_t last_frame_ = 0;
    std::optional<Ticks> early_stop_;
};

}  // namespace rigbake::fbx
