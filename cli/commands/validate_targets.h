// Works out which assets the arguments of `validate` stand for.
#pragma once

#include <optional>
#include <span>

#include "cli/asset/recipe.h"
#include "cli/report/findings.h"

namespace rigbake {

struct ValidationTarget {
    Findings findings;  ///< Holds what was found while reading its recipe.
    /// Empty if that failed. A baked file has one without inputs, for the budgets and the policy.
    std::optional<Recipe> recipe;
    bool is_baked = false;
    std::string output;  ///< Of an asset of a manifest, which may make several from one source.
};

/// One target for each file named, for each asset of each manifest, and for each asset below each folder named, in
/// order and without repeats. In a folder, a file that a recipe or a manifest uses is left to it, since it may need
/// those settings. `profile` is chosen in every manifest, and it is an error if there is none.
std::vector<ValidationTarget> find_validation_targets(std::span<const std::string> paths, const Value& flags,
                                                      const std::string& profile);

}  // namespace rigbake
