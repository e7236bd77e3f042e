// A file may be saved in any pose, and each skin may have a space of its own, so neither a bind matrix nor its
// difference from the rest pose means anything alone. Only what no pose or space can explain is reported.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/lint/checks.h"
#include "formats/base/codes/lint.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

/// Shares of the rig's size: the least disagreement of two skins, the least move of a joint, and how far from a joint
/// its turning is felt.
constexpr double kLeastSkinGap = 0.005, kLeastJointMove = 0.03, kProbeShare = 0.1;

/// A skin's inverse bind matrices by joint, for the joints that have weight in it. The rest may hold anything.
using UsedBinds = std::map<uint32_t, Affine>;

std::vector<UsedBinds> used_binds(const Scene& rig) {
    std::vector<UsedBinds> binds(rig.skins.size());
    for (const Mesh& mesh : rig.meshes) {
        for (const Influence& influence : mesh.influences) {
            if (influence.weight <= 0) continue;
            const Skin& skin = rig.skins[mesh.skin];
            binds[mesh.skin].try_emplace(skin.joints[influence.joint], skin.inverse_bind[influence.joint]);
        }
    }
    return binds;
}

/// Skins are seldom named, so each goes by its first mesh.
std::string skin_label(const Scene& rig, size_t skin) {
    const auto mesh = std::find_if(rig.meshes.begin(), rig.meshes.end(), [&](const Mesh& m) { return m.skin == skin; });
    return "mesh '" + (mesh->name.empty() ? rig.nodes[mesh->node].name : mesh->name) + "'";
}

struct BindGap {
    uint32_t joint = kNone;
    double metres = 0;
};

/// Lines two skins up at the first joint that they share, and finds the joint at which they then differ most.
BindGap widest_gap(const RestScene& survey, const UsedBinds& first, const UsedBinds& second) {
    BindGap widest;
    std::optional<Affine> first_from_second;
    for (const auto& [joint, inverse_bind] : second) {
        const auto shared = first.find(joint);
        if (shared == first.end()) continue;
        const std::optional<Affine> first_bind = inverse(shared->second), second_bind = inverse(inverse_bind);
        const double unit = mean_stretch(survey.model[joint]);
        if (!first_bind || !second_bind || unit == 0) continue;
        if (!first_from_second) first_from_second = *first_bind * inverse_bind;

        const Affine drift = shared->second * *first_from_second * *second_bind;
        const double reach = kProbeShare * survey.size_metres / unit;
        for (const Vec3& probe : {Vec3{reach, 0, 0}, Vec3{0, reach, 0}, Vec3{0, 0, reach}}) {
            const double metres = unit * distance(transform_point(drift, probe), probe);
            if (metres > widest.metres) widest = {joint, metres};
        }
    }
    return widest;
}

void compare_skins(const Scene& rig, const RestScene& survey, const std::vector<UsedBinds>& binds,
                   Diagnostics& diagnostics) {
    std::vector<uint32_t> first_user(rig.nodes.size(), kNone);
    for (uint32_t skin = 0; skin < binds.size(); ++skin) {
        std::set<uint32_t> earlier;
        for (const auto& entry : binds[skin]) {
            if (first_user[entry.first] == kNone) first_user[entry.first] = skin;
            if (first_user[entry.first] != skin) earlier.insert(first_user[entry.first]);
        }
        for (const uint32_t other : earlier) {
            const BindGap gap = widest_gap(survey, binds[other], binds[skin]);
            if (gap.metres <= kLeastSkinGap * survey.size_metres) continue;
            diagnostics.warn(codes::kBindPoseMismatch, {rig.file, joint_place(rig, gap.joint)},
                             fmt::format("{} and {} were bound in poses that differ by {} here; put the skeleton in "
                                         "one pose and bind both again",
                                         skin_label(rig, other), skin_label(rig, skin), format_length(gap.metres)));
        }
    }
}

/// Whether each joint is one that the clips slide about, so that the saved pose may have it anywhere.
std::vector<bool> sliding_joints(const Scene& rig) {
    std::vector<bool> slides(rig.nodes.size());
    for (const Clip& clip : rig.clips) {
        for (const Track& track : clip.tracks) {
            if (track.property != Property::kTranslation) continue;
            const Vec3 rest = rig.nodes[track.target].rest.translation;
            const size_t stride = track.interpolation == Interpolation::kCubic ? 9 : 3;
            for (size_t at = stride == 9 ? 3 : 0; at < track.values.size(); at += stride) {
                const Vec3 key{track.values[at], track.values[at + 1], track.values[at + 2]};
                if (distance(key, rest) > kLeastJointMove * length(rest)) slides[track.target] = true;
            }
        }
    }
    return slides;
}

void find_moved_joints(const Scene& rig, const RestScene& survey, const std::vector<UsedBinds>& binds,
                       Diagnostics& diagnostics) {
    std::vector<bool> excused = sliding_joints(rig);
    for (size_t skin = 0; skin < binds.size(); ++skin) {
        for (const auto& [joint, inverse_bind] : binds[skin]) {
            const auto parent = binds[skin].find(rig.nodes[joint].parent);
            const std::optional<Affine> bind = inverse(inverse_bind);
            if (excused[joint] || parent == binds[skin].end() || !bind) continue;
            const double metres =
                survey.translation_unit(joint) *
                distance(transform_point(parent->second, bind->origin), rig.nodes[joint].rest.translation);
            if (metres <= kLeastJointMove * survey.size_metres) continue;
            excused[joint] = true;
            diagnostics.warn(codes::kBindPoseMismatch, {rig.file, joint_place(rig, joint)},
                             fmt::format("it sits {} from where it was on its parent when {} was bound, which "
                                         "stretches the skin; move it back, or bind again",
                                         format_length(metres), skin_label(rig, skin)));
        }
    }
}

}  // namespace

void check_bind_poses(const Scene& rig, const RestScene& survey, Diagnostics& diagnostics) {
    const std::vector<UsedBinds> binds = used_binds(rig);
    compare_skins(rig, survey, binds, diagnostics);
    find_moved_joints(rig, survey, binds, diagnostics);
}

}  // namespace rigbake
