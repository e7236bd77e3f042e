#include "bake/motion/ranges.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/rig/sampling.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/play.h"
#include "formats/base/codes/rig.h"

namespace rigbake {
namespace {

// How far from a frame a key may lie and still be on it; exporters round times to float32 or to milliseconds.
constexpr double kFrameSlack = 0.04;
// A time typed with four decimals may pass the end of a clip by this much, and means that end.
constexpr double kTypedTimeSlack = 1e-4;

}  // namespace

double authored_rate(const Clip& clip, Diagnostics& diagnostics) {
    if (clip.frame_rate > 0) return clip.frame_rate;
    const std::vector<double> keys = key_times(clip);
    if (const double rate = usual_rate(0, [&](double each) { return on_frames(keys, 0, each, kFrameSlack); }); rate > 0)
        return rate;
    diagnostics.warn(codes::kRateGuessed, clip_location(clip),
                     "its keys fit no usual frame rate, so frames were counted at 30 a second; give times in "
                     "seconds, as in 0.5s-2s");
    return 30;
}

std::optional<Span> span_of(const Clip& clip, const ClipRange& range, const std::string& setting,
                            Diagnostics& diagnostics) {
    const std::vector<double> keys = key_times(clip);
    const ClipTime last = range.last.value_or(ClipTime{clip.duration, true});
    const auto counts_frames = [](ClipTime time) { return !time.in_seconds && time.value > 0; };
    const bool by_frames = counts_frames(range.first) || counts_frames(last);
    const double rate = by_frames ? authored_rate(clip, diagnostics) : 120;
    const auto seconds = [&](ClipTime typed) {
        const double time = typed.in_seconds ? typed.value : typed.value / rate;
        const auto key = std::lower_bound(keys.begin(), keys.end(), time - kFrameSlack / rate);
        return key != keys.end() && *key <= time + kFrameSlack / rate ? *key : time;
    };
    const Span span{seconds(range.first), range.last ? seconds(last) : clip.duration};
    if (span.start <= span.end && span.end <= clip.duration) return span;
    const std::string frames =
        by_frames ? fmt::format(" (frames 0 to {:.0f} at {:.4g} a second)", clip.duration * rate, rate) : "";
    diagnostics.error(codes::kBadValue, {clip.file, setting},
                      fmt::format("the range runs backwards or past the end of clip '{}', which lasts {:.3f} s{}; "
                                  "correct it",
                                  clip.name, clip.duration, frames));
    return std::nullopt;
}

double time_in_clip(const Clip& clip, double seconds, const Location& where, Diagnostics& diagnostics) {
    if (seconds > clip.duration + kTypedTimeSlack) {
        diagnostics.error(codes::kOutsideClip, where,
                          fmt::format("{:g} s is past the end of clip '{}', which lasts {:g} s; give seconds from its "
                                      "start, after any trimming",
                                      seconds, clip.name, clip.duration));
    }
    return std::min(seconds, clip.duration);
}

}  // namespace rigbake
