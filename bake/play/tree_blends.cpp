#include "bake/play/tree_blends.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/play/tree_directional.h"
#include "bake/rig/names.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/play.h"

namespace rigbake {
namespace {

Location blend_location(const TreeSettings& tree, const TreeBlend& blend) {
    Location where = blend.by.empty() ? Location{} : blend.by.front().where;
    where.place = fmt::format("trees.{}.blends.{}", tree.name, blend.name);
    return where;
}

// Compared as the floats that the file will hold.
bool same_place(const TreeInput& a, const TreeInput& b) {
    return std::equal(a.at.begin(), a.at.end(), b.at.begin(), b.at.end(),
                      [](double x, double y) { return narrow(x) == narrow(y); });
}

bool check_thresholds(const TreeBlend& blend, Diagnostics& diagnostics) {
    for (size_t i = 0; i < blend.inputs.size(); ++i) {
        const TreeInput& input = blend.inputs[i];
        const auto fail = [&](const std::string& fault) {
            return diagnostics.error(codes::kBadThreshold, input.play.where, fault);
        };
        if (input.at.size() != blend.by.size()) {
            return fail(fmt::format("'{}' needs {} in 'at', one for each parameter in 'by'", input.play.name,
                                    blend.by.size() == 1 ? "one number" : "two numbers"));
        }
        for (size_t earlier = 0; earlier < i; ++earlier) {
            const TreeInput& other = blend.inputs[earlier];
            if (same_place(input, other)) {
                return fail(fmt::format("'{}' is at the same place as '{}'; move one of them", input.play.name,
                                        other.play.name));
            }
            if (blend.by.size() == 1 && input.at[0] < other.at[0]) {
                return fail(fmt::format("'{}' at {:g} comes after '{}' at {:g}; list the inputs in ascending order",
                                        input.play.name, input.at[0], other.play.name, other.at[0]));
            }
        }
    }
    return true;
}

bool check_blend_shape(const TreeSettings& tree, const TreeBlend& blend, const Scene& rig, Diagnostics& diagnostics) {
    const Location where = blend_location(tree, blend);
    if (std::any_of(rig.clips.begin(), rig.clips.end(), [&](const Clip& clip) { return clip.name == blend.name; })) {
        return diagnostics.error(codes::kBadValue, where,
                                 fmt::format("a clip is also called '{}'; rename the blend", blend.name));
    }
    if (blend.by.empty() || blend.by.size() > 2 || blend.inputs.empty()) {
        return diagnostics.error(codes::kBadValue, where,
                                 "a blend needs one or two parameters and at least one input; add them");
    }
    if (blend.inputs.size() > rbk::layout::kMaxBlendInputs) {
        return diagnostics.error(codes::kOverLimit, where,
                                 fmt::format("it has {} inputs, and the limit is {}; make it a blend of blends",
                                             blend.inputs.size(), rbk::layout::kMaxBlendInputs));
    }
    if (!blend.directional) return check_thresholds(blend, diagnostics);
    return blend.by.size() == 2 ||
           diagnostics.error(
               codes::kBadValue, where,
               "a directional blend needs two parameters in 'by', for the velocity along X and Z; add one");
}

CheckedBlend check_blend(const TreeSettings& tree, const TreeBlend& blend, const TreeSources& sources,
                         TreeParameters& parameters, Diagnostics& diagnostics) {
    CheckedBlend checked;
    const uint64_t errors = diagnostics.error_count();
    check_blend_shape(tree, blend, sources.rig, diagnostics);
    checked.node.kind = blend.directional      ? rbk::layout::kNodeDirectional
                        : blend.by.size() == 1 ? rbk::layout::kNodeBlend1D
                                               : rbk::layout::kNodeBlend2D;
    for (const TreeInput& input : blend.inputs) {
        const std::optional<Playable> found = resolve_playable(input.play, tree, sources, diagnostics);
        checked.inputs.push_back(found.value_or(Playable{}));
        if (checked.inputs.back().is_blend && (input.speed || input.sync)) {
            diagnostics.error(
                codes::kBadValue, input.play.where,
                fmt::format("'speed' and 'sync' are for clips, and '{}' is a blend; set them on its inputs",
                            input.play.name));
        }
    }
    if (diagnostics.error_count() > errors) return checked;
    if (blend.directional) checked.gaits = find_gaits(blend, checked.inputs, sources, diagnostics);
    for (size_t axis = 0; axis < blend.by.size(); ++axis) {
        std::vector<double> places;
        for (const TreeInput& input : blend.inputs) places.push_back(blend.directional ? 0 : input.at[axis]);
        for (const Gait& gait : checked.gaits) places.push_back(normalised(gait.velocity)[2 * axis] * gait.speed);
        const auto [low, high] = std::ranges::minmax(places);
        checked.node.parameters[axis] = parameters.use(blend.by[axis], low, high, diagnostics);
    }
    return checked;
}

// Walks depth first with a stack of its own, which is also the path to show.
bool check_no_cycle(const TreeSettings& tree, const std::vector<CheckedBlend>& blends, Diagnostics& diagnostics) {
    enum class Visit : uint8_t { kNew, kOpen, kDone };
    std::vector<Visit> visits(blends.size(), Visit::kNew);
    std::vector<std::pair<uint32_t, size_t>> path;
    for (uint32_t start = 0; start < blends.size(); ++start) {
        if (visits[start] == Visit::kNew) path.emplace_back(start, 0);
        while (!path.empty()) {
            const auto [blend, next] = path.back();
            ++path.back().second;
            visits[blend] = next < blends[blend].inputs.size() ? Visit::kOpen : Visit::kDone;
            if (visits[blend] == Visit::kDone) {
                path.pop_back();
                continue;
            }
            const Playable input = blends[blend].inputs[next];
            if (!input.is_blend || visits[input.index] == Visit::kDone) continue;
            if (visits[input.index] == Visit::kNew) {
                path.emplace_back(input.index, 0);
                continue;
            }
            std::string ring;
            for (const auto& step : path) {
                if (step.first == input.index || !ring.empty())
                    ring += fmt::format("'{}' -> ", tree.blends[step.first].name);
            }
            return diagnostics.error(codes::kTreeCycle, tree.blends[blend].inputs[next].play.where,
                                     fmt::format("a blend plays itself: {}'{}'; take one of these inputs out", ring,
                                                 tree.blends[input.index].name));
        }
    }
    return true;
}

}  // namespace

TreeParameters::TreeParameters(const TreeSettings& tree)
    : parameters_(tree.parameters), names_(names_of(tree.parameters)), ranges_(names_.size(), {HUGE_VAL, -HUGE_VAL}) {}

uint32_t TreeParameters::use(const NameRef& ref, double low, double high, Diagnostics& diagnostics) {
    const std::optional<uint32_t> index = resolve_name(ref, names_, "parameter", diagnostics);
    if (!index) return RBK_NONE;
    ranges_[*index] = {std::min(low, ranges_[*index].first), std::max(high, ranges_[*index].second)};
    return *index;
}

void TreeParameters::finish(BakedTree& baked, Diagnostics& diagnostics) const {
    for (size_t i = 0; i < parameters_.size(); ++i) {
        const TreeParameter& parameter = parameters_[i];
        const auto [low, high] = ranges_[i];
        if (low > high) {
            diagnostics.warn(codes::kUnusedInTree, parameter.where,
                             fmt::format("nothing reads the parameter '{}'; use it or remove it", parameter.name));
        }
        baked.parameters.push_back(
            {parameter.name,
             {0, parameter.trigger, narrow(parameter.initial), narrow(std::min(low, parameter.initial)),
              narrow(std::max(high, parameter.initial))}});
    }
}

std::optional<Playable> resolve_playable(const NameRef& ref, const TreeSettings& tree, const TreeSources& sources,
                                         Diagnostics& diagnostics) {
    std::vector<std::string> names = names_of(tree.blends);
    // A blend hides a library's clip of its name, so that a library cannot break a tree by growing.
    const auto blends = static_cast<uint32_t>(names.size());
    const auto blend = static_cast<uint32_t>(std::ranges::find(names, ref.name) - names.begin());
    if (blend < blends) return Playable{blend, true};
    for (const TreeClip& clip : sources.clips) names.push_back(clip.name);
    NameList known(names);
    known.former = [&](size_t i) {
        return i >= blends && i - blends < sources.rig.clips.size()
                   ? std::string_view(sources.rig.clips[i - blends].former_name)
                   : "";
    };
    const std::optional<uint32_t> index = resolve_name(ref, known, "clip or blend", diagnostics);
    if (!index) return std::nullopt;
    return *index < blends ? Playable{*index, true} : Playable{*index - blends, false};
}

std::optional<std::vector<CheckedBlend>> check_blends(const TreeSettings& tree, const TreeSources& sources,
                                                      TreeParameters& parameters, Diagnostics& diagnostics) {
    const uint64_t errors = diagnostics.error_count();
    std::vector<CheckedBlend> blends;
    blends.reserve(tree.blends.size());
    for (const TreeBlend& blend : tree.blends)
        blends.push_back(check_blend(tree, blend, sources, parameters, diagnostics));
    if (!check_no_cycle(tree, blends, diagnostics) || diagnostics.error_count() > errors) return std::nullopt;
    return blends;
}

}  // namespace rigbake
