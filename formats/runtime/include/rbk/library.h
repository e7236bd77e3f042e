/* One character from several files: clips and trees from a library, and meshes from parts.
 *
 * Joints and morphs are paired by name. Those that are left are paired without their namespace and letter case, so
 * "mixamorig:Hips" finds "hips". What is made here lives in memory of the caller's, aligned to RBK_ALIGNMENT, needs no
 * closing, and may be read by any number of threads. It needs the bytes of both files. */
#ifndef RBK_LIBRARY_H
#define RBK_LIBRARY_H

#include "blend.h"
#include "tree.h"

/* Lets everything in a library play on one character, and on any other with the same rbk_skeleton_hash. */
typedef struct rbk_binding rbk_binding;

typedef struct rbk_binding_info {
    uint32_t size;
    uint32_t joint_count;    /* How many were paired. */
    uint32_t morph_count;    /* Likewise. */
    uint32_t skipped_tracks; /* The joints and morphs that some clip moves, and that the character lacks. */
    uint32_t refused_joint;  /* The character's first bone whose parents disagree, or RBK_NONE. */
} rbk_binding_info;

RBK_API size_t rbk_binding_size(const rbk_asset* character, const rbk_asset* library);
/* `*binding` becomes the address `memory`. Joints and morphs that the library lacks rest. A bone's length, a scale or a
 * morph weight that no clip of the library changes stays the character's own.
 *
 * RBK_ERROR_SKELETON if nothing would play, or if a bone's parents disagree. Still joints that only one file has may
 * stand above a bone, so long as they leave it in the same place. `info`, which may be null, is filled in for this
 * error too, and `memory` is spoilt by it. */
RBK_API rbk_status rbk_binding_create(const rbk_asset* character, const rbk_asset* library, void* memory, size_t size,
                                      rbk_binding** binding, rbk_binding_info* info);
/* The character's RBK_JOINT or RBK_MORPH for the library's `index`, or RBK_NONE. */
RBK_API uint32_t rbk_binding_partner(const rbk_binding* binding, rbk_kind kind, uint32_t index);

/* As rbk_clip_get, rbk_tree_get and rbk_mask_weights on the library, but every call then takes and gives the
 * character's joints and morphs. The binding must stay where it is for as long as the results are used. */
RBK_API rbk_status rbk_binding_clip(const rbk_binding* binding, uint32_t index, rbk_clip* clip);
RBK_API rbk_status rbk_binding_tree(const rbk_binding* binding, uint32_t index, rbk_tree* tree);
RBK_API const float* rbk_binding_mask(const rbk_binding* binding, uint32_t mask);

/* rbk_player_create for a tree that names clips of other files. Each is taken from the first of `bindings` that has it;
 * RBK_ERROR_NOT_FOUND if none has, and RBK_ERROR_SKELETON if one was made for another character. */
RBK_API rbk_status rbk_player_create_bound(const rbk_tree* tree, const rbk_binding* const* bindings, uint32_t count,
                                           void* memory, size_t size, rbk_player** player);

/* Lets the meshes of another file, such as a shirt or a hat, follow a body. */
typedef struct rbk_part rbk_part;

RBK_API size_t rbk_part_size(const rbk_asset* body, const rbk_asset* file);
/* `*part` becomes the address `memory`. `file` needs only the joints that it uses, and may have others of its own.
 * RBK_ERROR_SKELETON, which spoils `memory`, if the two share no joint. */
RBK_API rbk_status rbk_part_create(const rbk_asset* body, const rbk_asset* file, void* memory, size_t size,
                                   rbk_part** part);
/* The part's model matrices, for rbk_mesh_palette, from the body's. Its own joints hang from those as `own_pose` says,
 * which has an element for each joint of the part; if that is null, they rest. */
RBK_API rbk_status rbk_part_to_model(const rbk_part* part, const rbk_matrix* body_model, uint32_t body_count,
                                     const rbk_transform* own_pose, rbk_matrix* model, uint32_t capacity);
/* The part's morph weights from the body's. Those that the body lacks rest. */
RBK_API rbk_status rbk_part_morphs(const rbk_part* part, const float* body_weights, uint32_t body_count, float* weights,
                                   uint32_t capacity);

#endif
