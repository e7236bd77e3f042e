#include "bake/clip/compress.h"

#include <fmt/format.h>

#include <atomic>

#include "bake/clip/fit.h"
#include "bake/clip/resample.h"
#include "bake/clip/timeline.h"
#include "formats/base/codes/clip.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/rbk/container.h"
#include "formats/rbk/skeleton.h"

namespace rigbake {
namespace {

void report_too_long(const Location& where, Diagnostics& diagnostics) {
    diagnostics.error(codes::kOverLimit, where,
                      fmt::format("the clip needs more than {} frames, or {} numbers in all; split it, or use a lower "
                                  "--rate or a higher --tolerance",
                                  kMaxClipFrames, kMaxClipNumbers));
}

Bytes compress_clip(const ErrorMeter& meter, const rbk_asset& skeleton, const Clip& clip, const CodecSettings& settings,
                    const std::function<void(double)>& advance, const Context& context, Diagnostics& diagnostics) {
    const Location where{clip.file.empty() ? meter.rig().file : clip.file, fmt::format("clip '{}'", clip.name)};
    const std::optional<ResampledClip> resampled = resample_on_request(meter, clip, settings, diagnostics);
    if (settings.rate && !resampled) return {};
    std::optional<FittedClip> fitted =
        fit_clip({meter, skeleton, resampled ? resampled->clip : clip, settings.tolerance_metres,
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
    FileWriter file;
    write_skeleton({rig.nodes, rig.morphs}, file);
    const Bytes skeleton_bytes = std::move(file).finish().value_or(Bytes{});
    rbk_asset skeleton;
    if (rbk_open(skeleton_bytes.data(), skeleton_bytes.size(), 0, &skeleton) != RBK_OK) {
        diagnostics.error(codes::kOverLimit, {rig.file}, "the skeleton does not fit in a baked file; split the rig");
        return {};
    }
    std::optional<ErrorMeter> meters[2];
    uint64_t work = 0;
    for (size_t i = 0; i < rig.clips.size(); ++i) {
        std::optional<ErrorMeter>& meter = meters[static_cast<size_t>(settings[i].error_at)];
        if (!meter) meter.emplace(rig, settings[i].error_at);
        work += clip_work(rig.clips[i]);
    }

    BakedClips baked{std::vector<BakedClip>(rig.clips.size())};
    std::atomic<uint64_t> done = 0;
    context.for_each(rig.clips.size(), diagnostics, [&](size_t i, Diagnostics& found) {
        const Clip& clip = rig.clips[i];
        const auto advance = [&, own = static_cast<double>(clip_work(clip))](double share) {
            context.progress("compressing clips", done += static_cast<uint64_t>(share * own), work);
        };
        const ErrorMeter& meter = *meters[static_cast<size_t>(settings[i].error_at)];
        baked.clips[i] = {clip.name, compress_clip(meter, skeleton, clip, settings[i], advance, context, found)};
    });
    context.progress("compressing clips", work, work);
    return baked;
}

}  // namespace rigbake
