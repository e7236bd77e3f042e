// Frames that neither scale nor shear.
#pragma once

#include "formats/base/math.h"

namespace rigbake {

/// Rotate, then translate.
struct Rigid {
    Quat rotation;
    Vec3 position;
};

constexpr Vec3 operator*(const Rigid& frame, Vec3 point) { return rotate(frame.rotation, point) + frame.position; }
constexpr Rigid operator*(const Rigid& a, const Rigid& b) { return {a.rotation * b.rotation, a * b.position}; }
constexpr Rigid inverted(const Rigid& frame) {
    return {conjugate(frame.rotation), -rotate(conjugate(frame.rotation), frame.position)};
}
/// What is left of a matrix without its scale and shear.
inline Rigid rigid_part(const Affine& matrix) { return {decompose(matrix).rotation, matrix.origin}; }
constexpr Affine matrix_of(const Rigid& frame) { return to_affine({frame.position, frame.rotation}); }
constexpr Vec3 unit_axis(size_t axis) { return {axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0}; }

}  // namespace rigbake
