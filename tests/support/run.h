// Runs programs as a user would.
#pragma once

#include <string>
#include <vector>

#include "formats/base/value.h"

namespace rigbake::test {

struct Outcome {
    int exit_code = 0;  ///< 128 plus the signal, if one ended it.
    std::string out, err;

    /// The standard output as JSON. Throws if it is not.
    Value json() const;
};

/// No shell takes part. `folder` is the working directory, if it is given.
Outcome run_program(const std::vector<std::string>& command, const std::string& folder = "");
/// The codes that it prints count as tested.
Outcome run_rigbake(std::vector<std::string> arguments, const std::string& folder = "");
/// Throws if `text` is not JSON.
Value json_of(std::string_view text);

}  // namespace rigbake::test
