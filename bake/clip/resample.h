#pragma once

#include <optional>

#include "bake/clip/error_curve.h"
#include "formats/base/diagnostics.h"

namespace rigbake {

struct ResampledClip {
    Clip clip;
    ErrorSample cost;  ///< The farthest it lies from the original, at the keys of either and half way between them.
};

/// Linear keys at the whole number of even intervals nearest to `rate`, so that the clip keeps its length. Nothing if
/// they would pass the limits of a clip.
std::optional<ResampledClip> resample_clip(const ErrorMeter& meter, const Clip& clip, double rate);
/// That at the rate of `settings`, with a note of a cost over their tolerance. Nothing without a rate, or after an
/// error.
std::optional<ResampledClip> resample_on_request(const ErrorMeter& meter, const Clip& clip,
                                                 const CodecSettings& settings, Diagnostics& diagnostics);

}  // namespace rigbake
