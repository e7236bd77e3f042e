#pragma once

#include "cli/report/findings.h"

namespace rigbake {

/// A GitHub Actions workflow command for each diagnostic, which shows it as an annotation on its file.
std::string print_github(std::span<const Findings> assets);

}  // namespace rigbake
