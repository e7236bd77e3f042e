// A weight is stray when its joint is far from the vertex in three senses at once: in space, compared with the joint's
// other vertices, and along the skeleton. Any one alone also describes capes, bellies and loose automatic weights.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/geometry/surface.h"
#include "bake/lint/checks.h"
#include "bake/rig/mesh_location.h"
#include "formats/base/codes/lint.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

/// Lighter weights move a vertex by about a millimetre at most.
constexpr float kLeastStrayWeight = 0.001f;
/// Shares of the rig's size, with the number of bones that must lie between the joint and the vertex's nearest one.
constexpr double kFarShare = 0.12, kVeryFarShare = 0.4;
constexpr uint32_t kFarBones = 4, kVeryFarBones = 2;
/// Automatic weights fade out along a short chain, and leave less than this at its other end.
constexpr float kLeastVeryFarWeight = 0.01f;
/// A joint's territory is the distance that holds this share of its weight; a stray is several times further out.
constexpr double kTerritoryShare = 0.8, kBeyondTerritory = 2.5;
/// A joint that has this much of no vertex has no territory.
constexpr float kOwningWeight = 0.25f;
constexpr double kBeyondNearest = 3;
/// These bound the work on a rig with thousands of children to a joint, or of suspects.
constexpr size_t kMostBoneEnds = 16, kMostSuspects = 500;

/// A skin's skeleton as it was bound, in the space of its meshes.
struct BoundBones {
    std::vector<std::optional<Vec3>> starts;  ///< Empty where the bind matrix is singular.
    std::vector<std::vector<Vec3>> ends;
    double metres_per_unit = 1;

    double metres_to(uint32_t slot, Vec3 point) const {
        const std::optional<Vec3>& start = starts[slot];
        if (!start) return HUGE_VAL;
        double nearest = distance(point, *start);
        for (const Vec3& end : ends[slot]) {
            nearest = std::min(nearest, distance(point, closest_on_segment(point, *start, end)));
        }
        return nearest * metres_per_unit;
    }
};

/// One influence, and how far its vertex is from its bone.
struct Pull {
    const Mesh* mesh;
    uint32_t vertex;
    float weight;
    double metres;
};

BoundBones bound_bones(const Scene& rig, const RestScene& survey, const Skin& skin) {
    BoundBones bones;
    std::map<uint32_t, size_t> slot_of;
    std::vector<double> stretches;
    for (size_t slot = 0; slot < skin.joints.size(); ++slot) {
        const std::optional<Affine> bind = inverse(skin.inverse_bind[slot]);
        bones.starts.push_back(bind ? std::optional(bind->origin) : std::nullopt);
        slot_of.emplace(skin.joints[slot], slot);
        stretches.push_back(mean_stretch(survey.model[skin.joints[slot]] * skin.inverse_bind[slot]));
    }
    std::sort(stretches.begin(), stretches.end());
    if (!stretches.empty()) bones.metres_per_unit = stretches[stretches.size() / 2];
    bones.ends.resize(skin.joints.size());
    for (size_t slot = 0; slot < skin.joints.size(); ++slot) {
        const auto parent = slot_of.find(rig.nodes[skin.joints[slot]].parent);
        const std::optional<Vec3>& start = bones.starts[slot];
        if (parent != slot_of.end() && start && bones.ends[parent->second].size() < kMostBoneEnds) {
            bones.ends[parent->second].push_back(*start);
        }
    }
    return bones;
}

/// For each joint, nearest first.
std::vector<std::vector<Pull>> gather_pulls(const Scene& rig, const std::vector<BoundBones>& bones) {
    std::vector<std::vector<Pull>> pulls(rig.nodes.size());
    for (const Mesh& mesh : rig.meshes) {
        if (mesh.skin == kNone) continue;
        for (uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            const std::span<const Influence> influences(&mesh.influences[size_t{vertex} * mesh.influences_per_vertex],
                                                        mesh.influences_per_vertex);
            float total = 0;
            for (const Influence& influence : influences) total += std::max(influence.weight, 0.0f);
            for (const Influence& influence : influences) {
                if (influence.weight <= kLeastStrayWeight * total) continue;
                const double metres = bones[mesh.skin].metres_to(influence.joint, widen(mesh.positions[vertex]));
                if (!std::isfinite(metres)) continue;
                const uint32_t joint = rig.skins[mesh.skin].joints[influence.joint];
                pulls[joint].push_back({&mesh, vertex, influence.weight / total, metres});
            }
        }
    }
    for (std::vector<Pull>& list : pulls) {
        std::stable_sort(list.begin(), list.end(), [](const Pull& a, const Pull& b) { return a.metres < b.metres; });
    }
    return pulls;
}

double territory_metres(const std::vector<Pull>& pulls) {
    if (std::none_of(pulls.begin(), pulls.end(), [](const Pull& pull) { return pull.weight >= kOwningWeight; })) {
        return 0;
    }
    double remaining = 0;
    for (const Pull& pull : pulls) remaining += kTerritoryShare * pull.weight;
    for (const Pull& pull : pulls) {
        remaining -= pull.weight;
        if (remaining <= 0) return pull.metres;
    }
    return pulls.back().metres;
}

/// Stops counting at `kFarBones`.
uint32_t bones_between(const Scene& rig, uint32_t a, uint32_t b) {
    uint32_t bones = 0;
    for (; a != b && bones < kFarBones; ++bones) {
        uint32_t& deeper = b == kNone || (a != kNone && a > b) ? a : b;
        deeper = rig.nodes[deeper].parent;
    }
    return bones;
}

/// The joint that the vertex lies by, if `joint` is a stranger to it.
std::optional<uint32_t> rightful_joint(const Scene& rig, const RestScene& survey, const BoundBones& bones,
                                       uint32_t joint, const Pull& pull) {
    const Skin& skin = rig.skins[pull.mesh->skin];
    uint32_t nearest = joint;
    double nearest_metres = pull.metres / kBeyondNearest;
    for (uint32_t slot = 0; slot < skin.joints.size(); ++slot) {
        if (!survey.weighted[skin.joints[slot]]) continue;
        const double metres = bones.metres_to(slot, widen(pull.mesh->positions[pull.vertex]));
        if (metres >= nearest_metres) continue;
        nearest = skin.joints[slot];
        nearest_metres = metres;
    }
    const bool very_far = pull.metres > kVeryFarShare * survey.size_metres && pull.weight >= kLeastVeryFarWeight;
    const uint32_t needed = very_far ? kVeryFarBones : kFarBones;
    return bones_between(rig, joint, nearest) >= needed ? std::optional(nearest) : std::nullopt;
}

}  // namespace

void check_stray_weights(const Scene& rig, const RestScene& survey, Diagnostics& diagnostics) {
    std::vector<BoundBones> bones;
    bones.reserve(rig.skins.size());
    for (const Skin& skin : rig.skins) bones.push_back(bound_bones(rig, survey, skin));
    const std::vector<std::vector<Pull>> pulls = gather_pulls(rig, bones);

    for (uint32_t joint = 0; joint < pulls.size(); ++joint) {
        const double limit =
            std::max(kFarShare * survey.size_metres, kBeyondTerritory * territory_metres(pulls[joint]));
        const Pull* furthest = nullptr;
        uint32_t neighbour = kNone;
        size_t strays = 0, suspects = 0;
        for (auto pull = pulls[joint].rbegin(); pull != pulls[joint].rend() && pull->metres > limit; ++pull) {
            if (++suspects > kMostSuspects) break;
            const std::optional<uint32_t> rightful = rightful_joint(rig, survey, bones[pull->mesh->skin], joint, *pull);
            if (!rightful || strays++ > 0) continue;
            furthest = &*pull;
            neighbour = *rightful;
        }
        if (!furthest) continue;
        diagnostics.warn(
            codes::kStrayWeight, mesh_location(rig, *furthest->mesh, furthest->vertex),
            fmt::format("{} pulls on {}{} far from it: this one lies by '{}', {} away, and has weight {:.3g} on it; "
                        "paint that weight away",
                        joint_place(rig, joint), suspects > kMostSuspects ? "at least " : "",
                        counted(strays, "vertex", "vertices"), rig.nodes[neighbour].name,
                        format_length(furthest->metres), furthest->weight));
    }
}

}  // namespace rigbake
