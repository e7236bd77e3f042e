/* Inverse kinematics. Each call edits a local pose, which needs one element a joint, so make them between sampling and
 * rbk_local_to_model. Points and directions are in model space unless a comment says otherwise, and their numbers must
 * be within 1e15. Weights are clamped to 0 to 1, and at 0 nothing changes; nor does it below a joint scaled to zero.
 * The joints that are turned must be scaled evenly, or the result is only near. */
#ifndef RBK_IK_H
#define RBK_IK_H

#include "core.h"

/* A limb. `middle` lies below `upper`, and `end` below `middle`; twist joints may stand between. */
typedef struct rbk_limb {
    uint32_t upper, middle, end;
} rbk_limb;

typedef struct rbk_two_bone_job {
    uint32_t size;
    rbk_limb limb;
    float target[3];
    float weight;      /* How far `end` goes from where it is to the target. */
    float pole[3];     /* A point on the side that the knee or elbow should face. */
    float pole_weight; /* At 0 the limb bends as the pose has it, and the pole serves only if it is straight. */
    /* The share of the limb's length L over which it eases into straightness, so that it does not snap. With
     * s = softness * L, a target at a distance d above L - s gives a reach of L - s * s / (d - L + 2 * s). */
    float softness;
} rbk_two_bone_job;

/* Turns `upper` and `middle` to bring `end` to the target, or as near as the bones' lengths let it. `missed`, which may
 * be null, gets the distance that is left. */
RBK_API rbk_status rbk_ik_two_bone(const rbk_asset* asset, const rbk_two_bone_job* job, rbk_transform* pose,
                                   uint32_t capacity, float* missed);

typedef struct rbk_aim_job {
    uint32_t size;
    uint32_t joint;       /* The one that aims, such as the head. */
    uint32_t joint_count; /* It and its nearest ancestors share the turn evenly: 1 for it alone. */
    float axis[3];        /* The line that is aimed, in the joint's own space: its direction, */
    float origin[3];      /* and its start, such as the eyes or a muzzle. */
    float target[3];
    float weight; /* The share of the turn that is made. */
    float limit;  /* The largest turn, in radians; 0 for any. */
} rbk_aim_job;

/* Turns the joints, each the shortest way, until the line passes through the target. */
RBK_API rbk_status rbk_ik_aim(const rbk_asset* asset, const rbk_aim_job* job, rbk_transform* pose, uint32_t capacity);

typedef struct rbk_foot {
    rbk_limb leg;    /* It ends at the ankle. */
    float ground[3]; /* A point of the ground beneath the ankle, as a ray cast gives it, */
    float normal[3]; /* and the normal there. Ground that is steeper than 80 degrees counts as level. */
    float knee[3];   /* The direction in which a straight leg bends; zeros for +Z. */
    float weight;
} rbk_foot;

enum { RBK_MAX_FEET = 16 };

typedef struct rbk_feet_job {
    uint32_t size;
    uint32_t pelvis; /* It moves up or down with the lowest foot, so that every leg reaches. RBK_NONE for none. */
    const rbk_foot* feet;
    uint32_t foot_count;
    float max_step; /* The furthest that a foot is moved; 0 for any distance. */
} rbk_feet_job;

/* Fits a pose that was made for level ground at height 0 to other ground. Each ankle moves straight up or down, until
 * it is as far from its ground as it was from the level, and tilts with it. So a foot in mid-swing stays in the air. */
RBK_API rbk_status rbk_ik_plant_feet(const rbk_asset* asset, const rbk_feet_job* job, rbk_transform* pose,
                                     uint32_t capacity);

#endif
