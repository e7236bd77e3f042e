// Affine matrices, for code outside the kernels.
#pragma once

#include "file.h"
#include "scalar_math.h"

namespace rbk::detail {

inline constexpr rbk_matrix kIdentityMatrix{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

constexpr Vec3 matrix_column(const rbk_matrix& m, uint32_t c) { return {m.rows[0][c], m.rows[1][c], m.rows[2][c]}; }
constexpr Vec3 origin_of(const rbk_matrix& m) { return matrix_column(m, 3); }
constexpr void set_matrix_column(rbk_matrix& m, uint32_t c, Vec3 v) {
    m.rows[0][c] = v.x, m.rows[1][c] = v.y, m.rows[2][c] = v.z;
}
constexpr Vec3 turn_by_matrix(const rbk_matrix& m, Vec3 v) {
    return {dot(load3(m.rows[0]), v), dot(load3(m.rows[1]), v), dot(load3(m.rows[2]), v)};
}
constexpr Vec3 place_by_matrix(const rbk_matrix& m, Vec3 point) { return turn_by_matrix(m, point) + origin_of(m); }

rbk_matrix matrix_of(const rbk_transform& transform);
rbk_matrix product(const rbk_matrix& outer, const rbk_matrix& inner);
/// False, with nothing written, if there is no inverse.
bool invert(const rbk_matrix& matrix, rbk_matrix& inverse);

/// From the space of `joint` to that of `ancestor`, which must be it or lie above it. RBK_NONE stands for the model.
rbk_matrix ancestor_from_joint(const rbk_asset& asset, const rbk_transform* pose, uint32_t ancestor, uint32_t joint);

}  // namespace rbk::detail
