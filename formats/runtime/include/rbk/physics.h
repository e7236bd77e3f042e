/* Cooked physics, for any engine: bodies, colliders, layers, materials, constraints and characters.
 *
 * The runtime simulates nothing; it describes what to create. Masses are in kilograms, forces in newtons and torques
 * in newton metres. A *joint* belongs to the skeleton; what ties two bodies together is a *constraint*.
 * rbk_open checks every index and enumerator below, but not the numbers: a damaged file may hold NaN. */
#ifndef RBK_PHYSICS_H
#define RBK_PHYSICS_H

#include "core.h"

/* A file has at most one object of this kind. */
#define RBK_PHYSICS RBK_KIND('P', 'H', 'Y', 'S')

/* The largest float. It stands for "no limit": an unbreakable constraint, a hard stop, an open end of a range. */
#define RBK_UNLIMITED 3.402823466e+38f

typedef struct rbk_physics {
    rbk_private private_;
} rbk_physics;

/* RBK_ERROR_NOT_FOUND if the asset has no physics. */
RBK_API rbk_status rbk_physics_get(const rbk_asset* asset, rbk_physics* physics);

/* What the physics holds. The parts of one kind are numbered from 0; all but ignored pairs have names. */
typedef uint32_t rbk_physics_part;
enum {
    RBK_PHYSICS_BODY = 0, /* Create them in this order: an engine's results depend on it. */
    RBK_PHYSICS_COLLIDER = 1,
    RBK_PHYSICS_CONSTRAINT = 2,
    RBK_PHYSICS_CHARACTER = 3,
    RBK_PHYSICS_MATERIAL = 4, /* At least one; the first is "default". */
    RBK_PHYSICS_LAYER = 5,    /* From 1 to 32; the first is "default". */
    RBK_PHYSICS_IGNORED_PAIR = 6
};
RBK_API uint32_t rbk_physics_count(const rbk_physics* physics, rbk_physics_part part);
/* UTF-8, unique within its kind, or null if there is no such part. */
RBK_API const char* rbk_physics_name(const rbk_physics* physics, rbk_physics_part part, uint32_t index);
/* The index of the part with exactly this name, or RBK_NONE. A linear search: keep the result. */
RBK_API uint32_t rbk_physics_find(const rbk_physics* physics, rbk_physics_part part, const char* name);

/* A rigid transform: rotate, then translate. */
typedef struct rbk_placement {
    float rotation[4];
    float position[3];
} rbk_placement;

enum { RBK_WORLD_QUERIES_HIT_TRIGGERS = 1 }; /* The default for rays, casts and overlaps. */

typedef struct rbk_world_info {
    uint32_t size;
    uint32_t flags; /* RBK_WORLD_* */
    float gravity[3];
    float step_rate;        /* Fixed steps a second. */
    uint32_t iterations;    /* Of the solver, each step: 1 to 1000. */
    float bounce_threshold; /* Bodies that meet more slowly than this do not bounce. */
} rbk_world_info;
RBK_API rbk_status rbk_world_describe(const rbk_physics* physics, rbk_world_info* info);

typedef uint32_t rbk_body_type;
enum {
    RBK_BODY_TYPE_STATIC = 0,
    RBK_BODY_TYPE_KINEMATIC = 1, /* Moved by its velocity, its travel, its joint or the game; never by forces. */
    RBK_BODY_TYPE_DYNAMIC = 2
};
enum {
    RBK_BODY_TRIGGER = 1, /* Reports overlaps and stops nothing. Never dynamic, and its colliders are convex. */
    RBK_BODY_RAGDOLL = 2, /* Part of the ragdoll. */
    RBK_BODY_NEVER_SLEEPS = 4,
    RBK_BODY_STARTS_ASLEEP = 8,
    RBK_BODY_INTERPOLATE = 16, /* Between steps, draw it between its last two placements... */
    RBK_BODY_EXTRAPOLATE = 32, /* ...or ahead of the last, by its velocity. */
    RBK_BODY_CONTINUOUS = 64   /* Sweep a sphere of `swept_radius` about its centre, so that it cannot tunnel. */
};
/* No force changes the body's velocity along, or about, these axes of model space. */
enum {
    RBK_LOCK_X = 1,
    RBK_LOCK_Y = 2,
    RBK_LOCK_Z = 4,
    RBK_LOCK_ROTATION_X = 8,
    RBK_LOCK_ROTATION_Y = 16,
    RBK_LOCK_ROTATION_Z = 32
};

/* A body's own frame is at its centre of mass, along its principal axes. A body that is one primitive and has no
 * authored centre or inertia has that collider's frame, so it needs no compound shape. */
typedef struct rbk_body_info {
    uint32_t size;
    rbk_body_type type;
    uint32_t flags;          /* RBK_BODY_* */
    uint32_t locks;          /* RBK_LOCK_* */
    uint32_t joint;          /* The joint that moves with it, or RBK_NONE. */
    uint32_t carrier;        /* For a trigger, an earlier body that it is fixed to; otherwise RBK_NONE. */
    uint32_t layer;          /* That of its first collider. The others differ only where they were authored to. */
    uint32_t first_collider; /* Its colliders are consecutive. It may have none. */
    uint32_t collider_count;
    rbk_placement placement; /* Model from body, at the start. */
    rbk_placement origin;    /* Body from the frame that it was authored in: its joint's, or its recipe position. */
    float mass;              /* Above 0, except for static bodies and triggers. */
    float inertia[3];        /* About the body's axes. 0 is infinite. */
    float volume;            /* Of its colliders together, in cubic metres. */
    float velocity[3];       /* At the start, in model space. */
    float angular_velocity[3];
    /* Each step of dt seconds adds gravity, then multiplies the velocity by max(0, 1 - drag * dt). */
    float drag;
    float angular_drag;
    float gravity_factor;
    float sleep_speed; /* It may sleep once it has stayed below both of these speeds. */
    float sleep_angular_speed;
    float swept_radius;      /* Of a sphere about its centre that lies inside it; 0 unless it is continuous. */
    float friction_scale[3]; /* Multiplies friction along each of the body's axes. */
    /* A kinematic body with `travel_seconds` above 0 goes to and fro: after t seconds it has moved by
     * travel * (1 - cos(pi * t / travel_seconds)) / 2, in model space. */
    float travel[3];
    float travel_seconds;
} rbk_body_info;
RBK_API rbk_status rbk_body_describe(const rbk_physics* physics, uint32_t index, rbk_body_info* info);

/* Every primitive is centred on its frame. Scale has been applied. */
typedef uint32_t rbk_shape;
enum {
    RBK_SHAPE_BOX = 0,      /* half_extents */
    RBK_SHAPE_SPHERE = 1,   /* radius */
    RBK_SHAPE_CAPSULE = 2,  /* radius, and half_height from the centre to each end's centre, along Y */
    RBK_SHAPE_CYLINDER = 3, /* radius, and half_height along Y */
    RBK_SHAPE_PLANE = 4,    /* Endless, and solid where y < 0. Only on a static body. */
    RBK_SHAPE_HULL = 5,     /* vertices, with its faces as triangles. Exact: allow for your engine's margin. */
    RBK_SHAPE_MESH = 6      /* vertices and triangles, welded. Never on a dynamic body. */
};

typedef struct rbk_collider_info {
    uint32_t size;
    rbk_shape shape;
    uint32_t body;
    uint32_t layer;
    uint32_t material;
    rbk_placement placement; /* Body from collider. */
    float half_extents[3];   /* Of a box about the collider's origin that holds it, for every shape but a plane. */
    float radius;
    float half_height;
    /* For a shape that was fitted to a mesh: how far the mesh sticks out of it, and how far it stands off the mesh. */
    float uncovered;
    float bulge;
    uint32_t vertex_count;
    uint32_t triangle_count;
    const float* vertices;     /* Three numbers each. Colliders with equal geometry have equal pointers. */
    const uint32_t* triangles; /* Three indices each, below `vertex_count`, anticlockwise from outside. */
} rbk_collider_info;
RBK_API rbk_status rbk_collider_describe(const rbk_physics* physics, uint32_t index, rbk_collider_info* info);

/* Bit n is set if `layer` collides with layer n. The matrix is symmetric. Layers that the asset does not name, up to
 * 31, collide with all; beyond that the mask is 0. */
RBK_API uint32_t rbk_physics_layer_mask(const rbk_physics* physics, uint32_t layer);
/* Two bodies that never collide, the lower index first. Bodies joined by a constraint are not listed for that. */
RBK_API rbk_status rbk_physics_ignored_pair(const rbk_physics* physics, uint32_t index, uint32_t bodies[2]);

/* How a contact behaves. */
typedef struct rbk_surface {
    float static_friction;
    float dynamic_friction;
    float bounce;
} rbk_surface;

typedef uint32_t rbk_combine;
enum { RBK_COMBINE_AVERAGE = 0, RBK_COMBINE_MINIMUM = 1, RBK_COMBINE_MULTIPLY = 2, RBK_COMBINE_MAXIMUM = 3 };

typedef struct rbk_physics_material_info {
    uint32_t size;
    rbk_surface surface;
    rbk_combine friction_combine;
    rbk_combine bounce_combine;
    uint32_t colour; /* 0xRRGGBB in sRGB, for drawing its colliders; or RBK_NONE. */
} rbk_physics_material_info;
RBK_API rbk_status rbk_physics_material_describe(const rbk_physics* physics, uint32_t index,
                                                 rbk_physics_material_info* info);
/* What to use where two materials touch, with their combine modes resolved. */
RBK_API rbk_status rbk_physics_surface(const rbk_physics* physics, uint32_t material_a, uint32_t material_b,
                                       rbk_surface* surface);

/* One degree of freedom: a position in metres with forces, or an angle with torques. It is locked if `low` equals
 * `high`, and free if they are -RBK_UNLIMITED and RBK_UNLIMITED. */
typedef struct rbk_freedom {
    float low;
    float high;
    float limit_stiffness; /* Pulls it back into its range. RBK_UNLIMITED is a hard stop. */
    float limit_damping;
    /* A spring, if either coefficient is above 0, with a force of at most `spring_force`:
     * spring_stiffness * (spring_target - position) + spring_damping * (spring_velocity - velocity). */
    float spring_stiffness;
    float spring_damping;
    float spring_target;
    float spring_velocity;
    float spring_force;
    /* A motor, if `motor_force` is above 0: it uses up to that force to hold `motor_velocity`. */
    float motor_velocity;
    float motor_force;
} rbk_freedom;

/* The freedoms always describe the constraint in full; the type says which simpler kind would do. */
typedef uint32_t rbk_constraint_type;
enum {
    RBK_CONSTRAINT_TYPE_FIXED = 0, /* All six are locked. */
    RBK_CONSTRAINT_TYPE_HINGE = 1, /* All but angular[0] are locked. */
    RBK_CONSTRAINT_TYPE_SPRING =
        2, /* All six are free, and the limits of `distance` apply: a spring, a rope or a rod. */
    /* A ball and socket. It twists about X within angular[0], and X swings inside an elliptical cone whose half angles
     * about Y and Z are angular[1].high and angular[2].high. All three ranges are symmetric, hard and undriven. */
    RBK_CONSTRAINT_TYPE_CONE = 3,
    RBK_CONSTRAINT_TYPE_CONFIGURABLE = 4 /* Each of the six on its own. The baker keeps wide ranges off angular[1]. */
};
enum { RBK_CONSTRAINT_COLLIDE = 1 }; /* Its two bodies still collide with each other. */

/* Freedoms measure frame B in frame A; an angle is positive when B has turned anticlockwise about A's axis. */
typedef struct rbk_constraint_info {
    uint32_t size;
    rbk_constraint_type type;
    uint32_t flags;  /* RBK_CONSTRAINT_COLLIDE or 0 */
    uint32_t body_a; /* The two differ. Either may be RBK_NONE for the world. */
    uint32_t body_b;
    rbk_placement frame_a; /* Body from frame; for the world, model from frame. */
    rbk_placement frame_b;
    float break_force; /* It breaks when the length of its force or torque exceeds these. */
    float break_torque;
    rbk_freedom linear[3];
    rbk_freedom angular[3];
    rbk_freedom distance; /* Between the frames' origins. Only a spring limits it, and nothing drives it. */
} rbk_constraint_info;
RBK_API rbk_status rbk_constraint_describe(const rbk_physics* physics, uint32_t index, rbk_constraint_info* info);

/* The tuning of a character controller. Up is +Y. */
typedef struct rbk_character_info {
    uint32_t size;
    uint32_t body; /* One upright capsule, without friction, rotation or sleep. It has the character's name. */
    float radius;
    float height;          /* From sole to crown. */
    float max_slope;       /* The steepest ground that it can stand on. */
    float step_height;     /* The tallest ledge that it walks up. */
    float snap_distance;   /* How far it reaches down to stay on the ground. */
    float speed;           /* Of walking. */
    float air_control;     /* 0 to 1: how much of its steering it keeps in the air. */
    float jump_speed;      /* Upwards, as it leaves the ground or a wall. */
    float jump_cut;        /* Multiplies its upward speed when a jump is released early. */
    float wall_jump_speed; /* Away from the wall; 0 if it cannot jump off walls. */
} rbk_character_info;
RBK_API rbk_status rbk_character_describe(const rbk_physics* physics, uint32_t index, rbk_character_info* info);

/* From animation to physics: where each body is in the pose whose model matrices are `model` (rbk_local_to_model).
 * A body without a joint gets its starting placement. `model` needs one element a joint, and `bodies` one a body. */
RBK_API rbk_status rbk_physics_place_bodies(const rbk_physics* physics, const rbk_matrix* model,
                                            uint32_t joint_capacity, rbk_placement* bodies, uint32_t body_capacity);

/* From physics to animation: moves the joints of kinematic and dynamic bodies to follow `bodies`, which are in model
 * space. `pose` comes in as the pose that all other joints keep, and its scales are kept too. `model` receives the
 * model matrices of the result, ready for skinning. Both need one element a joint, and `bodies` one a body. */
RBK_API rbk_status rbk_physics_pose_joints(const rbk_physics* physics, const rbk_placement* bodies,
                                           uint32_t body_capacity, rbk_transform* pose, rbk_matrix* model,
                                           uint32_t joint_capacity);

#endif
