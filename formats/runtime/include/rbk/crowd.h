/* Instanced crowds: every clip's skinning matrices in one texture, which shaders/crowd.glsl plays with no work on the
 * CPU. Only a file that was baked with `--crowd` has it; without it each call gives RBK_ERROR_NOT_FOUND. */
#ifndef RBK_CROWD_H
#define RBK_CROWD_H

#include "mesh.h"

#define RBK_CROWD RBK_KIND('C', 'R', 'W', 'D')

typedef struct rbk_crowd_info {
    uint32_t size;
    uint32_t width; /* In texels. */
    uint32_t height;
    uint32_t component_size; /* 2 bytes for RGBA16F, or 4 for RGBA32F. */
    uint32_t column_count;   /* Matrices in one frame, of three texels each. */
    uint32_t byte_count;
    const void* bytes; /* Row after row, with no gaps. */
} rbk_crowd_info;
RBK_API rbk_status rbk_crowd_describe(const rbk_asset* asset, rbk_crowd_info* info);

/* Errors are the metres between a vertex from the texture and the same from rbk_mesh_skin, at any level. */
typedef struct rbk_crowd_clip {
    uint32_t size;
    uint32_t first_frame;
    uint32_t frame_count; /* Evenly spaced, from the clip's start to its end. */
    float frame_error;    /* The worst at those frames, which comes of rounding alone. */
    float worst_error;    /* The worst found at any time. */
    float worst_seconds;
} rbk_crowd_clip;
/* `clip` is an index among the asset's clips. */
RBK_API rbk_status rbk_crowd_clip_describe(const rbk_asset* asset, uint32_t clip, rbk_crowd_clip* info);

/* The column of each matrix of a draw's palette, and then zeros: the shader's `rbk_columns`. They never change. */
RBK_API rbk_status rbk_crowd_columns(const rbk_mesh* mesh, uint32_t level, uint32_t draw,
                                     int32_t columns[RBK_MAX_PALETTE]);

/* One element of the instance buffer, for all meshes and levels. */
typedef struct rbk_crowd_instance {
    rbk_matrix world_from_model;
    float frames[3]; /* The clip's first frame, how many follow it, and the rbk_wrap. */
    float clock[2];  /* The frames since that first one are clock[0] + clock[1] * rbk_seconds, before wrapping. */
} rbk_crowd_instance;
/* Sets `frames` and `clock`, so that the instance shows `clip` at the time `seconds + speed * rbk_seconds`, where the
 * last is the shader's uniform. Both numbers must be finite, and may be zero or negative. */
RBK_API rbk_status rbk_crowd_play(const rbk_asset* asset, uint32_t clip, double seconds, double speed, rbk_wrap wrap,
                                  rbk_crowd_instance* instance);

#endif
