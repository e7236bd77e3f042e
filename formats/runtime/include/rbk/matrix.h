/* The arithmetic that puts a prop on a socket, or brings a point of the world into a model's space.
 * A result may be one of the inputs. */
#ifndef RBK_MATRIX_H
#define RBK_MATRIX_H

#include "core.h"

RBK_API void rbk_transform_matrix(const rbk_transform* transform, rbk_matrix* matrix);
/* `inner`, then `outer`: world_from_model times model_from_joint is world_from_joint. */
RBK_API void rbk_matrix_multiply(const rbk_matrix* outer, const rbk_matrix* inner, rbk_matrix* product);
/* RBK_ERROR_ARGUMENT if it has no inverse. */
RBK_API rbk_status rbk_matrix_invert(const rbk_matrix* matrix, rbk_matrix* inverse);
/* A vector is turned and scaled, and a point is moved too. Each is three floats. */
RBK_API void rbk_matrix_point(const rbk_matrix* matrix, const float* point, float* result);
RBK_API void rbk_matrix_vector(const rbk_matrix* matrix, const float* vector, float* result);

/* The model-from-joint matrix of one joint, from it and its ancestors alone. It agrees with rbk_local_to_model up to
 * rounding. `pose` has `count` elements, one a joint. */
RBK_API rbk_status rbk_joint_matrix(const rbk_asset* asset, const rbk_transform* pose, uint32_t count, uint32_t joint,
                                    rbk_matrix* model);

#endif
