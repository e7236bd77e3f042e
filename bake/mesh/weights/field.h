// The weights that minimise a sum of squares over a shell's points: one sparse system, solved once for each joint.
#pragma once

#include <span>

#include "bake/context.h"
#include "formats/scene/scene.h"

namespace rigbake::weights {

/// `Influence::joint` is a node here.
using Weights = std::vector<Influence>;

struct Term {
    uint32_t point = 0;
    double factor = 0;
};

class WeightField {
public:
    /// A point whose weights are given keeps them, and those with none are solved for.
    explicit WeightField(std::vector<Weights> given);

    bool is_free(uint32_t point) const { return row_of_[point] != kNone; }
    /// Adds `stiffness` times the square of the terms' sum, for every joint. A point may stand in it only once.
    void add_square(std::span<const Term> terms, double stiffness);
    /// Adds `stiffness` times the square of the point's difference from `target`.
    void attract(uint32_t point, std::span<const Influence> target, double stiffness);

    /// At most four for each point, heaviest first, summing to 1. Nothing if the squares do not settle them.
    std::optional<std::vector<Weights>> solve(const Context& context) const;

private:
    struct Entry {
        uint32_t row, column;
        double value;
    };

    void pull(uint32_t row, std::span<const Influence> target, double stiffness);

    std::vector<Weights> given_;
    std::vector<uint32_t> row_of_;
    std::vector<double> diagonal_;
    std::vector<Entry> below_diagonal_;
    std::vector<std::vector<Term>> pulls_;  ///< The right-hand sides, by joint. `Term::point` is a row.
};

}  // namespace rigbake::weights
