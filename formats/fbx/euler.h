#pragma once

#include <cstdint>

#include "formats/base/math.h"

namespace rigbake::fbx {

/// In the file's numbering. The first letter's rotation is applied first.
enum class RotationOrder : uint8_t { kXyz, kXzy, kYzx, kYxz, kZxy, kZyx };

/// `angles` are degrees about x, y and z, whatever the order.
Quat from_euler(Vec3 angles, RotationOrder order = RotationOrder::kXyz);
/// The angles whose middle one is within 90 degrees of zero.
Vec3 to_euler(Quat rotation, RotationOrder order);

}  // namespace rigbake::fbx
