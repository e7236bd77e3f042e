// Physics from every source, in one form: metres, model space and the rest pose.
#pragma once

#include <set>

#include "bake/physics/options.h"
#include "bake/physics/shape.h"
#include "bake/rig/names.h"
#include "bake/rig/rest.h"
#include "formats/base/text.h"

namespace rigbake::physics {

/// Stands for no limit. It narrows to RBK_UNLIMITED.
inline constexpr double kUnlimited = 0x1.fffffep127;
inline constexpr size_t kMaxBodies = 65'535;

struct Layer {
    std::string name;
    CollisionFilter filter;
    bool from_gltf = false;  ///< Its lists are a file's, and shut out only layers that are `listed`.
    bool listed = false;     ///< A file names its systems.
};

struct Substance : SurfaceMaterial {
    uint32_t colour = kNone;
    bool from_gltf = false;
    bool slippery = false;  ///< It has no friction, whatever it meets.
};

struct Collider {
    std::string name;
    Shape shape;          ///< In its body's frame.
    bool to_fit = false;  ///< `shape.mesh` is the source, and `shape.kind` what to make of it.
    std::optional<uint32_t> hull_vertices;
    uint32_t layer = 0, material = 0;
};

struct Body {
    std::string name;
    Location where;
    std::string joint;  ///< Empty if it has none.
    Rigid frame;        ///< Model from the frame that it was authored in.
    MotionOptions motion;
    Quat inertia_axes;  ///< Those of an authored inertia.
    std::vector<Collider> colliders;
    uint32_t carrier = kNone;
    bool follows_joint = false;  ///< It is kinematic only because clips move its joint.
    bool ragdoll = false;

    BodyType type() const { return motion.type.value_or(BodyType::kStatic); }
};

/// As rbk_freedom. It starts free.
struct Freedom {
    double low = -kUnlimited, high = kUnlimited, limit_stiffness = kUnlimited, limit_damping = 0;
    double spring_stiffness = 0, spring_damping = 0, spring_target = 0, spring_velocity = 0, spring_force = kUnlimited;
    double motor_velocity = 0, motor_force = 0;
    bool per_unit_mass = false;  ///< The spring's coefficients await the mass that it drives.

    bool operator==(const Freedom&) const = default;
    bool locked() const { return low == high; }
};
inline constexpr Freedom kLocked{0, 0};

struct Constraint {
    std::string name;
    Location where;
    ConstraintType type = ConstraintType::kConfigurable;
    std::array<uint32_t, 2> bodies{kNone, kNone};
    std::array<Rigid, 2> frames;  ///< In model space.
    std::array<Freedom, 3> linear, angular;
    Freedom distance;
    double break_force = kUnlimited, break_torque = kUnlimited;
    bool collide = false;
};

struct Character {
    uint32_t body = 0;
    CharacterOptions options;
};

struct Draft {
    std::vector<Layer> layers{{"default", {{"default"}}}};
    std::vector<Substance> materials{{{"default"}}};
    std::vector<Body> bodies;
    std::vector<Constraint> constraints;
    std::vector<Character> characters;
    std::set<std::array<uint32_t, 2>> ignored_pairs;  ///< The lower index first.
    std::set<std::string> body_names, constraint_names;

    /// These give it a name of its own, and return its index.
    uint32_t add(Body body);
    uint32_t add(Constraint constraint);
    void ignore(uint32_t a, uint32_t b);
};

/// The triangles of the joint's meshes, and with `descendants` of theirs too, morphed and skinned, in the space that
/// `into` takes the joint's own to.
TriangleMesh rest_triangles(const RestScene& rig, uint32_t joint, bool descendants, const Affine& into);

/// The indices of the clips that match any pattern, or of all if there is none. A pattern without a match is an error.
std::vector<uint32_t> matching_clips(const Scene& rig, const std::vector<std::string>& patterns, const Location& where,
                                     Diagnostics& diagnostics);

}  // namespace rigbake::physics
