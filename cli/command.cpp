#include "cli/command.h"

#include "cli/commands/bake.h"
#include "cli/commands/build.h"
#include "cli/commands/diff.h"
#include "cli/commands/export.h"
#include "cli/commands/generate.h"
#include "cli/commands/init.h"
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

void report_exception(const std::exception& error, const std::string& file, Diagnostics& diagnostics) {
    diagnostics.error(codes::kInternal, {file},
                      dynamic_cast<const std::bad_alloc*>(&error)
                          ? "out of memory; use fewer --jobs, or split the asset"
                          : std::string(error.what()) + "; please report this");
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
    return {bake_command(),    build_command(),    init_command(),    validate_command(),
            inspect_command(), sample_command(),   export_command(),  diff_command(),
            preview_command(), simulate_command(), generate_command()};
}

}  // namespace rigbake
