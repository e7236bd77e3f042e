#include "bake/clip/compress.h"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "bake/clip/fit.h"
#include "bake/clip/resample.h"
#include "bake/clip/timeline.h"
#include "formats/base/codes/clip.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

void report_too_long(const Location& where, Diagnostics& diagnostics) {
    diagnostics.error(codes::kOverLimit, where,
                      fmt::format("the clip needs more than {} frames, or {} numbers in all; split it, or use a lower "
                                  "--rate or a higher --tolerance",
                                  kMaxClipFrames, kMaxClipNumbers));
}

Bytes compress_clip(const ErrorMeter& meter, const rbk_asset& skeleton, const Clip& clip, const CodecSettings& settings,
                    double rest_rounding, const std::function<void(double)>& advance, const Context& context,
                    Diagnostics& diagnostics) {
    const Location where{clip.file.empty() ? meter.rig().file : clip.file, fmt::format("clip '{}'", clip.name)};
    const std::optional<ResampledClip> resampled = resample_on_request(meter, clip, settings, diagnostics);
    if (settings.rate && !resampled) return {};
    std::optional<FittedClip> fitted =
        fit_clip({meter, skeleton, resampled ? resampled->clip : clip, settings.tolerance_metres, rest_rounding,
                  resampled ? resampled->cost.metres : 0, advance},
                 context);
    if (!fitted) return report_too_long(where, diagnostics), Bytes{};
    if (fitted->chunk.empty()) {
        diagnostics.error(codes::kOverLimit, where,
                          "its positions or scales are too large for float32; check the keys and the file's unit");
    } else if (fitted->bound > settings.tolerance_metres) {
        diagnostics.note(codes::kBoundRaised, where,
                         fmt::format("float32 cannot hold {} here, so the error bound is {}; keep the rig nearer the "
                                     "origin, or raise --tolerance",
                                     format_length(settings.tolerance_metres), format_length(fitted->bound)));
    }
    return std::move(fitted->chunk);
}

// Skinning is linear in the matrices, so skinning with their errors gives each vertex's.
double rounding_at_rest(const Scene& rig, ErrorAt error_at, const rbk_asset& skeleton) {
    const ErrorMeter meter(rig, ErrorAt::kJoints);
    Deviation deviation;
    WorstError worst;
    RuntimeProbe(meter.excerpt(), skeleton).compare_rounded(rest_pose(rig), deviation);
    meter.measure(deviation, worst);
    for (size_t i = 0; error_at == ErrorAt::kVertices && i < rig.meshes.size(); ++i) {
        for (const Vec3 error : deform_mesh(rig, rig.meshes[i], deviation.model_change, deviation.weights))
            worst.raise(length(error), kNone);
    }
    return worst.metres;
}

// Roughly in proportion to the time that a clip takes.
uint64_t clip_work(const Clip& clip) {
    uint64_t keys = 1;
    for (const Track& track : clip.tracks) keys += track.times.size();
    return keys * 16;
}

}  // namespace

std::optional<ResampledClip> resample_on_request(const ErrorMeter& meter, const Clip& clip,
                                                 const CodecSettings& settings, Diagnostics& diagnostics) {
    const Location where{clip.file.empty() ? meter.rig().file : clip.file, fmt::format("clip '{}'", clip.name)};
    std::optional<ResampledClip> resampled = settings.rate ? resample_clip(meter, clip, *settings.rate) : std::nullopt;
    if (settings.rate && !resampled) report_too_long(where, diagnostics);
    if (resampled && resampled->cost.metres > settings.tolerance_metres) {
        const ErrorSample& cost = resampled->cost;
        diagnostics.note(codes::kResampled,
                         {where.file, fmt::format("{}, joint '{}' ({:.3f} s)", where.place,
                                                  meter.rig().nodes[cost.joint].name, cost.seconds)},
                         fmt::format("resampling at {:g} frames a second moves it by up to {}, apart from the "
                                     "tolerance; raise --rate if that shows",
                                     *settings.rate, format_length(cost.metres)));
    }
    return resampled;
}

BakedClips compress_clips(const Scene& rig, std::span<const CodecSettings> settings, const Context& context,
                          Diagnostics& diagnostics) {
    if (rig.clips.empty()) return {};
    Bytes skeleton_bytes;
    rbk_asset skeleton;
    if (!open_skeleton(rig, skeleton_bytes, skeleton)) {
        diagnostics.error(codes::kOverLimit, {rig.file}, "the skeleton does not fit in a baked file; split the rig");
        return {};
    }
    uint64_t work = 0;
    for (const Clip& clip : rig.clips) work += clip_work(clip);
    std::once_flag measured[2];
    double roundings[2] = {};
    const auto rest_rounding = [&](ErrorAt error_at) {
        const auto i = static_cast<size_t>(error_at);
        std::call_once(measured[i], [&] { roundings[i] = rounding_at_rest(rig, error_at, skeleton); });
        return roundings[i];
    };

    BakedClips baked{std::vector<BakedClip>(rig.clips.size())};
    std::atomic<uint64_t> done = 0;
    for_each_metered_clip(
        rig, settings, context, diagnostics,
        [&](size_t i, const ErrorMeter& meter, const Clip& clip, Diagnostics& found) {
            const auto advance = [&, own = static_cast<double>(clip_work(clip))](double share) {
                context.progress("compressing clips", done += static_cast<uint64_t>(share * own), work);
            };
            const double rounding = meter.excerpt().is_whole() ? 0 : rest_rounding(settings[i].error_at);
            baked.clips[i] = {clip.name,
                              compress_clip(meter, skeleton, clip, settings[i], rounding, advance, context, found)};
        });
    context.progress("compressing clips", work, work);
    return baked;
}

}  // namespace rigbake
