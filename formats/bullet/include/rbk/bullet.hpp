// Baked physics, running in Bullet. Link rigbake::bullet; this header needs C++17 and nothing of Bullet's.
//
// Units and spaces are those of rbk/physics.h. A world belongs to one thread at a time. A call with an index out of
// range, or a number that is not finite, changes nothing and returns false or an empty result.
#ifndef RBK_BULLET_HPP
#define RBK_BULLET_HPP

#include <memory>
#include <optional>
#include <vector>

#include "rbk/physics.h"

class btDiscreteDynamicsWorld;

namespace rbk::bullet {

struct Vector {
    float x = 0, y = 0, z = 0;
};

inline constexpr rbk_placement kOrigin{{0, 0, 0, 1}, {0, 0, 0}};

/// One copy of an asset in a world. The world's index for a part is the asset's plus the first of its kind.
struct Instance {
    uint32_t index = 0;
    uint32_t first_body = 0, first_collider = 0, first_constraint = 0, first_character = 0;
};

enum class ForceMode : uint8_t {
    kForce,          ///< Acts for the next step.
    kAcceleration,   ///< The same, whatever the mass.
    kImpulse,        ///< Acts at once.
    kVelocityChange  ///< The same, whatever the mass.
};

struct BodyState {
    rbk_body_type type = RBK_BODY_TYPE_STATIC;
    rbk_placement placement = kOrigin;  ///< After the last step.
    rbk_placement drawn = kOrigin;      ///< For the time that has accumulated, as the body's interpolation says.
    Vector velocity, angular_velocity;
    Vector low, high;  ///< A box about its colliders.
    bool asleep = false;
};

struct ConstraintState {
    bool broken = false;
    bool driven = false;   ///< A motor or a drive asks for a speed, which keeps its bodies awake.
    Vector angles;         ///< About X, then Y, then Z; for a cone, the twist and the two swings.
    Vector offset;         ///< Of frame B's origin, in frame A.
    float gap = 0;         ///< How far the anchors are beyond their hard limits.
    Vector force, torque;  ///< On body B in the last step; the torque is about the anchor.
};

struct CharacterState {
    uint32_t ground = RBK_NONE;  ///< The body that it stood on as the last step began.
    uint32_t wall = RBK_NONE;    ///< In the air, the body that it could have jumped off.
    Vector normal;               ///< Of whichever of them there is.
};

enum class EventType : uint8_t {
    kCollisionEnter,
    kCollisionStay,
    kCollisionExit,
    kTriggerEnter,
    kTriggerStay,
    kTriggerExit,
    kBreak
};

/// Each pair of bodies gives one event a step. Of two that collide, `body` is dynamic: a character if there is one, and
/// otherwise the earlier. In a trigger's events it is the trigger. In a break, `body` and `other` are B and A.
struct Event {
    EventType type = EventType::kCollisionEnter;
    uint32_t body = RBK_NONE, other = RBK_NONE;
    uint32_t collider = RBK_NONE, other_collider = RBK_NONE;
    uint32_t constraint = RBK_NONE;
    // The rest is for collisions that enter or stay.
    uint32_t point_count = 0;
    Vector points[4];
    Vector normal;             ///< Points towards `body`, so that a landing gives up.
    Vector relative_velocity;  ///< Of `body` against `other` at the first point, before they pushed each other.
    float impulse = 0;         ///< Along the normal, over all points.
};

struct Filter {
    uint32_t layers = 0xFFFFFFFF;  ///< Bit n lets the query find layer n.
    std::optional<bool> triggers;  ///< Whether it finds triggers; by default, as the asset says.
    uint32_t except = RBK_NONE;    ///< A body to leave out.
};

/// A box, sphere or capsule to search with, measured as in rbk_collider_info.
struct Probe {
    rbk_shape shape = RBK_SHAPE_SPHERE;
    rbk_placement placement = kOrigin;
    Vector half_extents;
    float radius = 0, half_height = 0;
};

struct Hit {
    uint32_t body = RBK_NONE, collider = RBK_NONE;
    float distance = 0;    ///< Travelled; for an overlap, minus the depth.
    Vector point, normal;  ///< On the collider, and out of it.
};

class World {
public:
    /// An empty world with the asset's gravity, step and layer matrix. Its bytes must outlive the world. Nothing if
    /// the asset has no physics, or if its numbers are damaged.
    static std::optional<World> create(const rbk_asset& settings);
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;
    ~World();

    /// Adds an asset's physics, with its model space at `placement`. Its bytes must stay until it is removed.
    /// Layers go by number. Fails as `create` does.
    std::optional<Instance> add(const rbk_asset& asset, const rbk_placement& placement = kOrigin);
    /// Wakes what it touched, and the next step brings the exit events. Its indices are never used again.
    bool remove(const Instance& instance);
    /// Adds an endless floor of the default material, which every layer meets, and returns its body. To queries it is
    /// on layer 0.
    uint32_t add_floor(float height);

    /// Adds a frame's time, and returns how many steps are now due. Time beyond `most_steps` is dropped.
    uint32_t accumulate(double seconds, uint32_t most_steps = 8);
    void step();
    /// What the last step brought, in a repeatable order.
    const std::vector<Event>& events() const;

    std::optional<BodyState> body(uint32_t body) const;
    std::optional<ConstraintState> constraint(uint32_t constraint) const;
    std::optional<CharacterState> character(uint32_t character) const;

    /// These need a dynamic body, and wake it. Without a `point`, the push is at the centre of mass.
    bool push(uint32_t body, Vector push, ForceMode mode, std::optional<Vector> point = {});
    bool turn(uint32_t body, Vector torque, ForceMode mode);
    /// Pushes the centre of each dynamic body away, by `strength` at the middle and by nothing at `radius`.
    bool explode(Vector centre, float radius, float strength, ForceMode mode, uint32_t layers = 0xFFFFFFFF);
    bool set_asleep(uint32_t body, bool asleep);

    /// These take dynamic and kinematic bodies. Setting a velocity, or `move`, ends its baked travel.
    bool set_velocity(uint32_t body, Vector velocity, Vector angular_velocity);
    bool teleport(uint32_t body, const rbk_placement& placement);
    /// Fails for a trigger, and for making a body with a mesh collider dynamic.
    bool set_kinematic(uint32_t body, bool kinematic);
    /// Takes a kinematic body there during the next step, carrying and pushing others, and then stops it.
    bool move(uint32_t body, const rbk_placement& placement);

    /// Ignored pairs neither collide nor raise trigger events.
    bool ignore_bodies(uint32_t a, uint32_t b, bool ignored = true);
    bool ignore_layers(uint32_t a, uint32_t b, bool ignored = true);

    /// Each query finds a collider at most once, writes the nearest `capacity` hits in order (for an overlap, the
    /// deepest), and returns how many there were in all. A ray misses a solid that it starts inside. A cast that
    /// starts partly inside one hits it at distance 0 if it heads further in, and otherwise misses it.
    uint32_t ray(Vector from, Vector to, Hit* hits, uint32_t capacity, const Filter& filter = {}) const;
    uint32_t cast(const Probe& probe, Vector to, Hit* hits, uint32_t capacity, const Filter& filter = {}) const;
    uint32_t overlap(const Probe& probe, Hit* hits, uint32_t capacity, const Filter& filter = {}) const;

    /// Holds a character's controls until the next call. `walk` is level, and a length of 1 is full speed. It jumps
    /// when `jump` becomes true, and cuts the jump short when it becomes false.
    bool steer(uint32_t character, Vector walk, bool jump);

    /// Puts the bodies that have joints into a pose, given as model matrices. If `earlier` is the pose of `seconds`
    /// before, they keep the animation's speed; if it is null, they start at rest.
    bool start_from_pose(const Instance& instance, const rbk_matrix* model, const rbk_matrix* earlier, float seconds,
                         uint32_t joint_capacity);
    /// rbk_physics_pose_joints for the bodies as they are drawn, in the instance's model space.
    bool read_pose(const Instance& instance, rbk_transform* pose, rbk_matrix* model, uint32_t joint_capacity) const;

    /// For debug drawing and objects of your own, which events and queries leave out. Leave their second user index
    /// at -1, and do not step it yourself.
    btDiscreteDynamicsWorld& native();

    struct State;

private:
    explicit World(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

}  // namespace rbk::bullet

#endif
