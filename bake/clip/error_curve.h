#pragma once

#include <vector>

#include "bake/clip/error_meter.h"

namespace rigbake {

struct ErrorSample {
    double seconds = 0;  ///< Where in its stretch the error is worst.
    double metres = 0;
    uint32_t joint = kNone;
};

/// The error of a baked clip against its source over time, for plotting. It is measured at the source's keys and
/// half way between them, or more often if that gives under `points` times; with more, each of `points` equal
/// stretches gives its worst. `asset` must have the skeleton of the meter's whole rig, or the result is empty.
std::vector<ErrorSample> error_over_time(const ErrorMeter& meter, const Clip& source, const rbk_asset& asset,
                                         const rbk_clip& baked, size_t points);

}  // namespace rigbake
