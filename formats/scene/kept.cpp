#include "formats/scene/kept.h"

#include <algorithm>

#include "formats/base/limits.h"

namespace rigbake {
namespace {

bool are_amounts(std::initializer_list<double> numbers) {
    return std::ranges::all_of(numbers, [](double number) { return number >= 0 && number <= limits::kMagnitude; });
}

}  // namespace

bool Camera::is_sound() const {
    if (!are_amounts({yfov, aspect_ratio, std::abs(half_width), std::abs(half_height), znear, zfar})) return false;
    return orthographic ? half_width != 0 && half_height != 0 && zfar > znear
                        : yfov > 0 && yfov < kPi && znear > 0 && (zfar == 0 || zfar > znear);
}

bool Light::is_sound() const {
    return are_amounts({colour.x, colour.y, colour.z, intensity, range, inner_angle, outer_angle}) &&
           (type != LightType::kSpot || (inner_angle <= outer_angle && outer_angle > 0 && outer_angle < kPi));
}

}  // namespace rigbake
