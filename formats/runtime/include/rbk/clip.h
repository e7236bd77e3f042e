/* Sampling clips, and turning a pose into matrices. */
#ifndef RBK_CLIP_H
#define RBK_CLIP_H

#include "core.h"

#define RBK_CLIP RBK_KIND('C', 'L', 'I', 'P')

typedef struct rbk_clip {
    rbk_private private_;
} rbk_clip;

RBK_API rbk_status rbk_clip_get(const rbk_asset* asset, uint32_t index, rbk_clip* clip);
RBK_API double rbk_clip_duration(const rbk_clip* clip);

/* What the baker stored and measured. Errors are distances in model space, between the source and this clip. */
typedef struct rbk_clip_info {
    uint32_t size;
    uint32_t frame_count;
    uint64_t byte_count;
    uint64_t raw_byte_count; /* The same frames as float32: 40 bytes a joint and 4 a morph. */
    float bound;             /* The error that was verified: the tolerance, unless float32 could not hold that. */
    float worst_error;
    float worst_seconds;
    uint32_t worst_joint;   /* For a vertex, the joint that moves it most. RBK_NONE if nothing is in error. */
    float resampling_error; /* What baking at another rate cost, apart from `worst_error`; otherwise 0. */
    uint32_t closed;        /* 1 if the two ends give the same bits because the clip was made a closed loop. */
} rbk_clip_info;
RBK_API rbk_status rbk_clip_describe(const rbk_clip* clip, rbk_clip_info* info);
/* The time of a stored frame; past the last one, the duration. Two frames at one time are a jump. */
RBK_API double rbk_clip_frame_time(const rbk_clip* clip, uint32_t frame);

/* Writes the local pose at `seconds`, clamped to the clip; NaN counts as zero. To loop, pass the time through
 * rbk_wrap_value. `pose` needs one element a joint. Times may come in any order. */
RBK_API rbk_status rbk_clip_sample(const rbk_clip* clip, double seconds, rbk_transform* pose, uint32_t capacity);
/* The same bits for one joint alone. */
RBK_API rbk_status rbk_clip_sample_joint(const rbk_clip* clip, double seconds, uint32_t joint, rbk_transform* local);
/* `weights` needs one element a morph. */
RBK_API rbk_status rbk_clip_sample_morphs(const rbk_clip* clip, double seconds, float* weights, uint32_t capacity);

/* Model-from-joint matrices for a local pose. Both arrays need one element a joint. */
RBK_API rbk_status rbk_local_to_model(const rbk_asset* asset, const rbk_transform* pose, rbk_matrix* model,
                                      uint32_t capacity);

#endif
