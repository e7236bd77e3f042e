// Encodes one clip, and refines it until it is verified.
#pragma once

#include <functional>
#include <optional>

#include "bake/clip/error_curve.h"
#include "bake/context.h"

namespace rigbake {

struct FitJob {
    const ErrorMeter& meter;
    const rbk_asset& skeleton;  ///< An opened file with the whole rig's skeleton.
    const Clip& clip;
    double tolerance_metres = 0;
    double rest_rounding = 0;             ///< What float32 costs the joints that the meter leaves out.
    double resampling_error = 0;          ///< Only stored.
    std::function<void(double)> advance;  ///< Told of each further share of the clip that is done, from any thread.
};

struct FittedClip {
    Bytes chunk;
    double bound = 0;  ///< The tolerance, or more if that could not be held. Infinite, with no chunk, on overflow.
};

/// Nothing if the clip needs more frames than the limits allow.
std::optional<FittedClip> fit_clip(const FitJob& job, const Context& context);

}  // namespace rigbake
