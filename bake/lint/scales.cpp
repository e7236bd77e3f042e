#include <fmt/format.h>

#include <algorithm>

#include "bake/lint/checks.h"
#include "formats/base/codes/lint.h"
#include "formats/base/text.h"
#include "formats/scene/evaluate.h"

namespace rigbake {
namespace {

/// Exporters that decompose matrices leave differences well below this.
constexpr double kLeastUnevenness = 0.01;
/// A joint that is scaled to nothing in order to hide it has no shape to judge.
constexpr double kVanishedScale = 1e-4;

/// 0 for a uniform scale, mirrored or not, and 1 for a flat one.
double unevenness(Vec3 scale) {
    const auto [low, high] = std::minmax({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
    return high > kVanishedScale ? (high - low) / high : 0;
}

/// Stretching a rigid prop that has no children does no harm.
bool minds_uneven_scale(const RestScene& survey, uint32_t joint) {
    return survey.weighted[joint] || survey.has_limbs[joint];
}

std::string scale_text(Vec3 scale) { return fmt::format("{:.3g}, {:.3g}, {:.3g}", scale.x, scale.y, scale.z); }

}  // namespace

void check_rest_scales(const Scene& rig, const RestScene& survey, Diagnostics& diagnostics) {
    for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
        const Vec3 scale = rig.nodes[joint].rest.scale;
        if (!minds_uneven_scale(survey, joint) || unevenness(scale) <= kLeastUnevenness) continue;
        diagnostics.warn(codes::kNonUniformScale, {rig.file, joint_place(rig, joint)},
                         "its scale at rest is " + scale_text(scale) +
                             ", which shears what hangs from it; apply the scale before binding");
    }
}

void check_clip_scales(const Scene& rig, const RestScene& survey, const Clip& clip, Diagnostics& diagnostics) {
    std::vector<std::string> joints;
    std::string place;
    Vec3 worst{1, 1, 1};
    for (const Track& track : clip.tracks) {
        if (track.property != Property::kScale || !minds_uneven_scale(survey, track.target)) continue;
        if (unevenness(rig.nodes[track.target].rest.scale) > kLeastUnevenness) continue;  // Reported already.
        bool uneven = false;
        for (const double seconds : track.times) {
            const auto value = evaluate_track(track, std::clamp(seconds, 0.0, clip.duration));
            const Vec3 scale{value[0], value[1], value[2]};
            uneven = uneven || unevenness(scale) > kLeastUnevenness;
            if (unevenness(scale) <= unevenness(worst)) continue;
            worst = scale;
            place = fmt::format("clip '{}', {}, {:.3f} s", clip.name, joint_place(rig, track.target), seconds);
        }
        if (uneven) joints.push_back(rig.nodes[track.target].name);
    }
    if (joints.empty()) return;
    diagnostics.warn(codes::kNonUniformScale, {clip.file.empty() ? rig.file : clip.file, place},
                     fmt::format("'{}' scales {} unevenly, by as much as {}; scale all axes alike, or allow this code "
                                 "if squash and stretch is meant",
                                 clip.name, quoted_list(joints), scale_text(worst)));
}

}  // namespace rigbake
