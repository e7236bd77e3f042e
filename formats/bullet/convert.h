// Between the interface's values and Bullet's.
#pragma once

#include <LinearMath/btTransform.h>

#include <cmath>
#include <initializer_list>

#include "rbk/bullet.hpp"

namespace rbk::bullet {

inline btVector3 to_bullet(const float* v) { return {v[0], v[1], v[2]}; }
inline btVector3 to_bullet(Vector v) { return {v.x, v.y, v.z}; }
inline btTransform to_bullet(const rbk_placement& p) {
    const btQuaternion rotation(p.rotation[0], p.rotation[1], p.rotation[2], p.rotation[3]);
    return btTransform(rotation.normalized(), to_bullet(p.position));
}

inline Vector from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
inline rbk_placement from_bullet(const btTransform& t) {
    const btQuaternion q = t.getRotation();
    return {{q.x(), q.y(), q.z(), q.w()}, {t.getOrigin().x(), t.getOrigin().y(), t.getOrigin().z()}};
}

inline btVector3 zero_vector() { return {0, 0, 0}; }
inline btVector3 up_vector() { return {0, 1, 0}; }
inline btVector3 level_part(const btVector3& v) { return {v.x(), 0, v.z()}; }

/// Finite, and small enough that Bullet can square it.
inline bool is_usable(float number) { return std::fabs(number) <= 1e18f; }
inline bool is_usable(const btVector3& v) { return is_usable(v.x()) && is_usable(v.y()) && is_usable(v.z()); }
inline bool is_usable(Vector v) { return is_usable(to_bullet(v)); }
inline bool is_usable(const rbk_placement& p) {
    const float length2 = to_bullet(p.rotation).length2() + p.rotation[3] * p.rotation[3];
    return is_usable(to_bullet(p.position)) && length2 > 0.5f && length2 < 2;
}
inline bool are_sizes(std::initializer_list<float> numbers) {
    bool all = true;
    for (const float number : numbers) all = all && number >= 0 && std::isfinite(number);
    return all;
}

}  // namespace rbk::bullet
