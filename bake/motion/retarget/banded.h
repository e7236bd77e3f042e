// Least squares in which each row ties only unknowns that are near each other. The cost is linear in their number.
#pragma once

#include <span>
#include <vector>

namespace rigbake::retarget {

class BandedLeastSquares {
public:
    struct Term {
        size_t unknown;
        double slope;
    };

    /// No row's unknowns are more than `reach` apart.
    BandedLeastSquares(size_t unknowns, size_t reach);

    /// Asks that `residual` plus the terms be zero. The terms' unknowns must ascend.
    void add_row(std::span<const Term> terms, double residual, double weight);
    /// Makes a step in one unknown dearer, without moving the best point.
    void stiffen(size_t unknown, double curvature) { at(unknown, unknown) += curvature; }
    void clear();
    /// The best step. Every unknown must be held by some row. It must be cleared before it takes more.
    std::vector<double> solve();

private:
    double& at(size_t row, size_t column) { return band_[row * reach_ + reach_ + column]; }

    size_t reach_;
    std::vector<double> band_;  ///< The lower triangle of the normal equations, `reach_ + 1` numbers a row.
    std::vector<double> right_;
};

}  // namespace rigbake::retarget
