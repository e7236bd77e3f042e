// IEEE 754 binary16. Every step is exact or correctly rounded, so the bits are the same everywhere.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace rigbake {

inline constexpr float kLargestHalf = 65504;

constexpr float power_of_two(int exponent) { return std::bit_cast<float>((exponent + 127) << 23); }

/// The nearest, with ties to even, and never -0. `value` must lie within `kLargestHalf` of zero.
inline uint16_t to_half(float value) {
    constexpr float kWhole = 0x1p23f;  // a sum with this has no fraction
    const float size = std::abs(value);
    const int exponent = (std::bit_cast<int32_t>(std::max(size, 0x1p-14f)) >> 23) - 127;
    // The leading bit, and a carry out of rounding, both count on into the exponent's field.
    const int bits = ((exponent + 14) << 10) + static_cast<int>(size * power_of_two(10 - exponent) + kWhole - kWhole);
    return static_cast<uint16_t>(value < 0 && bits != 0 ? bits | 0x8000 : bits);
}

/// `half` must be finite.
inline float from_half(uint16_t half) {
    const int field = half >> 10 & 31, significand = (half & 1023) + (field > 0 ? 1024 : 0);
    return static_cast<float>(half & 0x8000 ? -significand : significand) * power_of_two(std::max(field, 1) - 25);
}

}  // namespace rigbake
