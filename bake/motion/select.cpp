#include "bake/motion/select.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/motion/ranges.h"
#include "bake/rig/names.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/scene/edit.h"

namespace rigbake {
namespace {

// The pattern of the clips that a cut is taken from. One that names none is from the clips of its own name, or else
// from the only clip.
std::string source_of(const Scene& rig, const ClipSelection::Cut& cut) {
    if (!cut.source.empty()) return cut.source;
    return rig.clips.size() == 1 && !is_wildcard(cut.name) ? "*" : cut.name;
}

std::optional<Clip> make_cut(const Clip& source, const ClipSelection::Cut& cut, Diagnostics& diagnostics) {
    const auto span = span_of(source, cut.range, fmt::format("cut '{}'", cut.name), diagnostics);
    if (!span) return std::nullopt;
    Clip result = cut_clip(source, span->start, span->end);
    if (!cut.source.empty()) {
        result.name = renamed({cut.source, cut.name}, source.name);
    } else if (!is_wildcard(cut.name)) {
        result.name = cut.name;
    }
    return result;
}

void apply_cuts(Scene& rig, std::span<const ClipSelection::Cut> cuts, Diagnostics& diagnostics) {
    std::vector<std::vector<const ClipSelection::Cut*>> cuts_of(rig.clips.size());
    for (const ClipSelection::Cut& cut : cuts) {
        for (const uint32_t clip : require_clips(rig, source_of(rig, cut), "cut", diagnostics))
            cuts_of[clip].push_back(&cut);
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
