#include "bake/rig/curves.h"

#include <algorithm>
#include <map>
#include <utility>

#include "bake/rig/names.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// A morph answers to its name in any letter case, with or without the node or deformer before it.
std::map<std::string, std::set<uint32_t>> morphs_by_name(const Scene& rig) {
    std::map<std::string, std::set<uint32_t>> morphs;
    for (uint32_t morph = 0; morph < rig.morphs.size(); ++morph) {
        const std::string name = lower_case(rig.morphs[morph].name);
        for (const char* marks : {"", "/", "/:."}) morphs[name.substr(name.find_last_of(marks) + 1)].insert(morph);
    }
    return morphs;
}

bool has_owner(const Scene& rig, const NamedCurve& curve) {
    const Node& node = rig.nodes[curve.node];
    return curve.type == CurveType::kYfov ? node.camera && !node.camera->orthographic
                                          : curve.type == CurveType::kProperty || node.light;
}

// Keys are floats, and rest values may be doubles.
bool leaves_rest(const Track& track, double rest) {
    constexpr double kFloatRounding = 1e-6;
    const bool cubic = track.interpolation == Interpolation::kCubic;
    for (size_t i = 0; i < track.values.size(); ++i) {
        const double still = cubic && i % 3 != 1 ? 0 : rest;
        if (std::abs(track.values[i] - still) > kFloatRounding * std::abs(rest)) return true;
    }
    return false;
}

}  // namespace

void carry_curves(Scene& rig, const Scene& later) {
    if (rig.clips.size() < later.clips.size() || rig.nodes.empty()) return;
    const std::vector<uint32_t> joint_of = pair_by_name(names_of(later.nodes), names_of(rig.nodes), bare_joint_name);
    Clip* merged = rig.clips.data() + rig.clips.size() - later.clips.size();
    for (const Clip& source : later.clips) {
        merged->extras = source.extras;
        merged->curves.clear();
        for (const NamedCurve& curve : source.curves) {
            const uint32_t joint = joint_of[curve.node];
            if (joint != kNone || curve.type == CurveType::kProperty)
                merged->curves.emplace_back(curve).node = joint == kNone ? 0 : joint;
        }
        ++merged;
    }
}

void carry_copyright(Scene& rig, const Scene& other) {
    if (rig.copyright.find(other.copyright) != std::string::npos) return;
    rig.copyright += (rig.copyright.empty() ? "" : "; ") + other.copyright;
}

void attach_curves(Scene& rig) {
    if (std::ranges::all_of(rig.clips, [](const Clip& clip) { return clip.curves.empty(); })) return;
    const auto morphs = morphs_by_name(rig);
    std::map<std::tuple<uint32_t, CurveType, std::string>, uint32_t> numbers;
    for (Clip& clip : rig.clips) {
        std::set<uint32_t> animated;
        for (const Track& track : clip.tracks) {
            if (track.property == Property::kWeight) animated.insert(track.target);
        }
        for (const NamedCurve& curve : std::exchange(clip.curves, {})) {
            if (!has_owner(rig, curve)) continue;
            const auto drive = [&](uint32_t morph) {
                if (animated.insert(morph).second) clip.tracks.emplace_back(curve.track).target = morph;
            };
            const auto named = morphs.find(lower_case(curve.name));
            if (curve.type == CurveType::kProperty && named != morphs.end())
                std::ranges::for_each(named->second, drive);
            const auto [number, is_new] = numbers.try_emplace({curve.node, curve.type, curve.name}, rig.morphs.size());
            if (is_new) rig.morphs.push_back({curve.name, curve.node, curve.rest, curve.type});
            // A lens that a later file brings has the rig's rest value.
            const Node& node = rig.nodes[curve.node];
            if (curve.type != CurveType::kProperty)
                rig.morphs[number->second].rest_weight =
                    curve.type == CurveType::kYfov ? node.camera->yfov : node.light->intensity;
            drive(number->second);
        }
    }
}

void detach_curves(Scene& rig) {
    const auto is_curve = [&](const Track& track) {
        return track.property == Property::kWeight && rig.morphs[track.target].curve;
    };
    for (Clip& clip : rig.clips) {
        for (const Track& track : clip.tracks) {
            if (!is_curve(track)) continue;
            const Morph& morph = rig.morphs[track.target];
            if (leaves_rest(track, morph.rest_weight))
                clip.curves.push_back({morph.name, morph.node, *morph.curve, morph.rest_weight, track});
        }
        std::erase_if(clip.tracks, is_curve);
    }
    std::erase_if(rig.morphs, [](const Morph& morph) { return morph.curve.has_value(); });
}

}  // namespace rigbake
