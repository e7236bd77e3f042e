#include <algorithm>

#include "bake/physics/ragdoll.h"
#include "bake/rig/anatomy.h"
#include "formats/base/trig.h"

namespace rigbake::physics {
namespace {

/// A bone this long, as a share of the character, earns a body with a fifth of the usual skin: a spider's shin.
constexpr double kLongBone = 0.13;
/// A joint that the clips turn further than the first is a limb's; one that stays within the second hardly moves.
constexpr double kWideTurn = radians(40), kSlightTurn = radians(12);
/// In a leg that is judged by itself, this share of its skin earns a body.
constexpr double kLegShare = 0.2;
/// Fewer points than this do not describe a capsule.
constexpr size_t kFewestPoints = 12;

/// The capsule along `axis` whose surface lies nearest to the points, and its squared error.
std::pair<Shape, double> capsule_along(Vec3 axis, std::span<const Vec3> points) {
    const Quat turn = rotation_between({0, 1, 0}, axis);
    // The outermost fiftieth at each side is left out, so that a stray weight or a horn does not move the middle.
    Vec3 middle, half;
    std::vector<double> along(points.size());
    for (size_t i = 0; i < 3; ++i) {
        const Vec3 direction = rotate(turn, unit_axis(i));
        std::transform(points.begin(), points.end(), along.begin(), [&](Vec3 point) { return dot(point, direction); });
        std::sort(along.begin(), along.end());
        const double low = along[along.size() / 50], high = along[along.size() - 1 - along.size() / 50];
        middle += direction * ((low + high) / 2);
        half[i] = (high - low) / 2;
    }
    std::pair<Shape, double> best{{}, HUGE_VAL};
    constexpr int kLengths = 16;
    for (int step = 0; step < kLengths; ++step) {
        const double half_height = half.y * step / kLengths;
        double sum = 0, squares = 0;
        for (const Vec3 point : points) {
            const double gap =
                distance(point, closest_on_segment(point, middle - axis * half_height, middle + axis * half_height));
            sum += gap, squares += gap * gap;
        }
        const double radius = sum / points.size(), variance = std::max(0.0, squares / points.size() - radius * radius);
        // A limb's skin is an open tube, which says nothing of its ends: they are charged for sticking out of it.
        const double overhang = 0.15 * std::max(0.0, half_height + radius - half.y),
                     error = variance + overhang * overhang;
        if (error >= best.second) continue;
        best = {{.kind = ShapeKind::kCapsule,
                 .frame = {turn, middle},
                 .radius = radius + std::sqrt(variance) / 3,
                 .half_height = half_height},
                error};
    }
    return best;
}

Shape fit_part(std::span<const Vec3> points, Vec3 pivot, double least_radius) {
    if (points.size() < kFewestPoints) {
        return {
            .kind = ShapeKind::kCapsule, .frame = {{}, points.empty() ? pivot : mean(points)}, .radius = least_radius};
    }
    auto best = capsule_along(normalised(mean(points) - pivot), points);
    const Quat axes = spread_axes(points);
    for (size_t axis = 0; axis < 3; ++axis) {
        auto other = capsule_along(rotate(axes, unit_axis(axis)), points);
        if (other.second < best.second) best = std::move(other);
    }
    Shape& capsule = best.first;
    capsule.radius = std::max(capsule.radius, least_radius);
    return capsule;
}

/// Where parts overlap, skin inside any of them is covered, and surface inside another is no bulge.
void measure_parts(std::vector<RagdollPart>& parts) {
    const auto depth_in_any = [&](Vec3 point) {
        double depth = -HUGE_VAL;
        for (const RagdollPart& part : parts)
            depth = std::max(depth, depth_inside(part.capsule, inverted(part.capsule.frame) * point));
        return depth;
    };
    TriangleMesh skin;
    for (const RagdollPart& part : parts)
        skin.vertices.insert(skin.vertices.end(), part.points.begin(), part.points.end());
    for (RagdollPart& part : parts) {
        Shape& capsule = part.capsule;
        for (const Vec3 point : part.points) capsule.uncovered = std::max(capsule.uncovered, -depth_in_any(point));
        std::vector<Vec3> exposed = surface_points(capsule);
        for (Vec3& point : exposed) point = capsule.frame * point;
        std::erase_if(exposed, [&](Vec3 point) { return depth_in_any(point) > 1e-6 * capsule.radius; });
        capsule.bulge = furthest_from(skin, exposed);
    }
}

/// For each joint, the most that any key turns it from its rest.
std::vector<double> widest_turns(const Scene& scene) {
    // Until the end, the least cosine of half the angle.
    std::vector<double> turns(scene.nodes.size(), 1);
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            if (track.property != Property::kRotation) continue;
            const size_t stride = track.values.size() / track.times.size();
            for (size_t at = stride > 4 ? 4 : 0; at < track.values.size(); at += stride) {
                const double* q = &track.values[at];
                const double cosine =
                    dot(normalised(Quat{q[0], q[1], q[2], q[3]}), scene.nodes[track.target].rest.rotation);
                turns[track.target] = std::min(turns[track.target], std::abs(cosine));
            }
        }
    }
    for (double& each : turns) each = 2 * trig::acos(each);
    return turns;
}

/// Decides which joints earn a body. Ask about children before their parents.
class PartJudge {
public:
    PartJudge(const RestScene& rig, const Box& skin, std::vector<double> enough)
        : rig_(rig),
          skin_(skin),
          size_(longest_side(skin)),
          enough_(std::move(enough)),
          turns_(widest_turns(rig.scene)),
          carries_(turns_.size()) {}

    bool earns_part(uint32_t joint, std::span<const Vec3> points) {
        bool earns = false;
        if (points.size() >= kFewestPoints) {
            // Twins near the threshold must not fall on different sides of it.
            earns = points.size() >= enough_[joint] * share_needed(joint, points);
            double closest = 1.5;
            for (const Verdict& other : verdicts_) {
                const double ratio =
                    1.0 * std::max(other.points, points.size()) / std::min(other.points, points.size());
                if (ratio < closest && look_like_twins(rig_, skin_, joint, other.joint))
                    closest = ratio, earns = other.earns;
            }
            verdicts_.push_back({joint, points.size(), earns});
        }
        const uint32_t parent = rig_.scene.nodes[joint].parent;
        if (parent != kNone && (earns || carries_[joint])) carries_[parent] = true;
        return earns;
    }

    /// Whether the joint is one of several that start a branch at their parent, as the hip bones of motion capture do.
    bool is_spoke(uint32_t joint) const {
        const uint32_t parent = rig_.scene.nodes[joint].parent;
        const auto starts_there = [&](uint32_t each) {
            return !rig_.children[each].empty() && rig_.bone_length(each) < size_ / 1000 && turns_[each] <= kWideTurn;
        };
        return parent != kNone && starts_there(joint) &&
               std::count_if(rig_.children[parent].begin(), rig_.children[parent].end(), starts_there) > 1;
    }

private:
    struct Verdict {
        uint32_t joint;
        size_t points;
        bool earns;
    };

    double share_needed(uint32_t joint, std::span<const Vec3> points) const {
        const double bone = 2 * distance(mean(points), rig_.model[joint].origin) / size_;
        const bool has_clips = !rig_.scene.clips.empty();
        // A limb must bend where the clips bend it, even if clothes hide most of the thigh.
        if (carries_[joint] && (has_clips ? turns_[joint] > kWideTurn : bone > kLongBone / 2)) return 0.1;
        if (bone >= kLongBone) return 0.2;
        return has_clips && turns_[joint] < kSlightTurn ? 2 : 1;
    }

    const RestScene& rig_;
    Box skin_;
    double size_;
    std::vector<double> enough_;  ///< By joint, the points that earn a body.
    std::vector<double> turns_;
    std::vector<bool> carries_;  ///< Some part lies below the joint.
    std::vector<Verdict> verdicts_;
};

/// A rigid mesh that hangs from a bone, and never moves by itself, is that bone's skin.
void give_meshes_to_bones(const RestScene& rig, SkinPoints& points) {
    std::vector<bool> keyed(points.size());
    for (const Clip& clip : rig.scene.clips) {
        for (const Track& track : clip.tracks) {
            if (track.property == Property::kRotation && track.times.size() > 1) keyed[track.target] = true;
        }
    }
    for (uint32_t joint = 0; joint < points.size(); ++joint) {
        const uint32_t bone = rig.scene.nodes[joint].parent;
        if (bone == kNone || keyed[joint] || rig.meshes[joint].empty() || !rig.children[joint].empty()) continue;
        if (!rig.meshes[bone].empty()) continue;
        points[bone].insert(points[bone].end(), points[joint].begin(), points[joint].end());
        points[joint].clear();
    }
}

/// The part below `joint` that carries the most skin, if there is any.
RagdollPart* trunk_below(const RestScene& rig, uint32_t joint, std::vector<RagdollPart>& parts) {
    RagdollPart* trunk = nullptr;
    size_t most = 0;
    for (RagdollPart& part : parts) {
        if (!rig.descends(part.joint, joint)) continue;
        size_t carried = 0;
        for (const RagdollPart& other : parts)
            carried += rig.descends(other.joint, part.joint) ? other.points.size() : 0;
        if (carried > most) trunk = &part, most = carried;
    }
    return trunk;
}

/// Leaves first, each joint either keeps its points as a part or hands them to its parent.
std::vector<RagdollPart> gather_parts(const RestScene& rig, SkinPoints points, const std::vector<uint32_t>& chosen,
                                      PartJudge judge) {
    const auto count = static_cast<uint32_t>(points.size());
    std::vector<bool> claimed(count), claimed_above(count), is_chosen(count);
    for (const uint32_t joint : chosen) is_chosen[joint] = true;
    for (uint32_t joint = 0; joint < count; ++joint) {
        const uint32_t parent = rig.scene.nodes[joint].parent;
        claimed[joint] = is_chosen[joint] || (chosen.empty() && !points[joint].empty());
        claimed_above[joint] = parent != kNone && (claimed[parent] || claimed_above[parent]);
    }
    std::vector<RagdollPart> parts;
    for (uint32_t joint = count; joint-- > 0;) {
        std::vector<Vec3>& own = points[joint];
        const bool earns = chosen.empty() ? judge.earns_part(joint, own) : is_chosen[joint];
        // Branches that meet where there is no skin still need one body to hang from.
        const bool makes_hub = chosen.empty() && !claimed_above[joint] && judge.is_spoke(joint);
        if (earns && !makes_hub) {
            parts.push_back({joint, joint, kNone, std::move(own)});
        } else if (claimed_above[joint] || makes_hub) {
            std::vector<Vec3>& above = points[rig.scene.nodes[joint].parent];
            above.insert(above.end(), own.begin(), own.end());
        } else if (chosen.empty() && !own.empty()) {
            // Nothing above would carry this skin along. The trunk below takes it over, or else it stands alone.
            RagdollPart* trunk = trunk_below(rig, joint, parts);
            if (!trunk) trunk = &parts.emplace_back(RagdollPart{joint, joint});
            trunk->joint = joint;
            trunk->points.insert(trunk->points.end(), own.begin(), own.end());
        }
    }
    std::sort(parts.begin(), parts.end(), [](const RagdollPart& a, const RagdollPart& b) { return a.joint < b.joint; });
    return parts;
}

/// Beside wings, a whole leg may have too little skin for one body. Such a leg is judged against its own skin instead.
/// Returns whether there was one.
bool lower_bar_for_bare_legs(const RestScene& rig, const SkinPoints& points, std::span<const RagdollPart> parts,
                             std::vector<double>& enough) {
    const auto has_part = [&](uint32_t joint) {
        return std::ranges::find(parts, joint, &RagdollPart::joint) != parts.end();
    };
    const auto carries_part = [&](uint32_t joint) {
        return std::ranges::any_of(
            parts, [&](const RagdollPart& part) { return part.joint != joint && rig.descends(part.joint, joint); });
    };
    bool found = false;
    for (uint32_t top : feet(rig.scene)) {
        while (!has_part(top) && rig.scene.nodes[top].parent != kNone && !carries_part(rig.scene.nodes[top].parent))
            top = rig.scene.nodes[top].parent;
        if (has_part(top) || carries_part(top)) continue;
        uint32_t end = top;
        double skin = 0;
        for (; end < points.size() && rig.descends(end, top); ++end) skin += static_cast<double>(points[end].size());
        for (uint32_t joint = top; joint < end; ++joint) enough[joint] = std::min(enough[joint], kLegShare * skin);
        found = true;
    }
    return found;
}

/// A part hangs from the nearest part above it in the skeleton. One with none, such as a foot that was animated as a
/// target, hangs from the part that is nearest in space. The largest tree comes first.
std::vector<RagdollPart> link_parts(const RestScene& rig, std::vector<RagdollPart> parts) {
    std::vector<std::vector<uint32_t>> trees;
    std::vector<size_t> tree_of(parts.size());
    for (uint32_t i = 0; i < parts.size(); ++i) {
        for (uint32_t above = 0; above < i; ++above) {
            if (rig.descends(parts[i].joint, parts[above].joint)) parts[i].parent = above;
        }
        tree_of[i] = parts[i].parent == kNone ? trees.size() : tree_of[parts[i].parent];
        if (parts[i].parent == kNone) trees.emplace_back();
        trees[tree_of[i]].push_back(i);
    }
    std::stable_sort(trees.begin(), trees.end(), [](const auto& a, const auto& b) { return a.size() > b.size(); });
    std::vector<RagdollPart> linked;
    std::vector<uint32_t> new_index(parts.size());
    for (const std::vector<uint32_t>& tree : trees) {
        for (const uint32_t index : tree) {
            RagdollPart& part = parts[index];
            const Vec3 pivot = rig.model[part.pivot_joint].origin;
            const auto nearer = [&](const RagdollPart& a, const RagdollPart& b) {
                return depth_inside(a.capsule, inverted(a.capsule.frame) * pivot) >
                       depth_inside(b.capsule, inverted(b.capsule.frame) * pivot);
            };
            if (part.parent != kNone) {
                part.parent = new_index[part.parent];
            } else if (!linked.empty()) {
                part.parent = std::min_element(linked.begin(), linked.end(), nearer) - linked.begin();
            }
            new_index[index] = linked.size();
            linked.push_back(std::move(part));
        }
    }
    return linked;
}

}  // namespace

std::vector<RagdollPart> choose_parts(const RestScene& rig, SkinPoints points, const std::vector<uint32_t>& chosen,
                                      double smallest_share) {
    Box box;
    size_t total = 0;
    for (const std::vector<Vec3>& own : points) {
        total += own.size();
        for (const Vec3 point : own) box.add(point);
    }
    const double size = longest_side(box);
    if (size == 0) return {};
    if (chosen.empty()) give_meshes_to_bones(rig, points);
    std::vector<double> enough(points.size(), smallest_share * total);
    std::vector<RagdollPart> parts = gather_parts(rig, points, chosen, {rig, box, enough});
    if (chosen.empty() && lower_bar_for_bare_legs(rig, points, parts, enough))
        parts = gather_parts(rig, points, chosen, {rig, box, enough});
    for (RagdollPart& part : parts) {
        const double least_radius = size / (enough[part.joint] < smallest_share * total ? 200 : 70);
        part.capsule = fit_part(part.points, rig.model[part.pivot_joint].origin, least_radius);
    }
    measure_parts(parts);
    return link_parts(rig, std::move(parts));
}

}  // namespace rigbake::physics
