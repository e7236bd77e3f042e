#include "formats/base/euler.h"

#include "formats/base/trig.h"

namespace rigbake {
namespace {

constexpr size_t kAxesInOrder[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};

}  // namespace

Quat axis_turn(size_t axis, double angle_degrees) {
    // The remainder is exact, so a wheel keeps its precision however long it has turned.
    return axis_angle(Affine{}.axis(axis), radians(std::fmod(angle_degrees, 720)));
}

Quat from_euler(Vec3 angles, RotationOrder order) {
    if (!is_finite(angles)) return {NAN, NAN, NAN, NAN};
    Quat rotation;
    for (const size_t axis : kAxesInOrder[static_cast<size_t>(order)]) {
        if (angles[axis] != 0) rotation = axis_turn(axis, angles[axis]) * rotation;
    }
    return rotation;
}

Vec3 to_euler(Quat rotation, RotationOrder order, double lock_radians) {
    const auto [i, j, k] = kAxesInOrder[static_cast<size_t>(order)];
    const double sign = j == (i + 1) % 3 ? 1 : -1;
    const Affine m = to_affine({{}, rotation});
    const double cosine = std::sqrt(m.axis(i)[i] * m.axis(i)[i] + m.axis(i)[j] * m.axis(i)[j]);
    Vec3 angles;
    angles[j] = trig::atan2(-sign * m.axis(i)[k], cosine);
    if (cosine > lock_radians) {
        angles[i] = trig::atan2(sign * m.axis(j)[k], m.axis(k)[k]);
        angles[k] = trig::atan2(sign * m.axis(i)[j], m.axis(i)[i]);
    } else {
        angles[i] = trig::atan2(-sign * m.axis(k)[j], m.axis(j)[j]);
    }
    return angles * degrees(1);
}

}  // namespace rigbake
