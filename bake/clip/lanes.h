// The encoder's arithmetic on all the frames of a segment at once. It is written as plain loops over one frame each,
// which compilers vectorise. Every lane rounds as a lone number does, so the bytes are the same at any width.
#pragma once

#include <array>
#include <bit>

#include "formats/base/math.h"
#include "formats/runtime/src/clip/layout.h"

/// A loop over the lanes, none of which may read what another writes.
#if defined(__GNUC__) && !defined(__clang__)
#define RIGBAKE_EACH_LANE(lane) _Pragma("GCC ivdep") for (size_t lane = 0; (lane) < kLanes; ++(lane))
#else
#define RIGBAKE_EACH_LANE(lane) for (size_t lane = 0; (lane) < kLanes; ++(lane))
#endif

namespace rigbake {

inline constexpr size_t kLanes = rbk::layout::kMaxSegmentFrames;

// GCC for Windows does not align the stack for wide spills.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
template <class Work>
[[gnu::target("avx2"), gnu::flatten]] auto on_eight_lanes(const Work& work) {
    return work();
}

template <class Work>
[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw"), gnu::flatten]] auto on_sixteen_lanes(const Work& work) {
    return work();
}

/// Calls `work`, compiled with all that it calls for the widest vectors that this CPU has.
template <class Work>
auto on_widest_lanes(const Work& work) {
    // CPUs from before VBMI2 lower their clock for the widest.
    if (__builtin_cpu_supports("avx512vbmi2")) return on_sixteen_lanes(work);
    return __builtin_cpu_supports("avx2") ? on_eight_lanes(work) : work();
}
#else
template <class Work>
auto on_widest_lanes(const Work& work) {
    return work();
}
#endif

/// One number for each frame of a segment, or for each degree.
template <class Number>
struct alignas(64) Lanes : std::array<Number, kLanes> {};
using Series = Lanes<float>;
using Spectrum = Lanes<double>;

/// Both give `b` if either is NaN.
template <class Number>
RBK_INLINE Number higher(Number a, Number b) {
    return a > b ? a : b;
}
template <class Number>
RBK_INLINE Number lower(Number a, Number b) {
    return a < b ? a : b;
}

/// These two are 0 otherwise, also for NaN. They work on the bits, since a compiler would make a branch of a choice.
RBK_INLINE float only_if(bool holds, float value) {
    return std::bit_cast<float>(std::bit_cast<int32_t>(value) & -static_cast<int32_t>(holds));
}
RBK_INLINE float positive_part(float value) { return only_if(value > 0, value); }

/// Of numbers that are not negative, which are in the order of their bits.
RBK_INLINE float largest(const Series& a) {
    int32_t most = 0;
    for (size_t t = 0; t < kLanes; ++t) most = higher(std::bit_cast<int32_t>(a[t]), most);
    return std::bit_cast<float>(most);
}

/// -1 if none has the value.
RBK_INLINE int32_t last_lane_of(const Series& a, float value) {
    int32_t count = 0;
    for (int32_t t = 0; t < int32_t{kLanes}; ++t) count = higher((t + 1) & -static_cast<int32_t>(a[t] == value), count);
    return count - 1;
}

RBK_INLINE float amplitude(const Spectrum& values) {
    Series sizes;
    RIGBAKE_EACH_LANE (t) sizes[t] = std::abs(static_cast<float>(values[t]));
    return largest(sizes);
}

template <class Number>
RBK_INLINE Number total(const Lanes<Number>& a) {
    Number sums[4];
    for (size_t i = 0; i < 4; ++i) sums[i] = (a[i] + a[i + 8]) + (a[i + 4] + a[i + 12]);
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/// 1 in the first `count` lanes, and 0 in the rest.
RBK_INLINE Series first_lanes(size_t count) {
    Series mask;
    RIGBAKE_EACH_LANE (t) mask[t] = static_cast<int32_t>(t) < static_cast<int32_t>(count) ? 1.0f : 0.0f;
    return mask;
}

struct Float3 {
    float x = 0, y = 0, z = 0;
};

RBK_INLINE Float3 to_float3(Vec3 v) { return {narrow(v.x), narrow(v.y), narrow(v.z)}; }
RBK_INLINE Float3 operator+(Float3 a, Float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
RBK_INLINE Float3 operator-(Float3 a, Float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
RBK_INLINE Float3 operator*(Float3 a, float k) { return {a.x * k, a.y * k, a.z * k}; }
RBK_INLINE float dot(Float3 a, Float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
RBK_INLINE Float3 cross(Float3 a, Float3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Three vectors: the rows of a matrix, or its columns.
struct Float33 {
    Float3 x, y, z;
};

struct Series3 {
    Series x{}, y{}, z{};

    RBK_INLINE Float3 operator[](size_t t) const { return {x[t], y[t], z[t]}; }
    RBK_INLINE void set(size_t t, Float3 v) { x[t] = v.x, y[t] = v.y, z[t] = v.z; }
};

struct Series33 {
    Series3 x, y, z;

    RBK_INLINE Float33 operator[](size_t t) const { return {x[t], y[t], z[t]}; }
    RBK_INLINE void set(size_t t, const Float33& m) { x.set(t, m.x), y.set(t, m.y), z.set(t, m.z); }
};

}  // namespace rigbake
