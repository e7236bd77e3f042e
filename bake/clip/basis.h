// Between a channel's values in a segment and its coefficients.
#pragma once

#include "bake/clip/lanes.h"

namespace rigbake {

/// Values by frame, or coefficients by degree.
using Spectrum = std::array<double, rbk::layout::kMaxSegmentFrames>;

/// The runtime's rounded polynomials for one length of segment, with their exact inverse.
struct SegmentBasis {
    size_t frames = 0;
    size_t quads = 0;                                                  ///< The elements of a Series that are in use.
    std::array<Series, rbk::layout::kMaxSegmentFrames> polynomials{};  ///< By degree, over the frames.
    std::array<Series, rbk::layout::kMaxSegmentFrames> impulses{};     ///< By frame, over the degrees.
    std::array<Spectrum, rbk::layout::kMaxSegmentFrames> exact_impulses{};

    Spectrum analyse(const Spectrum& values) const;
    Series analyse(const Series& values) const { return combine(impulses, values); }
    Series synthesise(const Series& coefficients) const { return combine(polynomials, coefficients); }

private:
    Series combine(const std::array<Series, rbk::layout::kMaxSegmentFrames>& parts, const Series& amounts) const;
};

const SegmentBasis& segment_basis(size_t frames);

}  // namespace rigbake
