#pragma once

#include "cli/report/findings.h"

namespace rigbake {

/// JUnit XML: one suite named after `command`, with a test case for each asset.
std::string print_junit(std::span<const Findings> assets, const std::string& command);

}  // namespace rigbake
