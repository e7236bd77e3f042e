// What a run found in each of several assets, in the forms that people and CI systems read.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/base/diagnostics.h"
#include "formats/base/value.h"

namespace rigbake {

/// One asset or check. It has failed if its diagnostics hold an error.
struct Findings {
    std::string name;
    Diagnostics diagnostics;
};

enum class FindingsFormat : uint8_t { kText, kJson, kSarif, kJunit, kGithub };

/// The words for `FindingsFormat`, in order, as `Fields::choice` takes them.
std::vector<std::string> findings_format_names();

/// The whole report, ending in a newline. `command` names the run, such as "validate". Text is a line for each failed
/// asset and a total, to follow the diagnostics on stderr; the other formats hold the diagnostics themselves.
std::string print_findings(std::span<const Findings> assets, FindingsFormat format, const std::string& command);

/// A list of objects with "name", "passed" and "diagnostics".
Value findings_json(std::span<const Findings> assets);

/// "place: message (and 2 more like it)", safe to print, for a format that gives the file and the code elsewhere.
std::string placed_message(const Diagnostic& diagnostic);

}  // namespace rigbake
