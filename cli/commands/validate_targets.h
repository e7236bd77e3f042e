// Works out which assets the arguments of `validate` stand for.
#pragma once

#include <optional>
#include <span>

#include "cli/recipe.h"
#include "cli/report/findings.h"

namespace rigbake {

struct ValidationTarget {
    Findings findings;  ///< Holds what was found while reading its recipe.
    /// Empty if that failed. A baked file has one without inputs, for the budgets and the policy.
    std::optional<Recipe> recipe;
    bool is_baked = false;
};

/// One target for each file named, and for each asset below each folder named, in order and without repeats.
/// In a folder, a source that a recipe uses is left to that recipe, whose settings it may need.
std::vector<ValidationTarget> find_validation_targets(std::span<const std::string> paths, const Value& flags);

}  // namespace rigbake
