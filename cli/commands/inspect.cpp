#include "cli/commands/inspect.h"

#include "cli/inspect/asset.h"
#include "cli/inspect/roles.h"
#include "cli/options/misuse.h"

namespace rigbake {
namespace {

struct InspectOptions {};

void describe(Fields& /*fields*/, InspectOptions& /*options*/) {}

Report run_inspect(const InspectOptions& /*options*/, const Invocation& invocation) {
    if (std::string fault = settings_misuse(invocation); !fault.empty()) return usage_error(std::move(fault));
    Report report;
    if (const auto loaded =
            load_asset(invocation.inputs, invocation.settings, invocation.context, report.diagnostics)) {
        inspect_asset(loaded->opened, invocation.inputs[0], Detail::kFull, report);
        inspect_roles(loaded->opened.asset(), loaded->rig, report);
        report_retargeting(loaded->rig, report);
    }
    return report;
}

}  // namespace

Command inspect_command() {
    return make_command({.name = "inspect",
                         .summary = "Show what is inside an asset, where the bytes go, and the measured errors",
                         .details = "FILE is an .rbk file. A source file or a recipe is baked in memory first.",
                         .examples = {"rigbake inspect hero.rbk", "rigbake inspect hero.rbk --json"},
                         .inputs = "FILE",
                         .most_inputs = 1,
                         .takes_settings = true},
                        run_inspect);
}

}  // namespace rigbake
