#include "bake/motion/retarget/frames.h"

#include <algorithm>

namespace rigbake::retarget {

Quat frame_of(Vec3 x, Vec3 z) {
    x = normalised(x, kX);
    const Vec3 side = cross(z, x), y = normalised(dot(side, side) > 1e-18 * dot(z, z) ? side : perpendicular(x));
    z = cross(x, y);
    // From the largest of the four components, so that nothing cancels.
    const double trace = x.x + y.y + z.z;
    if (trace > 0) return normalised(Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + trace});
    if (x.x >= y.y && x.x >= z.z) return normalised(Quat{1 + 2 * x.x - trace, x.y + y.x, z.x + x.z, y.z - z.y});
    if (y.y >= z.z) return normalised(Quat{x.y + y.x, 1 + 2 * y.y - trace, y.z + z.y, z.x - x.z});
    return normalised(Quat{z.x + x.z, y.z + z.y, 1 + 2 * z.z - trace, x.y - y.x});
}

// By the adjugate, since only the direction is wanted.
Vec3 local_direction(const Affine& model, Vec3 direction) {
    const Vec3 local{dot(cross(model.y, model.z), direction), dot(cross(model.z, model.x), direction),
                     dot(cross(model.x, model.y), direction)};
    return normalised(determinant(model) < 0 ? -local : local, {});
}

Axes axes_of(const Affine& model, Quat frame) {
    return {local_direction(model, rotate(frame, kX)), local_direction(model, rotate(frame, kZ))};
}

double fade(double value, double full, double none) {
    const double u = std::clamp((none - value) / (none - full), 0.0, 1.0);
    return u * u * (3 - 2 * u);
}

double percentile(std::vector<double> values, double share) {
    const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

}  // namespace rigbake::retarget
