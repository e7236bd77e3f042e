// What a command is. Its options are a plain struct with a `describe`, from which come its flags and its help.
#pragma once

#include <memory>

#include "bake/context.h"
#include "cli/report/report.h"
#include "formats/base/fields.h"

namespace rigbake {

/// What every command is given besides its own options.
struct Invocation {
    std::vector<std::string> inputs;   ///< The positional arguments.
    Value settings = Value::object();  ///< The recipe keys that were given as flags; already checked.
    Context context;
    bool json = false;
    bool quiet = false;
};

struct CommandText {
    std::string name;
    std::string summary;  ///< One line, with no full stop.
    std::string details;  ///< A paragraph for --help and the man page.
    std::vector<std::string> examples;
    std::string inputs;  ///< The positional arguments in the usage line: "INPUT...".
    size_t least_inputs = 1, most_inputs = SIZE_MAX;
    bool takes_settings = false;  ///< Every recipe key is also a flag, unless an option has its name.
};

struct Command {
    CommandText text;
    std::function<void(Fields&)> describe;
    std::function<Report(const Invocation&)> run;
};

/// The exit code follows from the report's errors: 2 for `usage`; 3 for `cannot_read`, `cannot_write` and `internal`;
/// 1 for any other.
template <class Options>
Command make_command(CommandText text, Report (*run)(const Options&, const Invocation&)) {
    const auto options = std::make_shared<Options>();
    return {std::move(text), [options](Fields& fields) { describe(fields, *options); },
            [options, run](const Invocation& invocation) { return run(*options, invocation); }};
}

/// A report with nothing but a `usage` error.
Report usage_error(std::string message);
/// Adds an `internal` error for an exception that reached the command line.
void report_exception(const std::exception& error, const std::string& file, Diagnostics& diagnostics);
int exit_code(const Diagnostics& diagnostics);

/// In the order of --help.
std::vector<Command> all_commands();

}  // namespace rigbake
