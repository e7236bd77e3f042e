#pragma once

#include <span>

#include "cli/report/report.h"
#include "formats/base/math.h"
#include "rbk/core.h"

namespace rigbake {

class Fields;

struct PathSampleOptions {
    std::string path;
    std::vector<double> distances, parameters;
    std::optional<Vec3> closest;
    std::optional<uint32_t> count;
    std::optional<double> spacing_metres, flatness_metres;
};

void describe(Fields& fields, PathSampleOptions& options);

/// How many of the flags that choose places on a path were given.
int count_path_queries(const PathSampleOptions& options);

/// Fills in the JSON and one table, which also serves as the CSV.
void sample_path(const rbk_asset& asset, const std::string& file, const PathSampleOptions& options,
                 std::span<const double> times, rbk_wrap wrap, Report& report);

}  // namespace rigbake
