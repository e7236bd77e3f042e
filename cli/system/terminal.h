// Users' text, made fit for a terminal or a CI log.
#pragma once

#include "formats/base/diagnostics.h"

namespace rigbake {

/// Spells out control characters and direction overrides, which could rewrite a terminal or a CI log.
std::string terminal_safe(std::string_view text);
/// "file:line: warning: place: message [code]", on one line, as compilers do.
std::string format_diagnostic(const Diagnostic& diagnostic);

}  // namespace rigbake
