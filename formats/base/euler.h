// Euler angles, in degrees.
#pragma once

#include <cstdint>

#include "formats/base/math.h"

namespace rigbake {

/// The first letter's rotation is applied first, about the parent's axes. The numbering is that of FBX.
enum class RotationOrder : uint8_t { kXyz, kXzy, kYzx, kYxz, kZxy, kZyx };

/// The turn about x, y or z.
Quat axis_turn(size_t axis, double angle_degrees);
/// `angles` are about x, y and z, whatever the order.
Quat from_euler(Vec3 angles, RotationOrder order = RotationOrder::kXyz);
/// The angles whose middle one is within 90 degrees of zero. Within `lock_radians` of either end, the last one is 0.
Vec3 to_euler(Quat rotation, RotationOrder order, double lock_radians = 1e-8);

}  // namespace rigbake
