/* Palettes for many characters in one call. */
#ifndef RBK_BATCH_H
#define RBK_BATCH_H

#include "mesh.h"

/* Characters are taken this many at a time, side by side. Any that are left over go one by one, which is slower. */
enum { RBK_BATCH = 16 };

/* Gives the bits of rbk_local_to_model, and then of rbk_mesh_palette for each mesh, for `count` characters.
 * - `meshes` are one or more of one asset; otherwise RBK_ERROR_ARGUMENT or RBK_ERROR_SKELETON.
 * - `poses` holds `count` local poses, one after another, each with one element a joint.
 * - `palettes` gets the first character's palettes in the order of `meshes`, then the second's, and so on. It needs
 *   `count` times the sum of their `palette_count`.
 * - `scratch` is working space, and needs RBK_BATCH * (joints + 1) elements.
 * It is quickest to sample RBK_BATCH poses and pass them on at once, while they are in the cache. */
RBK_API rbk_status rbk_batch_palettes(const rbk_mesh* meshes, uint32_t mesh_count, uint32_t level,
                                      const rbk_transform* poses, uint32_t count, rbk_matrix* palettes,
                                      uint32_t capacity, rbk_matrix* scratch, uint32_t scratch_capacity);

#endif
