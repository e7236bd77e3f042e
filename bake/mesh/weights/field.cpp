#include "bake/mesh/weights/field.h"

// Sums in vector lanes would be rounded differently on each kind of CPU.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/SparseCholesky>
#include <algorithm>

namespace rigbake::weights {
namespace {

// Memory holds the solutions of this many joints at a time.
constexpr size_t kJointsAtOnce = 16;
// Diffusion gives every joint some weight everywhere. It is faded out between this and twice this.
constexpr double kFaintWeight = 0.025;
constexpr float kLeastKeptWeight = 1e-4f;

// The five heaviest so far. Of equal weights the earlier stays ahead.
struct Heaviest {
    std::array<Influence, 5> top{};

    void offer(Influence next) {
        if (!(next.weight > top.back().weight)) return;
        top.back() = next;
        for (size_t i = top.size() - 1; i > 0 && top[i].weight > top[i - 1].weight; --i) std::swap(top[i], top[i - 1]);
    }

    // Taking the fifth off the others leaves no step in the skin where the fourth and fifth change places.
    Weights four() const {
        const float fifth = top[4].weight < top[0].weight ? top[4].weight : 0;
        Weights kept;
        float sum = 0;
        for (size_t i = 0; i < 4 && top[i].weight - fifth > kLeastKeptWeight * sum; ++i) {
            kept.push_back({top[i].joint, top[i].weight - fifth});
            sum += kept.back().weight;
        }
        for (Influence& each : kept) each.weight /= sum;
        return kept;
    }
};

// Never quite to nothing, since a point among many joints may have only faint weights.
float faded(double weight) { return narrow(weight * std::clamp(weight / kFaintWeight - 1, 1e-6, 1.0)); }

}  // namespace

WeightField::WeightField(std::vector<Weights> given) : given_(std::move(given)) {
    uint32_t rows = 0;
    for (const Weights& each : given_) row_of_.push_back(each.empty() ? rows++ : kNone);
    diagonal_.resize(rows);
}

void WeightField::pull(uint32_t row, std::span<const Influence> target, double stiffness) {
    for (const Influence each : target) {
        if (each.joint >= pulls_.size()) pulls_.resize(each.joint + 1);
        pulls_[each.joint].push_back({row, stiffness * each.weight});
    }
}

void WeightField::add_square(std::span<const Term> terms, double stiffness) {
    for (const Term& a : terms) {
        const uint32_t row = row_of_[a.point];
        if (row == kNone) continue;
        for (const Term& b : terms) {
            const double value = stiffness * a.factor * b.factor;
            const uint32_t column = row_of_[b.point];
            if (column == kNone) pull(row, given_[b.point], -value);
            if (column == row) diagonal_[row] += value;
            if (column < row) below_diagonal_.push_back({row, column, value});
        }
    }
}

void WeightField::attract(uint32_t point, std::span<const Influence> target, double stiffness) {
    if (!is_free(point)) return;
    diagonal_[row_of_[point]] += stiffness;
    pull(row_of_[point], target, stiffness);
}

std::optional<std::vector<Weights>> WeightField::solve(const Context& context) const {
    const auto rows = static_cast<int>(diagonal_.size());
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors;
    if (rows > 0) {
        std::vector<Eigen::Triplet<double>> entries;
        entries.reserve(diagonal_.size() + below_diagonal_.size());
        for (int row = 0; row < rows; ++row) entries.emplace_back(row, row, diagonal_[row]);
        for (const Entry& each : below_diagonal_) entries.emplace_back(each.row, each.column, each.value);
        Eigen::SparseMatrix<double> matrix(rows, rows);
        matrix.setFromTriplets(entries.begin(), entries.end());
        if (factors.compute(matrix).info() != Eigen::Success) return std::nullopt;
    }
    std::vector<uint32_t> joints;
    for (uint32_t joint = 0; joint < pulls_.size(); ++joint) {
        if (!pulls_[joint].empty()) joints.push_back(joint);
    }
    std::vector<Heaviest> solved(diagonal_.size());
    for (size_t first = 0; first < joints.size(); first += kJointsAtOnce) {
        std::vector<Eigen::VectorXd> columns(std::min(kJointsAtOnce, joints.size() - first));
        context.parallel_for(columns.size(), [&](size_t i) {
            Eigen::VectorXd pulls = Eigen::VectorXd::Zero(rows);
            for (const Term& each : pulls_[joints[first + i]]) pulls[each.point] += each.factor;
            columns[i] = factors.solve(pulls);
        });
        for (int row = 0; row < rows; ++row) {
            for (size_t i = 0; i < columns.size(); ++i) solved[row].offer({joints[first + i], faded(columns[i][row])});
        }
    }
    std::vector<Weights> result;
    result.reserve(given_.size());
    for (uint32_t point = 0; point < given_.size(); ++point) {
        Heaviest heaviest = is_free(point) ? solved[row_of_[point]] : Heaviest{};
        for (const Influence each : given_[point]) heaviest.offer(each);
        if (result.emplace_back(heaviest.four()).empty()) return std::nullopt;
    }
    return result;
}

}  // namespace rigbake::weights
