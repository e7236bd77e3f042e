#include "bake/lint/stages.h"

namespace rigbake {

void lint_rig(const Scene&, const LintSettings&, const Context&, Diagnostics&) {}

void check_budgets(const rbk_asset&, uint64_t, const std::string&, const LintSettings&, Diagnostics&) {}

}  // namespace rigbake
