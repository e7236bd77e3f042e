// Finds the events that a step passes, and keeps them in order in the caller's buffer.
#pragma once

#include "voice.h"

namespace rbk::detail {

/// A clock's way through part of a step. It runs backwards if `to` is the lesser.
struct Sweep {
    double from, to;
    double starts_after, seconds;  ///< Where that part lies in the step.
    float weight;
    uint32_t layer;
    /// For a clock that changes pace at markers: the voice's clips, and which of them it is the time of (null for the
    /// phase itself). Without `parts` the clock runs evenly.
    const Parts* parts = nullptr;
    const Part* part = nullptr;
};

/// Whether `step` is null or fit to be filled in; it is then emptied.
bool begin_step(rbk_step* step);

/// Adds the clip's first `count` events and markers, for a sweep of the clip's own time.
void gather_events(const ClipMotion& clip, uint32_t count, rbk_wrap wrap, const Sweep& sweep, rbk_step& step);
/// Adds its markers, for a sweep of a phase at whose whole numbers they stand, `first_marker` at 0.
void gather_markers(const ClipMotion& clip, uint32_t first_marker, const Sweep& sweep, rbk_step& step);

}  // namespace rbk::detail
