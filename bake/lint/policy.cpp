#include <algorithm>

#include "bake/lint/stages.h"

namespace rigbake {
namespace {

constexpr std::string_view kCannotBeAllowed = " (an error cannot be allowed)";

bool lists_code(const std::vector<std::string>& names, Code code) {
    return std::find(names.begin(), names.end(), code.name) != names.end();
}

}  // namespace

Diagnostics apply_policy(const Diagnostics& found, const LintSettings& settings) {
    Diagnostics judged;
    for (Diagnostic entry : found.all()) {
        const bool denied = lists_code(settings.deny, entry.code);
        if (!denied && lists_code(settings.allow, entry.code)) {
            if (entry.severity != Severity::kError) continue;
            if (!entry.message.ends_with(kCannotBeAllowed)) entry.message += kCannotBeAllowed;
        }
        if (denied || (settings.strict && entry.severity == Severity::kWarning)) entry.severity = Severity::kError;
        judged.add(std::move(entry));
    }
    return judged;
}

}  // namespace rigbake
