#include "cli/command.h"

#include "cli/commands/bake.h"
#include "cli/commands/diff.h"
#include "cli/commands/export.h"
#include "cli/commands/inspect.h"
#include "cli/commands/preview.h"
#include "cli/commands/sample.h"
#include "cli/commands/simulate.h"
#include "cli/commands/validate.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/run.h"

namespace rigbake {

Report usage_error(std::string message) {
    Report report;
    report.diagnostics.error(codes::kUsage, {}, std::move(message));
    return report;
}

int exit_code(const Diagnostics& diagnostics) {
    int code = 0;
    for (const Diagnostic& each : diagnostics.all()) {
        if (each.severity != Severity::kError) continue;
        const bool system =
            each.code == codes::kCannotRead || each.code == codes::kCannotWrite || each.code == codes::kInternal;
        code = std::max(code, system ? 3 : each.code == codes::kUsage ? 2 : 1);
    }
    return code;
}

std::vector<Command> all_commands() {
    return {bake_command(),   validate_command(), inspect_command(), sample_command(),
            export_command(), diff_command(),     preview_command(), simulate_command()};
}

}  // namespace rigbake
