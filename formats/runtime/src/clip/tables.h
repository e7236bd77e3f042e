// The constant tables of the clip codec.
#pragma once

#include "layout.h"

namespace rbk::detail {

/// The orthonormal discrete polynomials of every segment length, times kBasisUnit and rounded.
struct ClipBasis {
    static constexpr uint32_t kLongest = layout::kMaxSegmentFrames;

    /// The weights of one frame of a segment of `frames`, by degree. The next frame's follow them.
    constexpr const int16_t* at(uint32_t frames, uint32_t frame) const {
        return rows[frames * (frames - 1) / 2 + frame];
    }

    int16_t rows[kLongest * (kLongest + 1) / 2][kLongest];
};
extern const ClipBasis kClipBasis;

/// How to unpack a row of one width: the bytes of each number go to the top of its lane, it is shifted up against the
/// sign bit, and then down to the low or the high 16 bits.
struct alignas(64) RowUnpacking {
    uint8_t bytes[32];
    uint32_t up[8], to_low[8], to_high[8];
    size_t width;
    alignas(32) uint32_t up_factors[8];
};

/// By the byte that holds the widths of a pair of rows. Looking them up takes fewer instructions than working them out.
struct RowPairs {
    const RowUnpacking *even[256], *odd[256];
};
extern const RowPairs kRowPairs;

}  // namespace rbk::detail
