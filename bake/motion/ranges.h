// Times as users type them, in frames or seconds.
#pragma once

#include "bake/motion/settings.h"
#include "formats/scene/scene.h"

namespace rigbake {

struct Span {
    double start = 0, end = 0;  ///< Seconds.
};

/// The rate that frame numbers count in: the declared one, or else the usual one with a frame at every key. Failing
/// that it is 30, with a warning.
double authored_rate(const Clip& clip, Diagnostics& diagnostics);

/// The range's ends, each moved to a key if it is within rounding of one. Nothing, with an error at `setting`, if it
/// runs backwards or past the clip's end.
std::optional<Span> span_of(const Clip& clip, const ClipRange& range, const std::string& setting,
                            Diagnostics& diagnostics);

/// `seconds`, with an error if that is past the clip's end.
double time_in_clip(const Clip& clip, double seconds, const Location& where, Diagnostics& diagnostics);

}  // namespace rigbake
