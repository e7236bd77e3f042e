// Which bodies collide, how their contacts behave, and the events that follow.
#include <BulletDynamics/ConstraintSolver/btConstraintSolver.h>

#include <algorithm>

#include "formats/bullet/state.h"

namespace rbk::bullet {
namespace {

/// Below this slip, in metres a second, friction is static.
constexpr float kStaticSlip = 0.01f;
/// Two bodies start to touch at the first distance and stop at the second, so that a resting pair does not flicker.
constexpr float kTouchDistance = 0.001f, kPartDistance = 0.01f;

bool pieces_collide(const State& state, const btCollisionObject* first, const btCollisionObject* second) {
    const Piece *a = state.piece_of(first), *b = state.piece_of(second);
    if (!a || !b) return true;
    const Body &body_a = state.bodies[a->body], &body_b = state.bodies[b->body];
    if (!body_a.is_dynamic() && !body_b.is_dynamic()) return false;
    const auto is_floor = [&](const Piece& piece) {
        return !piece.colliders.empty() && state.colliders[piece.colliders[0]].is_floor();
    };
    uint32_t met = is_floor(*a) || is_floor(*b) ? ~0u : 0;
    for (uint32_t layer = 0, left = body_a.layers; left != 0; ++layer, left >>= 1) {
        if (left & 1) met |= state.layer_masks[layer];
    }
    return (met & body_b.layers) != 0 && !state.ignores(a->body, b->body);
}

/// Leaves out the pairs that can never collide. What may change while running is the dispatcher's to decide.
struct SolidPairFilter : btOverlapFilterCallback {
    bool needBroadphaseCollision(btBroadphaseProxy* a, btBroadphaseProxy* b) const override {
        const auto *first = static_cast<const btCollisionObject*>(a->m_clientObject),
                   *second = static_cast<const btCollisionObject*>(b->m_clientObject);
        const auto is_solid = [](const btCollisionObject* object) {
            return object->getUserIndex2() < 0 ||
                   (object->hasContactResponse() &&
                    object->getCollisionShape()->getShapeType() != EMPTY_SHAPE_PROXYTYPE);
        };
        return (a->m_collisionFilterGroup & b->m_collisionFilterMask) &&
               (b->m_collisionFilterGroup & a->m_collisionFilterMask) && is_solid(first) && is_solid(second) &&
               !(first->isStaticObject() && second->isStaticObject());
    }
};

class LayerDispatcher : public btCollisionDispatcher {
public:
    explicit LayerDispatcher(State& state) : btCollisionDispatcher(&state.configuration), state_(state) {}
    bool needsCollision(const btCollisionObject* a, const btCollisionObject* b) override {
        return btCollisionDispatcher::needsCollision(a, b) && pieces_collide(state_, a, b);
    }
    // Continuous collision asks only this.
    bool needsResponse(const btCollisionObject* a, const btCollisionObject* b) override {
        return btCollisionDispatcher::needsResponse(a, b) && pieces_collide(state_, a, b);
    }

private:
    const State& state_;
};

float combined(float a, float b, rbk_combine mode) {
    switch (mode) {
        case RBK_COMBINE_MINIMUM: return std::min(a, b);
        case RBK_COMBINE_MULTIPLY: return a * b;
        case RBK_COMBINE_MAXIMUM: return std::max(a, b);
        default: return (a + b) / 2;
    }
}

rbk_surface surface_between(const State& state, const Collider& a, const Collider& b) {
    const rbk_physics &physics_a = state.sources[a.source].physics, &physics_b = state.sources[b.source].physics;
    rbk_surface surface{};
    if (rbk_physics_name(&physics_a, RBK_PHYSICS_MATERIAL, 0) ==
        rbk_physics_name(&physics_b, RBK_PHYSICS_MATERIAL, 0)) {
        rbk_physics_surface(&physics_a, a.info.material, b.info.material, &surface);  // One file, with a table.
        return surface;
    }
    rbk_physics_material_info x{sizeof x}, y{sizeof y};
    rbk_physics_material_describe(&physics_a, a.info.material, &x);
    rbk_physics_material_describe(&physics_b, b.info.material, &y);
    const rbk_combine friction = std::max(x.friction_combine, y.friction_combine);
    return {combined(x.surface.static_friction, y.surface.static_friction, friction),
            combined(x.surface.dynamic_friction, y.surface.dynamic_friction, friction),
            combined(x.surface.bounce, y.surface.bounce, std::max(x.bounce_combine, y.bounce_combine))};
}

/// Bullet takes a contact's gap off the rebound and adds part of its depth. This restitution cancels both, where
/// `travel` is the distance that the approach would cover in the step.
float exact_bounce(float bounce, float travel, float distance, const btContactSolverInfo& solver) {
    if (!(bounce > 0 && travel > 0) || distance >= travel) return 0;
    if (distance > 0) return bounce + distance / travel;
    if (distance > solver.m_splitImpulsePenetrationThreshold) {
        return std::max(0.0f, bounce + solver.m_erp2 * distance / travel);
    }
    return bounce;
}

class BridgedWorld : public btDiscreteDynamicsWorld {
public:
    explicit BridgedWorld(State& state)
        : btDiscreteDynamicsWorld(state.dispatcher.get(), &state.broadphase, state.solver.get(), &state.configuration),
          state_(state) {}

    void solveConstraints(btContactSolverInfo& solver) override {
        contacts_.clear();
        for (int i = 0; i < m_dispatcher1->getNumManifolds(); ++i) {
            rewrite(*m_dispatcher1->getManifoldByIndexInternal(i), solver);
        }
        btDiscreteDynamicsWorld::solveConstraints(solver);
        std::map<BodyPair, Event> touching;
        for (const Contact& contact : contacts_) gather(contact, touching);
        report_changes(state_, state_.touching, std::move(touching), EventType::kCollisionEnter);
    }

private:
    struct Contact {
        const btManifoldPoint* point;
        uint32_t collider_a, collider_b;
        btVector3 velocity;  ///< Of A against B, before solving.
    };

    // Kinematic bodies are given their velocities, which Bullet would otherwise work out a step late.
    void saveKinematicState(btScalar) override {}

    void rewrite(btPersistentManifold& manifold, const btContactSolverInfo& solver) {
        const Piece *piece_a = state_.piece_of(manifold.getBody0()), *piece_b = state_.piece_of(manifold.getBody1());
        if (manifold.getNumContacts() == 0 || !piece_a || !piece_b) return;
        const auto collider_at = [](const Piece& piece, int child) {
            return piece.colliders[static_cast<size_t>(child) < piece.colliders.size() ? child : 0];
        };
        // Each pair of children has a manifold of its own.
        const uint32_t index_a = collider_at(*piece_a, manifold.getContactPoint(0).m_index0);
        const uint32_t index_b = collider_at(*piece_b, manifold.getContactPoint(0).m_index1);
        const Collider &a = state_.colliders[index_a], &b = state_.colliders[index_b];
        const bool meet = a.is_floor() || b.is_floor() || (state_.layer_masks[a.info.layer] >> b.info.layer & 1);
        if (!meet || !pieces_collide(state_, manifold.getBody0(), manifold.getBody1())) {
            manifold.clearManifold();
            return;
        }
        const Body &body_a = state_.bodies[a.info.body], &body_b = state_.bodies[b.info.body];
        if (body_a.object->isActive() || body_b.object->isActive()) mend_contacts(state_, manifold, a, b);
        rbk_surface surface = surface_between(state_, a, b);
        if (body_a.character != RBK_NONE || body_b.character != RBK_NONE) {
            surface.static_friction = surface.dynamic_friction = 0;
        }
        for (int i = 0; i < manifold.getNumContacts(); ++i) {
            btManifoldPoint& point = manifold.getContactPoint(i);
            const btVector3 velocity =
                body_a.velocity_at(point.getPositionWorldOnA()) - body_b.velocity_at(point.getPositionWorldOnB());
            const float approach = -velocity.dot(point.m_normalWorldOnB);
            const bool slips = (velocity + point.m_normalWorldOnB * approach).length() >= kStaticSlip;
            point.m_combinedFriction = slips ? surface.dynamic_friction : surface.static_friction;
            point.m_combinedRestitution =
                exact_bounce(surface.bounce, approach * state_.dt, point.getDistance(), solver);
            contacts_.push_back({&point, index_a, index_b, velocity});
        }
    }

    void gather(Contact contact, std::map<BodyPair, Event>& touching) const {
        const btManifoldPoint& point = *contact.point;
        uint32_t a = state_.colliders[contact.collider_a].info.body, b = state_.colliders[contact.collider_b].info.body;
        const BodyPair pair = pair_of(a, b);
        const float reach = state_.touching.count(pair) ? kPartDistance : kTouchDistance;
        if (point.getDistance() > reach && !(point.getAppliedImpulse() > 0)) return;

        const auto rank = [this](uint32_t body) {
            return std::tuple(!state_.bodies[body].is_dynamic(), state_.bodies[body].character == RBK_NONE, body);
        };
        const float side = rank(a) < rank(b) ? 1 : -1;
        if (side < 0) {
            std::swap(a, b);
            std::swap(contact.collider_a, contact.collider_b);
        }
        Event& event = touching[pair];
        const Vector where = from_bullet(side > 0 ? point.getPositionWorldOnB() : point.getPositionWorldOnA());
        if (event.point_count < std::size(event.points)) event.points[event.point_count++] = where;
        // A point that bears more than all those before it speaks for the pair.
        if (event.body == RBK_NONE || point.getAppliedImpulse() > event.impulse) {
            event.body = a;
            event.other = b;
            event.collider = contact.collider_a;
            event.other_collider = contact.collider_b;
            event.normal = from_bullet(point.m_normalWorldOnB * side);
            event.relative_velocity = from_bullet(contact.velocity * side);
            event.points[event.point_count - 1] = event.points[0];
            event.points[0] = where;
        }
        event.impulse += point.getAppliedImpulse();
    }

    State& state_;
    std::vector<Contact> contacts_;
};

}  // namespace

void start_bullet(State& state) {
    // A flat face meets a plane at several points from the first step, instead of rocking on one.
    state.configuration.setPlaneConvexMultipointIterations(4, 4);
    state.pair_filter = std::make_unique<SolidPairFilter>();
    state.broadphase.getOverlappingPairCache()->setOverlapFilterCallback(state.pair_filter.get());
    state.dispatcher = std::make_unique<LayerDispatcher>(state);
    state.box_finder = make_box_finder();
    state.dispatcher->registerCollisionCreateFunc(BOX_SHAPE_PROXYTYPE, BOX_SHAPE_PROXYTYPE, state.box_finder.get());
    state.solver = make_solver();
    state.world = std::make_unique<BridgedWorld>(state);
    state.world->setGravity(state.gravity);
    state.world->setForceUpdateAllAabbs(false);
    btContactSolverInfo& solver = state.world->getSolverInfo();
    solver.m_numIterations = static_cast<int>(state.settings.iterations);
    solver.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
    solver.m_restitutionVelocityThreshold = state.settings.bounce_threshold;
}

void report_changes(State& state, std::map<BodyPair, Event>& before, std::map<BodyPair, Event> now, EventType enter) {
    const auto stay = static_cast<EventType>(static_cast<int>(enter) + 1);
    const auto exit = static_cast<EventType>(static_cast<int>(enter) + 2);
    for (const auto& [pair, last] : before) {
        if (!now.count(pair)) state.events.push_back({exit, last.body, last.other, last.collider, last.other_collider});
    }
    for (auto& [pair, event] : now) {
        event.type = before.count(pair) ? stay : enter;
        state.events.push_back(event);
    }
    before = std::move(now);
}

}  // namespace rbk::bullet
