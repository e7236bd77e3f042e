#include "bake/physics/geometry.h"

namespace rigbake::physics {

Quat from_euler_degrees(Vec3 angles) {
    Quat turn;
    for (size_t axis = 0; axis < 3; ++axis) {
        turn = axis_angle(unit_axis(axis), radians(std::fmod(angles[axis], 360))) * turn;
    }
    return turn;
}

}  // namespace rigbake::physics
