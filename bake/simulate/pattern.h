// The facts that each subject has, and the patterns that an expectation holds them to.
#pragma once

#include <span>

#include "bake/simulate/scenario.h"

namespace rigbake::simulate {

enum class FactKind : uint8_t { kNumber, kVector, kTruth, kBody, kBodies, kCollider };

struct Fact {
    const char* name;
    FactKind kind;
};

/// Every fact that a query's subject can have. Some are absent at times, such as the distance of a ray that misses.
std::span<const Fact> facts_of(const Query& query);

/// Adds an error for each unknown fact, and each pattern of the wrong form.
void check_patterns(const Expectation& expectation, const Cursor& at);

/// The first fact that does not fit its pattern, as "speed is 3, not at most 2"; or nothing if all do.
std::optional<std::string> first_misfit(const Expectation& expectation, const Value& facts);

/// A fact or a pattern for people, with numbers rounded.
std::string fact_text(const Value& fact);

}  // namespace rigbake::simulate
