#pragma once

#include <span>

#include "cli/options/flags.h"

namespace rigbake {

struct Arguments {
    const Command* command = nullptr;  ///< With its options filled in. Null if there is nothing to run.
    GlobalOptions global;
    std::vector<std::string> inputs;
    Value settings = Value::object();
    Report instead;  ///< Help, the version or usage errors, when there is nothing to run.
};

/// `words` leaves out the program's name.
Arguments parse_arguments(std::span<const Command> commands, const std::vector<std::string>& words);

}  // namespace rigbake
