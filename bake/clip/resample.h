#pragma once

#include <optional>

#include "bake/clip/error_curve.h"

namespace rigbake {

struct ResampledClip {
    Clip clip;
    ErrorSample cost;  ///< The farthest it lies from the original, at the keys of either and half way between them.
};

/// Linear keys at the whole number of even intervals nearest to `rate`, so that the clip keeps its length. Nothing if
/// they would pass the limits of a clip.
std::optional<ResampledClip> resample_clip(const ErrorMeter& meter, const Clip& clip, double rate);

}  // namespace rigbake
