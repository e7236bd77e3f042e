#include "scalar_math.h"

namespace rbk::detail {

double sine(double radians) {
    double turns = radians / (2 * kPi);
    turns = clamp(turns - whole_below(turns + 0.5), -0.5, 0.5);
    if (absolute(turns) > 0.25) turns = (turns < 0 ? -0.5 : 0.5) - turns;
    const double x = turns * (2 * kPi);
    double sum = 1;
    for (int n = 15; n > 1; n -= 2) sum = 1 - sum * x * x / (n * (n - 1));
    return x * sum;
}

double cosine(double radians) { return sine(is_finite(radians) ? radians + kPi / 2 : kPi / 2); }

double arctangent(double y, double x) {
    const double rise = absolute(y), run = absolute(x);
    if (!(rise > 0 || run > 0)) return 0;
    double ratio = clamp(lesser(rise, run) / greater(rise, run), 0.0, 1.0), sum = 0;
    for (int halving = 0; halving < 2; ++halving) ratio /= 1 + square_root(1 + ratio * ratio);
    for (int n = 13; n > 0; n -= 2) sum = 1.0 / n - sum * ratio * ratio;
    double angle = 4 * ratio * sum;
    if (rise > run) angle = kPi / 2 - angle;
    if (x < 0) angle = kPi - angle;
    return y < 0 ? -angle : angle;
}

Quat axis_angle(Vec3 unit_axis, double radians) {
    const Vec3 part = unit_axis * static_cast<float>(sine(radians / 2));
    return {part.x, part.y, part.z, static_cast<float>(cosine(radians / 2))};
}

Quat rotation_of_axes(Vec3 x, Vec3 y, Vec3 z) {
    if (x.x + y.y + z.z > 0) return normalised(Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    if (x.x >= y.y && x.x >= z.z) return normalised(Quat{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y});
    if (y.y >= z.z) return normalised(Quat{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
    return normalised(Quat{x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x});
}

}  // namespace rbk::detail

double rbk_wrap_value(double value, double length, rbk_wrap wrap) {
    using namespace rbk::detail;
    if (!(length > 0)) return 0;
    if (wrap == RBK_WRAP_LOOP || wrap == RBK_WRAP_PING_PONG) {
        const double period = wrap == RBK_WRAP_LOOP ? length : 2 * length;
        value -= whole_below(value / period) * period;
        if (value > length) value = period - value;
    }
    return clamp(value, 0.0, length);
}
