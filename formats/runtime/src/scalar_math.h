// Single-precision arithmetic for code outside the kernels. It calls no library, so its bits are the same everywhere.
#pragma once

#include "../include/rbk/core.h"

#if defined(_MSC_VER) && !defined(__clang__)
extern "C" double __cdecl sqrt(double);
#pragma intrinsic(sqrt)
#endif

namespace rbk::detail {

inline constexpr double kPi = 3.14159265358979323846;

#if defined(_MSC_VER) && !defined(__clang__)
inline double square_root(double x) { return sqrt(x); }
inline float square_root(float x) { return static_cast<float>(sqrt(x)); }
#else
inline double square_root(double x) { return __builtin_sqrt(x); }
inline float square_root(float x) { return __builtin_sqrtf(x); }
#endif

template <class T>
constexpr T absolute(T x) {
    return x < 0 ? -x : x;
}
template <class T>
constexpr T lesser(T a, T b) {
    return b < a ? b : a;
}
template <class T>
constexpr T greater(T a, T b) {
    return b > a ? b : a;
}
/// NaN gives `low`.
template <class T>
constexpr T clamp(T x, T low, T high) {
    return x > low ? lesser(x, high) : low;
}
constexpr bool is_finite(double x) { return absolute(x) <= 1.7976931348623157e308; }

/// Rounds down. NaN and numbers too large to have a fraction come back as they are.
constexpr double whole_below(double x) {
    if (!(absolute(x) < 0x1p52)) return x;
    const auto whole = static_cast<double>(static_cast<int64_t>(x));
    return whole > x ? whole - 1 : whole;
}

/// Good to about 1e-9, which is below single-precision rounding. An angle that is not finite counts as zero.
double sine(double radians);
double cosine(double radians);
double arctangent(double y, double x);

struct Vec3 {
    float x, y, z;
};

constexpr Vec3 load3(const float* p) { return {p[0], p[1], p[2]}; }
constexpr void store(float* p, Vec3 v) { p[0] = v.x, p[1] = v.y, p[2] = v.z; }
constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(Vec3 a, float k) { return {a.x * k, a.y * k, a.z * k}; }
constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline float length(Vec3 a) { return square_root(dot(a, a)); }
inline Vec3 normalised(Vec3 a, Vec3 fallback) {
    const float size = length(a);
    return size > 0 ? a * (1 / size) : fallback;
}

struct Quat {
    float x = 0, y = 0, z = 0, w = 1;
};

constexpr Quat load4(const float* p) { return {p[0], p[1], p[2], p[3]}; }
constexpr void store(float* p, Quat q) { p[0] = q.x, p[1] = q.y, p[2] = q.z, p[3] = q.w; }
/// The rotation `b`, then `a`.
constexpr Quat operator*(Quat a, Quat b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
constexpr Quat operator*(Quat a, float k) { return {a.x * k, a.y * k, a.z * k, a.w * k}; }
constexpr Quat operator+(Quat a, Quat b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
constexpr Quat conjugate(Quat a) { return {-a.x, -a.y, -a.z, a.w}; }
constexpr float dot(Quat a, Quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
constexpr Vec3 rotate(Quat q, Vec3 v) {
    const Vec3 axis{q.x, q.y, q.z};
    const Vec3 twice = cross(axis, v) * 2;
    return v + twice * q.w + cross(axis, twice);
}
inline Quat normalised(Quat q) {
    const float size = square_root(dot(q, q));
    return size > 0 ? q * (1 / size) : Quat{};
}
Quat axis_angle(Vec3 unit_axis, double radians);
/// The rotation that takes x, y and z to these three orthonormal, right-handed axes.
Quat rotation_of_axes(Vec3 x, Vec3 y, Vec3 z);

}  // namespace rbk::detail
