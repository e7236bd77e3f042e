#include "bake/motion/select.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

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
    std::vector<std::vector<const ClipSelection::Cut*>> cuts_of(rig.clips.size());
    for (const ClipSelection::Cut& cut : cuts) {
        for (const uint32_t clip : require_clips(rig, cut.source, "cut", diagnostics)) cuts_of[clip].push_back(&cut);
    }
    std::vector<Clip> clips;
    for (size_t i = 0; i < rig.clips.size(); ++i) {
        for (const ClipSelection::Cut* cut : cuts_of[i]) {
            if (auto part = make_cut(rig.clips[i], *cut, diagnostics)) clips.push_back(std::move(*part));
        }
        if (cuts_of[i].empty()) clips.push_back(std::move(rig.clips[i]));
    }
    rig.clips = std::move(clips);
}

void rename_clips(Scene& rig, std::span<const NamePair> renames, Diagnostics& diagnostics) {
    std::map<uint32_t, std::string> new_names;  // The first pair that fits a clip wins.
    for (const NamePair& pair : renames) {
        for (const uint32_t clip : require_clips(rig, pair.from, "clip_names", diagnostics))
            new_names.emplace(clip, renamed(pair, rig.clips[clip].name));
    }
    for (const auto& [clip, name] : new_names) rig.clips[clip].name = name;
    settle_clip_names(rig, diagnostics);
}

}  // namespace

std::vector<uint32_t> require_clips(const Scene& rig, const std::string& pattern, std::string_view setting,
                                    Diagnostics& diagnostics) {
    if (is_wildcard(pattern)) return find_names(pattern, rig.clips);
    return resolve_names({pattern, {rig.file, std::string(setting)}}, rig.clips, "clip", diagnostics);
}

void select_clips(Scene& rig, const ClipSelection& selection, Diagnostics& diagnostics) {
    apply_cuts(rig, selection.cuts, diagnostics);
    rename_clips(rig, selection.renames, diagnostics);

    std::vector<bool> kept(rig.clips.size(), selection.only.empty());
    for (const std::string& pattern : selection.only) {
        for (const uint32_t clip : require_clips(rig, pattern, "only_clips", diagnostics)) kept[clip] = true;
    }
    for (const std::string& pattern : selection.skip) {
        for (const uint32_t clip : require_clips(rig, pattern, "skip_clips", diagnostics)) kept[clip] = false;
    }
    const std::vector<std::string> offered = names_of(rig.clips);
    std::erase_if(rig.clips, [&](const Clip& clip) { return !kept[&clip - rig.clips.data()]; });
    if (rig.clips.empty() && !offered.empty() && !selection.only.empty() && !diagnostics.failed()) {
        diagnostics.warn(codes::kUnknownName, {rig.file, "only_clips"},
                         "no clip is left; choose from " + quoted_list(offered, 12));
    }
}

}  // namespace rigbake
