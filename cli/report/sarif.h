#pragma once

#include "cli/report/findings.h"

namespace rigbake {

/// A SARIF 2.1.0 log of one run, with a rule for each code that was raised.
std::string print_sarif(std::span<const Findings> assets);

}  // namespace rigbake
