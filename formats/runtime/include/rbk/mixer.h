/* A mixer plays one clip after another on a character, with cross-fades. For layers, use a mixer for each.
 *
 * It lives in memory of the caller's, needs no closing, and holds no pointer into itself: a copy of its bytes is a
 * snapshot, for rollback. One thread at a time may use it. */
#ifndef RBK_MIXER_H
#define RBK_MIXER_H

#include "motion.h"

typedef struct rbk_mixer rbk_mixer;

RBK_API size_t rbk_mixer_size(const rbk_asset* character);
/* `memory` must be aligned to RBK_ALIGNMENT; `*mixer` becomes that address. The mixer starts with nothing playing. */
RBK_API rbk_status rbk_mixer_create(const rbk_asset* character, void* memory, size_t size, rbk_mixer** mixer);

/* The share of the new clip, when a part u of a fade has passed. */
typedef uint32_t rbk_ease;
enum {
    RBK_EASE_SMOOTH = 0, /* u * u * (3 - 2 * u) */
    RBK_EASE_LINEAR = 1,
    RBK_EASE_IN = 2, /* u * u */
    RBK_EASE_OUT = 3 /* u * (2 - u) */
};

/* Makes `clip` the current clip, at time 0 and speed 1, and fades to it from whatever shows now, a fade included. The
 * pose does not jump, however often fades are interrupted. The clip may be from another file, whose bytes must then
 * live for as long as rbk_mixer_uses says; RBK_ERROR_SKELETON if it was baked for another skeleton. */
RBK_API rbk_status rbk_mixer_play(rbk_mixer* mixer, const rbk_clip* clip, rbk_wrap wrap, double fade_seconds,
                                  rbk_ease ease);
/* Fades to nothing, which leaves the pose beneath. */
RBK_API rbk_status rbk_mixer_stop(rbk_mixer* mixer, double fade_seconds, rbk_ease ease);
/* While `paused` is not 0, time stands still for every clip and fade. */
RBK_API void rbk_mixer_pause(rbk_mixer* mixer, uint32_t paused);
/* These two act on the current clip; RBK_ERROR_NOT_FOUND if there is none. A seek brings no events and no root motion.
 * A negative speed plays backwards. */
RBK_API rbk_status rbk_mixer_seek(rbk_mixer* mixer, double seconds);
RBK_API rbk_status rbk_mixer_set_speed(rbk_mixer* mixer, double speed);

/* Lets `seconds` pass, from 0 to 1e9. `step`, which may be null, gets the blended root motion and the
 * events of every clip that shows. Each event comes once each time that it is passed, however time is cut up. */
RBK_API rbk_status rbk_mixer_advance(rbk_mixer* mixer, double seconds, rbk_step* step);

/* The caller's buffers for one character. `morphs` may be null, to leave morph weights out. */
typedef struct rbk_pose_buffers {
    rbk_transform* joints;
    float* morphs;
    uint32_t joint_capacity;
    uint32_t morph_capacity;
} rbk_pose_buffers;

/* Writes the pose and morph weights, over the rest pose. */
RBK_API rbk_status rbk_mixer_sample(rbk_mixer* mixer, const rbk_pose_buffers* pose);
/* Lays them over what the buffers hold: ordinary clips replace it and additive ones add to it, by `weight` (clamped to
 * 0 to 1) times `mask`, which may be null. A morph takes the mask's weight for its joint. */
RBK_API rbk_status rbk_mixer_layer(rbk_mixer* mixer, float weight, const float* mask, const rbk_pose_buffers* pose);

/* A clip that takes part in the pose. */
typedef struct rbk_playing {
    double seconds; /* Its time, wrapped. */
    uint32_t clip;  /* Its index in its file; in a player, for rbk_tree_name. */
    float weight;
    uint32_t finished; /* 1 if it is clamped and has run to its end. */
    uint32_t layer;    /* In a tree; otherwise 0. */
} rbk_playing;

/* Returns how many there are and writes those that fit, the current clip first. `playing` may be null if `capacity`
 * is 0. */
RBK_API uint32_t rbk_mixer_playing(const rbk_mixer* mixer, rbk_playing* playing, uint32_t capacity);
/* 1 while the mixer needs the bytes of `asset`. */
RBK_API uint32_t rbk_mixer_uses(const rbk_mixer* mixer, const rbk_asset* asset);

#endif
