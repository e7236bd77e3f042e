#include "bake/physics/lint.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/physics/constraints.h"
#include "bake/physics/surfaces.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/physics.h"
#include "rbk/physics.h"

namespace rigbake::physics {
namespace {

/// Engines let bodies rest a few millimetres into each other; deeper than this they are pushed apart visibly.
constexpr double kRestingDepth = 0.01;
/// Past this a chain stretches by centimetres even with 50 iterations.
constexpr double kWorstMassRatio = 20;
constexpr double kLimitSlack = radians(2);

/// A collider that can stop others, in model space.
struct Obstacle {
    uint32_t body, layer;
    Shape shape;
    Box box;
};

std::vector<Obstacle> obstacles_of(const Draft& draft, std::span<const CookedBody> cooked) {
    std::vector<Obstacle> obstacles;
    for (uint32_t body = 0; body < cooked.size(); ++body) {
        if (draft.bodies[body].motion.trigger) continue;
        for (const Collider& collider : cooked[body].colliders) {
            Obstacle& added = obstacles.emplace_back(Obstacle{body, collider.layer, collider.shape});
            added.shape.frame = cooked[body].placement * collider.shape.frame;
            added.box = bounds(added.shape, added.shape.frame);
        }
    }
    std::stable_sort(obstacles.begin(), obstacles.end(),
                     [](const auto& a, const auto& b) { return a.box.low.x < b.box.low.x; });
    return obstacles;
}

void lint_overlaps(const Draft& draft, std::span<const Obstacle> obstacles, Diagnostics& diagnostics) {
    std::set<std::array<uint32_t, 2>> settled = draft.ignored_pairs;
    for (const Constraint& constraint : draft.constraints) {
        const auto [a, b] = constraint.bodies;
        if (!constraint.collide) settled.insert({std::min(a, b), std::max(a, b)});
    }
    for (size_t i = 0; i < obstacles.size(); ++i) {
        for (size_t j = i + 1; j < obstacles.size() && obstacles[j].box.low.x <= obstacles[i].box.high.x; ++j) {
            const bool first_moves = draft.bodies[obstacles[i].body].type() == BodyType::kDynamic;
            const Obstacle &mover = obstacles[first_moves ? i : j], &other = obstacles[first_moves ? j : i];
            const Body& body = draft.bodies[mover.body];
            const std::array pair{std::min(mover.body, other.body), std::max(mover.body, other.body)};
            if (body.type() != BodyType::kDynamic || mover.body == other.body || !boxes_meet(mover.box, other.box) ||
                settled.contains(pair) || !layers_collide(draft.layers[mover.layer], draft.layers[other.layer]) ||
                !penetrates(mover.shape, other.shape, kRestingDepth)) {
                continue;
            }
            settled.insert(pair);
            diagnostics.warn(codes::kBodiesOverlap, body.where,
                             fmt::format("'{}' starts inside '{}'; move them apart, or list them in 'ignored_pairs'",
                                         body.name, draft.bodies[other.body].name));
        }
    }
}

void lint_mass_ratios(const Draft& draft, std::span<const CookedBody> cooked, Diagnostics& diagnostics) {
    // A body of infinite mass is as good as the world.
    const auto is_free = [&](uint32_t body) {
        constexpr uint32_t kPinned = RBK_LOCK_X | RBK_LOCK_Y | RBK_LOCK_Z;
        return body != kNone && draft.bodies[body].type() == BodyType::kDynamic &&
               (draft.bodies[body].motion.locks & kPinned) != kPinned;
    };
    for (const Constraint& constraint : draft.constraints) {
        auto [heavy, light] = constraint.bodies;
        if (!is_free(heavy) || !is_free(light)) continue;
        if (cooked[heavy].mass < cooked[light].mass) std::swap(heavy, light);
        const double ratio = cooked[heavy].mass / cooked[light].mass;
        if (ratio <= kWorstMassRatio) continue;
        diagnostics.warn(
            codes::kMassRatio, constraint.where,
            fmt::format("'{}' is {:.0f} times as heavy as '{}', which it is joined to; keep the ratio under {}",
                        draft.bodies[heavy].name, ratio, draft.bodies[light].name, kWorstMassRatio));
    }
}

double thickness(const Shape& shape) {
    return shape.kind == ShapeKind::kPlane ? HUGE_VAL : shape.kind == ShapeKind::kMesh ? 0 : 2 * inner_radius(shape);
}

// A body tunnels if one step takes it from one side of a wall to the other. With no wall in the asset, it may be put
// into any level, and the thinnest wall is a triangle.
void lint_speeds(const Draft& draft, std::span<const CookedBody> cooked, std::span<const Obstacle> obstacles,
                 const WorldSettings& settings, Diagnostics& diagnostics) {
    const Vec3 down = normalised(settings.gravity, {0, -1, 0});
    std::optional<double> wall, ground;
    for (const Obstacle& obstacle : obstacles) {
        const Shape& shape = obstacle.shape;
        if (draft.bodies[obstacle.body].type() == BodyType::kDynamic) continue;
        wall = std::min(wall.value_or(HUGE_VAL), thickness(shape));
        const Vec3 lowest =
            shape.kind == ShapeKind::kPlane ? Vec3{} : support(shape, rotate(conjugate(shape.frame.rotation), down));
        ground = std::max(ground.value_or(-HUGE_VAL), dot(shape.frame * lowest, down));
    }
    std::set<uint32_t> held;
    for (const Constraint& constraint : draft.constraints)
        held.insert(constraint.bodies.begin(), constraint.bodies.end());
    for (uint32_t index = 0; index < cooked.size(); ++index) {
        const Body& body = draft.bodies[index];
        if (body.type() != BodyType::kDynamic || body.motion.continuous || cooked[index].colliders.empty()) continue;
        double own = 0;
        for (const Collider& collider : cooked[index].colliders) own = std::max(own, thickness(collider.shape));
        const double drop = ground && !held.contains(index) ? *ground - dot(cooked[index].placement.position, down) : 0;
        const double gained =
            2 * length(settings.gravity) * std::max(0.0, body.motion.gravity_factor) * std::max(0.0, drop);
        const double speed = std::sqrt(dot(body.motion.velocity, body.motion.velocity) + gained);
        if (speed / settings.step_rate <= own + wall.value_or(0)) continue;
        diagnostics.warn(
            codes::kThinFastBody, body.where,
            fmt::format("'{}' is {} thick, and can reach {:.1f} m/s, or {} a step; set \"continuous\" for it",
                        body.name, format_length(own), speed, format_length(speed / settings.step_rate)));
    }
}

struct LimitWatch {
    const Constraint& constraint;
    std::array<uint32_t, 2> joints;
    std::array<Quat, 2> joint_from_frame;
    double worst = 0, seconds = 0;
    const Clip* clip = nullptr;
};

void lint_limits(const Draft& draft, const RestScene& rig, Diagnostics& diagnostics) {
    constexpr size_t kMostFrames = 10'000;
    std::vector<LimitWatch> watches;
    for (const Constraint& constraint : draft.constraints) {
        LimitWatch watch{constraint};
        bool known = true, moved = false;
        for (size_t side = 0; side < 2; ++side) {
            const uint32_t body = constraint.bodies[side];
            const uint32_t joint = watch.joints[side] = body == kNone ? kNone : rig.find(draft.bodies[body].joint);
            known = known && (joint != kNone || body == kNone || draft.bodies[body].type() == BodyType::kStatic);
            moved = moved || joint != kNone;
            const Quat rest = joint == kNone ? Quat{} : rigid_part(rig.model[joint]).rotation;
            watch.joint_from_frame[side] = conjugate(rest) * constraint.frames[side].rotation;
        }
        if (known && moved) watches.push_back(watch);
    }
    if (watches.empty()) return;
    for (uint32_t clip = 0; clip < rig.scene.clips.size(); ++clip) {
        for_each_moment(rig.scene, frame_moments(rig.scene, clip, kMostFrames), [&](Moment at, const ModelPose& pose) {
            for (LimitWatch& watch : watches) {
                const auto frame = [&](size_t side) {
                    const uint32_t joint = watch.joints[side];
                    return (joint == kNone ? Quat{} : rigid_part(pose.model[joint]).rotation) *
                           watch.joint_from_frame[side];
                };
                const double excess = angle_beyond_limits(watch.constraint, conjugate(frame(0)) * frame(1));
                if (excess > watch.worst)
                    watch.worst = excess, watch.seconds = at.seconds, watch.clip = &rig.scene.clips[clip];
            }
        });
    }
    for (const LimitWatch& watch : watches) {
        if (watch.worst <= kLimitSlack) continue;
        diagnostics.warn(
            codes::kLimitExceeded,
            {watch.clip->file, fmt::format("clip '{}' ({:.3f} s)", watch.clip->name, watch.seconds)},
            fmt::format("constraint '{}' is turned {:.0f} degrees beyond its limits; widen them, or tame the clip",
                        watch.constraint.name, degrees(watch.worst)));
    }
}

}  // namespace

void lint_physics(const Draft& draft, std::span<const CookedBody> cooked, const RestScene& rig,
                  const WorldSettings& settings, Diagnostics& diagnostics) {
    const std::vector<Obstacle> obstacles = obstacles_of(draft, cooked);
    lint_overlaps(draft, obstacles, diagnostics);
    lint_mass_ratios(draft, cooked, diagnostics);
    lint_speeds(draft, cooked, obstacles, settings, diagnostics);
    lint_limits(draft, rig, diagnostics);
}

}  // namespace rigbake::physics
