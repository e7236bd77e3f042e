// The encoder's arithmetic on four frames at once. Each lane rounds as a plain float does, on every CPU.
#pragma once

#include <array>

#include "formats/runtime/src/clip/layout.h"

namespace rigbake {

inline constexpr size_t kLaneCount = 4;

#if defined(__GNUC__) && !defined(RIGBAKE_PLAIN_LANES)
using Lanes = float __attribute__((vector_size(16)));

inline Lanes higher(Lanes a, Lanes b) { return a > b ? a : b; }
inline Lanes where_above(Lanes a, float least, Lanes value) { return a > least ? value : Lanes{}; }
#else
/// The same, for compilers without GCC's vectors.
struct Lanes {
    float lanes[kLaneCount];

    float& operator[](size_t i) { return lanes[i]; }
    float operator[](size_t i) const { return lanes[i]; }
};

template <class Lane>
Lanes each_lane(Lane lane) {
    return {lane(0), lane(1), lane(2), lane(3)};
}

#define RIGBAKE_LANE_OPERATOR(op)                                                 \
    inline Lanes operator op(Lanes a, Lanes b) {                                  \
        return each_lane([&](size_t i) { return a[i] op b[i]; });                 \
    }                                                                             \
    inline Lanes operator op(Lanes a, float b) { return a op Lanes{b, b, b, b}; } \
    inline Lanes operator op(float a, Lanes b) { return Lanes{a, a, a, a} op b; } \
    template <class Other>                                                        \
    Lanes& operator op##=(Lanes& a, Other b) {                                    \
        return a = a op b;                                                        \
    }
RIGBAKE_LANE_OPERATOR(+)
RIGBAKE_LANE_OPERATOR(-)
RIGBAKE_LANE_OPERATOR(*)
RIGBAKE_LANE_OPERATOR(/)

inline Lanes operator-(Lanes a) { return a * -1.0f; }
inline Lanes higher(Lanes a, Lanes b) {
    return each_lane([&](size_t i) { return a[i] > b[i] ? a[i] : b[i]; });
}
inline Lanes where_above(Lanes a, float least, Lanes value) {
    return each_lane([&](size_t i) { return a[i] > least ? value[i] : 0.0f; });
}
#endif

/// One number for each frame of a segment, or for each degree.
using Series = std::array<Lanes, rbk::layout::kMaxSegmentFrames / kLaneCount>;

inline float element(const Series& series, size_t i) { return series[i / kLaneCount][i % kLaneCount]; }
inline void set_element(Series& series, size_t i, double value) {
    series[i / kLaneCount][i % kLaneCount] = static_cast<float>(value);
}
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
