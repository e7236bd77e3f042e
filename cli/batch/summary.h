// What a run over many assets reports.
#pragma once

#include <span>

#include "cli/batch/update.h"
#include "cli/report/findings.h"
#include "cli/report/report.h"

namespace rigbake {

/// The JSON's words for `AssetStatus`, in order.
inline constexpr std::string_view kStatusKeys[] = {"up_to_date", "cached", "baked", "stale", "failed", "removed"};

/// Output sizes from an earlier JSON report, by output.
using Baseline = std::map<std::string, uint64_t>;

struct SummaryOptions {
    bool explain = false;
    bool dry_run = false;
    std::optional<Baseline> baseline;
    std::optional<uint64_t> total_budget;
    std::string manifest;  ///< Names the run in diagnostics that concern no one asset.
};

/// Adds the assets' diagnostics, the JSON and the tables to `report`, which may already hold the run's own diagnostics.
/// With any other format than text, the findings are the report's whole output.
void summarise(std::span<const AssetResult> results, const SummaryOptions& options, FindingsFormat format,
               Report& report);

}  // namespace rigbake
