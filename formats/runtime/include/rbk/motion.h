/* What a clip carries besides its poses: root motion, events, and the base of an additive clip.
 * Times here are not wrapped by the caller: 2.5 durations with RBK_WRAP_LOOP is half-way through the third lap. */
#ifndef RBK_MOTION_H
#define RBK_MOTION_H

#include "clip.h"

/* A move of the whole character: a point p of the model goes to `translation` plus p turned about Y by `yaw`. */
typedef struct rbk_motion {
    double translation[3];
    double yaw; /* Anticlockwise seen from above. Whole turns are kept. */
} rbk_motion;

/* Moves `place` on by `step`, which is in the axes of `place`. A zeroed motion is the origin. */
RBK_API void rbk_motion_append(rbk_motion* place, const rbk_motion* step);
RBK_API void rbk_motion_matrix(const rbk_motion* place, rbk_matrix* world_from_model);

typedef struct rbk_playback_info {
    uint32_t size;
    rbk_wrap wrap;       /* RBK_WRAP_LOOP for a clip that was declared a loop, or else RBK_WRAP_CLAMP. */
    uint32_t closed;     /* 1 if the bake made its two ends equal. */
    float seam;          /* For a loop: how far the worst joint ends from where it began, root motion aside. */
    uint32_t root_joint; /* The joint that the root motion follows; RBK_NONE without root motion. */
    uint32_t event_count;
    uint32_t additive;  /* 1 for an additive clip. */
    uint32_t base_clip; /* Its base is this clip of the same file at `base_seconds`, or the rest pose for RBK_NONE. */
    double base_seconds;
} rbk_playback_info;
RBK_API rbk_status rbk_playback_describe(const rbk_clip* clip, rbk_playback_info* info);

/* How the character moves between two times, in its own axes at `from`. `to` may be the earlier, and any number of
 * loop ends may lie between. The motion from 0 to t, applied to the pose at t, gives the clip as it was authored.
 * Zero for a clip without root motion. */
RBK_API rbk_status rbk_clip_root_motion(const rbk_clip* clip, double from, double to, rbk_wrap wrap,
                                        rbk_motion* motion);

typedef struct rbk_event {
    const char* name; /* Inside the clip's file. */
    double seconds;   /* Its time in the clip. */
    double after;     /* How far into the step or interval it happened, in seconds. */
    uint32_t clip;    /* The clip's index in its file; in a player, for rbk_tree_name. */
    uint32_t marker;  /* 1 for a sync marker, such as a foot contact. */
    float weight;     /* The clip's share of the pose; 1 outside a mixer. */
    uint32_t layer;   /* In a tree; otherwise 0. */
} rbk_event;

/* A clip's events are numbered in order of time, and its markers follow them. */
RBK_API rbk_status rbk_clip_event(const rbk_clip* clip, uint32_t index, rbk_event* event);

/* What one step of time brought. Set the first three fields; a call fills in the rest. */
typedef struct rbk_step {
    uint32_t size;
    uint32_t event_capacity;
    rbk_event* events; /* In the order that they happened. May be null if the capacity is 0. */
    rbk_motion motion;
    uint32_t event_count;   /* How many were written. */
    uint32_t events_missed; /* How many later ones found no room. */
} rbk_step;

/* The root motion and the events between two times. An event at `from` is included and one at `to` is not, unless a
 * clamped clip ends there; so intervals that share their ends report each event once. */
RBK_API rbk_status rbk_clip_step(const rbk_clip* clip, double from, double to, rbk_wrap wrap, rbk_step* step);

/* The base of an additive clip, for rbk_blend_difference; the rest pose for any other clip. It never changes, so keep
 * it. rbk_clip_sample gives an additive clip as it was authored, which is base plus additive. */
RBK_API rbk_status rbk_clip_sample_base(const rbk_clip* clip, rbk_transform* pose, uint32_t capacity);

/* rbk_clip_get for a clip of another file, `library`, that is to play on `character`. RBK_ERROR_SKELETON if the two
 * were baked for different skeletons; rbk/library.h binds those by name. */
RBK_API rbk_status rbk_clip_bind(const rbk_asset* character, const rbk_asset* library, uint32_t index, rbk_clip* clip);

#endif
