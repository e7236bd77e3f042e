// Double-precision vectors, rotations and transforms. Column vectors; right-handed; quaternions are x, y, z, w.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

namespace rigbake {

inline constexpr double kPi = 3.14159265358979323846;

constexpr double radians(double angle_degrees) { return angle_degrees * (kPi / 180); }
constexpr double degrees(double angle_radians) { return angle_radians * (180 / kPi); }

struct Vec3 {
    double x = 0, y = 0, z = 0;

    constexpr double& operator[](size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr double operator[](size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    bool operator==(const Vec3&) const = default;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(Vec3 a, double k) { return {a.x * k, a.y * k, a.z * k}; }
constexpr Vec3 operator*(double k, Vec3 a) { return a * k; }
constexpr Vec3 operator/(Vec3 a, double k) { return {a.x / k, a.y / k, a.z / k}; }
constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
constexpr Vec3& operator-=(Vec3& a, Vec3 b) { return a = a - b; }
/// The product axis by axis.
constexpr Vec3 scaled(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
constexpr Vec3 lerp(Vec3 a, Vec3 b, double u) { return a + (b - a) * u; }
constexpr Vec3 min(Vec3 a, Vec3 b) { return {a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z}; }
constexpr Vec3 max(Vec3 a, Vec3 b) { return {a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z}; }
inline double length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline double distance(Vec3 a, Vec3 b) { return length(a - b); }
inline bool is_finite(Vec3 a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }
/// `a` at unit length, or `fallback` if it has no length.
Vec3 normalised(Vec3 a, Vec3 fallback = {0, 1, 0});
/// Some unit vector at right angles to `a`.
Vec3 perpendicular(Vec3 a);

/// Storage for vertex data. Arithmetic goes through `widen`.
struct Vec3f {
    float x = 0, y = 0, z = 0;
    bool operator==(const Vec3f&) const = default;
};

constexpr Vec3 widen(Vec3f a) { return {a.x, a.y, a.z}; }
/// The nearest float32, and never -0, which must not reach a file.
constexpr float narrow(double a) { return static_cast<float>(a) + 0.0f; }
constexpr Vec3f narrow(Vec3 a) { return {narrow(a.x), narrow(a.y), narrow(a.z)}; }

/// An axis-aligned box, empty until a point is added.
struct Box {
    Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    Vec3 high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

    void add(Vec3 point) { *this = {min(low, point), max(high, point)}; }
    bool empty() const { return low.x > high.x; }
    Vec3 size() const { return empty() ? Vec3{} : high - low; }
    Vec3 centre() const { return empty() ? Vec3{} : (low + high) * 0.5; }
};

struct Quat {
    double x = 0, y = 0, z = 0, w = 1;
    bool operator==(const Quat&) const = default;
};

/// The rotation `b`, then `a`.
constexpr Quat operator*(Quat a, Quat b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
constexpr Quat operator*(Quat a, double k) { return {a.x * k, a.y * k, a.z * k, a.w * k}; }
constexpr Quat operator+(Quat a, Quat b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
constexpr Quat operator-(Quat a) { return {-a.x, -a.y, -a.z, -a.w}; }
constexpr Quat conjugate(Quat a) { return {-a.x, -a.y, -a.z, a.w}; }
constexpr double dot(Quat a, Quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
constexpr Vec3 rotate(Quat q, Vec3 v) {
    const Vec3 axis{q.x, q.y, q.z};
    const Vec3 twice = cross(axis, v) * 2;
    return v + twice * q.w + cross(axis, twice);
}
/// `q` at unit length, or the identity if it has no length.
Quat normalised(Quat q);
Quat axis_angle(Vec3 unit_axis, double angle_radians);
/// The axis times the angle, the short way round, and its inverse.
Vec3 rotation_vector(Quat q);
Quat from_rotation_vector(Vec3 turn);
/// The shortest rotation that takes one unit vector to another.
Quat rotation_between(Vec3 from, Vec3 to);
/// Radians, 0 to pi.
double angle_between(Quat a, Quat b);
/// Constant speed, the short way round. Both must have unit length.
Quat slerp(Quat a, Quat b, double u);

/// Scale, then rotate, then translate.
struct Transform {
    Vec3 translation;
    Quat rotation;
    Vec3 scale{1, 1, 1};
    bool operator==(const Transform&) const = default;
};

/// A 3x4 matrix, by columns.
struct Affine {
    Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin;

    constexpr Vec3& axis(size_t i) { return i == 0 ? x : i == 1 ? y : z; }
    constexpr Vec3 axis(size_t i) const { return i == 0 ? x : i == 1 ? y : z; }
    bool operator==(const Affine&) const = default;
};

constexpr Vec3 transform_vector(const Affine& m, Vec3 v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
constexpr Vec3 transform_point(const Affine& m, Vec3 p) { return transform_vector(m, p) + m.origin; }
constexpr Affine operator*(const Affine& a, const Affine& b) {
    return {transform_vector(a, b.x), transform_vector(a, b.y), transform_vector(a, b.z), transform_point(a, b.origin)};
}
constexpr double determinant(const Affine& m) { return dot(m.x, cross(m.y, m.z)); }
constexpr Affine to_affine(const Transform& t) {
    const auto [x, y, z, w] = t.rotation;
    return {Vec3{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)} * t.scale.x,
            Vec3{2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)} * t.scale.y,
            Vec3{2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)} * t.scale.z, t.translation};
}
inline bool is_finite(const Affine& m) {
    return is_finite(m.x) && is_finite(m.y) && is_finite(m.z) && is_finite(m.origin);
}
/// Nothing if the matrix is singular.
std::optional<Affine> inverse(const Affine& m);
/// Exact for a matrix without shear; otherwise the nearest rotation to its unit axes. A mirror negates the x scale.
Transform decompose(const Affine& m);

/// The principal axes of a symmetric 3x3 matrix.
struct PrincipalAxes {
    Quat rotation;  ///< Takes x, y and z to the eigenvectors.
    Vec3 values;    ///< The eigenvalues, largest first.
};
PrincipalAxes principal_axes(const Affine& symmetric);

}  // namespace rigbake
