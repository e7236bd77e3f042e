// The inside of a world.
#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>
#include <BulletCollision/CollisionShapes/btCollisionShape.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include <functional>
#include <map>
#include <set>

#include "formats/bullet/constraint.h"
#include "formats/bullet/slots.h"

namespace rbk::bullet {

using State = World::State;
using BodyPair = std::pair<uint32_t, uint32_t>;
inline BodyPair pair_of(uint32_t a, uint32_t b) { return a < b ? BodyPair{a, b} : BodyPair{b, a}; }

/// Shapes, and what they point to.
using Geometry = std::vector<std::shared_ptr<void>>;

struct Source {
    rbk_asset asset;
    rbk_physics physics;
    btTransform placement;
    uint32_t first_body;
    Geometry geometry;
};

/// How much larger than itself a convex collider tells Bullet that it is, on every side.
inline constexpr float kBoxPadding = 0.005f;

struct Collider {
    rbk_collider_info info;  ///< `body` is the world's index.
    uint32_t source;
    btTransform placement;
    btCollisionShape* shape;

    /// One from `add_floor`, which belongs to the settings and meets every layer.
    bool is_floor() const { return source == 0; }
};

/// One of Bullet's objects, which holds its index as the second user index. A body's first piece has all of its convex
/// colliders. Each mesh and plane is a piece of its own, since inside a compound its contacts would not name it.
struct Piece {
    std::unique_ptr<btRigidBody> object;
    uint32_t body;
    btTransform placement;            ///< Body from piece.
    std::vector<uint32_t> colliders;  ///< By child index.
};

struct Body {
    rbk_body_info info;  ///< `type` is the present one, and `carrier` the world's index.
    btRigidBody* object = nullptr;
    uint32_t first_piece = 0, piece_count = 0;
    uint32_t layers = 0;  ///< A bit for each collider's.
    uint32_t character = RBK_NONE;
    btTransform previous;      ///< Before the last step.
    btTransform from_carrier;  ///< Carrier from body.
    btVector3 travel = zero_vector();
    double travel_time = 0;
    std::optional<btTransform> destination;  ///< Of a kinematic body, in this step.
    bool stops = false;                      ///< Once it is there.
    btVector3 force = zero_vector(), torque = zero_vector(), gravity = zero_vector();

    bool is_dynamic() const { return info.type == RBK_BODY_TYPE_DYNAMIC; }
    bool is_trigger() const { return (info.flags & RBK_BODY_TRIGGER) != 0; }
    const btTransform& placement() const { return object->getWorldTransform(); }
    btVector3 velocity_at(const btVector3& point) const {
        return object->getVelocityInLocalPoint(point - placement().getOrigin());
    }
};

struct Character {
    rbk_character_info info;  ///< `body` is the world's index.
    CharacterState state;
    btVector3 walk = zero_vector();
    bool jump_held = false, jump_pressed = false;
    bool rising = false;                 ///< In a jump that can still be cut short.
    bool launched = false;               ///< Thrown upwards from outside, so the ground must let go.
    btVector3 carried = zero_vector();   ///< Level velocity from a platform or a push, which it keeps in the air.
    btVector3 take_off = zero_vector();  ///< Its own level velocity as it left the ground.
    float unsteered_seconds = 0;         ///< Left, after a wall jump.
    float climbing_seconds = 0;          ///< Left, after it was lifted on to a ledge.
};

struct World::State {
    rbk_world_info settings{};
    float dt = 0;
    double accumulated = 0;
    uint32_t layer_masks[32] = {};
    std::set<BodyPair> ignored;
    std::map<BodyPair, uint32_t> joined;  ///< How many unbroken constraints keep the pair from colliding.
    btVector3 gravity;

    Slots<Source> sources;  ///< The first gave the settings, and owns the floors.
    std::map<std::pair<const float*, const uint32_t*>, std::weak_ptr<btCollisionShape>> shared_shapes;
    Slots<Collider> colliders;
    Slots<Piece> pieces;
    Slots<Body> bodies;
    btRigidBody anchor{0, nullptr, nullptr};  ///< Stands for the world in constraints.
    Slots<Constraint> constraints;
    Slots<Character> characters;

    std::map<BodyPair, Event> touching, inside;
    std::vector<Event> events;

    // Last, since Bullet's world visits its objects as it is destroyed.
    btDefaultCollisionConfiguration configuration;
    btDbvtBroadphase broadphase;
    std::unique_ptr<btOverlapFilterCallback> pair_filter;
    std::unique_ptr<btCollisionAlgorithmCreateFunc> box_finder;
    std::unique_ptr<btCollisionDispatcher> dispatcher;
    std::unique_ptr<btConstraintSolver> solver;
    std::unique_ptr<btDiscreteDynamicsWorld> world;

    /// Null for an object that the game added itself.
    const Piece* piece_of(const btCollisionObject* object) const {
        return pieces.find(static_cast<uint32_t>(object->getUserIndex2()));
    }
    /// Null unless `World::add` made it, and it is still there.
    Source* source_of(const Instance& instance) const {
        return instance.index == 0 ? nullptr : sources.find(instance.index);
    }
    bool ignores(uint32_t a, uint32_t b) const { return ignored.count(pair_of(a, b)) || joined.count(pair_of(a, b)); }
};

// bodies.cpp
/// Bullet rounds a box's or cylinder's edges by its margin, 4 cm by default.
void sharpen_edges(btCollisionShape& shape);
/// Gives Bullet the mass and flags of the body's type.
void apply_type(State& state, Body& body);
/// Moves all of its pieces.
void place_body(State& state, Body& body, const btTransform& placement);

// world.cpp
/// Wakes a body and what rests on it or hangs from it.
void wake_with_neighbours(State& state, uint32_t body);

// contacts.cpp
/// Makes the dispatcher, the solver and Bullet's world.
void start_bullet(State& state);
/// Adds enter, stay and exit events for the change from `before` to `now`, and stores `now` in `before`.
void report_changes(State& state, std::map<BodyPair, Event>& before, std::map<BodyPair, Event> now, EventType enter);

// manifold.cpp
/// What finds the contacts between two boxes.
std::unique_ptr<btCollisionAlgorithmCreateFunc> make_box_finder();
/// `manifold` has at least one point, between `a` and `b` in that order.
void mend_contacts(const State& state, btPersistentManifold& manifold, const Collider& a, const Collider& b);

// queries.cpp
struct Search {
    Filter filter;
    bool as_body = false;  ///< Also leaves out the bodies that `filter.except` ignores.
};
using OnHit = std::function<void(const Hit&)>;
void find_on_ray(const State& state, const btVector3& from, const btVector3& to, const Search& search,
                 const OnHit& found);
void find_on_sweep(const State& state, const btConvexShape& shape, const btTransform& from, const btVector3& to,
                   const Search& search, const OnHit& found);
void find_overlaps(const State& state, btCollisionShape& shape, const btTransform& placement, const Search& search,
                   const OnHit& found);
void report_triggers(State& state);

// character.cpp
/// Sets the velocity and gravity of the character's body for the coming step.
void drive_character(State& state, Character& character);

}  // namespace rbk::bullet
