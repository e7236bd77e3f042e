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

/// The path of a box whose corners lie at `low` and `high` from a moving point.
struct Path {
    btVector3 from, to, low, high;
};

/// A part of a path, which begins `start` metres along it.
struct Stretch {
    btVector3 from, to;
    float start;

    template <class Result>
    Hit hit(const Hit& on, const Result& result) const {
        return {on.body, on.collider, start + result.m_closestHitFraction * from.distance(to),
                from_bullet(result.m_hitPointWorld), from_bullet(result.m_hitNormalWorld.normalized())};
    }
};

/// The part that passes a collider's box. Bullet works in shares of a path, so on a long one it misses or errs.
std::optional<Stretch> stretch_near(const Path& path, const btCollisionObject& collider) {
    constexpr double kClearance = 0.1;
    btVector3 low, high;
    collider.getCollisionShape()->getAabb(collider.getWorldTransform(), low, high);
    const double length = path.from.distance(path.to);
    const btVector3 heading = (path.to - path.from) / static_cast<float>(length);
    double enter = 0, leave = length;
    for (int i = 0; i < 3; ++i) {
        if (heading[i] == 0) continue;
        const double a = (low[i] - path.high[i] - kClearance - path.from[i]) / heading[i];
        const double b = (high[i] - path.low[i] + kClearance - path.from[i]) / heading[i];
        enter = std::max(enter, std::min(a, b));
        leave = std::min(leave, std::max(a, b));
    }
    if (enter >= leave) return std::nullopt;
    const auto start = static_cast<float>(enter);
    return Stretch{path.from + heading * start, path.from + heading * static_cast<float>(leave), start};
}

bool is_plane(const btCollisionObject& collider) { return collider.getCollisionShape()->isInfinite(); }

/// Bullet takes a plane for two triangles, which can be hit from below. `front` is the point of what moves that is
/// deepest towards it.
void meet_plane(const Path& path, const btVector3& front, const Hit& on, const btCollisionObject& plane,
                const OnHit& found, bool may_start_inside = false) {
    const btVector3 normal = plane.getWorldTransform().getBasis().getColumn(1), by = path.to - path.from;
    const float height = normal.dot(front - plane.getWorldTransform().getOrigin()), descent = -normal.dot(by);
    // Rounding tilts a plane by less than this, which must not turn a path along it into a hit.
    constexpr float kParallel = 1e-6f;
    if (descent <= kParallel * by.length() || height > descent || (height < 0 && !may_start_inside)) return;
    const btVector3 travel = by * (std::max(height, 0.0f) / descent);
    found({on.body, on.collider, travel.length(), from_bullet(front + travel - normal * std::min(height, 0.0f)),
           from_bullet(normal)});
}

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

    void along(const Path& path) {
        const auto& [from, to, low, high] = path;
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
    const Path path{from, to, zero_vector(), zero_vector()};
    Candidates(state, search, [&](const Hit& hit, btCollisionObject& collider) {
        if (is_plane(collider)) return meet_plane(path, from, hit, collider, found);
        const std::optional<Stretch> part = stretch_near(path, collider);
        if (!part) return;
        btCollisionWorld::ClosestRayResultCallback result(part->from, part->to);
        result.m_flags = btTriangleRaycastCallback::kF_UseGjkConvexCastRaytest;
        const btQuaternion& upright = btQuaternion::getIdentity();
        btCollisionWorld::rayTestSingle(btTransform(upright, part->from), btTransform(upright, part->to), &collider,
                                        collider.getCollisionShape(), collider.getWorldTransform(), result);
        if (result.hasHit() && result.m_closestHitFraction > 0) found(part->hit(hit, result));
    }).along(path);
}

void find_on_sweep(const State& state, const btConvexShape& shape, const btTransform& from, const btVector3& to,
                   const Search& search, const OnHit& found) {
    const btMatrix3x3& turn = from.getBasis();
    Path path{from.getOrigin(), to};
    shape.getAabb(btTransform(turn), path.low, path.high);
    Candidates(state, search, [&](const Hit& hit, btCollisionObject& collider) {
        if (is_plane(collider)) {
            const btVector3 inwards = -collider.getWorldTransform().getBasis().getColumn(1) * turn;
            return meet_plane(path, from * shape.localGetSupportingVertex(inwards), hit, collider, found, true);
        }
        const std::optional<Stretch> part = stretch_near(path, collider);
        if (!part) return;
        btCollisionWorld::ClosestConvexResultCallback result(part->from, part->to);
        btCollisionWorld::objectQuerySingle(&shape, btTransform(turn, part->from), btTransform(turn, part->to),
                                            &collider, collider.getCollisionShape(), collider.getWorldTransform(),
                                            result, 0);
        if (result.hasHit()) found(part->hit(hit, result));
    }).along(path);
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
    for (const uint32_t index : state.colliders.indices()) {
        const Collider& collider = state.colliders[index];
        const uint32_t trigger = collider.info.body;
        const Body& body = state.bodies[trigger];
        if (!body.is_trigger()) continue;
        const Search search{{state.layer_masks[collider.info.layer], false, trigger}, true};
        const bool is_fixed = body.info.type == RBK_BODY_TYPE_STATIC && body.info.carrier == RBK_NONE;
        find_overlaps(state, *collider.shape, body.placement() * collider.placement, search, [&](const Hit& hit) {
            if (hit.body == body.info.carrier || (is_fixed && state.bodies[hit.body].info.type == RBK_BODY_TYPE_STATIC))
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
