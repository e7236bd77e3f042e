#pragma once

#include "formats/base/math.h"

namespace rigbake::physics {

/// Turns about X, then Y, then Z of the parent.
Quat from_euler_degrees(Vec3 angles);

}  // namespace rigbake::physics
