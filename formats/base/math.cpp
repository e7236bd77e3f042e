#include "formats/base/math.h"

#include <algorithm>
#include <array>

#include "formats/base/trig.h"

namespace rigbake {
namespace {

// Shepperd's method: start from the largest component, so that nothing small is divided by.
Quat rotation_of(const Affine& m) {
    const double xx = m.x.x, yy = m.y.y, zz = m.z.z;
    if (xx + yy + zz > 0) return normalised(Quat{m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x, 1 + xx + yy + zz});
    if (xx >= yy && xx >= zz) return normalised(Quat{1 + xx - yy - zz, m.x.y + m.y.x, m.x.z + m.z.x, m.y.z - m.z.y});
    if (yy >= zz) return normalised(Quat{m.x.y + m.y.x, 1 - xx + yy - zz, m.y.z + m.z.y, m.z.x - m.x.z});
    return normalised(Quat{m.x.z + m.z.x, m.y.z + m.z.y, 1 - xx - yy + zz, m.x.y - m.y.x});
}

// Gives a direction to each axis that a zero scale has flattened.
void complete_axes(Affine& m) {
    for (size_t i = 0; i < 3; ++i) {
        if (m.axis(i) != Vec3{}) continue;
        const Vec3 next = m.axis((i + 1) % 3), last = m.axis((i + 2) % 3);
        m.axis(i) = next == Vec3{} && last == Vec3{} ? Affine{}.axis(i)
                                                     : normalised(cross(next, last), perpendicular(next + last));
    }
}

// Higham's iteration for the polar decomposition: average the matrix with its inverse transpose.
void orthogonalise(Affine& m) {
    for (int round = 0; round < 40; ++round) {
        const double volume = determinant(m);
        if (volume < 1e-12) return;
        const Affine next{(m.x + cross(m.y, m.z) / volume) * 0.5, (m.y + cross(m.z, m.x) / volume) * 0.5,
                          (m.z + cross(m.x, m.y) / volume) * 0.5, m.origin};
        const double change = distance(next.x, m.x) + distance(next.y, m.y) + distance(next.z, m.z);
        m = next;
        if (change < 1e-14) return;
    }
}

Affine transposed(const Affine& m) { return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}, {}}; }

}  // namespace

Vec3 normalised(Vec3 a, Vec3 fallback) {
    const double size = length(a);
    return size > 0 ? a / size : fallback;
}

Vec3 perpendicular(Vec3 a) {
    return normalised(std::abs(a.x) > std::abs(a.z) ? Vec3{-a.y, a.x, 0} : Vec3{0, -a.z, a.y}, {1, 0, 0});
}

Quat normalised(Quat q) {
    const double size = std::sqrt(dot(q, q));
    return size > 0 ? Quat{q.x / size, q.y / size, q.z / size, q.w / size} : Quat{};
}

Quat axis_angle(Vec3 unit_axis, double angle_radians) {
    const Vec3 part = unit_axis * trig::sin(angle_radians / 2);
    return {part.x, part.y, part.z, trig::cos(angle_radians / 2)};
}

Vec3 rotation_vector(Quat q) {
    if (q.w < 0) q = -q;
    const Vec3 part{q.x, q.y, q.z};
    return normalised(part, {}) * (2 * trig::atan2(length(part), q.w));
}

Quat from_rotation_vector(Vec3 turn) { return axis_angle(normalised(turn), length(turn)); }

Quat rotation_between(Vec3 from, Vec3 to) {
    const double w = 1 + dot(from, to);
    const Vec3 axis = w > 1e-14 ? cross(from, to) : perpendicular(from);
    return normalised(Quat{axis.x, axis.y, axis.z, w});
}

double angle_between(Quat a, Quat b) { return length(rotation_vector(conjugate(a) * b)); }

Quat slerp(Quat a, Quat b, double u) {
    if (dot(a, b) < 0) b = -b;
    const Quat apart = a + -b, together = a + b;
    const double angle = 2 * trig::atan2(std::sqrt(dot(apart, apart)), std::sqrt(dot(together, together)));
    if (angle < 1e-9) return normalised(a * (1 - u) + b * u);
    return normalised(a * trig::sin((1 - u) * angle) + b * trig::sin(u * angle));
}

std::optional<Affine> inverse(const Affine& m) {
    const double volume = determinant(m);
    if (volume == 0) return std::nullopt;
    Affine result = transposed({cross(m.y, m.z) / volume, cross(m.z, m.x) / volume, cross(m.x, m.y) / volume, {}});
    result.origin = -transform_vector(result, m.origin);
    return is_finite(result) ? std::optional(result) : std::nullopt;
}

Transform decompose(const Affine& m) {
    Vec3 scale{length(m.x), length(m.y), length(m.z)};
    if (determinant(m) < 0) scale.x = -scale.x;
    Affine unit;
    for (size_t i = 0; i < 3; ++i) unit.axis(i) = scale[i] != 0 ? m.axis(i) / scale[i] : Vec3{};
    complete_axes(unit);
    orthogonalise(unit);
    return {m.origin, rotation_of(unit), scale};
}

// Cyclic Jacobi rotations. Convergence is quadratic, so the sweeps run out long after the matrix is diagonal.
PrincipalAxes principal_axes(const Affine& symmetric) {
    Affine matrix{symmetric.x, symmetric.y, symmetric.z, {}}, vectors;
    for (size_t step = 0; step < 36; ++step) {
        const size_t p = step % 3, q = (step + 1) % 3;
        const double off = matrix.axis(q)[p], pp = matrix.axis(p)[p], qq = matrix.axis(q)[q];
        if (std::abs(off) <= 1e-18 * (std::abs(pp) + std::abs(qq))) continue;
        const double theta = (qq - pp) / (2 * off);
        const double tangent = (theta < 0 ? -1 : 1) / (std::abs(theta) + std::sqrt(theta * theta + 1));
        Affine turn;
        turn.axis(p)[p] = turn.axis(q)[q] = 1 / std::sqrt(tangent * tangent + 1);
        turn.axis(q)[p] = tangent * turn.axis(p)[p];
        turn.axis(p)[q] = -turn.axis(q)[p];
        matrix = transposed(turn) * matrix * turn;
        vectors = vectors * turn;
    }
    const Vec3 values{matrix.x.x, matrix.y.y, matrix.z.z};
    std::array<size_t, 3> order{0, 1, 2};
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return values[a] > values[b]; });
    const Vec3 first = vectors.axis(order[0]), second = vectors.axis(order[1]);
    return {rotation_of({first, second, cross(first, second), {}}),
            {values[order[0]], values[order[1]], values[order[2]]}};
}

}  // namespace rigbake
