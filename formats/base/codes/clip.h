// What compressing clips can report.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kBoundRaised{"bound_raised",
                                   "Float32 cannot hold the tolerance in this clip, so its error bound is higher. Move "
                                   "the rig nearer the origin, or raise --tolerance."};
inline constexpr Code kResampled{
    "resampled",
    "--rate moved a clip further from its source than the tolerance. Use a higher rate, or none, to keep the motion."};

}  // namespace rigbake::codes
