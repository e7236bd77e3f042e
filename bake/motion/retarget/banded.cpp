#include "bake/motion/retarget/banded.h"

#include <algorithm>
#include <cmath>

namespace rigbake::retarget {

BandedLeastSquares::BandedLeastSquares(size_t unknowns, size_t reach)
    : reach_(reach), band_(unknowns * (reach + 1)), right_(unknowns) {}

void BandedLeastSquares::add_row(std::span<const Term> terms, double residual, double weight) {
    for (size_t i = 0; i < terms.size(); ++i) {
        const double slope = terms[i].slope * weight * weight;
        right_[terms[i].unknown] -= slope * residual;
        for (size_t j = 0; j <= i; ++j) at(terms[i].unknown, terms[j].unknown) += slope * terms[j].slope;
    }
}

void BandedLeastSquares::clear() {
    std::ranges::fill(band_, 0);
    std::ranges::fill(right_, 0);
}

// Cholesky's factor fills nothing outside the band. Its diagonal is kept as reciprocals.
std::vector<double> BandedLeastSquares::solve() {
    const size_t count = right_.size();
    std::vector<double> step = right_;
    for (size_t row = 0; row < count; ++row) {
        const size_t first = row - std::min(row, reach_);
        double* const own = &at(row, first);
        for (size_t column = first; column <= row; ++column) {
            const double* const other = &at(column, first);
            const size_t shared = column - first;
            double sum = own[shared];
            for (size_t k = 0; k < shared; ++k) sum -= own[k] * other[k];
            own[shared] = column < row ? sum * other[shared] : 1 / std::sqrt(sum);
            step[row] = column < row ? step[row] - own[shared] * step[column] : step[row] * own[shared];
        }
    }
    for (size_t row = count; row-- > 0;) {
        step[row] *= at(row, row);
        for (size_t column = row - std::min(row, reach_); column < row; ++column)
            step[column] -= at(row, column) * step[row];
    }
    return step;
}

}  // namespace rigbake::retarget
