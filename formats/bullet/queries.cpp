// Rays, casts, overlaps and triggers. Each tests colliders one by one, so that it knows their indices and layers.
#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include <algorithm>

#include "formats/bullet/state.h"

namespace rbk::bullet {
namespace {

using OnCandidate = std::function<void(Hit, btCollisionObject&)>;

/// Passes on each wanted collider of the objects that the broad phase finds, as an object of its own.
struct Candidates : btBroadphaseRayCallback {
    Candidates(const State& searched, const Search& wanted, OnCandidate visitor)
        : state(searched), search(wanted), visit(std::move(visitor)) {}

    bool process(const btBroadphaseProxy* proxy) override {
        const Piece* piece = state.piece_of(static_cast<const btCollisionObject*>(proxy->m_clientObject));
        const Filter& filter = search.filter;
        if (!piece || piece->body == filter.except) return true;
        const Body& body = state.bodies[piece->body];
        if (body.is_trigger() && !filter.triggers.value_or(state.settings.flags & RBK_WORLD_QUERIES_HIT_TRIGGERS)) {
            return true;
        }
        if (search.as_body && state.ignores(piece->body, filter.except)) return true;
        for (const uint32_t index : piece->colliders) {
            const Collider& collider = state.colliders[index];
            if (!(filter.layers >> collider.info.layer & 1) && !(search.as_body && collider.is_floor())) continue;
            btCollisionObject alone;
            alone.setCollisionShape(collider.shape);
            alone.setWorldTransform(body.placement() * collider.placement);
            visit({piece->body, index}, alone);
        }
        return true;
    }

    /// Along the path of a box whose corners lie at `low` and `high` from the moving point.
    void along(const btVector3& from, const btVector3& to, const btVector3& low, const btVector3& high) {
        m_lambda_max = from.distance(to);
        if (!(m_lambda_max > 0)) return;
        for (int i = 0; i < 3; ++i) {
            m_rayDirectionInverse[i] = to[i] == from[i] ? BT_LARGE_FLOAT : m_lambda_max / (to[i] - from[i]);
            m_signs[i] = m_rayDirectionInverse[i] < 0;
        }
        state.world->getBroadphase()->rayTest(from, to, *this, low, high);
    }

    const State& state;
    const Search& search;
    OnCandidate visit;
};

struct DeepestPoint : btCollisionWorld::ContactResultCallback {
    btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper* first, int, int,
                             const btCollisionObjectWrapper*, int, int) override {
        if (point.getDistance() > 0 || (found && point.getDistance() >= hit.distance)) return 0;
        const bool swapped = first->getCollisionObject() != probe;
        found = true;
        hit.distance = point.getDistance();
        hit.point = from_bullet(swapped ? point.getPositionWorldOnA() : point.getPositionWorldOnB());
        hit.normal = from_bullet(swapped ? -point.m_normalWorldOnB : point.m_normalWorldOnB);
        return 0;
    }

    const btCollisionObject* probe = nullptr;
    Hit hit;
    bool found = false;
};

std::optional<Hit> deepest_point(const State& state, btCollisionShape& shape, const btTransform& placement,
                                 const Hit& hit, btCollisionObject& collider) {
    btCollisionObject probe;
    probe.setCollisionShape(&shape);
    probe.setWorldTransform(placement);
    DeepestPoint deepest;
    deepest.probe = &probe;
    deepest.hit = hit;
    state.world->contactPairTest(&probe, &collider, deepest);
    return deepest.found ? std::optional(deepest.hit) : std::nullopt;
}

/// Keeps the nearest hits in the caller's buffer, and counts them all.
struct NearestHits {
    Hit* hits;
    uint32_t capacity, count = 0;

    void operator()(const Hit& hit) {
        uint32_t at = std::min(count++, capacity);
        for (;
             at > 0 && std::pair(hit.distance, hit.collider) < std::pair(hits[at - 1].distance, hits[at - 1].collider);
             --at) {
            if (at < capacity) hits[at] = hits[at - 1];
        }
        if (at < capacity) hits[at] = hit;
    }
};

void with_probe_shape(const Probe& probe, const std::function<void(btConvexShape&)>& use) {
    const Vector half = probe.half_extents;
    if (!is_usable(probe.placement) || !are_sizes({half.x, half.y, half.z, probe.radius, probe.half_height})) return;
    if (probe.shape == RBK_SHAPE_BOX) {
        btBoxShape box(to_bullet(half));
        sharpen_edges(box);
        use(box);
    } else if (probe.shape == RBK_SHAPE_SPHERE) {
        btSphereShape sphere(probe.radius);
        use(sphere);
    } else if (probe.shape == RBK_SHAPE_CAPSULE) {
        btCapsuleShape capsule(probe.radius, 2 * probe.half_height);
        use(capsule);
    }
}

}  // namespace

void find_on_ray(const State& state, const btVector3& from, const btVector3& to, const Search& search,
                 const OnHit& found) {
    const btTransform start(btQuaternion::getIdentity(), from), end(btQuaternion::getIdentity(), to);
    Candidates(state, search, [&](Hit hit, btCollisionObject& collider) {
        btCollisionWorld::ClosestRayResultCallback result(from, to);
        result.m_flags = btTriangleRaycastCallback::kF_UseGjkConvexCastRaytest;
        btCollisionWorld::rayTestSingle(start, end, &collider, collider.getCollisionShape(),
                                        collider.getWorldTransform(), result);
        if (!result.hasHit() || !(result.m_closestHitFraction > 0)) return;
        hit.distance = result.m_closestHitFraction * from.distance(to);
        hit.point = from_bullet(result.m_hitPointWorld);
        hit.normal = from_bullet(result.m_hitNormalWorld.normalized());
        found(hit);
    }).along(from, to, zero_vector(), zero_vector());
}

void find_on_sweep(const State& state, const btConvexShape& shape, const btTransform& from, const btVector3& to,
                   const Search& search, const OnHit& found) {
    btVector3 low, high;
    shape.getAabb(btTransform(from.getBasis()), low, high);
    const btTransform end(from.getBasis(), to);
    Candidates(state, search, [&](Hit hit, btCollisionObject& collider) {
        btCollisionWorld::ClosestConvexResultCallback result(from.getOrigin(), to);
        btCollisionWorld::objectQuerySingle(&shape, from, end, &collider, collider.getCollisionShape(),
                                            collider.getWorldTransform(), result, 0);
        if (!result.hasHit()) return;
        hit.distance = result.m_closestHitFraction * from.getOrigin().distance(to);
        hit.point = from_bullet(result.m_hitPointWorld);
        hit.normal = from_bullet(result.m_hitNormalWorld.normalized());
        found(hit);
    }).along(from.getOrigin(), to, low, high);
}

void find_overlaps(const State& state, btCollisionShape& shape, const btTransform& placement, const Search& search,
                   const OnHit& found) {
    btVector3 low, high;
    shape.getAabb(placement, low, high);
    Candidates candidates(state, search, [&](const Hit& hit, btCollisionObject& collider) {
        if (const auto deepest = deepest_point(state, shape, placement, hit, collider)) found(*deepest);
    });
    state.world->getBroadphase()->aabbTest(low, high, candidates);
}

void report_triggers(State& state) {
    std::map<BodyPair, Event> inside;
    for (uint32_t index = 0; index < state.colliders.size(); ++index) {
        const Collider& collider = state.colliders[index];
        const uint32_t trigger = collider.info.body;
        const Body& body = state.bodies[trigger];
        if (!body.is_trigger()) continue;
        const Search search{{state.layer_masks[collider.info.layer], false, trigger}, true};
        const bool is_fixed = body.info.type == RBK_BODY_STATIC && body.info.carrier == RBK_NONE;
        find_overlaps(state, *collider.shape, body.placement() * collider.placement, search, [&](const Hit& hit) {
            if (hit.body == body.info.carrier || (is_fixed && state.bodies[hit.body].info.type == RBK_BODY_STATIC))
                return;
            inside.try_emplace(pair_of(trigger, hit.body), Event{{}, trigger, hit.body, index, hit.collider});
        });
    }
    report_changes(state, state.inside, std::move(inside), EventType::kTriggerEnter);
}

uint32_t World::ray(Vector from, Vector to, Hit* hits, uint32_t capacity, const Filter& filter) const {
    NearestHits nearest{hits, capacity};
    if (is_usable(from) && is_usable(to))
        find_on_ray(*state_, to_bullet(from), to_bullet(to), {filter}, std::ref(nearest));
    return nearest.count;
}

uint32_t World::cast(const Probe& probe, Vector to, Hit* hits, uint32_t capacity, const Filter& filter) const {
    NearestHits nearest{hits, capacity};
    if (!is_usable(to)) return 0;
    with_probe_shape(probe, [&](btConvexShape& shape) {
        find_on_sweep(*state_, shape, to_bullet(probe.placement), to_bullet(to), {filter}, std::ref(nearest));
    });
    return nearest.count;
}

uint32_t World::overlap(const Probe& probe, Hit* hits, uint32_t capacity, const Filter& filter) const {
    NearestHits nearest{hits, capacity};
    with_probe_shape(probe, [&](btConvexShape& shape) {
        find_overlaps(*state_, shape, to_bullet(probe.placement), {filter}, std::ref(nearest));
    });
    return nearest.count;
}

}  // namespace rbk::bullet
