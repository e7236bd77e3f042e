// One Bézier segment in double precision. The baker borrows this header, so it is all inline.
#pragma once

#include "../../include/rbk/path.h"
#include "../scalar_math.h"

namespace rbk::detail {

struct Vec3d {
    double x, y, z;
};

constexpr Vec3d load3d(const float* p) { return {p[0], p[1], p[2]}; }
constexpr Vec3d load3d(const double* p) { return {p[0], p[1], p[2]}; }
constexpr void store(double* p, Vec3d v) { p[0] = v.x, p[1] = v.y, p[2] = v.z; }
constexpr Vec3 narrowed(Vec3d v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }
constexpr Vec3d operator+(Vec3d a, Vec3d b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3d operator-(Vec3d a, Vec3d b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3d operator*(Vec3d a, double k) { return {a.x * k, a.y * k, a.z * k}; }
constexpr double dot(Vec3d a, Vec3d b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3d cross(Vec3d a, Vec3d b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(Vec3d a) { return square_root(dot(a, a)); }
/// Exact at both ends.
constexpr Vec3d mix(Vec3d a, Vec3d b, double t) { return a * (1 - t) + b * t; }

/// Only the first `degree + 1` points are set or copied.
struct Bezier {
    uint32_t degree;
    Vec3d points[RBK_PATH_MAX_DEGREE + 1];

    explicit Bezier(uint32_t of_degree) : degree(of_degree) {}
    Bezier(const Bezier& other) : degree(other.degree) {
        for (uint32_t i = 0; i <= degree; ++i) points[i] = other.points[i];
    }
    Bezier& operator=(const Bezier&) = delete;
};

inline Bezier load_bezier(const float* points, uint32_t degree) {
    Bezier curve(degree);
    for (uint32_t i = 0; i <= degree; ++i) curve.points[i] = load3d(points + size_t{3} * i);
    return curve;
}

/// De Casteljau's construction, in place: what is left is the part after `t`.
inline void keep_after(Bezier& curve, double t) {
    for (uint32_t count = curve.degree; count > 0; --count) {
        for (uint32_t i = 0; i < count; ++i) curve.points[i] = mix(curve.points[i], curve.points[i + 1], t);
    }
}

inline void keep_before(Bezier& curve, double t) {
    for (uint32_t first = 1; first <= curve.degree; ++first) {
        for (uint32_t i = curve.degree; i >= first; --i) curve.points[i] = mix(curve.points[i - 1], curve.points[i], t);
    }
}

inline Vec3d cubic_point(Vec3d a, Vec3d b, Vec3d c, Vec3d d, double t) {
    const double s = 1 - t, inner = 3 * s * t;
    return (a * (s * s * s) + b * (inner * s)) + (c * (inner * t) + d * (t * t * t));
}

inline Vec3d evaluate(const Bezier& curve, double t) {
    const Vec3d* p = curve.points;
    if (curve.degree == 2) return mix(mix(p[0], p[1], t), mix(p[1], p[2], t), t);
    if (curve.degree == 3) return cubic_point(p[0], p[1], p[2], p[3], t);
    Bezier work = curve;
    keep_after(work, t);
    return work.points[0];
}

/// That of a constant is the constant zero.
inline void differentiate(Bezier& curve) {
    if (curve.degree == 0) {
        curve.points[0] = {};
        return;
    }
    for (uint32_t i = 0; i < curve.degree; ++i)
        curve.points[i] = (curve.points[i + 1] - curve.points[i]) * curve.degree;
    --curve.degree;
}

inline Bezier derivative(const Bezier& curve) {
    Bezier result = curve;
    differentiate(result);
    return result;
}

/// The largest of the control points' distances from zero, squared.
inline double reach_squared(const Bezier& curve) {
    double reach = 0;
    for (uint32_t i = 0; i <= curve.degree; ++i) reach = greater(reach, dot(curve.points[i], curve.points[i]));
    return reach;
}

struct Heading {
    Vec3d tangent;     ///< Zero if the segment is a single point.
    double curvature;  ///< Zero where the derivative vanishes.
};

/// Where the derivative vanishes, the first higher one that does not gives the direction: that of leaving the point,
/// or at the segment's end that of arriving.
inline Heading heading(const Bezier& curve, double t) {
    constexpr double kVanished = 1e-22;  // Squared, and relative: well above the rounding of an evaluation.
    Bezier rate = curve;
    for (uint32_t order = 1; order <= curve.degree; ++order) {
        differentiate(rate);
        const Vec3d value = evaluate(rate, t);
        if (!(dot(value, value) > kVanished * reach_squared(rate))) continue;
        const double size = length(value);
        const Vec3d tangent = value * ((t >= 1 && order % 2 == 0 ? -1 : 1) / size);
        if (order > 1) return {tangent, 0};
        differentiate(rate);
        return {tangent, length(cross(tangent, evaluate(rate, t))) / (size * size)};
    }
    return {};
}

/// The cubic Bézier function with coefficients 0, `first`, `second` and 1. It never falls if both lie in 0 to 1.
constexpr double ease(double first, double second, double u) {
    const double v = 1 - u;
    return 3 * u * v * (first * v + second * u) + u * u * u;
}

constexpr double ease_slope(double first, double second, double u) {
    const double v = 1 - u;
    return 3 * (first * v * v + 2 * (second - first) * u * v + (1 - second) * u * u);
}

/// A place in `low` to `high` where `rising` passes from below zero to above it, by halving.
template <class Function>
double find_crossing(const Function& rising, double low, double high) {
    for (int step = 0; step < 44; ++step) {
        const double middle = (low + high) / 2;
        (rising(middle) < 0 ? low : high) = middle;
    }
    return (low + high) / 2;
}

/// The `u` at which `ease` has this value.
inline double ease_inverse(double first, double second, double value) {
    if (!(value > 0 && value < 1)) return clamp(value, 0.0, 1.0);
    return find_crossing([&](double u) { return ease(first, second, u) - value; }, 0, 1);
}

}  // namespace rbk::detail
