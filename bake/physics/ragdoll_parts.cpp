#include <algorithm>

#include "bake/physics/ragdoll.h"
#include "formats/base/trig.h"

namespace rigbake::physics {
namespace {

/// A bone this long, as a share of the character, earns a body with a fifth of the usual skin: a spider's shin.
constexpr double kLongBone = 0.13;
/// A joint that the clips turn further than the first is a limb's; one that stays within the second hardly moves.
constexpr double kWideTurn = radians(40), kSlightTurn = radians(12);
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
    PartJudge(const RestScene& rig, const Box& skin, double enough)
        : rig_(rig),
          middle_(skin.centre().x),
          size_(std::max({skin.size().x, skin.size().y, skin.size().z})),
          enough_(enough),
          turns_(widest_turns(rig.scene)),
          carries_(turns_.size()) {}

    bool earns_part(uint32_t joint, std::span<const Vec3> points) {
        const Vec3 pivot = rig_.model[joint].origin;
        bool earns = false;
        if (points.size() >= kFewestPoints) {
            // Twins near the threshold must not fall on different sides of it.
            const auto twin = std::find_if(verdicts_.begin(), verdicts_.end(), [&](const Verdict& other) {
                return std::abs(pivot.x - middle_) > size_ / 100 &&
                       distance(other.pivot, {2 * middle_ - pivot.x, pivot.y, pivot.z}) < size_ / 200 &&
                       std::abs(1.0 * other.points - points.size()) < 0.25 * points.size();
            });
            earns = twin != verdicts_.end() ? twin->earns : points.size() >= enough_ * share_needed(joint, points);
            verdicts_.push_back({pivot, points.size(), earns});
        }
        const uint32_t parent = rig_.scene.nodes[joint].parent;
        if (parent != kNone && (earns || carries_[joint])) carries_[parent] = true;
        return earns;
    }

private:
    struct Verdict {
        Vec3 pivot;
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
    double middle_, size_, enough_;
    std::vector<double> turns_;
    std::vector<bool> carries_;  ///< Some part lies below the joint.
    std::vector<Verdict> verdicts_;
};

/// Leaves first, each joint either keeps its points as a part or hands them to its parent.
std::vector<RagdollPart> gather_parts(const RestScene& rig, SkinPoints& points, const std::vector<uint32_t>& chosen,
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
        if (chosen.empty() ? judge.earns_part(joint, own) : is_chosen[joint]) {
            parts.push_back({joint, joint, kNone, std::move(own)});
        } else if (claimed_above[joint]) {
            std::vector<Vec3>& above = points[rig.scene.nodes[joint].parent];
            above.insert(above.end(), own.begin(), own.end());
        } else if (chosen.empty() && !own.empty()) {
            // Nothing above would carry this skin along. The nearest part below takes it over, or else it stands alone.
            RagdollPart* nearest = nullptr;
            const auto gap = [&](const RagdollPart& part) { return distance(mean(part.points), mean(own)); };
            for (RagdollPart& part : parts) {
                if (rig.descends(part.joint, joint) && (!nearest || gap(part) < gap(*nearest))) nearest = &part;
            }
            if (!nearest) nearest = &parts.emplace_back(RagdollPart{joint, joint});
            nearest->joint = joint;
            nearest->points.insert(nearest->points.end(), own.begin(), own.end());
        }
    }
    std::sort(parts.begin(), parts.end(), [](const RagdollPart& a, const RagdollPart& b) { return a.joint < b.joint; });
    return parts;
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
    const double size = std::max({box.size().x, box.size().y, box.size().z});
    if (size == 0) return {};
    std::vector<RagdollPart> parts = gather_parts(rig, points, chosen, {rig, box, smallest_share * total});
    for (RagdollPart& part : parts) part.capsule = fit_part(part.points, rig.model[part.pivot_joint].origin, size / 70);
    measure_parts(parts);
    return link_parts(rig, std::move(parts));
}

}  // namespace rigbake::physics
