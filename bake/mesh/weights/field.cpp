#include "bake/mesh/weights/field.h"

// Sums in vector lanes would be rounded differently on each kind of CPU.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/SparseCholesky>
#include <algorithm>

namespace rigbake::weights {
namespace {

// A task solves for this many joints, and memory holds this many tasks' solutions at a time.
constexpr size_t kJointsInTask = 8, kTasksAtOnce = 4;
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

using Factors = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>;
using JointLanes = Eigen::Array<double, kJointsInTask, 1>;

// Eigen's own solve reads the whole factor again for each joint, and that traffic is most of the cost on a large mesh.
// `values` are in the factor's order.
void substitute(const Factors& factors, std::span<JointLanes> values) {
    const Eigen::SparseMatrix<double>& lower = factors.matrixL().nestedExpression();
    const Eigen::VectorXd diagonal = factors.vectorD();
    using Entries = Eigen::SparseMatrix<double>::InnerIterator;
    for (Eigen::Index column = 0; column < lower.cols(); ++column) {
        const JointLanes known = values[column];
        if ((known == 0).all()) continue;
        for (Entries entry(lower, column); entry; ++entry) values[entry.row()] -= known * entry.value();
    }
    for (Eigen::Index column = lower.cols(); column-- > 0;) {
        JointLanes sum = values[column] / diagonal[column];
        for (Entries entry(lower, column); entry; ++entry) sum -= values[entry.row()] * entry.value();
        values[column] = sum;
    }
}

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
    Factors factors;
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
    const auto& place = factors.permutationP().indices();
    for (std::span<const uint32_t> left = joints; !left.empty();) {
        const auto batch = left.first(std::min(left.size(), kJointsInTask * kTasksAtOnce));
        left = left.subspan(batch.size());
        std::vector<std::vector<JointLanes>> values((batch.size() + kJointsInTask - 1) / kJointsInTask);
        context.parallel_for(values.size(), [&](size_t task) {
            values[task].assign(solved.size(), JointLanes::Zero());
            for (size_t i = task * kJointsInTask; i < std::min(batch.size(), (task + 1) * kJointsInTask); ++i) {
                for (const Term& each : pulls_[batch[i]])
                    values[task][place[each.point]][i % kJointsInTask] += each.factor;
            }
            substitute(factors, values[task]);
        });
        for (size_t at = 0; at < solved.size(); ++at) {
            for (size_t i = 0; i < batch.size(); ++i)
                solved[at].offer({batch[i], faded(values[i / kJointsInTask][at][i % kJointsInTask])});
        }
    }
    std::vector<Weights> result;
    result.reserve(given_.size());
    for (uint32_t point = 0; point < given_.size(); ++point) {
        Heaviest heaviest = is_free(point) ? solved[place[row_of_[point]]] : Heaviest{};
        for (const Influence each : given_[point]) heaviest.offer(each);
        if (result.emplace_back(heaviest.four()).empty()) return std::nullopt;
    }
    return result;
}

}  // namespace rigbake::weights
