// Reports for people.
#pragma once

#include <span>

#include "cli/report/report.h"

namespace rigbake {

/// Spells out control characters and direction overrides, which could rewrite a terminal or a CI log.
std::string terminal_safe(std::string_view text);

/// "file:line: warning: place: message [code]", on one line, as compilers do.
std::string format_diagnostic(const Diagnostic& diagnostic, bool colour = false);
std::string format_tables(std::span<const Table> tables);
/// RFC 4180, with the headings first.
std::string format_csv(const Table& table);

}  // namespace rigbake
