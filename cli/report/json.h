// Reports for scripts.
#pragma once

#include <optional>

#include "cli/report/report.h"

namespace rigbake {

/// A list of objects with "severity", "code", "message", "file", "place", "line" and "count".
Value diagnostics_json(const Diagnostics& diagnostics);
/// The reverse. Nothing if the list is not of that form, or holds a code that this release does not have.
std::optional<Diagnostics> diagnostics_from_json(const Value& list);

/// The report's JSON with its "diagnostics", on one line.
std::string format_json(Report report);

}  // namespace rigbake
