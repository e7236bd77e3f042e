#include "bake/simulate/settle.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/simulate.h"
#include "formats/base/text.h"

namespace rigbake::simulate {
namespace {

using rbk::bullet::BodyState;

/// A body is at rest once it has been too slow to stay awake for this long, which is longer than the top of a swing.
constexpr double kRestSeconds = 1;
/// For bodies whose own sleep speeds are lower still.
constexpr double kRestSpeed = 0.02, kRestAngularSpeed = 0.1;
/// How long a body may coast after something has driven it.
constexpr double kCoastSeconds = 5;
/// A constraint may end this far open, or this share of the size of the constrained bodies if that is more. In an
/// impact it may open by the last share.
constexpr double kClosedGap = 0.01, kClosedShare = 0.005, kTornShare = 0.25;
/// So that a ragdoll does not land balanced on its feet.
constexpr Vec3 kRagdollTilt{12, 0, 9};

bool is_solid(const rbk_body_info& body) { return !(body.flags & RBK_BODY_TRIGGER) && body.collider_count > 0; }
bool is_ground(const rbk_body_info& body) { return is_solid(body) && body.type != RBK_BODY_TYPE_DYNAMIC; }

bool has_upward_plane(const Arena& arena) {
    rbk_collider_info collider{sizeof collider};
    for (uint32_t i = 0; rbk_collider_describe(&arena.physics, i, &collider) == RBK_OK; ++i) {
        const Rigid frame = rigid_of(arena.bodies[collider.body].placement) * rigid_of(collider.placement);
        if (collider.shape == RBK_SHAPE_PLANE && rotate(frame.rotation, {0, 1, 0}).y > 0.01) return true;
    }
    return false;
}

/// Leaves out endless planes, and allows for travel.
double lowest_point(const Arena& arena) {
    double lowest = HUGE_VAL;
    for (uint32_t i = 0; i < arena.bodies.size(); ++i) {
        const BodyState state = arena.body(i);
        const double low = state.low.y > -1e9 ? state.low.y : state.placement.position[1];
        lowest = std::min(lowest, low + std::min(0.0f, arena.bodies[i].travel[1]));
    }
    return lowest;
}

/// How low the bodies can swing that hang, perhaps through others, from the world or from ones that do not fall.
double lowest_swing(const Arena& arena) {
    std::vector<std::vector<uint32_t>> ties(arena.bodies.size());
    std::vector<std::optional<double>> centres(arena.bodies.size());
    std::vector<uint32_t> hung;
    double lowest = HUGE_VAL;
    const auto falls = [&](uint32_t body) {
        return body != RBK_NONE && arena.bodies[body].type == RBK_BODY_TYPE_DYNAMIC;
    };
    const auto hang = [&](const rbk_constraint_info& tie, bool from_a) {
        const uint32_t holder = from_a ? tie.body_a : tie.body_b, body = from_a ? tie.body_b : tie.body_a;
        if (!falls(body) || centres[body]) return;
        const Vec3 anchor = rigid_of(from_a ? tie.frame_a : tie.frame_b).position;
        const Rigid held = holder == RBK_NONE ? Rigid{} : rigid_of(arena.bodies[holder].placement);
        const double height = falls(holder) ? centres[holder].value_or(0) - length(anchor) : (held * anchor).y;
        const double rope = tie.distance.high < RBK_UNLIMITED ? tie.distance.high : 0;
        const double centre = height - rope - length(rigid_of(from_a ? tie.frame_b : tie.frame_a).position);
        const BodyState state = arena.body(body);
        lowest = std::min(lowest, centre - distance(vec3_of(state.low), vec3_of(state.high)) / 2);
        centres[body] = centre;
        hung.push_back(body);
    };
    for (uint32_t i = 0; i < arena.constraints.size(); ++i) {
        const rbk_constraint_info& tie = arena.constraints[i];
        if (!falls(tie.body_a) || !falls(tie.body_b)) {
            hang(tie, !falls(tie.body_a));
        } else {
            for (const uint32_t body : {tie.body_a, tie.body_b}) ties[body].push_back(i);
        }
    }
    while (!hung.empty()) {
        const uint32_t body = hung.back();
        hung.pop_back();
        for (const uint32_t i : ties[body]) hang(arena.constraints[i], arena.constraints[i].body_a == body);
    }
    return lowest;
}

std::string body_place(const Arena& arena, uint32_t body) {
    return fmt::format("body '{}'", arena.name(RBK_PHYSICS_BODY, body));
}

}  // namespace

Scenario drop_scenario(Arena& arena, const std::string& file, const DropOptions& options) {
    Scenario scenario{.where = {file}, .duration = options.seconds, .settles = true};
    const auto is_ragdoll = [](const rbk_body_info& body) { return (body.flags & RBK_BODY_RAGDOLL) != 0; };
    const auto holds_world = [](const rbk_constraint_info& tie) {
        return std::max(tie.body_a, tie.body_b) == RBK_NONE;
    };
    if (std::ranges::all_of(arena.bodies, is_ragdoll) && std::ranges::none_of(arena.constraints, holds_world)) {
        Diagnostics none;
        arena.begin({.rotation = scenario.start.rotation = kRagdollTilt}, none);
    }
    if (has_upward_plane(arena)) return scenario;
    // Below an asset with ground of its own the floor is a net for what falls off, and a pendulum must clear it.
    const double swing = std::ranges::any_of(arena.bodies, is_ground) ? lowest_swing(arena) : HUGE_VAL;
    scenario.floor = std::min(lowest_point(arena), swing) - options.height_metres;
    return scenario;
}

SettleWatch::SettleWatch(const Arena& arena, bool floor_is_a_net)
    : arena_(arena),
      has_net_(floor_is_a_net && std::ranges::any_of(arena.bodies, is_ground)),
      watched_(arena.bodies.size()) {
    for (uint32_t i = 0; i < watched_.size(); ++i) watched_[i].centre = rigid_of(arena.body(i).placement).position;
    uint32_t pair[2];
    for (uint32_t i = 0; rbk_physics_ignored_pair(&arena.physics, i, pair) == RBK_OK; ++i)
        passable_.emplace(pair[0], pair[1]);
    Box box;
    for (const rbk_constraint_info& tie : arena.constraints) {
        if (!(tie.flags & RBK_CONSTRAINT_COLLIDE)) passable_.emplace(std::minmax(tie.body_a, tie.body_b));
        for (const uint32_t body : {tie.body_a, tie.body_b}) {
            const BodyState state = arena.body(body);
            if (state.type != RBK_BODY_TYPE_DYNAMIC) continue;
            box.add(vec3_of(state.low));
            box.add(vec3_of(state.high));
        }
    }
    size_ = length(box.size());
}

void SettleWatch::follow(uint32_t body, const BodyState& state) {
    Watched& watched = watched_[body];
    const rbk_body_info& info = arena_.bodies[body];
    if (length(vec3_of(state.velocity)) >= std::max<double>(info.sleep_speed, kRestSpeed) ||
        length(vec3_of(state.angular_velocity)) >= std::max<double>(info.sleep_angular_speed, kRestAngularSpeed)) {
        watched.moved_at = seconds_;
    }
    const Vec3 centre = rigid_of(state.placement).position;
    if (watched.crossing &&
        dot(centre - vec3_of(watched.crossing->hit.point), vec3_of(watched.crossing->hit.normal)) > 0) {
        watched.crossing.reset();
    }
    rbk::bullet::Hit hit;
    const rbk::bullet::Filter solids{rbk_physics_layer_mask(&arena_.physics, info.layer), false, body};
    if (has_net_ && is_solid(info) && arena_.world.ray(vector_of(watched.centre), vector_of(centre), &hit, 1, solids) &&
        is_ground(arena_.bodies[hit.body]) && !passable_.contains(std::minmax(body, hit.body))) {
        watched.crossing = {hit, seconds_};
    }
    watched.centre = centre;
}

void SettleWatch::share_drive(uint32_t a, uint32_t b) {
    if (a == RBK_NONE || b == RBK_NONE) return;
    const double latest = std::max(watched_[a].driven_at, watched_[b].driven_at);
    for (const uint32_t body : {a, b}) {
        if (arena_.body(body).type == RBK_BODY_TYPE_DYNAMIC) watched_[body].driven_at = latest;
    }
}

void SettleWatch::watch(uint32_t step) {
    seconds_ = arena_.seconds_at(step);
    for (uint32_t i = 0; i < watched_.size(); ++i) {
        const BodyState state = arena_.body(i);
        if (state.type == RBK_BODY_TYPE_DYNAMIC && !state.asleep) follow(i, state);
        if (state.type == RBK_BODY_TYPE_KINEMATIC && !state.asleep) watched_[i].driven_at = seconds_;
    }
    last_ = {};
    for (uint32_t i = 0; i < arena_.constraints.size(); ++i) {
        const rbk::bullet::ConstraintState state = arena_.constraint(i);
        if (state.broken) continue;
        const uint32_t a = arena_.constraints[i].body_a, b = arena_.constraints[i].body_b;
        for (const uint32_t body : {a, b}) {
            if (state.driven && arena_.body(body).type == RBK_BODY_TYPE_DYNAMIC) watched_[body].driven_at = seconds_;
        }
        share_drive(a, b);
        if (state.gap > last_.metres) last_ = {state.gap, seconds_, i};
    }
    if (last_.metres > widest_.metres) widest_ = last_;
    for (const rbk::bullet::Event& event : arena_.world.events()) {
        if (event.point_count == 0) continue;
        share_drive(event.body, event.other);
        std::optional<double>& netted_at = watched_[event.body].netted_at;
        if (has_net_ && event.other == arena_.floor && !netted_at) netted_at = seconds_;
    }
}

bool SettleWatch::is_driven(uint32_t body) const { return seconds_ - watched_[body].driven_at < kCoastSeconds; }

bool SettleWatch::is_at_rest(uint32_t body) const {
    const BodyState state = arena_.body(body);
    return state.type != RBK_BODY_TYPE_DYNAMIC || state.asleep || seconds_ - watched_[body].moved_at >= kRestSeconds;
}

bool SettleWatch::is_over() const {
    for (uint32_t i = 0; i < watched_.size(); ++i) {
        const bool may_sleep = !(arena_.bodies[i].flags & RBK_BODY_NEVER_SLEEPS);
        if (is_driven(i) || !is_at_rest(i) || (may_sleep && !arena_.body(i).asleep)) return false;
    }
    return seconds_ >= kRestSeconds;
}

Verdict SettleWatch::judge_rest(const std::string& file) const {
    Verdict verdict{"comes to rest"};
    double rested_at = 0;
    uint32_t driven = 0;
    std::vector<uint32_t> moving;
    for (uint32_t i = 0; i < watched_.size(); ++i) {
        if (is_at_rest(i)) {
            rested_at = std::max(rested_at, watched_[i].moved_at);
        } else if (is_driven(i)) {
            ++driven;
        } else {
            moving.push_back(i);
        }
    }
    if (moving.empty()) {
        verdict.found = Value::object({{"time", rested_at}, {"driven", driven}});
        return verdict;
    }
    verdict.found = Value::object({{"moving", moving.size()}, {"driven", driven}});
    const auto speed = [this](uint32_t body) { return length(vec3_of(arena_.body(body).velocity)); };
    const uint32_t fastest = std::ranges::max(moving, {}, speed);
    verdict.diagnostics.error(
        codes::kNotSettled, {file, body_place(arena_, fastest)},
        fmt::format("after {:g} s it still moves at {}/s and {:.0f} degrees/s ({} moving in all); give it drag or "
                    "friction, or allow a longer duration",
                    seconds_, format_length(speed(fastest)),
                    degrees(length(vec3_of(arena_.body(fastest).angular_velocity))),
                    counted(moving.size(), "body", "bodies")));
    return verdict;
}

Verdict SettleWatch::judge_constraints(const std::string& file) const {
    Verdict verdict{"holds together", Value::object({{"gap", last_.metres}, {"widest_gap", widest_.metres}})};
    const double closed = std::max(kClosedGap, kClosedShare * size_), torn = std::max(closed, kTornShare * size_);
    const bool is_torn = widest_.metres > torn;
    if (!is_torn && last_.metres <= closed) return verdict;
    const Gap& gap = is_torn ? widest_ : last_;
    verdict.diagnostics.error(
        codes::kConstraintApart,
        {file, fmt::format("constraint '{}'", arena_.name(RBK_PHYSICS_CONSTRAINT, gap.constraint))},
        fmt::format("at {:g} s it is open by {}, and the limit is {}; bring its bodies' masses closer, keep them from "
                    "overlapping, or raise 'iterations' or 'step_rate'",
                    gap.seconds, format_length(gap.metres), format_length(is_torn ? torn : closed)));
    return verdict;
}

Verdict SettleWatch::judge_falls(const std::string& file) const {
    Verdict verdict{"stays above its ground"};
    uint32_t fallen = 0;
    for (uint32_t i = 0; i < watched_.size(); ++i) {
        const Watched& watched = watched_[i];
        if (!watched.netted_at) continue;
        ++fallen;
        if (watched.crossing) {
            verdict.diagnostics.error(
                codes::kFellThrough, {file, body_place(arena_, i)},
                fmt::format("at {:g} s it passed through '{}'; make it continuous, or that collider thicker",
                            watched.crossing->seconds,
                            arena_.name(RBK_PHYSICS_COLLIDER, watched.crossing->hit.collider)));
        } else {
            verdict.diagnostics.warn(codes::kFellOff, {file, body_place(arena_, i)},
                                     "it fell past all of the asset's own ground; if that is not meant, move it, or "
                                     "check that their layers meet");
        }
    }
    verdict.found = Value::object({{"fallen", fallen}});
    return verdict;
}

std::vector<Verdict> SettleWatch::verdicts(const std::string& file) const {
    std::vector<Verdict> all{judge_rest(file)};
    if (!arena_.constraints.empty()) all.push_back(judge_constraints(file));
    if (has_net_ && arena_.floor != RBK_NONE) all.push_back(judge_falls(file));
    return all;
}

}  // namespace rigbake::simulate
