#pragma once

#include <vector>

#include "formats/scene/scene.h"

namespace rigbake {

/// How a pose differs from the source's at one time. Every error is the length of something linear in the changes.
struct Deviation {
    std::vector<Affine> model;  ///< The source's model-from-joint matrices.
    std::vector<double> weights;
    std::vector<Affine> model_change;  ///< The other pose's, less the source's.
    std::vector<double> weight_change;
};

/// The largest error found so far.
struct WorstError {
    double metres = 0;
    uint32_t joint = kNone;

    /// NaN counts as infinite.
    void raise(double error, uint32_t at_joint) {
        if (!(error <= metres)) *this = {error > metres ? error : HUGE_VAL, at_joint};
    }
};

/// a + b * k, number by number.
constexpr Affine add_scaled(const Affine& a, const Affine& b, double k) {
    return {a.x + b.x * k, a.y + b.y * k, a.z + b.z * k, a.origin + b.origin * k};
}

}  // namespace rigbake
