#pragma once

#include "bake/simulate/facts.h"
#include "bake/simulate/run.h"

namespace rigbake::simulate {

/// Follows one query or expectation through a run. It refers to the arena and to the query, which is bound.
class Inquiry {
public:
    /// `expectation` is null, or is the query itself.
    Inquiry(const Arena& arena, const Query& query, const Expectation* expectation, uint32_t last_step);

    /// Call it after each step, and once before the first.
    void watch(uint32_t step);
    /// Adds a query's answers, or an expectation's verdict.
    void conclude(Outcome& outcome);

private:
    void count_events(uint32_t step);
    void take(std::vector<Observation> observations, uint32_t step);
    std::string title() const;
    Verdict verdict() const;

    const Arena& arena_;
    const Query& query_;
    const Expectation* expectation_;
    uint32_t first_step_, last_step_;
    bool decided_ = false;
    uint32_t seen_step_ = 0;
    std::vector<Observation> seen_;  ///< For an expectation, only the one that speaks for it.
    std::optional<std::string> misfit_;
    Value tally_ = Value::object({{"count", 0}});
};

}  // namespace rigbake::simulate
