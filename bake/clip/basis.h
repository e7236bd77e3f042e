// Between a channel's values in a segment and its coefficients.
#pragma once

#include "bake/clip/lanes.h"

namespace rigbake {

/// The runtime's rounded polynomials for one length of segment, with their exact inverse. Past `frames` all is zero.
struct SegmentBasis {
    size_t frames = 0;
    std::array<Series, kLanes> polynomials{};  ///< By degree, over the frames.
    std::array<Series, kLanes> impulses{};     ///< By frame, over the degrees.
    std::array<Spectrum, kLanes> exact_impulses{};

    RBK_INLINE Spectrum analyse(const Spectrum& values) const { return combine(exact_impulses, values); }
    RBK_INLINE Series analyse(const Series& values) const { return combine(impulses, values); }
    RBK_INLINE Series synthesise(const Series& coefficients) const { return combine(polynomials, coefficients); }

private:
    // Summed as a tree, since each channel waits for the one before it.
    template <class Numbers>
    RBK_INLINE static Numbers combine(const std::array<Numbers, kLanes>& parts, const Numbers& amounts) {
        Numbers sum;
        RIGBAKE_EACH_LANE (t)
            sum[t] = (four(parts, amounts, 0, t) + four(parts, amounts, 4, t)) +
                     (four(parts, amounts, 8, t) + four(parts, amounts, 12, t));
        return sum;
    }

    template <class Number>
    RBK_INLINE static Number four(const std::array<Lanes<Number>, kLanes>& parts, const Lanes<Number>& amounts,
                                  size_t i, size_t t) {
        return (parts[i][t] * amounts[i] + parts[i + 1][t] * amounts[i + 1]) +
               (parts[i + 2][t] * amounts[i + 2] + parts[i + 3][t] * amounts[i + 3]);
    }
};

const SegmentBasis& segment_basis(size_t frames);

}  // namespace rigbake
