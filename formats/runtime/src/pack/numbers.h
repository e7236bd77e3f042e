// How numbers become symbols, and the odds of those symbols.
//
// The models in this folder are written once, for both directions, over an `Io` that either reads or writes:
//   symbol(odds, find)   a symbol below 16
//   bits(count, find)    up to 32 plain bits
//   choose(odds, count, cost)   the cheapest of `count` symbols
// A reader returns what the stream holds, and never calls `find(writer)` or `cost(writer, symbol)`. These look at the
// plain file, through `writer.wanted`. All else reads only what has been unpacked so far, so both directions agree.
#pragma once

#include "../scalar_math.h"
#include "../simd.h"

#if defined(__SSE2__)
#include <smmintrin.h>
#elif defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

namespace rbk::pack {

using detail::absolute, detail::clamp, detail::greater, detail::lesser;

inline constexpr uint32_t kOddsBits = 15, kSymbols = 16;
/// A cost is the number of equally likely outcomes that a choice leaves. This one rules the choice out.
inline constexpr double kImpossible = 1e300;

/// `value` is below 2^63.
inline uint32_t bit_length(uint64_t value) {
#if defined(_MSC_VER) && !defined(__clang__)
    unsigned long top = 0;
    return _BitScanReverse64(&top, value) ? top + 1 : 0;
#else
    return 63 - static_cast<uint32_t>(__builtin_clzll(value * 2 + 1));
#endif
}

/// Symbol s has the share from `below[s]` to `below[s + 1]`, out of 2^15. No share is ever empty.
struct alignas(16) Odds {
    uint16_t below[kSymbols + 1] = {0,     2048,  4096,  6144,  8192,  10240, 12288, 14336, 16384,
                                    18432, 20480, 22528, 24576, 26624, 28672, 30720, 32768};
    uint16_t seen = 0, rate = 0;

    uint32_t share(uint32_t symbol) const { return below[symbol + 1] - below[symbol]; }

    RBK_INLINE uint32_t symbol_at(uint32_t slot) const {
#if defined(__SSE2__)
        const __m128i at = _mm_set1_epi16(static_cast<int16_t>(slot));
        const __m128i above = _mm_packs_epi16(_mm_cmpgt_epi16(half(0), at), _mm_cmpgt_epi16(half(1), at));
        return static_cast<uint32_t>(__builtin_ctz(_mm_movemask_epi8(above) | 1 << kSymbols)) - 1;
#else
        uint16_t count = 0;
        for (uint32_t i = 0; i < kSymbols; ++i) count += below[i] <= slot;
        return count - 1u;
#endif
    }

    /// Moves towards certainty of `symbol`: quickly at first, and in the end by 1/128 of the way.
    RBK_INLINE void learn(uint32_t symbol) {
        if (seen < 124) rate = static_cast<uint16_t>(bit_length(++seen + 4u) - 1);
        constexpr int16_t kRest = (1 << kOddsBits) - kSymbols;
#if defined(__SSE2__)
        const __m128i met = _mm_set1_epi16(static_cast<int16_t>(symbol)), shift = _mm_cvtsi32_si128(rate);
        const auto move = [&](size_t which, __m128i index) {
            const __m128i goal =
                _mm_add_epi16(index, _mm_and_si128(_mm_cmpgt_epi16(index, met), _mm_set1_epi16(kRest)));
            _mm_storeu_si128(reinterpret_cast<__m128i*>(below + 8 * which),
                             _mm_add_epi16(half(which), _mm_sra_epi16(_mm_sub_epi16(goal, half(which)), shift)));
        };
        move(0, _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7));
        move(1, _mm_setr_epi16(8, 9, 10, 11, 12, 13, 14, 15));
#else
        for (uint32_t i = 0; i < kSymbols; ++i) {
            below[i] += static_cast<int16_t>(i + (i > symbol ? kRest : 0) - below[i]) >> rate;
        }
#endif
    }

#if defined(__SSE2__)
    __m128i half(size_t which) const { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(below + 8 * which)); }
#endif
};

// Neither file need be aligned.
#if defined(__GNUC__)
template <class T>
struct __attribute__((packed, may_alias)) Unaligned {
    T value;
};
#else
template <class T>
struct Unaligned {
    T value;
};
#endif
inline uint32_t load16(const uint8_t* at) { return reinterpret_cast<const Unaligned<uint16_t>*>(at)->value; }
inline uint32_t load32(const uint8_t* at) { return reinterpret_cast<const Unaligned<uint32_t>*>(at)->value; }
inline uint64_t load64(const uint8_t* at) { return reinterpret_cast<const Unaligned<uint64_t>*>(at)->value; }
inline void store16(uint8_t* at, uint32_t value) { reinterpret_cast<Unaligned<uint16_t>*>(at)->value = value & 0xFFFF; }
inline void store32(uint8_t* at, uint32_t value) { reinterpret_cast<Unaligned<uint32_t>*>(at)->value = value; }
inline void store64(uint8_t* at, uint64_t value) { reinterpret_cast<Unaligned<uint64_t>*>(at)->value = value; }
/// `size` is a multiple of 4.
inline void copy_words(uint8_t* to, const uint8_t* from, uint32_t size) {
    for (uint32_t i = 0; i < size; i += 4) store32(to + i, load32(from + i));
}
inline bool same_bytes(const uint8_t* a, const uint8_t* b, uint32_t size) {
    while (size > 0 && a[size - 1] == b[size - 1]) --size;
    return size == 0;
}

/// A number's length in bits as a symbol, and then the bits below its top one.
template <class Io, class Find>
uint32_t code_number(Io& io, Odds& odds, Find find) {
    uint32_t length = io.symbol(odds, [&](auto& w) { return lesser(bit_length(find(w)), kSymbols - 1); });
    if (length == kSymbols - 1)
        length = lesser(length + io.bits(5, [&](auto& w) { return bit_length(find(w)) - 15; }), 32u);
    return length == 0 ? 0 : 1u << (length - 1) | io.bits(length - 1, find);
}

/// 0, -1, 1, -2... as 0, 1, 2, 3..., of a difference that wraps round at 16 bits.
inline uint32_t folded(int32_t difference) {
    const int32_t wrapped = static_cast<int16_t>(difference);
    return static_cast<uint32_t>(wrapped * 2 ^ wrapped >> 15);
}
inline double miss_cost(int32_t difference) { return 2.0 + 1.5 * folded(difference); }

/// By length, how many bits follow the symbol.
inline constexpr uint8_t kLowBits[kSymbols] = {0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 16};

/// How far a number is from its guess. The symbol is the length of that in bits, counted from the `expected` length,
/// so that large and small triangles teach the same odds. `expected` comes back as the length that was found.
template <class Io, class Find>
RBK_INLINE int32_t code_miss(Io& io, Odds& odds, uint32_t& expected, Find find) {
    const auto symbol = [&](auto& w) { return (lesser(bit_length(folded(find(w))), 15u) - expected) % kSymbols; };
    const uint32_t length = expected = (io.symbol(odds, symbol) + expected) % kSymbols;
    // The last length stands for all that remain.
    const uint32_t top = 1u << length >> 1 & 0x3FFF, count = kLowBits[length];
    const uint32_t value = top | io.bits(count, [&](auto& w) { return folded(find(w)); });
    return static_cast<int32_t>(value >> 1) ^ -static_cast<int32_t>(value & 1);
}

/// Odds for the misses of a few numbers that belong together, by lane and by how large a miss is expected.
struct MissOdds {
    Odds odds[3][4];

    /// Codes each of `values` against the guess that it holds. `find(writer, lane)` is the true number.
    template <uint32_t kLanes, class Io, class Find>
    RBK_INLINE uint32_t code(Io& io, int32_t* values, uint32_t expected, Find find) {
        expected = lesser(expected, 15u);
        RBK_UNROLL for (uint32_t lane = 0; lane < kLanes; ++lane) {
            uint32_t found = expected;
            values[lane] += code_miss(io, odds[lane][lesser(expected / 2, 3u)], found,
                                      [&](auto& w) { return static_cast<int32_t>(find(w, lane)) - values[lane]; });
            expected = (expected + found + 1) / 2;
        }
        return expected;
    }
};

}  // namespace rbk::pack
