#include <cstdio>

#include "cli/asset/idle_settings.h"
#include "cli/batch/glob.h"
#include "cli/options/args.h"
#include "cli/report/json.h"
#include "cli/report/text.h"
#include "cli/system/log.h"
#include "cli/system/parallel.h"
#include "cli/system/paths.h"
#include "formats/base/codes/run.h"

namespace rigbake {
namespace {

// Windows' shells leave wildcards to the program.
std::vector<std::string> as_a_shell_gives(const std::vector<std::string>& inputs) {
    if (!kOnWindows) return inputs;
    std::vector<std::string> files;
    GlobExpander expander;
    for (const std::string& input : inputs) {
        Diagnostics told_when_read;
        std::vector<std::string> found = expander.expand(join_path("", input), told_when_read);
        if (found.empty() || !has_wildcard(input)) found = {with_slashes(input)};
        files.insert(files.end(), found.begin(), found.end());
    }
    return files;
}

Report run_command(Arguments& arguments) {
    if (!arguments.command) return std::move(arguments.instead);
    const GlobalOptions& global = arguments.global;
    Invocation invocation{as_a_shell_gives(arguments.inputs), arguments.settings, {}, global.json, global.quiet};
    if (invocation.inputs.size() > arguments.command->text.most_inputs)
        return usage_error("the wildcard fits more files than the command takes; name them");
    invocation.context.parallel_for = make_parallel_for(global.jobs.value_or(available_cores()));
    invocation.context.progress = log_progress;
    try {
        const Diagnostics idle = find_idle_flags(arguments.command->text.name, invocation.inputs, invocation.settings);
        Report report = idle.failed() ? Report{} : arguments.command->run(invocation);
        report.diagnostics.merge(idle);
        return report;
    } catch (const std::exception& error) {
        Report failure;
        report_exception(error, arguments.inputs.empty() ? "" : arguments.inputs[0], failure.diagnostics);
        return failure;
    }
}

int print_report(Report report, const GlobalOptions& global) {
    log_diagnostics(report.diagnostics);
    const int code = exit_code(report.diagnostics);
    const std::string text = !report.verbatim.empty() ? std::move(report.verbatim)
                             : global.json            ? format_json(std::move(report))
                             : global.quiet           ? ""
                                                      : format_tables(report.tables);
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return code;
    Diagnostics lost;
    lost.error(codes::kCannotWrite, {}, "the standard output cannot be written; check the free space");
    log_diagnostics(lost);
    return exit_code(lost);
}

}  // namespace
}  // namespace rigbake

int main(int argc, char** argv) {
    const std::vector<rigbake::Command> commands = rigbake::all_commands();
    rigbake::Arguments arguments = rigbake::parse_arguments(commands, rigbake::start_process(argc, argv));
    rigbake::start_log(arguments.global.quiet);
    rigbake::Report report = rigbake::run_command(arguments);
    return rigbake::print_report(std::move(report), arguments.global);
}
