// Between the tool's double-precision values and the runtime's.
#pragma once

#include "formats/base/math.h"
#include "rbk/core.h"

namespace rigbake {

inline Vec3 to_vec3(const float* v) { return {v[0], v[1], v[2]}; }
inline Quat to_quat(const float* q) { return {q[0], q[1], q[2], q[3]}; }

inline void store_floats(float* out, Vec3 v) {
    for (size_t axis = 0; axis < 3; ++axis) out[axis] = narrow(v[axis]);
}

inline void store_floats(float* out, Quat q) {
    store_floats(out, Vec3{q.x, q.y, q.z});
    out[3] = narrow(q.w);
}

inline Transform from_runtime(const rbk_transform& t) {
    return {to_vec3(t.translation), to_quat(t.rotation), to_vec3(t.scale)};
}

inline rbk_transform to_runtime(const Transform& t) {
    rbk_transform result;
    store_floats(result.rotation, t.rotation);
    store_floats(result.translation, t.translation);
    store_floats(result.scale, t.scale);
    return result;
}

inline Affine from_runtime(const rbk_matrix& m) {
    const auto column = [&](size_t c) { return Vec3{m.rows[0][c], m.rows[1][c], m.rows[2][c]}; };
    return {column(0), column(1), column(2), column(3)};
}

inline rbk_matrix to_runtime(const Affine& m) {
    rbk_matrix result;
    for (size_t row = 0; row < 3; ++row) {
        store_floats(result.rows[row], Vec3{m.x[row], m.y[row], m.z[row]});
        result.rows[row][3] = narrow(m.origin[row]);
    }
    return result;
}

}  // namespace rigbake
