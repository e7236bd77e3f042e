// Rounding one channel's coefficients to the rows of its group.
#pragma once

#include "bake/clip/lanes.h"
#include "formats/rbk/clip_encode.h"

namespace rigbake {

using Wholes = Lanes<int32_t>;
/// For each row, two to the power of its width.
using RowSpans = Wholes;

/// Two to the power of `row_bits`.
RBK_INLINE int32_t row_span(int32_t value) {
    int32_t bits = value ^ value * 2;
    bits |= bits >> 1, bits |= bits >> 2, bits |= bits >> 4, bits |= bits >> 8, bits |= bits >> 16;
    return bits + 1;
}

/// The bytes of a group's rows and their widths, given for each row a number with as many bits.
RBK_INLINE size_t group_bytes(const Wholes& widest) {
    int32_t bits = 0, used = 0;
    for (int32_t k = 0; k < int32_t{kLanes}; ++k) {
        bits += (std::bit_cast<int32_t>(static_cast<float>(widest[k]) + 0.5f) >> 23) - 126;
        used = higher(used, (k + 2) & -static_cast<int32_t>(widest[k] != 0));
    }
    const int32_t bytes = bits + used / 2;
    return static_cast<size_t>(bytes);
}

/// Coefficients in steps. Floats alone would lose the fractions of large ones.
struct SplitSpectrum {
    Wholes wholes{};
    Series fractions{};

    RBK_INLINE void set(const Spectrum& spectrum, double per_step) {
        constexpr double kWhole = 0x1.8p52;  // a sum with this has no fraction
        Spectrum steps;
        RIGBAKE_EACH_LANE (k) steps[k] = higher<double>(spectrum[k] * per_step, -kMaxCoefficient);
        RIGBAKE_EACH_LANE (k) steps[k] = lower<double>(steps[k], kMaxCoefficient);
        RIGBAKE_EACH_LANE (k) {
            const double whole = steps[k] + kWhole - kWhole;
            wholes[k] = static_cast<int32_t>(whole);
            fractions[k] = static_cast<float>(steps[k] - whole);
        }
    }

    /// Adds `steps` to them, as far as a coefficient goes.
    RBK_INLINE void add(const Series& steps) {
        constexpr float kWhole = 0x1.8p23f, kMostSteps = 0x1p21f;
        RIGBAKE_EACH_LANE (k) {
            const float sum = fractions[k] + only_if(std::abs(steps[k]) < kMostSteps, steps[k]),
                        whole = sum + kWhole - kWhole;
            wholes[k] = lower(higher(wholes[k] + static_cast<int32_t>(whole), -kMaxCoefficient), kMaxCoefficient);
            fractions[k] = sum - whole;
        }
    }

    /// Widens each row for its whole, unless holding that back by a bit, or to zero, costs less. The fraction takes
    /// what is held back.
    RBK_INLINE void fit_to_rows(RowSpans& spans) {
        // In squared steps, of which plain rounding has a twelfth. It was tuned on real clips.
        constexpr float kErrorPerRowBit = 0.35f;
        RIGBAKE_EACH_LANE (k) {
            const int32_t whole = wholes[k], span = spans[k], needed = row_span(whole);
            const int32_t held = lower(higher(whole, -(needed >> 2)), higher((needed >> 2) - 1, 0));
            const auto over = static_cast<float>(whole - held), all = static_cast<float>(whole);
            const float twice = 2 * fractions[k];
            const int32_t narrows = mask_of(needed > span) & mask_of(over * (over + twice) < kErrorPerRowBit);
            const int32_t empties =
                mask_of(needed == 4) & mask_of(span == 1) & mask_of(all * (all + twice) < 2 * kErrorPerRowBit);
            wholes[k] = ((held & narrows) | (whole & ~narrows)) & ~empties;
            fractions[k] += static_cast<float>(whole - wholes[k]);
            spans[k] = higher(span, (needed - (needed >> 1 & narrows)) & ~empties);
        }
    }

private:
    RBK_INLINE static int32_t mask_of(bool holds) { return -static_cast<int32_t>(holds); }
};

}  // namespace rigbake
