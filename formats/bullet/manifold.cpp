// Mends the points that Bullet finds between two colliders.
#include <BulletCollision/CollisionDispatch/btBoxBoxCollisionAlgorithm.h>
#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionDispatch/btInternalEdgeUtility.h>
#include <BulletCollision/CollisionDispatch/btManifoldResult.h>
#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include "formats/bullet/state.h"

namespace rbk::bullet {
namespace {

/// Stops bodies catching on the edges between triangles. A mesh is always its manifold's second body.
void smooth_mesh_contact(btManifoldPoint& point, const btPersistentManifold& manifold, const rbk_collider_info& mesh) {
    const auto index = static_cast<uint32_t>(point.m_index1);
    if (mesh.shape != RBK_SHAPE_MESH || index >= mesh.triangle_count) return;
    const auto corner = [&](size_t i) {
        return to_bullet(mesh.vertices + size_t{3} * mesh.triangles[size_t{3} * index + i]);
    };
    const btTriangleShape triangle(corner(0), corner(1), corner(2));
    const btCollisionObject *on = manifold.getBody1(), *other = manifold.getBody0();
    const btCollisionObjectWrapper on_wrapper(nullptr, &triangle, on, on->getWorldTransform(), 0, point.m_index1);
    const btCollisionObjectWrapper other_wrapper(nullptr, other->getCollisionShape(), other, other->getWorldTransform(),
                                                 -1, -1);
    // Bullet turns an edge's normal to whichever face it leans towards. For one that lies nearly in the triangle, that
    // must be the face that the body is on.
    constexpr float kInPlane = 0.2f;
    btVector3 face;
    triangle.calcNormal(face);
    face = on->getWorldTransform().getBasis() * face;
    if (face.dot(other->getWorldTransform().getOrigin() - point.getPositionWorldOnB()) < 0) face = -face;
    const btVector3 found = point.m_normalWorldOnB;
    const float lean = found.dot(face);
    const btVector3 given = lean > -kInPlane && lean < 0.01f ? (found + face * (0.01f - lean)).normalized() : found;
    point.m_normalWorldOnB = given;
    btAdjustInternalEdgeContacts(point, &on_wrapper, &other_wrapper, 0, point.m_index1,
                                 BT_TRIANGLE_CONCAVE_DOUBLE_SIDED);
    if (point.m_normalWorldOnB == given) point.m_normalWorldOnB = found;
}

/// Bullet finds nothing between two boxes until they overlap, so one that is placed on another may first drop for a
/// step, and so lose its static friction. This shows it one of them larger, and takes that off what it finds.
struct NearBoxes : btBoxBoxCollisionAlgorithm {
    static constexpr float kSkin = 0.001f;

    struct Result : btManifoldResult {
        explicit Result(const btManifoldResult& real) : btManifoldResult(real) {}
        void addContactPoint(const btVector3& normal, const btVector3& point, btScalar distance) override {
            btManifoldResult::addContactPoint(normal, point, distance + kSkin);
        }
    };

    struct Maker : btCollisionAlgorithmCreateFunc {
        btCollisionAlgorithm* CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo& info,
                                                       const btCollisionObjectWrapper* a,
                                                       const btCollisionObjectWrapper* b) override {
            return new (info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(NearBoxes)))
                NearBoxes(nullptr, info, a, b);
        }
    };

    using btBoxBoxCollisionAlgorithm::btBoxBoxCollisionAlgorithm;
    void processCollision(const btCollisionObjectWrapper* a, const btCollisionObjectWrapper* b,
                          const btDispatcherInfo& info, btManifoldResult* real) override {
        const auto& box = static_cast<const btBoxShape&>(*a->getCollisionShape());
        const btBoxShape larger(box.getHalfExtentsWithMargin() + btVector3(kSkin, kSkin, kSkin));
        const btCollisionObjectWrapper shown(a->m_parent, &larger, a->getCollisionObject(), a->getWorldTransform(),
                                             a->m_partId, a->m_index);
        Result result(*real);
        result.setPersistentManifold(manifold);
        // The points that a sliding box has left behind would otherwise crowd out its new ones.
        if (manifold) result.refreshContactPoints();
        btBoxBoxCollisionAlgorithm::processCollision(&shown, b, info, &result);
        manifold = result.getPersistentManifold();
    }

    btPersistentManifold* manifold = nullptr;
};

struct TriangleOnRay : btCollisionWorld::ClosestRayResultCallback {
    using ClosestRayResultCallback::ClosestRayResultCallback;
    btScalar addSingleResult(btCollisionWorld::LocalRayResult& result, bool in_world_space) override {
        if (result.m_localShapeInfo) triangle = result.m_localShapeInfo->m_triangleIndex;
        return ClosestRayResultCallback::addSingleResult(result, in_world_space);
    }
    int triangle = -1;
};

bool has_flat_faces(const Collider& collider) {
    const rbk_shape shape = collider.info.shape;
    return shape == RBK_SHAPE_BOX || shape == RBK_SHAPE_HULL || shape == RBK_SHAPE_CYLINDER;
}

/// Except between two boxes, Bullet finds one point of a face a step, and forgets it as soon as it slides. A body rocks
/// on that. This adds the outermost corners of `top`'s face, where a ray finds `under` beneath them.
void add_corners(const State& state, btPersistentManifold& manifold, const Collider& top, const Collider& under,
                 bool top_is_first) {
    // How far the search for a corner leans from the normal; how far a convex surface may stray from its plane; and the
    // least cosine between the normals at the corner and at the deepest point.
    constexpr float kLean = 0.1f, kFlat = 0.003f, kFacing = 0.7f;
    btManifoldPoint deepest = manifold.getContactPoint(0);
    for (int i = 1; i < manifold.getNumContacts(); ++i) {
        if (manifold.getContactPoint(i).getDistance() < deepest.getDistance()) deepest = manifold.getContactPoint(i);
    }
    const btVector3 up = top_is_first ? deepest.m_normalWorldOnB : -deepest.m_normalWorldOnB;
    const btVector3 on_plane = top_is_first ? deepest.getPositionWorldOnB() : deepest.getPositionWorldOnA();
    const btTransform frame = state.bodies[top.info.body].placement() * top.placement;
    const btTransform under_frame = state.bodies[under.info.body].placement() * under.placement;
    const auto& shape = static_cast<const btConvexShape&>(*top.shape);
    // A normal that would push most of it the long way through has come from an edge.
    const auto extent = [&](const btVector3& along) {
        return along.dot(frame * shape.localGetSupportingVertex(along * frame.getBasis()) - on_plane);
    };
    if (extent(-up) > extent(up)) return;
    const btCollisionObject *first = manifold.getBody0(), *second = manifold.getBody1();
    const btCollisionObjectWrapper a(nullptr, first->getCollisionShape(), first, first->getWorldTransform(), -1, -1);
    const btCollisionObjectWrapper b(nullptr, second->getCollisionShape(), second, second->getWorldTransform(), -1, -1);
    btManifoldResult points(&a, &b);
    points.setPersistentManifold(&manifold);
    points.setShapeIdentifiersA(deepest.m_partId0, deepest.m_index0);
    points.setShapeIdentifiersB(deepest.m_partId1, deepest.m_index1);

    const float reach = manifold.getContactBreakingThreshold();
    btVector3 u, v;
    btPlaneSpace1(up, u, v);
    // Off the axes, along which the corners of an upright box would tie.
    btVector3 aside = (u * 0.8f + v * 0.6f) * kLean;
    for (int i = 0; i < 4; ++i, aside = up.cross(aside)) {
        const btVector3 corner = frame * shape.localGetSupportingVertexWithoutMargin((aside - up) * frame.getBasis()) -
                                 up * shape.getMargin();
        const float height = up.dot(corner - on_plane);
        if (height > reach) continue;
        const btVector3 expected = corner - up * height;
        TriangleOnRay ray(expected + up * (reach + kFlat), expected - up * (reach + kFlat));
        ray.m_flags = btTriangleRaycastCallback::kF_UseGjkConvexCastRaytest;
        const btQuaternion& upright = btQuaternion::getIdentity();
        btCollisionWorld::rayTestSingle(
            btTransform(upright, ray.m_rayFromWorld), btTransform(upright, ray.m_rayToWorld),
            const_cast<btCollisionObject*>(top_is_first ? second : first), under.shape, under_frame, ray);
        if (!ray.hasHit() || ray.m_hitNormalWorld.normalized().dot(up) < kFacing) continue;
        if (under.info.shape == RBK_SHAPE_MESH) {
            const btVector3 normal = ray.m_hitNormalWorld.normalized();
            const float distance = normal.dot(corner - ray.m_hitPointWorld);
            points.setShapeIdentifiersB(0, ray.triangle);
            points.addContactPoint(normal, corner - normal * distance, distance);
        } else if (ray.m_hitPointWorld.distance(expected) < kFlat) {
            points.addContactPoint(deepest.m_normalWorldOnB, top_is_first ? expected : corner, height);
        }
    }
}

}  // namespace

std::unique_ptr<btCollisionAlgorithmCreateFunc> make_box_finder() { return std::make_unique<NearBoxes::Maker>(); }

void mend_contacts(const State& state, btPersistentManifold& manifold, const Collider& a, const Collider& b) {
    for (int i = 0; i < manifold.getNumContacts(); ++i)
        smooth_mesh_contact(manifold.getContactPoint(i), manifold, b.info);
    if (!has_flat_faces(a) || (a.info.shape == RBK_SHAPE_BOX && b.info.shape == RBK_SHAPE_BOX)) return;
    if (b.info.shape == RBK_SHAPE_MESH) return add_corners(state, manifold, a, b, true);
    if (!has_flat_faces(b)) return;
    const bool a_is_smaller = to_bullet(a.info.half_extents).length2() <= to_bullet(b.info.half_extents).length2();
    add_corners(state, manifold, a_is_smaller ? a : b, a_is_smaller ? b : a, a_is_smaller);
}

}  // namespace rbk::bullet
