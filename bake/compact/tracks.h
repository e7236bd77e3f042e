// Rounds the tracks of one clip, parents first, so that each can take up the error of those above it.
#pragma once

#include "bake/clip/error_meter.h"
#include "formats/scene/rotation_codes.h"

namespace rigbake {

struct RoundedClip {
    Clip clip;
    RotationCodes::value_type codes;
};

/// `limits` holds, for each joint, the error in metres to aim for at the points that it carries. It is an aim only,
/// since those points are a sample; the caller measures the result.
RoundedClip round_tracks(const ErrorMeter& meter, const Clip& clip, std::span<const double> limits);

}  // namespace rigbake
