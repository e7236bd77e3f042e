// What a triangle's positions say about the rest of its vertices. It is all in whole numbers but for single square
// roots and divisions, so every compiler and CPU makes the same guesses.
#pragma once

#include "numbers.h"

namespace rbk::pack {

struct Whole3 {
    int64_t x, y, z;

    friend Whole3 operator+(Whole3 a, Whole3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Whole3 operator-(Whole3 a, Whole3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Whole3 operator*(Whole3 a, int64_t by) { return {a.x * by, a.y * by, a.z * by}; }
    friend Whole3 operator>>(Whole3 a, uint32_t by) { return {a.x >> by, a.y >> by, a.z >> by}; }
};

inline int64_t dot(Whole3 a, Whole3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Whole3 cross(Whole3 a, Whole3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// The length in bits of the largest component.
RBK_INLINE uint32_t bit_length(Whole3 a) {
    const auto any = static_cast<uint64_t>(absolute(a.x) | absolute(a.y) | absolute(a.z));
    return bit_length(any);
}
/// The same direction, in at most `bits` bits.
inline Whole3 shortened(Whole3 a, uint32_t bits) { return a >> (greater(bit_length(a), bits) - bits); }
inline int64_t whole_root(int64_t square) {
    return static_cast<int64_t>(detail::square_root(static_cast<float>(square)));
}

inline Whole3 position_at(const uint8_t* vertex) { return {load16(vertex), load16(vertex + 2), load16(vertex + 4)}; }
inline Whole3 normal_at(const uint8_t* at) {
    return {static_cast<int8_t>(at[0]), static_cast<int8_t>(at[1]), static_cast<int8_t>(at[2])};
}

/// The normal at the far end of `edge`, if the surface along it is an arc of a circle: `normal`, mirrored. Times 256.
RBK_INLINE Whole3 normal_along(Whole3 normal, Whole3 edge) {
    const int64_t square = dot(edge, edge);
    return normal * 256 - (edge * (dot(normal, edge) * (1 << 21) / (square + (square == 0))) >> 12);
}

/// A normal of length 127 on a face of the cube, given by its two lesser components, which are even: twice `u` and `v`.
/// The nearest of these is within a degree of any direction. The baker rounds to them, since they pack into two small
/// numbers. `face` is twice the greatest axis, plus 1 if that component is negative.
RBK_INLINE uint32_t lattice_normal(uint32_t face, int32_t u, int32_t v) {
    u = clamp(u, -63, 63) * 2, v = clamp(v, -63, 63) * 2;
    const auto rest = static_cast<int32_t>(whole_root(4 * greater(127 * 127 - u * u - v * v, 0)) + 1) / 2;
    const auto sign = -static_cast<int32_t>(face & 1);
    const uint64_t bytes = static_cast<uint64_t>((((rest ^ sign) - sign) & 0xFF) | (u & 0xFF) << 8 | (v & 0xFF) << 16)
                           << face / 2 * 8;
    return (bytes | bytes >> 24) & 0xFFFFFF;
}

/// Where a direction lies on each face of that cube.
struct LatticeGuess {
    int32_t halves[5];  ///< x, y, z, and x, y again.
    uint32_t face;

    RBK_INLINE explicit LatticeGuess(Whole3 direction) {
        const Whole3 d = shortened(direction, 12);
        const auto square = static_cast<float>(dot(d, d) + 1);
        const auto scale = static_cast<int64_t>(127.0f * (1 << 20) / detail::square_root(square));
        const Whole3 half = (d * scale + Whole3{1 << 20, 1 << 20, 1 << 20}) >> 21;
        halves[0] = halves[3] = static_cast<int32_t>(half.x);
        halves[1] = halves[4] = static_cast<int32_t>(half.y);
        halves[2] = static_cast<int32_t>(half.z);
        const int32_t x = absolute(halves[0]), y = absolute(halves[1]), z = absolute(halves[2]);
        const uint32_t is_z = z > greater(x, y), axis = 2 * is_z + ((y > x) & !is_z);
        face = 2 * axis + (halves[axis] < 0);
    }
};

/// Where a triangle's third corner lies in the frame of its first edge, in 4096ths of that edge.
struct Apex {
    int64_t along, across;

    RBK_INLINE Apex(Whole3 edge, Whole3 to_corner) {
        const uint32_t excess = greater(greater(bit_length(edge), bit_length(to_corner)), 14u) - 14;
        edge = edge >> excess, to_corner = to_corner >> excess;
        const Whole3 normal = cross(edge, to_corner);
        const int64_t inverse = (int64_t{1} << 42) / greater<int64_t>(dot(edge, edge), 1);
        along = dot(edge, to_corner) * inverse >> 30;
        across = whole_root(dot(normal, normal)) * inverse >> 30;
    }
};

}  // namespace rbk::pack
