#include "bake/motion/select.h"

#include <fmt/core.h>

#include <algorithm>

#include "bake/rig/names.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/rig.h"
#include "formats/base/text.h"
#include "formats/scene/edit.h"

namespace rigbake {
namespace {

// How far from a frame a key may lie and still be on it; exporters round times to float32 or to milliseconds.
constexpr double kFrameSlack = 0.04;

// The rate that frame numbers count in: the declared one, or else the usual one with a frame at every key.
double authored_rate(const Clip& clip, const std::vector<double>& keys, Diagnostics& diagnostics) {
    if (clip.frame_rate > 0) return clip.frame_rate;
    if (const double rate = usual_rate(0, [&](double each) { return on_frames(keys, 0, each, kFrameSlack); }); rate > 0)
        return rate;
    diagnostics.warn(codes::kRateGuessed, {clip.file, fmt::format("clip '{}'", clip.name)},
                     "its keys fit no usual frame rate, so frames were counted at 30 a second; give the range in "
                     "seconds, as in 0.5s-2s");
    return 30;
}

std::optional<Clip> make_cut(const Clip& source, const ClipSelection::Cut& cut, Diagnostics& diagnostics) {
    const std::vector<double> keys = key_times(source);
    const bool by_frames = !cut.first.in_seconds || !cut.last.in_seconds;
    const double rate = by_frames ? authored_rate(source, keys, diagnostics) : 120;
    const auto seconds = [&](ClipSelection::Bound bound) {
        const double time = bound.in_seconds ? bound.value : bound.value / rate;
        const auto key = std::lower_bound(keys.begin(), keys.end(), time - kFrameSlack / rate);
        return key != keys.end() && *key <= time + kFrameSlack / rate ? *key : time;
    };
    const double start = seconds(cut.first), end = seconds(cut.last);
    if (start > end || end > source.duration) {
        const std::string frames =
            by_frames ? fmt::format(" (frames 0 to {:.0f} at {:.4g} a second)", source.duration * rate, rate) : "";
        diagnostics.error(codes::kBadValue, {source.file, fmt::format("cut '{}'", cut.name)},
                          fmt::format("the range runs backwards or past the end of clip '{}', which lasts {:.3f} s{}; "
                                      "correct it",
                                      source.name, source.duration, frames));
        return std::nullopt;
    }
    Clip result = cut_clip(source, start, end);
    result.name = cut.name;
    return result;
}

void apply_cuts(Scene& rig, std::span<const ClipSelection::Cut> cuts, Diagnostics& diagnostics) {
    for (const ClipSelection::Cut& cut : cuts) require_clip(rig, cut.source, "cut", diagnostics);
    std::vector<Clip> clips;
    for (Clip& clip : rig.clips) {
        bool replaced = false;
        for (const ClipSelection::Cut& cut : cuts) {
            if (!clip_matches(cut.source, clip)) continue;
            replaced = true;
            if (auto part = make_cut(clip, cut, diagnostics)) clips.push_back(std::move(*part));
        }
        if (!replaced) clips.push_back(std::move(clip));
    }
    rig.clips = std::move(clips);
}

}  // namespace

bool clip_matches(std::string_view pattern, const Clip& clip) { return matches_wildcard(pattern, clip.name); }

bool require_clip(const Scene& rig, const std::string& pattern, std::string_view setting, Diagnostics& diagnostics) {
    const auto fits = [&](const Clip& clip) { return clip_matches(pattern, clip); };
    if (pattern.find_first_of("*?") != std::string::npos || std::any_of(rig.clips.begin(), rig.clips.end(), fits))
        return true;
    return diagnostics.error(
        codes::kUnknownName, {rig.file, std::string(setting)},
        fmt::format("there is no clip '{}'; {}", pattern, suggestion(pattern, names_of(rig.clips))));
}

void select_clips(Scene& rig, const ClipSelection& selection, Diagnostics& diagnostics) {
    apply_cuts(rig, selection.cuts, diagnostics);
    for (const NamePair& rename : selection.renames) require_clip(rig, rename.from, "clip_names", diagnostics);
    for (Clip& clip : rig.clips) {
        const auto rename = std::find_if(selection.renames.begin(), selection.renames.end(),
                                         [&](const NamePair& pair) { return clip_matches(pair.from, clip); });
        if (rename != selection.renames.end()) clip.name = rename->to;
    }
    settle_clip_names(rig, diagnostics);

    for (const std::string& pattern : selection.only) require_clip(rig, pattern, "only_clips", diagnostics);
    for (const std::string& pattern : selection.skip) require_clip(rig, pattern, "skip_clips", diagnostics);
    const std::vector<std::string> offered = names_of(rig.clips);
    std::erase_if(rig.clips, [&](const Clip& clip) {
        const auto in = [&](const std::vector<std::string>& patterns) {
            return std::any_of(patterns.begin(), patterns.end(),
                               [&](const std::string& each) { return clip_matches(each, clip); });
        };
        return in(selection.skip) || !(selection.only.empty() || in(selection.only));
    });
    if (rig.clips.empty() && !offered.empty() && !selection.only.empty() && !diagnostics.failed()) {
        diagnostics.warn(codes::kUnknownName, {rig.file, "only_clips"},
                         "no clip is left; choose from " + quoted_list(offered, 12));
    }
}

}  // namespace rigbake
