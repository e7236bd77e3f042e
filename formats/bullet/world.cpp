// The step, and what a game does to bodies between steps.
#include <BulletDynamics/ConstraintSolver/btConstraintSolver.h>

#include <algorithm>

#include "formats/bullet/state.h"

namespace rbk::bullet {
namespace {

Body* movable_body(State& state, uint32_t index) {
    Body* body = state.bodies.find(index);
    return body && body->info.type != RBK_BODY_TYPE_STATIC ? body : nullptr;
}

Body* dynamic_body(State& state, uint32_t index) {
    Body* body = state.bodies.find(index);
    return body && body->is_dynamic() ? body : nullptr;
}

/// A controller would otherwise overwrite a change that came from outside.
void tell_character(State& state, const Body& body, const btVector3& change) {
    if (body.character == RBK_NONE) return;
    Character& character = state.characters[body.character];
    character.carried += level_part(change);
    if (change.y() <= 0) return;
    character.launched = true;
    character.rising = false;
}

void velocity_between(const btTransform& from, const btTransform& to, float seconds, btRigidBody& object) {
    btQuaternion turn = to.getRotation() * from.getRotation().inverse();
    if (turn.w() < 0) turn = -turn;
    const btVector3 axis(turn.x(), turn.y(), turn.z());
    const float sine = axis.length();
    object.setLinearVelocity((to.getOrigin() - from.getOrigin()) / seconds);
    object.setAngularVelocity(sine > 0 ? axis * (2 * btAtan2(sine, turn.w()) / sine / seconds) : axis);
}

/// Gives a kinematic body the velocity that takes it to its destination. It is put there after the step.
void aim_kinematic(State& state, Body& body) {
    btRigidBody& object = *body.object;
    if (body.destination) {
        velocity_between(body.placement(), *body.destination, state.dt, object);
    } else if (body.stops) {
        object.setLinearVelocity(zero_vector());
        object.setAngularVelocity(zero_vector());
    } else if (body.info.travel_seconds > 0) {
        const auto eased = [&](double t) {
            return (1 - std::cos(3.14159265358979323846 * t / body.info.travel_seconds)) / 2;
        };
        const double share = eased(body.travel_time + state.dt) - eased(body.travel_time);
        body.travel_time += state.dt;
        object.setLinearVelocity(to_bullet(body.info.velocity) + body.travel * static_cast<float>(share / state.dt));
    }
    const bool moves = !object.getLinearVelocity().isZero() || !object.getAngularVelocity().isZero();
    if (moves && !body.destination) {
        btTransformUtil::integrateTransform(body.placement(), object.getLinearVelocity(), object.getAngularVelocity(),
                                            state.dt, body.destination.emplace());
    }
    for (uint32_t i = 0; i < body.piece_count; ++i) {
        btRigidBody& piece = *state.pieces[body.first_piece + i].object;
        piece.setLinearVelocity(body.velocity_at(piece.getCenterOfMassPosition()));
        piece.setAngularVelocity(object.getAngularVelocity());
        piece.forceActivationState(moves ? DISABLE_DEACTIVATION : ISLAND_SLEEPING);
    }
}

/// Bullet's own damping is left at 0, since it follows another law and stops a body dead at a drag of 1.
void apply_forces(Body& body, float dt) {
    btRigidBody& object = *body.object;
    const float kept = std::max(0.0f, 1 - body.info.drag * dt);
    const float spin_kept = std::max(0.0f, 1 - body.info.angular_drag * dt);
    object.setLinearVelocity(object.getLinearVelocity() * kept);
    object.setAngularVelocity(object.getAngularVelocity() * spin_kept);
    object.setGravity(body.gravity * kept);
    object.applyCentralForce(body.force * kept);
    object.applyTorque(body.torque * spin_kept);
    body.force = body.torque = zero_vector();
}

/// Bullet holds only the constraints that have a dynamic side: it cannot find an island for any other.
void update_constraints(State& state) {
    for (Constraint& constraint : state.constraints) {
        btRigidBody &a = constraint.getRigidBodyA(), &b = constraint.getRigidBodyB();
        const bool wanted = constraint.isEnabled() && !(a.isStaticOrKinematicObject() && b.isStaticOrKinematicObject());
        if (wanted != constraint.in_world) {
            wanted ? state.world->addConstraint(&constraint) : state.world->removeConstraint(&constraint);
            constraint.in_world = wanted;
        }
        if (wanted && a.isKinematicObject() && a.isActive()) b.activate();
        if (wanted && b.isKinematicObject() && b.isActive()) a.activate();
        // A slow motor would otherwise fall asleep at its work.
        if (wanted && constraint.is_motoring()) {
            a.activate();
            b.activate();
        }
    }
}

void break_constraints(State& state) {
    for (const uint32_t i : state.constraints.indices()) {
        Constraint& constraint = state.constraints[i];
        if (!constraint.is_overloaded()) continue;
        const rbk_constraint_info& info = constraint.info();
        constraint.setEnabled(false);
        const BodyPair pair = pair_of(info.body_a, info.body_b);
        if (!(info.flags & RBK_CONSTRAINT_COLLIDE) && --state.joined[pair] == 0) state.joined.erase(pair);
        constraint.getRigidBodyA().activate();
        constraint.getRigidBodyB().activate();
        state.events.push_back({EventType::kBreak, info.body_b, info.body_a, RBK_NONE, RBK_NONE, i});
    }
}

void finish_motion(State& state, Body& body) {
    if (body.info.carrier != RBK_NONE) {
        place_body(state, body, state.bodies[body.info.carrier].placement() * body.from_carrier);
    } else if (body.destination) {
        place_body(state, body, *body.destination);
    } else if (body.is_dynamic() && body.object->isActive()) {
        state.world->updateSingleAabb(body.object);
    }
    body.destination.reset();
}

btTransform drawn_placement(const State& state, const Body& body) {
    btTransform drawn = body.placement();
    const float share = std::min(1.0f, static_cast<float>(state.accumulated / state.dt));
    if (body.info.flags & RBK_BODY_INTERPOLATE) {
        drawn.setOrigin(body.previous.getOrigin().lerp(drawn.getOrigin(), share));
        drawn.setRotation(body.previous.getRotation().slerp(drawn.getRotation(), share).normalized());
    } else if (body.info.flags & RBK_BODY_EXTRAPOLATE) {
        btTransformUtil::integrateTransform(body.placement(), body.object->getLinearVelocity(),
                                            body.object->getAngularVelocity(), share * state.dt, drawn);
    }
    return drawn;
}

}  // namespace

void wake_with_neighbours(State& state, uint32_t body) {
    const auto wake_if_ours = [&](uint32_t a, uint32_t b) {
        if (a != body && b != body) return;
        for (const uint32_t side : {a, b}) {
            if (const Body* found = state.bodies.find(side)) found->object->activate();
        }
    };
    wake_if_ours(body, body);
    for (const auto& [pair, event] : state.touching) wake_if_ours(pair.first, pair.second);
    for (const Constraint& constraint : state.constraints)
        wake_if_ours(constraint.info().body_a, constraint.info().body_b);
}

World::World(std::unique_ptr<State> state) : state_(std::move(state)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

std::optional<World> World::create(const rbk_asset& settings) {
    rbk_physics physics;
    rbk_world_info info{sizeof info};
    if (rbk_physics_get(&settings, &physics) != RBK_OK || rbk_world_describe(&physics, &info) != RBK_OK ||
        !is_usable(to_bullet(info.gravity)) || !(info.step_rate >= 1e-3f && info.step_rate <= 1e6f)) {
        return std::nullopt;
    }
    auto state = std::make_unique<State>();
    state->settings = info;
    state->dt = 1 / info.step_rate;
    state->gravity = to_bullet(info.gravity);
    for (uint32_t layer = 0; layer < 32; ++layer) state->layer_masks[layer] = rbk_physics_layer_mask(&physics, layer);
    state->sources.add(Source{settings, physics, btTransform::getIdentity(), 0});
    start_bullet(*state);
    return World(std::move(state));
}

uint32_t World::accumulate(double seconds, uint32_t most_steps) {
    if (!(seconds >= 0) || !std::isfinite(seconds)) return 0;
    const double step = 1.0 / state_->settings.step_rate, total = state_->accumulated + seconds;
    const double due = std::floor(total / step + 1e-9);
    state_->accumulated = std::clamp(total - due * step, 0.0, step);
    return static_cast<uint32_t>(std::min<double>(due, most_steps));
}

void World::step() {
    State& state = *state_;
    state.events.clear();
    for (Body& body : state.bodies) {
        body.previous = body.placement();
        body.gravity = state.gravity * body.info.gravity_factor;
        if (body.info.type == RBK_BODY_TYPE_KINEMATIC) aim_kinematic(state, body);
    }
    for (Character& character : state.characters) {
        if (state.bodies[character.info.body].is_dynamic()) drive_character(state, character);
    }
    update_constraints(state);
    for (Body& body : state.bodies) {
        if (body.is_dynamic()) apply_forces(body, state.dt);
    }
    state.world->stepSimulation(state.dt, 0);
    for (Body& body : state.bodies) finish_motion(state, body);
    break_constraints(state);
    report_triggers(state);
}

const std::vector<Event>& World::events() const { return state_->events; }
btDiscreteDynamicsWorld& World::native() { return *state_->world; }

std::optional<BodyState> World::body(uint32_t body) const {
    if (!state_->bodies.find(body)) return std::nullopt;
    const Body& found = state_->bodies[body];
    btVector3 low = found.placement().getOrigin(), high = low;
    for (uint32_t i = 0; i < found.info.collider_count; ++i) {
        const Collider& collider = state_->colliders[found.info.first_collider + i];
        btVector3 part_low, part_high;
        collider.shape->getAabb(found.placement() * collider.placement, part_low, part_high);
        const btVector3 padding = btVector3(1, 1, 1) * (collider.shape->isConvex() ? kBoxPadding : 0);
        low.setMin(part_low + padding);
        high.setMax(part_high - padding);
    }
    return BodyState{found.info.type,
                     from_bullet(found.placement()),
                     from_bullet(drawn_placement(*state_, found)),
                     from_bullet(found.object->getLinearVelocity()),
                     from_bullet(found.object->getAngularVelocity()),
                     from_bullet(low),
                     from_bullet(high),
                     found.object->getActivationState() == ISLAND_SLEEPING};
}

std::optional<ConstraintState> World::constraint(uint32_t constraint) const {
    if (!state_->constraints.find(constraint)) return std::nullopt;
    return state_->constraints[constraint].state();
}

bool World::push(uint32_t body, Vector push, ForceMode mode, std::optional<Vector> point) {
    Body* pushed = dynamic_body(*state_, body);
    if (!pushed || !is_usable(push) || (point && !is_usable(*point))) return false;
    const bool by_mass = mode == ForceMode::kAcceleration || mode == ForceMode::kVelocityChange;
    const btVector3 amount = to_bullet(push) * (by_mass ? pushed->info.mass : 1);
    const btVector3 arm = point ? to_bullet(*point) - pushed->placement().getOrigin() : zero_vector();
    pushed->object->activate();
    if (mode == ForceMode::kForce || mode == ForceMode::kAcceleration) {
        pushed->force += amount;
        pushed->torque += arm.cross(amount);
    } else {
        pushed->object->applyImpulse(amount, arm);
        tell_character(*state_, *pushed, amount / pushed->info.mass);
    }
    return true;
}

bool World::turn(uint32_t body, Vector torque, ForceMode mode) {
    Body* turned = dynamic_body(*state_, body);
    if (!turned || !is_usable(torque)) return false;
    btVector3 amount = to_bullet(torque);
    if (mode == ForceMode::kAcceleration || mode == ForceMode::kVelocityChange) {
        const btMatrix3x3& axes = turned->placement().getBasis();
        amount = axes * (to_bullet(turned->info.inertia) * (amount * axes));
    }
    turned->object->activate();
    if (mode == ForceMode::kForce || mode == ForceMode::kAcceleration) {
        turned->torque += amount;
    } else {
        turned->object->applyTorqueImpulse(amount);
    }
    return true;
}

bool World::explode(Vector centre, float radius, float strength, ForceMode mode, uint32_t layers) {
    if (!is_usable(centre) || !is_usable(strength) || !(radius > 0)) return false;
    for (const uint32_t i : state_->bodies.indices()) {
        const btVector3 away = state_->bodies[i].placement().getOrigin() - to_bullet(centre);
        const float distance = away.length();
        if (distance >= radius || !(state_->bodies[i].layers & layers)) continue;
        push(i, from_bullet((distance > 0 ? away / distance : up_vector()) * (strength * (1 - distance / radius))),
             mode);
    }
    return true;
}

bool World::set_asleep(uint32_t body, bool asleep) {
    Body* found = dynamic_body(*state_, body);
    if (!found || (asleep && (found->info.flags & RBK_BODY_NEVER_SLEEPS))) return false;
    found->object->activate();
    if (!asleep) return true;
    set_velocity(body, {}, {});
    found->object->setActivationState(ISLAND_SLEEPING);
    return true;
}

bool World::set_velocity(uint32_t body, Vector velocity, Vector angular_velocity) {
    Body* found = movable_body(*state_, body);
    if (!found || !is_usable(velocity) || !is_usable(angular_velocity)) return false;
    tell_character(*state_, *found, to_bullet(velocity) - found->object->getLinearVelocity());
    found->info.travel_seconds = 0;
    found->destination.reset();
    found->stops = false;
    found->object->setLinearVelocity(to_bullet(velocity));
    found->object->setAngularVelocity(to_bullet(angular_velocity));
    found->object->activate();
    return true;
}

bool World::teleport(uint32_t body, const rbk_placement& placement) {
    Body* found = movable_body(*state_, body);
    if (!found || !is_usable(placement)) return false;
    found->previous = to_bullet(placement);
    found->destination.reset();
    place_body(*state_, *found, found->previous);
    wake_with_neighbours(*state_, body);
    if (found->character != RBK_NONE) state_->characters[found->character].state = {};
    return true;
}

bool World::move(uint32_t body, const rbk_placement& placement) {
    Body* found = movable_body(*state_, body);
    if (!found || found->is_dynamic() || !is_usable(placement)) return false;
    found->info.travel_seconds = 0;
    found->destination = to_bullet(placement);
    found->stops = true;
    return true;
}

bool World::set_kinematic(uint32_t body, bool kinematic) {
    Body* found = movable_body(*state_, body);
    if (!found || found->is_trigger()) return false;
    if (kinematic != found->is_dynamic()) return true;
    if (!kinematic && (found->piece_count > 1 || !(found->info.mass > 0))) return false;
    if (kinematic) set_velocity(body, {}, {});
    found->info.type = kinematic ? RBK_BODY_TYPE_KINEMATIC : RBK_BODY_TYPE_DYNAMIC;
    found->destination.reset();
    found->stops = false;
    apply_type(*state_, *found);
    wake_with_neighbours(*state_, body);
    return true;
}

bool World::ignore_bodies(uint32_t a, uint32_t b, bool ignored) {
    if (!state_->bodies.find(a) || !state_->bodies.find(b) || a == b) return false;
    if (ignored) {
        state_->ignored.insert(pair_of(a, b));
    } else {
        state_->ignored.erase(pair_of(a, b));
    }
    state_->bodies[a].object->activate();
    state_->bodies[b].object->activate();
    return true;
}

bool World::ignore_layers(uint32_t a, uint32_t b, bool ignored) {
    if (a >= 32 || b >= 32) return false;
    uint32_t* masks = state_->layer_masks;
    masks[a] = ignored ? masks[a] & ~(1u << b) : masks[a] | 1u << b;
    masks[b] = ignored ? masks[b] & ~(1u << a) : masks[b] | 1u << a;
    for (Body& body : state_->bodies) {
        if (body.layers & (1u << a | 1u << b)) body.object->activate();
    }
    return true;
}

bool World::start_from_pose(const Instance& instance, const rbk_matrix* model, const rbk_matrix* earlier, float seconds,
                            uint32_t joint_capacity) {
    if (!state_->source_of(instance) || (earlier && !(seconds > 0))) return false;
    const Source& source = state_->sources[instance.index];
    const uint32_t count = rbk_physics_count(&source.physics, RBK_PHYSICS_BODY);
    std::vector<rbk_placement> now(count), before(count);
    const auto place = [&](const rbk_matrix* pose, std::vector<rbk_placement>& out) {
        return rbk_physics_place_bodies(&source.physics, pose, joint_capacity, out.data(), count) == RBK_OK &&
               std::all_of(out.begin(), out.end(), [](const rbk_placement& p) { return is_usable(p); });
    };
    if (!place(model, now) || !place(earlier ? earlier : model, before)) return false;
    for (uint32_t i = 0; i < count; ++i) {
        const Body& body = state_->bodies[source.first_body + i];
        const btTransform to = source.placement * to_bullet(now[i]);
        if (body.info.joint == RBK_NONE || !teleport(source.first_body + i, from_bullet(to)) || !body.is_dynamic())
            continue;
        velocity_between(source.placement * to_bullet(before[i]), to, earlier ? seconds : 1, *body.object);
    }
    return true;
}

bool World::read_pose(const Instance& instance, rbk_transform* pose, rbk_matrix* model, uint32_t joint_capacity) const {
    if (!state_->source_of(instance)) return false;
    const Source& source = state_->sources[instance.index];
    const uint32_t count = rbk_physics_count(&source.physics, RBK_PHYSICS_BODY);
    std::vector<rbk_placement> placements(count);
    for (uint32_t i = 0; i < count; ++i) {
        const Body& body = state_->bodies[source.first_body + i];
        placements[i] = from_bullet(source.placement.inverseTimes(drawn_placement(*state_, body)));
    }
    return rbk_physics_pose_joints(&source.physics, placements.data(), count, pose, model, joint_capacity) == RBK_OK;
}

}  // namespace rbk::bullet
