#pragma once

#include <span>

#include "cli/report/report.h"
#include "rbk/core.h"

namespace rigbake {

class Fields;

struct PathSampleOptions {
    std::string path;
};

void describe(Fields& fields, PathSampleOptions& options);

/// Fills in the JSON and one table, which also serves as the CSV.
void sample_path(const rbk_asset& asset, const std::string& file, const PathSampleOptions& options,
                 std::span<const double> times, rbk_wrap wrap, Report& report);

}  // namespace rigbake
