// From an asset's records to Bullet's objects.
#include <BulletCollision/CollisionDispatch/btInternalEdgeUtility.h>
#include <btBulletCollisionCommon.h>

#include <algorithm>

#include "formats/bullet/state.h"

namespace rbk::bullet {
namespace {

/// A hull grows by its margin.
constexpr float kHullMargin = 0.001f;
constexpr float kEdgeRadius = 0.005f;
/// Bullet's compressed tree numbers no more triangles than this.
constexpr uint32_t kMostQuantisedTriangles = 1u << 21;

template <class Info>
std::vector<Info> read_parts(const rbk_physics& physics, rbk_physics_part part,
                             rbk_status (*read)(const rbk_physics*, uint32_t, Info*)) {
    std::vector<Info> parts(rbk_physics_count(&physics, part), Info{sizeof(Info)});
    for (uint32_t i = 0; i < parts.size(); ++i) read(&physics, i, &parts[i]);
    return parts;
}

bool is_sound(const rbk_body_info& body) {
    for (const float* v : {body.velocity, body.angular_velocity, body.friction_scale, body.travel}) {
        if (!is_usable(to_bullet(v))) return false;
    }
    return is_usable(body.placement) && is_usable(body.gravity_factor) &&
           (body.mass > 0 || body.type != RBK_BODY_TYPE_DYNAMIC) &&
           are_sizes({body.mass, body.inertia[0], body.inertia[1], body.inertia[2], body.drag, body.angular_drag,
                      body.sleep_speed, body.sleep_angular_speed, body.swept_radius, body.travel_seconds});
}

bool is_sound(const rbk_collider_info& collider) {
    const float* half = collider.half_extents;
    return is_usable(collider.placement) &&
           are_sizes({half[0], half[1], half[2], collider.radius, collider.half_height}) &&
           (collider.shape < RBK_SHAPE_HULL || collider.triangle_count > 0) &&
           std::all_of(collider.vertices, collider.vertices + size_t{3} * collider.vertex_count,
                       [](float number) { return is_usable(number); });
}

bool is_sound(const rbk_freedom& f) {
    return f.low <= f.high && is_usable(btVector3(f.spring_target, f.spring_velocity, f.motor_velocity)) &&
           are_sizes({f.limit_stiffness, f.limit_damping, f.spring_stiffness, f.spring_damping, f.spring_force,
                      f.motor_force});
}

bool is_sound(const rbk_constraint_info& c) {
    for (int i = 0; i < 3; ++i) {
        if (!is_sound(c.linear[i]) || !is_sound(c.angular[i])) return false;
    }
    return is_usable(c.frame_a) && is_usable(c.frame_b) && is_sound(c.distance);
}

bool is_sound(const rbk_character_info& c) {
    return c.radius > 0 && are_sizes({c.radius, c.height, c.max_slope, c.step_height, c.snap_distance, c.speed,
                                      c.air_control, c.jump_speed, c.jump_cut, c.wall_jump_speed});
}

template <class Info>
bool are_sound(const std::vector<Info>& parts) {
    return std::all_of(parts.begin(), parts.end(), [](const Info& part) { return is_sound(part); });
}

/// Bullet forgets the contacts of a compound's child as soon as their boxes part, which those of bodies at rest do by
/// rounding. The body would then drop for a step.
template <class Shape>
struct Padded : Shape {
    using Shape::Shape;
    void getAabb(const btTransform& placement, btVector3& low, btVector3& high) const override {
        Shape::getAabb(placement, low, high);
        low -= btVector3(1, 1, 1) * kBoxPadding;
        high += btVector3(1, 1, 1) * kBoxPadding;
    }
};

template <class T, class... Arguments>
T* keep(Geometry& geometry, Arguments&&... arguments) {
    const std::shared_ptr<T> made(new T(std::forward<Arguments>(arguments)...));
    geometry.push_back(made);
    return made.get();
}

btCollisionShape* make_mesh_shape(Geometry& geometry, const rbk_collider_info& info) {
    btIndexedMesh mesh;
    mesh.m_numTriangles = static_cast<int>(info.triangle_count);
    mesh.m_triangleIndexBase = reinterpret_cast<const unsigned char*>(info.triangles);
    mesh.m_triangleIndexStride = 3 * sizeof(uint32_t);
    mesh.m_numVertices = static_cast<int>(info.vertex_count);
    mesh.m_vertexBase = reinterpret_cast<const unsigned char*>(info.vertices);
    mesh.m_vertexStride = 3 * sizeof(float);
    auto* triangles = keep<btTriangleIndexVertexArray>(geometry);
    triangles->addIndexedMesh(mesh);
    auto* shape = keep<btBvhTriangleMeshShape>(geometry, triangles, info.triangle_count < kMostQuantisedTriangles);
    btGenerateInternalEdgeInfo(shape, keep<btTriangleInfoMap>(geometry));
    return shape;
}

btCollisionShape* make_hull_shape(Geometry& geometry, const rbk_collider_info& info) {
    auto* hull = keep<Padded<btConvexHullShape>>(geometry, info.vertices, static_cast<int>(info.vertex_count), 12);
    hull->setMargin(kHullMargin);
    hull->recalcLocalAabb();
    return hull;
}

/// Equal hulls and meshes have one shape, which lasts as long as any copy of their asset.
btCollisionShape* shared_shape(State& state, Geometry& geometry, const rbk_collider_info& info) {
    const bool is_hull = info.shape == RBK_SHAPE_HULL;
    std::weak_ptr<btCollisionShape>& known = state.shared_shapes[{info.vertices, is_hull ? nullptr : info.triangles}];
    std::shared_ptr<btCollisionShape> shape = known.lock();
    if (!shape) {
        const auto parts = std::make_shared<Geometry>();
        known = shape = {parts, is_hull ? make_hull_shape(*parts, info) : make_mesh_shape(*parts, info)};
    }
    geometry.push_back(shape);
    return shape.get();
}

btCollisionShape* make_collider_shape(State& state, Geometry& geometry, const rbk_collider_info& info) {
    btCollisionShape* shape = nullptr;
    switch (info.shape) {
        case RBK_SHAPE_SPHERE: return keep<Padded<btSphereShape>>(geometry, info.radius);
        case RBK_SHAPE_CAPSULE: return keep<Padded<btCapsuleShape>>(geometry, info.radius, 2 * info.half_height);
        case RBK_SHAPE_PLANE: return keep<btStaticPlaneShape>(geometry, up_vector(), 0.0f);
        case RBK_SHAPE_BOX: shape = keep<Padded<btBoxShape>>(geometry, to_bullet(info.half_extents)); break;
        case RBK_SHAPE_CYLINDER:
            shape = keep<Padded<btCylinderShape>>(geometry, btVector3(info.radius, info.half_height, info.radius));
            break;
        default: return shared_shape(state, geometry, info);
    }
    sharpen_edges(*shape);
    return shape;
}

void add_piece(State& state, btCollisionShape* shape, const btTransform& placement, std::vector<uint32_t> colliders) {
    const uint32_t index = state.bodies.next_index() - 1;
    Body& body = state.bodies[index];
    auto object = std::make_unique<btRigidBody>(0.0f, nullptr, shape);
    object->setUserIndex2(static_cast<int>(state.pieces.next_index()));
    object->setCenterOfMassTransform(body.previous * placement);
    const btVector3 friction_scale = to_bullet(body.info.friction_scale);
    if (friction_scale != btVector3(1, 1, 1)) object->setAnisotropicFriction(friction_scale);
    if (body.piece_count++ == 0) body.object = object.get();
    state.pieces.add(Piece{std::move(object), index, placement, std::move(colliders)});
}

bool is_identity_placement(const btTransform& placement) {
    const btQuaternion turn = placement.getRotation();
    return placement.getOrigin().length2() < 1e-12f && btVector3(turn.x(), turn.y(), turn.z()).length2() < 1e-12f;
}

btCollisionShape* convex_shape_of(const State& state, Geometry& geometry, const std::vector<uint32_t>& colliders) {
    if (colliders.empty()) return keep<btEmptyShape>(geometry);
    const Collider& first = state.colliders[colliders[0]];
    if (colliders.size() == 1 && is_identity_placement(first.placement)) return first.shape;
    auto* compound = keep<btCompoundShape>(geometry);
    for (const uint32_t i : colliders) compound->addChildShape(state.colliders[i].placement, state.colliders[i].shape);
    return compound;
}

void set_up_motion(const Body& body, const btMatrix3x3& turn) {
    const rbk_body_info& info = body.info;
    const auto unlocked = [&info](uint32_t x) {
        return btVector3(info.locks & x ? 0 : 1, info.locks & x * 2 ? 0 : 1, info.locks & x * 4 ? 0 : 1);
    };
    btRigidBody& object = *body.object;
    object.setLinearFactor(unlocked(RBK_LOCK_X));
    object.setAngularFactor(unlocked(RBK_LOCK_ROTATION_X));
    // Bullet's gyroscopic term takes no notice of locks or of infinite moments.
    const bool tumbles =
        info.locks < RBK_LOCK_ROTATION_X && info.inertia[0] > 0 && info.inertia[1] > 0 && info.inertia[2] > 0;
    object.setFlags(BT_DISABLE_WORLD_GRAVITY | (tumbles ? BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_BODY : 0));
    object.setSleepingThresholds(info.sleep_speed, info.sleep_angular_speed);
    if (info.type == RBK_BODY_TYPE_STATIC) return;
    object.setLinearVelocity(turn * to_bullet(info.velocity));
    object.setAngularVelocity(turn * to_bullet(info.angular_velocity));
    if (info.flags & RBK_BODY_CONTINUOUS) {
        object.setCcdMotionThreshold(info.swept_radius);
        object.setCcdSweptSphereRadius(info.swept_radius);
    }
}

/// Its colliders are in place, and `info` holds the world's indices.
void add_body(State& state, const rbk_body_info& info, Source& source) {
    const btTransform& space = source.placement;
    Body& body = state.bodies.add();
    body.info = info;
    body.first_piece = state.pieces.next_index();
    body.previous = space * to_bullet(info.placement);
    body.travel = space.getBasis() * to_bullet(info.travel);
    body.from_carrier =
        info.carrier == RBK_NONE ? body.previous : state.bodies[info.carrier].placement().inverseTimes(body.previous);
    std::vector<uint32_t> convex, concave;
    for (uint32_t i = info.first_collider; i < info.first_collider + info.collider_count; ++i) {
        (state.colliders[i].shape->isConvex() ? convex : concave).push_back(i);
        body.layers |= 1u << state.colliders[i].info.layer;
    }
    add_piece(state, convex_shape_of(state, source.geometry, convex), btTransform::getIdentity(), convex);
    for (const uint32_t i : concave) add_piece(state, state.colliders[i].shape, state.colliders[i].placement, {i});
    set_up_motion(body, space.getBasis());
    apply_type(state, body);
    for (uint32_t i = 0; i < body.piece_count; ++i) {
        state.world->addRigidBody(state.pieces[body.first_piece + i].object.get(), -1, -1);
    }
    if (body.is_dynamic() && (info.flags & RBK_BODY_STARTS_ASLEEP)) body.object->setActivationState(ISLAND_SLEEPING);
}

void add_constraint(State& state, rbk_constraint_info info, const Source& source) {
    const auto side = [&](uint32_t& body, rbk_placement& frame) -> btRigidBody& {
        if (body != RBK_NONE) return *state.bodies[body += source.first_body].object;
        frame = from_bullet(source.placement * to_bullet(frame));
        return state.anchor;
    };
    btRigidBody& a = side(info.body_a, info.frame_a);
    btRigidBody& b = side(info.body_b, info.frame_b);
    state.constraints.add(info, a, b, state.dt);
    if (!(info.flags & RBK_CONSTRAINT_COLLIDE)) ++state.joined[pair_of(info.body_a, info.body_b)];
}

}  // namespace

void sharpen_edges(btCollisionShape& shape) { shape.setMargin(std::min(shape.getMargin(), kEdgeRadius)); }

void apply_type(State& state, Body& body) {
    const bool dynamic = body.is_dynamic(), fixed = body.info.type == RBK_BODY_TYPE_STATIC;
    body.object->setMassProps(dynamic ? body.info.mass : 0, dynamic ? to_bullet(body.info.inertia) : zero_vector());
    body.object->updateInertiaTensor();
    const int awake = body.info.flags & RBK_BODY_NEVER_SLEEPS ? DISABLE_DEACTIVATION : ACTIVE_TAG;
    int flags = body.is_trigger() ? btCollisionObject::CF_NO_CONTACT_RESPONSE : 0;
    if (!dynamic) flags |= fixed ? btCollisionObject::CF_STATIC_OBJECT : btCollisionObject::CF_KINEMATIC_OBJECT;
    for (uint32_t i = 0; i < body.piece_count; ++i) {
        btRigidBody& object = *state.pieces[body.first_piece + i].object;
        object.setCollisionFlags(flags);
        object.forceActivationState(dynamic ? awake : ISLAND_SLEEPING);
        object.setDeactivationTime(0);
    }
}

void place_body(State& state, Body& body, const btTransform& placement) {
    for (uint32_t i = 0; i < body.piece_count; ++i) {
        const Piece& piece = state.pieces[body.first_piece + i];
        piece.object->setWorldTransform(placement * piece.placement);
        piece.object->setInterpolationWorldTransform(piece.object->getWorldTransform());
        piece.object->updateInertiaTensor();
        state.world->updateSingleAabb(piece.object.get());
    }
}

std::optional<Instance> World::add(const rbk_asset& asset, const rbk_placement& placement) {
    State& state = *state_;
    rbk_physics physics;
    if (rbk_physics_get(&asset, &physics) != RBK_OK || !is_usable(placement)) return std::nullopt;
    auto bodies = read_parts(physics, RBK_PHYSICS_BODY, rbk_body_describe);
    auto colliders = read_parts(physics, RBK_PHYSICS_COLLIDER, rbk_collider_describe);
    auto constraints = read_parts(physics, RBK_PHYSICS_CONSTRAINT, rbk_constraint_describe);
    auto characters = read_parts(physics, RBK_PHYSICS_CHARACTER, rbk_character_describe);
    if (!are_sound(bodies) || !are_sound(colliders) || !are_sound(constraints) || !are_sound(characters)) {
        return std::nullopt;
    }

    const Instance first{state.sources.next_index(), state.bodies.next_index(), state.colliders.next_index(),
                         state.constraints.next_index(), state.characters.next_index()};
    Source& source = state.sources.add(Source{asset, physics, to_bullet(placement), first.first_body});
    for (rbk_collider_info& info : colliders) {
        info.body += first.first_body;
        state.colliders.add(
            Collider{info, first.index, to_bullet(info.placement), make_collider_shape(state, source.geometry, info)});
    }
    for (rbk_body_info& info : bodies) {
        info.first_collider += first.first_collider;
        if (info.carrier != RBK_NONE) info.carrier += first.first_body;
        add_body(state, info, source);
    }
    for (const rbk_constraint_info& info : constraints) add_constraint(state, info, source);
    for (rbk_character_info& info : characters) {
        info.body += first.first_body;
        state.bodies[info.body].character = state.characters.next_index();
        state.characters.add(Character{info});
    }
    uint32_t pair[2];
    for (uint32_t i = 0; rbk_physics_ignored_pair(&physics, i, pair) == RBK_OK; ++i) {
        state.ignored.insert(pair_of(pair[0] + first.first_body, pair[1] + first.first_body));
    }
    return first;
}

bool World::remove(const Instance& instance) {
    State& state = *state_;
    const Source* source = state.source_of(instance);
    if (!source) return false;
    const uint32_t first = source->first_body, end = first + rbk_physics_count(&source->physics, RBK_PHYSICS_BODY);
    const auto goes = [&](uint32_t body) { return body >= first && body < end; };
    for (uint32_t body = first; body < end; ++body) wake_with_neighbours(state, body);
    state.constraints.remove_if([&](Constraint& constraint) {
        if (!goes(std::min(constraint.info().body_a, constraint.info().body_b))) return false;
        if (constraint.in_world) state.world->removeConstraint(&constraint);
        return true;
    });
    state.characters.remove_if([&](const Character& character) { return goes(character.info.body); });
    state.bodies.remove_if([&](const Body& body) { return goes(state.pieces[body.first_piece].body); });
    state.pieces.remove_if([&](const Piece& piece) {
        if (goes(piece.body)) state.world->removeRigidBody(piece.object.get());
        return goes(piece.body);
    });
    state.colliders.remove_if([&](const Collider& collider) { return goes(collider.info.body); });
    std::erase_if(state.ignored, [&](BodyPair pair) { return goes(pair.first) || goes(pair.second); });
    std::erase_if(state.joined, [&](const auto& entry) { return goes(entry.first.first); });
    state.sources.remove_if([source](const Source& each) { return &each == source; });
    std::erase_if(state.shared_shapes, [](const auto& entry) { return entry.second.expired(); });
    return true;
}

uint32_t World::add_floor(float height) {
    State& state = *state_;
    if (!is_usable(height)) return RBK_NONE;
    const rbk_collider_info plane{.shape = RBK_SHAPE_PLANE, .body = state.bodies.next_index()};
    const rbk_body_info floor{.joint = RBK_NONE,
                              .carrier = RBK_NONE,
                              .first_collider = state.colliders.next_index(),
                              .collider_count = 1,
                              .placement = {{0, 0, 0, 1}, {0, height, 0}},
                              .friction_scale = {1, 1, 1}};
    state.colliders.add(
        Collider{plane, 0, btTransform::getIdentity(), make_collider_shape(state, state.sources[0].geometry, plane)});
    add_body(state, floor, state.sources[0]);
    return plane.body;
}

}  // namespace rbk::bullet
