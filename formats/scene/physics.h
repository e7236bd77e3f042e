// Physics as a file authors it: in the file's units, naming nodes by their index as imported.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/scene/scene.h"

namespace rigbake {

/// In the order of RBK_SHAPE_*. `kAuto` asks the baker to choose.
enum class ShapeKind : uint8_t { kBox, kSphere, kCapsule, kCylinder, kPlane, kHull, kMesh, kAuto };

/// A primitive, centred on its node with its axis along Y.
struct SourceShape {
    ShapeKind kind = ShapeKind::kBox;
    Vec3 size{1, 1, 1};  ///< Of a box or a plane. A plane is endless along an axis where it is 0.
    double radius_bottom = 0.25, radius_top = 0.25;
    double height = 0.5;  ///< Of a cylinder, or between the centres of a capsule's ends.
};

struct SourceCollider {
    uint32_t node = 0;
    uint32_t shape = kNone;      ///< Exactly one of this and `mesh_node` is set.
    uint32_t mesh_node = kNone;  ///< Its meshes and those of its descendants.
    bool convex = false;
    uint32_t material = kNone;
    uint32_t filter = kNone;
    uint32_t trigger = kNone;  ///< For part of a trigger, the node that stands for the whole.
};

/// Vectors are in the node's space. A mass or a moment of inertia of 0 is infinite.
struct SourceMotion {
    uint32_t node = 0;
    bool kinematic = false;
    std::optional<double> mass;
    std::optional<Vec3> centre_of_mass, inertia;
    Quat inertia_axes;
    Vec3 velocity, angular_velocity;
    double gravity_factor = 1;
};

/// In the order of RBK_COMBINE_*.
enum class CombineMode : uint8_t { kAverage, kMinimum, kMultiply, kMaximum };

struct SurfaceMaterial {
    std::string name;
    double static_friction = 0.6, dynamic_friction = 0.6, bounce = 0;
    std::optional<CombineMode> friction_combine, bounce_combine;
    bool operator==(const SurfaceMaterial&) const = default;
};

/// Two colliders meet only if each one's filter accepts a system of the other's.
struct CollisionFilter {
    std::vector<std::string> systems;
    std::optional<std::vector<std::string>> only;
    std::vector<std::string> ignores;
    bool operator==(const CollisionFilter&) const = default;
};

/// A limit over one axis is signed. Over two or three it bounds a distance, or the angle of a cone.
struct SourceLimit {
    bool angular = false;
    std::vector<uint32_t> axes;
    std::optional<double> low, high, stiffness;
    double damping = 0;
};

struct SourceDrive {
    bool angular = false;
    bool acceleration = false;  ///< The coefficients are for each unit of mass that is driven.
    uint32_t axis = 0;
    std::optional<double> max_force;
    double target = 0, velocity = 0, stiffness = 0, damping = 0;
};

struct SourceConstraintRules {
    std::vector<SourceLimit> limits;
    std::vector<SourceDrive> drives;
};

struct SourceConstraint {
    uint32_t node_a = 0, node_b = 0;
    uint32_t rules = 0;
    bool collide = false;
};

/// Every index has been checked, and every number is finite and in range.
struct SourcePhysics {
    std::vector<SourceShape> shapes;
    std::vector<SurfaceMaterial> materials;
    std::vector<CollisionFilter> filters;
    std::vector<SourceConstraintRules> rules;
    std::vector<SourceMotion> motions;
    std::vector<SourceCollider> colliders;
    std::vector<SourceConstraint> constraints;
    std::vector<uint32_t> unseen_nodes;  ///< Their meshes and their descendants' exist only to collide.
};

}  // namespace rigbake
