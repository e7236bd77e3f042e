#include "matrix.h"

#include "../include/rbk/matrix.h"

namespace rbk::detail {

rbk_matrix matrix_of(const rbk_transform& transform) {
    const Quat turn = load4(transform.rotation);
    rbk_matrix matrix;
    for (uint32_t c = 0; c < 3; ++c) {
        set_matrix_column(matrix, c, rotate(turn, matrix_column(kIdentityMatrix, c)) * transform.scale[c]);
    }
    set_matrix_column(matrix, 3, load3(transform.translation));
    return matrix;
}

rbk_matrix product(const rbk_matrix& outer, const rbk_matrix& inner) {
    rbk_matrix matrix;
    for (uint32_t c = 0; c < 3; ++c) set_matrix_column(matrix, c, turn_by_matrix(outer, matrix_column(inner, c)));
    set_matrix_column(matrix, 3, place_by_matrix(outer, origin_of(inner)));
    return matrix;
}

bool invert(const rbk_matrix& matrix, rbk_matrix& inverse) {
    const Vec3 axes[] = {matrix_column(matrix, 0), matrix_column(matrix, 1), matrix_column(matrix, 2)};
    const float determinant = dot(axes[0], cross(axes[1], axes[2]));
    if (determinant == 0 || !is_finite(determinant)) return false;
    rbk_matrix found;
    for (uint32_t r = 0; r < 3; ++r) {
        const Vec3 row = cross(axes[(r + 1) % 3], axes[(r + 2) % 3]) * (1 / determinant);
        store(found.rows[r], row);
        found.rows[r][3] = 0 - dot(row, origin_of(matrix));
        if (!is_finite(found.rows[r][3])) return false;
    }
    inverse = found;
    return true;
}

rbk_matrix ancestor_from_joint(const rbk_asset& asset, const rbk_transform* pose, uint32_t ancestor, uint32_t joint) {
    rbk_matrix matrix = kIdentityMatrix;
    for (; joint != ancestor; joint = rbk_joint_parent(&asset, joint)) matrix = product(matrix_of(pose[joint]), matrix);
    return matrix;
}

}  // namespace rbk::detail

using namespace rbk::detail;

void rbk_transform_matrix(const rbk_transform* transform, rbk_matrix* matrix) { *matrix = matrix_of(*transform); }

void rbk_matrix_multiply(const rbk_matrix* outer, const rbk_matrix* inner, rbk_matrix* product) {
    *product = rbk::detail::product(*outer, *inner);
}

rbk_status rbk_matrix_invert(const rbk_matrix* matrix, rbk_matrix* inverse) {
    return invert(*matrix, *inverse) ? RBK_OK : RBK_ERROR_ARGUMENT;
}

void rbk_matrix_point(const rbk_matrix* matrix, const float* point, float* result) {
    store(result, place_by_matrix(*matrix, load3(point)));
}

void rbk_matrix_vector(const rbk_matrix* matrix, const float* vector, float* result) {
    store(result, turn_by_matrix(*matrix, load3(vector)));
}

rbk_status rbk_joint_matrix(const rbk_asset* asset, const rbk_transform* pose, uint32_t count, uint32_t joint,
                            rbk_matrix* model) {
    if (count < joint_count(asset->private_)) return RBK_ERROR_CAPACITY;
    if (joint >= joint_count(asset->private_)) return RBK_ERROR_ARGUMENT;
    *model = ancestor_from_joint(*asset, pose, RBK_NONE, joint);
    return RBK_OK;
}
