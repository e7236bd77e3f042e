// A frame says how a part of a body lies, whatever axes its joint happens to have. Two rigs match when their frames do.
//
//     trunk, head, foot   X to the left, Z forwards
//     limb bone           X along the bone, Z along the hinge of the elbow or knee
//     hand, finger        X along it, Z towards the thumb
#pragma once

#include <span>
#include <vector>

#include "formats/base/math.h"

namespace rigbake::retarget {

inline constexpr Vec3 kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};

/// Model-from-joint matrices at some moments of a clip.
using Poses = std::vector<std::vector<Affine>>;

/// A frame's X and Z as they are fixed in a joint's own space. Unlike a rotation, two vectors keep their meaning under
/// a mirror or an uneven scale.
struct Axes {
    Vec3 x = kX, z = kZ;
};

/// The rotation whose X is along `x` and whose Z is nearest to `z`.
Quat frame_of(Vec3 x, Vec3 z);
inline Quat frame_of(const Affine& model, const Axes& axes) {
    return frame_of(transform_vector(model, axes.x), transform_vector(model, axes.z));
}
/// The axes that give `frame` while the joint is at `model`.
Axes axes_of(const Affine& model, Quat frame);
/// A direction in model space, in the joint's own, at unit length.
Vec3 local_direction(const Affine& model, Vec3 direction);

/// 1 up to `full`, 0 from `none` on, and smooth between.
double fade(double value, double full, double none);
/// The value that `share` of them are below. There must be some.
double percentile(std::vector<double> values, double share);

}  // namespace rigbake::retarget
