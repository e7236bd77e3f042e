// The PHYS chunk as it lies in the file. docs/format/physics.md describes every field.
#pragma once

#include "../../include/rbk/physics.h"
#include "../layout.h"

namespace rbk::layout {

inline constexpr uint32_t kMaxLayers = 32;
/// The table of surfaces grows with the square of this.
inline constexpr uint32_t kMaxPhysicsMaterials = 1024;
inline constexpr uint32_t kMaxSolverIterations = 1000;
/// Three linear, three angular, then the distance.
inline constexpr uint32_t kFreedomsPerConstraint = 7;

// Every record with a name opens with it.
struct BodyRecord {
    uint32_t name;
    uint8_t type;
    uint8_t locks;
    uint16_t flags;
    uint32_t joint;
    uint32_t carrier;
    uint32_t first_collider;
    uint32_t collider_count;
    uint32_t dynamics;
    rbk_placement placement;
    rbk_placement origin;
    float joint_scale[3];  ///< The joint's scale in model space, at rest.
    float mass;
    float inertia[3];
    float volume;
    float swept_radius;
};
static_assert(sizeof(rbk_placement) == 28 && sizeof(BodyRecord) == 120);

/// The settings that most bodies have in common, and so share.
struct DynamicsRecord {
    float velocity[3];
    float angular_velocity[3];
    float drag;
    float angular_drag;
    float gravity_factor;
    float sleep_speed;
    float sleep_angular_speed;
    float friction_scale[3];
    float travel[3];
    float travel_seconds;
};
static_assert(sizeof(DynamicsRecord) == 72);

struct ColliderRecord {
    uint32_t name;
    uint8_t shape;
    uint8_t layer;
    uint16_t material;
    uint32_t body;
    uint32_t geometry;  ///< RBK_NONE for a primitive.
    rbk_placement placement;
    float half_extents[3];
    float radius;
    float half_height;
    float uncovered;
    float bulge;
};
static_assert(sizeof(ColliderRecord) == 72);

/// Geometries take up the vertices and the triangles in order.
struct GeometryRecord {
    uint32_t first_vertex;
    uint32_t vertex_count;
    uint32_t first_triangle;
    uint32_t triangle_count;
};
static_assert(sizeof(GeometryRecord) == 16);

struct ConstraintRecord {
    uint32_t name;
    uint16_t type;
    uint16_t flags;
    uint32_t body_a;
    uint32_t body_b;
    rbk_placement frame_a;
    rbk_placement frame_b;
    float break_force;
    float break_torque;
    uint32_t freedoms[kFreedomsPerConstraint];
};
static_assert(sizeof(ConstraintRecord) == 108 && sizeof(rbk_freedom) == 44);

struct CharacterRecord {
    uint32_t name;
    uint32_t body;
    float radius;
    float height;
    float max_slope;
    float step_height;
    float snap_distance;
    float speed;
    float air_control;
    float jump_speed;
    float jump_cut;
    float wall_jump_speed;
};
static_assert(sizeof(CharacterRecord) == 48);

struct PhysicsMaterialRecord {
    uint32_t name;
    rbk_surface surface;
    uint16_t friction_combine;
    uint16_t bounce_combine;
    uint32_t colour;
};
static_assert(sizeof(PhysicsMaterialRecord) == 24 && sizeof(rbk_surface) == 12);

struct CollisionLayerRecord {
    uint32_t name;
    uint32_t mask;
};
static_assert(sizeof(CollisionLayerRecord) == 8);

struct BodyPairRecord {
    uint32_t low;
    uint32_t high;
};
static_assert(sizeof(BodyPairRecord) == 8);

struct WorldRecord {
    uint32_t flags;
    float gravity[3];
    float step_rate;
    uint32_t iterations;
    float bounce_threshold;
};

struct PhysicsHeader {
    uint32_t header_size;
    WorldRecord world;
    ArrayRef bodies;         ///< BodyRecord
    ArrayRef colliders;      ///< ColliderRecord
    ArrayRef constraints;    ///< ConstraintRecord
    ArrayRef characters;     ///< CharacterRecord
    ArrayRef materials;      ///< PhysicsMaterialRecord
    ArrayRef layers;         ///< CollisionLayerRecord
    ArrayRef ignored_pairs;  ///< BodyPairRecord
    ArrayRef dynamics;       ///< DynamicsRecord
    ArrayRef freedoms;       ///< rbk_freedom
    ArrayRef surfaces;       ///< rbk_surface, by `surface_index`
    ArrayRef geometries;     ///< GeometryRecord
    ArrayRef coordinates;    ///< float, packed: three a vertex
    ArrayRef corners;        ///< uint32_t, packed: three a triangle
    ArrayRef joint_bodies;   ///< uint32_t, packed: the body that moves each joint, or RBK_NONE. Empty if none does.
};
static_assert(sizeof(PhysicsHeader) == 200);

/// The place of a pair of materials in the lower triangle of their table.
constexpr uint32_t surface_index(uint32_t a, uint32_t b) { return a < b ? b * (b + 1) / 2 + a : a * (a + 1) / 2 + b; }

}  // namespace rbk::layout
