// The eight-lane types that kernels are written in. simd/avx2.cpp, simd/simd128.cpp and simd/scalar.cpp each define
// them in their own namespace, and then compile kernels/all.h there. Every operation gives the same bits on every
// back end, apart from the payload of a NaN: there is no fused multiply-add and no estimate. simd/avx512.cpp has
// sixteen lanes, and compiles only the kernels that are written over `Lanes` and those in wide/.
//
// F8 holds floats and I8 holds 32-bit integers. A mask is an I8 whose lanes are all ones or all zeros. Lanes 0 to 3
// are the low half and 4 to 7 the high half, so a value can be eight of a kind or two four-vectors. No pointer
// needs to be aligned.
//
// Making      splat(x)  splat_int(n)  zero()  splat_halves(x, y)  repeat(x, y, z, w)
// Memory      load(p)  store(p, v)                      8 floats
//             load_halves(p, q)  store_halves(p, q, v)  4 floats at each
//             load_fours(p, n)  store_fours(p, n, v)    4 floats at p and at p + n
//             load_repeated(p)                          4 floats, into both halves
//             load_pairs(p, q, r, s)                    2 floats at each
//             store_low(p, v)  store_high(p, v)         4 floats
//             store_low2(p, v)  store_high2(p, v)       the first 2 floats of the half
//             store_low3(p, v)                          the first 3
//             load_int(p)  store_int(p, v)              32 bytes
//             load_int_halves(p, q)  load_int_repeated(p)   16 bytes at each
//             load_u8  load_i8  load_u16  load_i16      widen: (p) reads 8 numbers, (p, q) reads 4 at each
// Floats      + - * /  -a  square_root  absolute  lesser(a, b)  greater(a, b)  (both give `a` if either is NaN)
//             sign_of(a), the sign bit alone   flip_sign(a, b), `a` negated where `b` has its sign bit
// Masks       a < b  a <= b  a > b  a >= b  equal(a, b)  select(mask, yes, no)  keep(mask, a)  lane_bits(mask)
// Integers    + - & | ^  equal(a, b)  a > b  shift_left<n>  shift_right<n> (signed)  shift_right_unsigned<n>
//             to_float  truncate (in range only)  as_float  as_int
//             shift_left_by(a, counts, factors), given 8 counts below 32 and two to the power of each
//             shift_right_by(a, counts), signed, given 8 equal counts below 32
// Pairs       join_pairs(a, b), the low 16 bits of `a` under the high 16 of `b`
//             dot_pairs(a, b), low times low plus high times high, signed
// In a half   shuffle<i, j, k, l>(a)  lane<i>(a)  shuffle<i, j, k, l>(a, b), which is a[i] a[j] b[k] b[l]
//             blend<bits>(a, b), which takes b[i] where bit i of 4 is set   interleave_low(a, b)  interleave_high(a, b)
//             transpose(a, b, c, d)  sum_lanes(a), in every lane   dot(a, b), likewise   cross(a, b)
//             shuffle_bytes(a, indices), where an index is 0 to 15, or 0x80 for a zero
// Across      low_halves(a, b)  high_halves(a, b)  first_lane(a)
#pragma once

#include "dispatch.h"

#if defined(_MSC_VER) && !defined(__clang__)
#define RBK_INLINE __forceinline
#define RBK_NOINLINE __declspec(noinline) static
#define RBK_UNROLL
#elif defined(__OPTIMIZE__)
#define RBK_INLINE inline __attribute__((always_inline))
#define RBK_NOINLINE __attribute__((noinline)) static
#define RBK_UNROLL _Pragma("GCC unroll 16")
#else
#define RBK_INLINE inline
#define RBK_NOINLINE static
#define RBK_UNROLL
#endif

// Code between these two may use the named x86 extensions, whatever flags the file is compiled with.
#define RBK_PRAGMA(...) _Pragma(#__VA_ARGS__)
#if RBK_X86 && defined(__clang__)
#define RBK_BEGIN_TARGET(names) RBK_PRAGMA(clang attribute push(__attribute__((target(names))), apply_to = function))
#define RBK_END_TARGET RBK_PRAGMA(clang attribute pop)
#elif RBK_X86 && defined(__GNUC__)
#define RBK_BEGIN_TARGET(names) RBK_PRAGMA(GCC push_options) RBK_PRAGMA(GCC target(names))
#define RBK_END_TARGET RBK_PRAGMA(GCC pop_options)
#else
#define RBK_BEGIN_TARGET(names)
#define RBK_END_TARGET
#endif

namespace rbk::detail {

/// Reads a value at any alignment.
template <class T>
RBK_INLINE T read_unaligned(const void* bytes) {
    T value;
#if defined(__GNUC__) || defined(__clang__)
    __builtin_memcpy(&value, bytes, sizeof(T));
#else
    value = *static_cast<const __unaligned T*>(bytes);
#endif
    return value;
}

/// Asks for `kLines` cache lines from `bytes` on, or back from it. They need not be readable.
template <int kLines>
RBK_INLINE void prefetch([[maybe_unused]] const uint8_t* bytes) {
#if defined(__GNUC__) || defined(__clang__)
    RBK_UNROLL
    for (ptrdiff_t line = 0; line < (kLines < 0 ? -kLines : kLines); ++line)
        __builtin_prefetch(bytes + line * (kLines < 0 ? -64 : 64));
#endif
}

}  // namespace rbk::detail
