// The encoder's arithmetic on four frames at once. Each lane rounds as a plain float does, on every CPU.
#pragma once

#include <array>

#include "formats/runtime/src/clip/layout.h"

namespace rigbake {

using Lanes = float __attribute__((vector_size(16)));
inline constexpr size_t kLaneCount = 4;

/// One number for each frame of a segment, or for each degree.
using Series = std::array<Lanes, rbk::layout::kMaxSegmentFrames / kLaneCount>;

inline float element(const Series& series, size_t i) { return series[i / kLaneCount][i % kLaneCount]; }
inline void set_element(Series& series, size_t i, double value) {
    series[i / kLaneCount][i % kLaneCount] = static_cast<float>(value);
}
inline Lanes higher(Lanes a, Lanes b) { return a > b ? a : b; }
inline float largest(Lanes a) {
    const Lanes pairs = higher(a, Lanes{a[2], a[3], a[0], a[1]});
    return higher(pairs, Lanes{pairs[1], pairs[0], pairs[3], pairs[2]})[0];
}
inline float total(Lanes a) { return (a[0] + a[1]) + (a[2] + a[3]); }

struct Lanes3 {
    Lanes x{}, y{}, z{};
};
using Series3 = std::array<Lanes3, rbk::layout::kMaxSegmentFrames / kLaneCount>;

RBK_INLINE Lanes3 operator+(const Lanes3& a, const Lanes3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
RBK_INLINE Lanes3 operator-(const Lanes3& a, const Lanes3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
RBK_INLINE Lanes3 operator*(const Lanes3& a, Lanes k) { return {a.x * k, a.y * k, a.z * k}; }
RBK_INLINE Lanes dot(const Lanes3& a, const Lanes3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
RBK_INLINE Lanes3 cross(const Lanes3& a, const Lanes3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

}  // namespace rigbake
