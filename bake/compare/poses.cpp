// Skeletons, and the poses that they take at rest and in each clip.
#include <fmt/format.h>

#include <algorithm>

#include "bake/clip/vertex_tree.h"
#include "bake/compare/compare.h"
#include "bake/motion/excerpt.h"
#include "bake/rig/names.h"
#include "bake/rig/rest.h"
#include "bake/rig/sampling.h"

namespace rigbake {
namespace {

// Key times that differ by no more than float32 rounding are one time, or a jump would seem to be a difference.
struct SharedTime {
    double first = 0, last = 0;
};

std::vector<SharedTime> shared_times(const Clip& a, const Clip& b) {
    constexpr double kRounding = 4e-7;
    std::vector<double> times = key_times(a);
    std::ranges::copy(key_times(b), std::back_inserter(times));
    std::ranges::sort(times);
    std::vector<SharedTime> shared;
    for (const double time : times) {
        if (shared.empty() || time - shared.back().last > kRounding * std::max(time, 1.0)) shared.push_back({time});
        shared.back().last = time;
    }
    return shared;
}

bool is_curved(const Clip& clip) {
    return std::ranges::any_of(clip.tracks,
                               [](const Track& track) { return track.interpolation == Interpolation::kCubic; });
}

bool pose_jumps(const Pose& before, const Pose& after) {
    constexpr double kSmallestJump = 1e-5;
    for (size_t i = 0; i < before.joints.size(); ++i) {
        const Transform &p = before.joints[i], &q = after.joints[i];
        const Quat turn = p.rotation * conjugate(q.rotation);
        if (std::max({distance(p.translation, q.translation), distance(p.scale, q.scale),
                      length({turn.x, turn.y, turn.z})}) > kSmallestJump) {
            return true;
        }
    }
    return !std::ranges::equal(before.weights, after.weights,
                               [](double p, double q) { return std::abs(p - q) <= kSmallestJump; });
}

// Measures on the joints and vertices of `rig` how far the poses of `other` are from its own.
struct PoseGauge {
    const Scene &rig, &other;
    std::vector<uint32_t> joint_partners, morph_partners;
    bool at_vertices = true;
    std::vector<Vec3> reach = reach_of(rig);  ///< In each joint's own units.
    std::optional<VertexTree> vertices = at_vertices ? std::optional(VertexTree(rig)) : std::nullopt;

    static std::vector<Vec3> reach_of(const Scene& scene) {
        std::vector<Vec3> reach;
        for (const Affine& model : rest_model(scene)) {
            Vec3& along = reach.emplace_back();
            for (size_t axis = 0; axis < 3; ++axis) {
                const double unit = length(model.axis(axis));
                along[axis] = kCompareReachMetres / (unit > 1e-9 ? unit : 1);
            }
        }
        return reach;
    }

    void measure(const Pose& pose, const Pose& other_pose, double seconds, Movement& worst) const {
        const auto consider = [&](double metres, uint32_t joint) {
            if (metres > worst.metres) worst = {worst.object, worst.name, metres, rig.nodes[joint].name, seconds};
        };
        Deviation deviation{model_pose(rig, pose.joints), pose.weights};
        const std::vector<Affine>& model = deviation.model;
        const std::vector<Affine> theirs = model_pose(other, other_pose.joints);
        std::vector<Affine> moved(model.size());
        for (uint32_t joint = 0; joint < model.size(); ++joint) {
            const uint32_t parent = rig.nodes[joint].parent;
            if (joint_partners[joint] == kNone) {  // it is reported as lost, and here only follows its parent
                moved[joint] = parent == kNone ? model[joint] : moved[parent] * to_affine(pose.joints[joint]);
                continue;
            }
            moved[joint] = theirs[joint_partners[joint]];
            const Vec3 move = moved[joint].origin - model[joint].origin;
            for (size_t axis = 0; axis < 3; ++axis) {
                const Vec3 turn = (moved[joint].axis(axis) - model[joint].axis(axis)) * reach[joint][axis];
                consider(std::max(length(move + turn), length(move - turn)), joint);
            }
        }
        if (!vertices) return;
        for (size_t joint = 0; joint < model.size(); ++joint) moved[joint] = add_scaled(moved[joint], model[joint], -1);
        deviation.model_change = std::move(moved);
        for (size_t morph = 0; morph < pose.weights.size(); ++morph) {
            const uint32_t partner = morph_partners[morph];
            deviation.weight_change.push_back(partner == kNone ? 0 : other_pose.weights[partner] - pose.weights[morph]);
        }
        WorstError found{worst.metres};
        vertices->measure(deviation, found);
        if (found.joint != kNone) consider(found.metres, found.joint);
    }

    // At every key of either clip, on both sides of a jump, and between the keys. The shorter clip holds its last pose.
    void measure(const Clip& clip, const Clip& other_clip, Movement& worst) const {
        constexpr double kLongestGapSeconds = 1.0 / 60, kMostSteps = 64;
        const double fewest_steps = is_curved(clip) || is_curved(other_clip) ? 4 : 2;
        SourcePlayer player(rig, clip), other_player(other, other_clip);
        const auto poses_at = [&](double seconds, Side side) {
            const auto held = [&](SourcePlayer& own, double duration) {
                return own.at(std::min(seconds, duration), seconds > duration ? Side::kAfter : side);
            };
            return std::pair{held(player, clip.duration), held(other_player, other_clip.duration)};
        };
        const std::vector<SharedTime> shared = shared_times(clip, other_clip);
        for (size_t i = 0; i < shared.size(); ++i) {
            const auto [pose, other_pose] = poses_at(shared[i].last, Side::kAfter);
            measure(pose, other_pose, shared[i].last, worst);
            if (i == 0) continue;
            const auto [before, other_before] = poses_at(shared[i].first, Side::kBefore);
            if (pose_jumps(before, pose) || pose_jumps(other_before, other_pose))
                measure(before, other_before, shared[i].first, worst);
            const double start = shared[i - 1].last, gap = shared[i].first - start;
            const int steps =
                static_cast<int>(std::clamp(std::round(gap / kLongestGapSeconds), fewest_steps, kMostSteps));
            for (int step = 1; step < steps; ++step) {
                const double seconds = start + gap * step / steps;
                const auto [between, other_between] = poses_at(seconds, Side::kAfter);
                measure(between, other_between, seconds, worst);
            }
        }
    }
};

/// Measures two clips on the joints that either moves. The others stay as they start.
class MovedPartGauge {
public:
    explicit MovedPartGauge(const PoseGauge& whole)
        : whole_(whole),
          followers_(whole.rig),
          other_followers_(whole.other),
          leaders_(reversed_pairs(whole.joint_partners, whole.other.nodes.size())),
          morph_leaders_(reversed_pairs(whole.morph_partners, whole.other.morphs.size())) {}

    void measure(const Clip& clip, const Clip& other_clip, Movement& worst) const {
        std::vector<uint32_t> also = partners_of(other_followers_.moved_joints(other_clip), leaders_);
        for (const Track& track : other_clip.tracks) {
            if (track.property == Property::kWeight && morph_leaders_[track.target] != kNone)
                also.push_back(whole_.rig.morphs[morph_leaders_[track.target]].node);
        }
        std::optional<Extent> extent = followers_.extent(followers_.moved_joints(clip, also));
        if (!extent) return whole_.measure(clip, other_clip, worst);
        std::optional<Extent> other_extent =
            other_followers_.extent(partners_of(extent->joints, whole_.joint_partners));
        if (other_extent) other_extent->meshes.clear();
        const Excerpt part(whole_.rig, std::move(extent)), other_part(whole_.other, std::move(other_extent));
        std::vector<uint32_t> partners(part.rig().nodes.size());
        for (uint32_t joint = 0; joint < partners.size(); ++joint)
            partners[joint] = other_part.own_joint(whole_.joint_partners[part.whole_joint(joint)]);
        whole_.measure(evaluate_clip(whole_.rig, clip, 0), evaluate_clip(whole_.other, other_clip, 0), 0, worst);
        Clip storage, other_storage;
        PoseGauge{part.rig(), other_part.rig(), partners, whole_.morph_partners, whole_.at_vertices}.measure(
            part.own_clip(clip, storage), other_part.own_clip(other_clip, other_storage), worst);
    }

private:
    static std::vector<uint32_t> partners_of(std::vector<uint32_t> joints, std::span<const uint32_t> partners) {
        for (uint32_t& joint : joints) joint = partners[joint];
        std::erase(joints, kNone);
        return joints;
    }

    const PoseGauge& whole_;
    Followers followers_, other_followers_;
    std::vector<uint32_t> leaders_, morph_leaders_;
};

// Goes by the nearest ancestor that both have, so that one added or lost joint is not also a change to its children.
void compare_parents(const Scene& a, const Scene& b, std::span<const uint32_t> partners, Comparison& comparison) {
    const auto shared_parents = [](const Scene& scene, std::span<const uint32_t> paired) {
        std::vector<uint32_t> parents;
        for (const Node& node : scene.nodes) {
            parents.push_back(node.parent == kNone || paired[node.parent] != kNone ? node.parent
                                                                                   : parents[node.parent]);
        }
        return parents;
    };
    const auto named = [](const Scene& scene, uint32_t joint) {
        return joint == kNone ? "none" : fmt::format("'{}'", scene.nodes[joint].name);
    };
    const auto in_a = shared_parents(a, partners), in_b = shared_parents(b, reversed_pairs(partners, b.nodes.size()));
    for (size_t joint = 0; joint < partners.size(); ++joint) {
        if (partners[joint] == kNone) continue;
        const std::string was = named(a, in_a[joint]), now = named(b, in_b[partners[joint]]);
        if (was == now) continue;
        comparison.changes.push_back(
            {Change::Kind::kChanged, "joint", a.nodes[joint].name, fmt::format("parent {} became {}", was, now)});
    }
}

}  // namespace

void compare_scenes(const Scene& a, const Scene& b, bool at_vertices, const Context& context, Comparison& comparison) {
    const auto joints = partners_by_name("joint", names_of(a.nodes), names_of(b.nodes), comparison);
    compare_parents(a, b, joints, comparison);
    const auto morphs = partners_by_name("morph", names_of(a.morphs), names_of(b.morphs), comparison);
    // Lone clips are paired whatever they are called, since many take the name of their file.
    const auto clips = a.clips.size() == 1 && b.clips.size() == 1
                           ? std::vector<uint32_t>{0}
                           : partners_by_name("clip", names_of(a.clips), names_of(b.clips), comparison);

    const bool swapped = a.meshes.empty() && !b.meshes.empty();
    const PoseGauge gauge = swapped ? PoseGauge{b, a, reversed_pairs(joints, b.nodes.size()),
                                                reversed_pairs(morphs, b.morphs.size()), at_vertices}
                                    : PoseGauge{a, b, joints, morphs, at_vertices};
    if (std::ranges::any_of(joints, [](uint32_t partner) { return partner != kNone; })) {
        Movement& rest = comparison.movements.emplace_back(Movement{"rest_pose"});
        gauge.measure(rest_pose(gauge.rig), rest_pose(gauge.other), 0, rest);
        rest.seconds.reset();
    }
    std::vector<std::pair<const Clip*, const Clip*>> pairs;
    const size_t first = comparison.movements.size();
    for (size_t i = 0; i < clips.size(); ++i) {
        if (clips[i] == kNone) continue;
        const Clip &was = a.clips[i], &now = b.clips[clips[i]];
        compare_figure({Change::Kind::kChanged, "clip", was.name, "duration"}, was.duration, now.duration, comparison);
        pairs.emplace_back(swapped ? &now : &was, swapped ? &was : &now);
        comparison.movements.push_back({.object = "clip", .name = was.name, .seconds = 0.0});
    }
    const MovedPartGauge moved(gauge);
    context.parallel_for(pairs.size(), [&](size_t i) {
        moved.measure(*pairs[i].first, *pairs[i].second, comparison.movements[first + i]);
    });
    compare_meshes(a, b, {joints, morphs, clips}, at_vertices, context, comparison);
}

}  // namespace rigbake
