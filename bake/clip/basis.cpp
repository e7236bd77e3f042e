#include "bake/clip/basis.h"

#include <vector>

#include "formats/runtime/src/clip/tables.h"

namespace rigbake {
namespace {

SegmentBasis make_segment_basis(size_t frames) {
    SegmentBasis basis;
    basis.frames = frames;
    const auto weight = [&](size_t frame, size_t degree) {
        return static_cast<double>(
                   rbk::detail::kClipBasis.at(static_cast<uint32_t>(frames), static_cast<uint32_t>(frame))[degree]) /
               rbk::layout::kBasisUnit;
    };
    for (size_t frame = 0; frame < frames; ++frame) {
        // The transpose is the inverse to four digits, and each round on the remainder adds four more.
        Spectrum& coefficients = basis.exact_impulses[frame];
        for (int round = 0; round < 5; ++round) {
            Spectrum remainder{};
            remainder[frame] = 1;
            for (size_t t = 0; t < frames; ++t) {
                for (size_t k = 0; k < frames; ++k) remainder[t] -= weight(t, k) * coefficients[k];
            }
            for (size_t t = 0; t < frames; ++t) {
                for (size_t k = 0; k < frames; ++k) coefficients[k] += weight(t, k) * remainder[t];
            }
        }
        for (size_t k = 0; k < frames; ++k) {
            basis.impulses[frame][k] = static_cast<float>(coefficients[k]);
            basis.polynomials[k][frame] = static_cast<float>(weight(frame, k));
        }
    }
    return basis;
}

}  // namespace

const SegmentBasis& segment_basis(size_t frames) {
    static const std::vector<SegmentBasis> kAll = [] {
        std::vector<SegmentBasis> all;
        for (size_t length = 0; length <= rbk::layout::kMaxSegmentFrames; ++length)
            all.push_back(make_segment_basis(length));
        return all;
    }();
    return kAll[frames];
}

}  // namespace rigbake
