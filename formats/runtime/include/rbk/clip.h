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
