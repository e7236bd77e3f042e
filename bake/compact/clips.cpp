// Rounds each clip, measures it, and rounds it more finely where it missed.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "bake/clip/resample.h"
#include "bake/compact/compact.h"
#include "bake/compact/tracks.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/clip.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/scene/edit.h"

namespace rigbake {
namespace {

// Of the tolerance: what measured times must hold, which leaves room for those between them; and the first aim.
constexpr double kMeasuredShare = 0.97, kFirstAimShare = 0.95;
// A joint that missed aims lower by as much and a little more; its parent, whose error it carries, by part of that.
constexpr double kFurtherDown = 0.93, kParentsPart = 0.7;
// Some rounds tighten only the joints that missed. Later ones halve every aim, down to what float32 holds.
constexpr int kLocalRounds = 8, kMostRounds = 18;

// glTF's times are float32. A key that does not jump takes the value of its new time, so that the motion does not slip.
Clip on_float_times(const Clip& whole) {
    const auto overruns = [&](const Track& track) { return track.times.back() > whole.duration; };
    Clip clip = std::ranges::any_of(whole.tracks, overruns) ? cut_clip(whole, 0, whole.duration) : whole;
    clip.duration = narrow(clip.duration);
    for (Track& track : clip.tracks) {
        const Track exact = track;
        const size_t width = component_count(track.property), keys = track.times.size();
        TrackPlayer player(exact);
        for (size_t key = 0; key < keys; ++key) {
            const double seconds = track.times[key] = narrow(exact.times[key]);
            const bool inside = key > 0 && key + 1 < keys && exact.times[key - 1] < exact.times[key] &&
                                exact.times[key] < exact.times[key + 1];
            if (inside && seconds != exact.times[key] && track.interpolation == Interpolation::kLinear)
                std::copy_n(player.at(seconds).begin(), width, &track.values[key * width]);
        }
    }
    return clip;
}

// For each joint, the worst error over `limit` that was found at it, or 0: at `times` and half way between them.
std::vector<double> misses_by_joint(const ErrorMeter& meter, const Clip& source, const Clip& rounded,
                                    std::span<const double> times, double limit) {
    std::vector<double> misses(meter.rig().nodes.size());
    SourcePlayer wanted(meter.rig(), source), played(meter.rig(), rounded);
    Deviation deviation;
    for (size_t i = 0; i + 1 < 2 * times.size(); ++i) {
        const double seconds = (times[i / 2] + times[(i + 1) / 2]) / 2;
        compare_poses(meter.rig(), wanted.at(seconds), played.at(seconds), deviation);
        WorstError worst{limit};
        meter.measure(deviation, worst);
        if (worst.joint != kNone) misses[worst.joint] = std::max(misses[worst.joint], worst.metres);
    }
    return misses;
}

void tighten(const Scene& rig, std::span<const double> misses, double limit, std::vector<double>& aims) {
    std::vector<double> factors(aims.size(), 1);
    for (size_t joint = aims.size(); joint-- > 0;) {
        if (misses[joint] > 0)
            factors[joint] = std::min(factors[joint], std::max(0.5, kFurtherDown * limit / misses[joint]));
        aims[joint] *= factors[joint];
        const uint32_t parent = rig.nodes[joint].parent;
        if (parent != kNone) factors[parent] = std::min(factors[parent], 1 - (1 - factors[joint]) * kParentsPart);
    }
}

RoundedClip compact_clip(const ErrorMeter& meter, const Clip& clip, const CodecSettings& settings,
                         Diagnostics& diagnostics) {
    const std::optional<ResampledClip> resampled = resample_on_request(meter, clip, settings, diagnostics);
    const Clip source = on_float_times(resampled ? resampled->clip : clip);
    const std::vector<double> times = motion_times(source);
    const double limit = settings.tolerance_metres * kMeasuredShare;
    std::vector<double> aims(meter.rig().nodes.size(), settings.tolerance_metres * kFirstAimShare);
    for (int round = 1;; ++round) {
        RoundedClip rounded = round_tracks(meter, source, aims);
        const std::vector<double> misses = misses_by_joint(meter, source, rounded.clip, times, limit);
        const double worst = misses.empty() ? 0 : std::ranges::max(misses);
        if (worst == 0) return rounded;
        if (round == kMostRounds) {
            diagnostics.note(
                codes::kBoundRaised, clip_location(clip),
                fmt::format("float32 cannot hold {} here, so the error bound is {}; keep the rig nearer the "
                            "origin, or raise --tolerance",
                            format_length(settings.tolerance_metres), format_length(worst / kMeasuredShare)));
            return rounded;
        }
        if (round <= kLocalRounds) {
            tighten(meter.rig(), misses, limit, aims);
        } else {
            for (double& aim : aims) aim /= 2;
        }
    }
}

}  // namespace

RotationCodes compact_clips(Scene& rig, std::span<const CodecSettings> settings, const Context& context,
                            Diagnostics& diagnostics) {
    RotationCodes codes(rig.clips.size());
    std::atomic<uint64_t> done = 0;
    std::vector<Clip> clips(codes.size());
    for_each_metered_clip(rig, settings, context, diagnostics,
                          [&](size_t i, const ErrorMeter& meter, const Clip& clip, Diagnostics& found) {
                              RoundedClip rounded = compact_clip(meter, clip, settings[i], found);
                              const Excerpt& excerpt = meter.excerpt();
                              clips[i] = std::move(rounded.clip);
                              if (!excerpt.is_whole()) clips[i].curves = rig.clips[i].curves;
                              for (Track& track : clips[i].tracks) {
                                  if (track.property != Property::kWeight)
                                      track.target = excerpt.whole_joint(track.target);
                              }
                              for (auto& [joint, own] : rounded.codes)
                                  codes[i][excerpt.whole_joint(joint)] = std::move(own);
                              context.progress("compressing clips", ++done, codes.size());
                          });
    rig.clips = std::move(clips);
    return codes;
}

}  // namespace rigbake
