#include "bake/simulate/actions.h"

#include <fmt/format.h>

#include "bake/simulate/facts.h"
#include "formats/base/codes/simulate.h"
#include "formats/base/euler.h"

namespace rigbake::simulate {
namespace {

std::vector<uint32_t> targets(const Reference& reference, const rbk::bullet::Event* cause) {
    if (reference.from == Reference::From::kAsset || !cause) return reference.indices;
    const uint32_t body = reference.from == Reference::From::kEventBody ? cause->body : cause->other;
    return body == RBK_NONE ? std::vector<uint32_t>{} : std::vector{body};
}

Vec3 overlaid(Vec3 vector, const std::optional<PartialVec3>& parts) {
    for (size_t axis = 0; parts && axis < 3; ++axis) vector[axis] = (*parts)[axis].value_or(vector[axis]);
    return vector;
}

/// The placement that takes the body's authored frame `share` of the way to a position and a rotation.
rbk_placement towards(const Arena& arena, uint32_t body, const std::optional<PartialVec3>& position,
                      const std::optional<Vec3>& rotation, double share) {
    const Rigid now = arena.frame(body);
    const Rigid next{rotation ? slerp(now.rotation, from_euler(*rotation), share) : now.rotation,
                     lerp(now.position, overlaid(now.position, position), share)};
    return placement_of(next * inverted(rigid_of(arena.bodies[body].origin)));
}

bool set_body(Arena& arena, uint32_t body, const Set& set) {
    rbk::bullet::World& world = arena.world;
    if (set.kinematic && !world.set_kinematic(body, *set.kinematic)) return false;
    if ((set.position || set.rotation) && !world.teleport(body, towards(arena, body, set.position, set.rotation, 1))) {
        return false;
    }
    if (set.velocity || set.angular_velocity) {
        const rbk::bullet::BodyState state = arena.body(body);
        const Vec3 spin = overlaid(vec3_of(state.angular_velocity) * degrees(1), set.angular_velocity) * radians(1);
        if (!world.set_velocity(body, vector_of(overlaid(vec3_of(state.velocity), set.velocity)), vector_of(spin))) {
            return false;
        }
    }
    return !set.asleep || world.set_asleep(body, *set.asleep);
}

/// A wildcard passes over the bodies that the action does not suit, so long as it suits one. So does an event's body.
template <class Verb, class Apply>
std::optional<std::string> on_bodies(const Arena& arena, const Verb& verb, const rbk::bullet::Event* cause,
                                     const char* needs, Apply apply) {
    if (!verb.body) return std::nullopt;
    const std::vector<uint32_t> bodies = targets(*verb.body, cause);
    bool any = verb.body->from != Reference::From::kAsset;
    for (const uint32_t body : bodies) any = apply(body) || any;
    if (any) return std::nullopt;
    constexpr const char* kTypes[] = {"static", "kinematic", "dynamic"};
    return fmt::format("'{}' is {}, and {}; name another body, or change its type",
                       arena.name(RBK_PHYSICS_BODY, bodies[0]), kTypes[arena.body(bodies[0]).type], needs);
}

void ignore_pairs(rbk::bullet::World& world, const Ignore& ignore, bool ignored, const rbk::bullet::Event* cause) {
    const bool by_layer = ignore.bodies.empty();
    const std::vector<Reference>& sides = by_layer ? ignore.layers : ignore.bodies;
    const std::vector<uint32_t> others = targets(sides[1], cause);
    for (const uint32_t a : targets(sides[0], cause)) {
        for (const uint32_t b : others)
            by_layer ? world.ignore_layers(a, b, ignored) : world.ignore_bodies(a, b, ignored);
    }
}

}  // namespace

Director::Director(Arena& arena, const std::vector<Action>& actions)
    : arena_(arena), actions_(actions), spent_(actions.size()), controls_(arena.character_bodies.size()) {}

void Director::act(uint32_t step, Diagnostics& diagnostics) {
    const auto end_of = [this](const Action& action) {
        const uint32_t first = arena_.step_at(action.at.value_or(0));
        return action.until ? std::max(arena_.step_at(*action.until), first + 1) : action.on ? UINT32_MAX : first + 1;
    };
    // What ends now goes first, so that it cannot undo what begins now.
    for (const Action& action : actions_) {
        if (action.on || !action.until || end_of(action) != step) continue;
        if (action.steer) steer(*action.steer, true);
        if (action.ignore) ignore_pairs(arena_.world, *action.ignore, !action.ignore->ignored, nullptr);
    }
    for (size_t i = 0; i < actions_.size(); ++i) {
        const Action& action = actions_[i];
        if (spent_[i] || step < arena_.step_at(action.at.value_or(0)) || step >= end_of(action)) continue;
        std::optional<std::string> refusal;
        if (!action.on) refusal = perform(action, end_of(action) - step, nullptr);
        for (const rbk::bullet::Event& event : arena_.world.events()) {
            if (!action.on || spent_[i] || refusal) break;
            const std::optional<rbk::bullet::Event> cause = match_event(*action.on, event);
            if (!cause) continue;
            refusal = perform(action, 1, &*cause);
            spent_[i] = action.once;
        }
        if (!refusal) continue;
        spent_[i] = true;
        diagnostics.error(codes::kActionRefused, action.where,
                          fmt::format("at {:g} s {}", arena_.seconds_at(step), *refusal));
    }
}

std::optional<std::string> Director::perform(const Action& action, uint32_t steps_left,
                                             const rbk::bullet::Event* cause) {
    rbk::bullet::World& world = arena_.world;
    if (const std::optional<Push>& push = action.push) {
        const auto point = push->point ? std::optional(vector_of(*push->point)) : std::nullopt;
        const rbk::bullet::Vector by = vector_of(push->by);
        return on_bodies(arena_, *push, cause, "only a dynamic body can be pushed",
                         [&](uint32_t body) { return world.push(body, by, push->mode, point); });
    }
    if (const std::optional<Turn>& turn = action.turn) {
        const bool in_degrees = turn->mode == ForceMode::kAcceleration || turn->mode == ForceMode::kVelocityChange;
        const rbk::bullet::Vector by = vector_of(turn->by * (in_degrees ? radians(1) : 1));
        return on_bodies(arena_, *turn, cause, "only a dynamic body can be turned",
                         [&](uint32_t body) { return world.turn(body, by, turn->mode); });
    }
    if (action.set) {
        const Set& set = *action.set;
        return on_bodies(arena_, set, cause,
                         "a static body cannot change, a trigger or a mesh cannot become dynamic, and only a dynamic "
                         "body that may sleep does",
                         [&](uint32_t body) { return set_body(arena_, body, set); });
    }
    if (action.move) {
        const Move& move = *action.move;
        return on_bodies(arena_, move, cause, "only a kinematic body can be moved", [&](uint32_t body) {
            return world.move(body, towards(arena_, body, move.position, move.rotation, 1.0 / steps_left));
        });
    }
    if (const std::optional<Explode>& blast = action.explode) {
        world.explode(vector_of(blast->centre), narrow(blast->radius), narrow(blast->strength), blast->mode,
                      layer_mask(blast->layers));
    }
    if (action.ignore) ignore_pairs(world, *action.ignore, action.ignore->ignored, cause);
    if (action.steer) steer(*action.steer, false);
    return std::nullopt;
}

void Director::steer(const Steer& steer, bool release) {
    if (!steer.character) return;
    for (const uint32_t character : steer.character->indices) {
        Controls& held = controls_[character];
        if (steer.walk) held.walk = release ? Vec3{} : *steer.walk;
        if (steer.jump) held.jump = *steer.jump && !release;
        arena_.world.steer(character, vector_of(held.walk), held.jump);
    }
}

}  // namespace rigbake::simulate
