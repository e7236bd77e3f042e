// What a recipe can say about each kind of object. Angles are in degrees, as the recipe has them.
#pragma once

#include "bake/geometry/rigid.h"
#include "bake/geometry/triangle_mesh.h"
#include "bake/physics/settings.h"
#include "formats/scene/physics.h"

namespace rigbake::physics {

struct LayerOptions {
    std::vector<std::string> ignores, only;
};

struct MaterialOptions {
    std::optional<double> friction, static_friction, dynamic_friction, bounce;
    std::optional<CombineMode> friction_combine, bounce_combine;
    std::optional<uint32_t> colour;
};

/// A shape without dimensions is fitted to `points`, or to meshes.
struct ColliderOptions {
    std::string name;
    std::optional<ShapeKind> shape;
    std::optional<Vec3> size;
    std::optional<double> radius, height;
    TriangleMesh points;
    std::string from;
    std::optional<uint32_t> hull_vertices;
    std::optional<Vec3> position, rotation;
    std::string layer, material;
};

/// In the order of RBK_BODY_*.
enum class BodyType : uint8_t { kStatic, kKinematic, kDynamic };
enum class Sleep : uint8_t { kAwake, kAsleep, kNever };
enum class Smoothing : uint8_t { kNone, kInterpolate, kExtrapolate };

/// How a body moves. Files fill this in too, and the recipe then overrides single keys.
struct MotionOptions {
    std::optional<BodyType> type;
    bool trigger = false;
    std::optional<double> mass;
    double density = 1000;
    std::optional<Vec3> centre_of_mass, inertia;
    Vec3 velocity, angular_velocity;
    double drag = 0, angular_drag = 0, gravity_factor = 1;
    uint32_t locks = 0;
    Sleep sleep = Sleep::kAwake;
    double sleep_speed = 0.1, sleep_angular_speed = 30;
    Smoothing interpolation = Smoothing::kInterpolate;
    bool continuous = false;
    Vec3 friction_scale{1, 1, 1};
    std::optional<Vec3> travel;
    double travel_seconds = 2;
};

struct BodyOptions {
    MotionOptions motion;
    ColliderOptions
        own;  ///< The keys of a single collider stand in the body; its position and rotation are the body's.
    std::vector<ColliderOptions> colliders;
};

struct CharacterOptions {
    std::optional<Vec3> position;
    std::string layer, material;
    double radius = 0.3, height = 1.8, mass = 70, gravity_factor = 1;
    double max_slope = 50, step_height = 0.3, snap_distance = 0.3;
    double speed = 4, air_control = 1, jump_speed = 5, jump_cut = 0.5, wall_jump_speed = 4;
};

struct MotorOptions {
    double velocity = 0, force = 0;
};

struct SpringOptions {
    double stiffness = 0, damping = 0, target = 0;
    std::optional<double> force;
};

struct FreedomOptions {
    std::optional<std::array<double, 2>> limits;
    std::optional<MotorOptions> motor;
    std::optional<SpringOptions> spring;
};

/// In the order of RBK_CONSTRAINT_*.
enum class ConstraintType : uint8_t { kFixed, kHinge, kSpring, kCone, kConfigurable };

/// An axis that is not listed is locked.
struct AxesOptions {
    std::array<std::optional<FreedomOptions>, 3> axes;
};

struct ConstraintOptions {
    std::optional<ConstraintType> type;
    std::string body, to;
    std::optional<Vec3> anchor, to_anchor, axis, rotation;
    FreedomOptions main;
    std::optional<std::array<double, 2>> swing;
    AxesOptions linear, angular;
    std::optional<double> break_force, break_torque;
    std::optional<bool> collide;
};

struct RagdollOptions {
    std::optional<double> mass;
    std::vector<std::string> joints, skip, clips;
    double smallest_part = 0.025;
    double margin = 5;
    std::string layer, material;
};

enum class ChainType : uint8_t { kSwing, kShift };

struct ChainOptions {
    ChainType type = ChainType::kSwing;
    double frequency = 3, damping = 0.5, weight = 1, gravity_factor = 0;
    double max_angle = 45, max_distance = 0.1;
    std::vector<std::string> clips;
};

/// Overwrites the members for which the entry has keys. It is defined for the options that have entries.
template <class Options>
Options overlaid(Options options, const Entry& entry);

}  // namespace rigbake::physics
