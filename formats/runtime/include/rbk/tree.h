/* Blend trees: layers of states, each state a clip or a blend of clips, driven by parameters.
 *
 * A player runs one tree for one character. Like a mixer it lives in memory of the caller's, may be copied byte by
 * byte, and serves one thread at a time. */
#ifndef RBK_TREE_H
#define RBK_TREE_H

#include "mixer.h"

#define RBK_TREE RBK_KIND('T', 'R', 'E', 'E')

typedef struct rbk_tree {
    rbk_private private_;
} rbk_tree;

RBK_API rbk_status rbk_tree_get(const rbk_asset* asset, uint32_t index, rbk_tree* tree);

/* The named parts of a tree, each numbered from 0. States are numbered through all layers. RBK_CLIP serves too:
 * the clips of the tree's file, and then those that it names in libraries. */
#define RBK_PARAMETER RBK_KIND('P', 'A', 'R', 'M')
#define RBK_LAYER RBK_KIND('L', 'A', 'Y', 'R')
#define RBK_STATE RBK_KIND('S', 'T', 'A', 'T')
RBK_API uint32_t rbk_tree_count(const rbk_tree* tree, rbk_kind kind);
/* Null, and RBK_NONE, if there is no such part. */
RBK_API const char* rbk_tree_name(const rbk_tree* tree, rbk_kind kind, uint32_t index);
RBK_API uint32_t rbk_tree_find(const rbk_tree* tree, rbk_kind kind, const char* name);

typedef struct rbk_parameter_info {
    uint32_t size;
    uint32_t trigger; /* 1 if a transition that it causes sets it back to 0. */
    float initial;
    float low, high; /* The range in which it makes a difference, for a slider. Values outside it are allowed. */
} rbk_parameter_info;
RBK_API rbk_status rbk_parameter_describe(const rbk_tree* tree, uint32_t parameter, rbk_parameter_info* info);

typedef struct rbk_player rbk_player;

RBK_API size_t rbk_player_size(const rbk_tree* tree);
/* `memory` must be aligned to RBK_ALIGNMENT; `*player` becomes that address. Each layer starts in its first state.
 * RBK_ERROR_NOT_FOUND for a tree that names clips of a library, which needs rbk_player_create_bound. */
RBK_API rbk_status rbk_player_create(const rbk_tree* tree, void* memory, size_t size, rbk_player** player);

/* `value` must be finite. Blends follow at once, and transitions at the next advance. */
RBK_API rbk_status rbk_player_set_parameter(rbk_player* player, uint32_t parameter, float value);
/* 0 if there is no such parameter. */
RBK_API float rbk_player_parameter(const rbk_player* player, uint32_t parameter);
/* Fades the state's layer to it, whatever the transitions say. */
RBK_API rbk_status rbk_player_enter(rbk_player* player, uint32_t state, double fade_seconds, rbk_ease ease);
/* The state that a layer is in or is fading to; RBK_NONE if there is no such layer. */
RBK_API uint32_t rbk_player_state(const rbk_player* player, uint32_t layer);

/* As rbk_mixer_advance, taking the transitions that fall due. Clips that are kept in step pass their markers together,
 * and only the heaviest reports them. */
RBK_API rbk_status rbk_player_advance(rbk_player* player, double seconds, rbk_step* step);
RBK_API rbk_status rbk_player_sample(rbk_player* player, const rbk_pose_buffers* pose);
/* As rbk_mixer_playing, layer by layer. */
RBK_API uint32_t rbk_player_playing(const rbk_player* player, rbk_playing* playing, uint32_t capacity);

#endif
