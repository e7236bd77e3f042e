#pragma once

#include <span>

#include "cli/report/report.h"
#include "cli/sample/frame.h"

namespace rigbake {

class Fields;

struct PlaySampleOptions {
    std::string tree;
};

void describe(Fields& fields, PlaySampleOptions& options);

/// Plays a tree, and adds its states, events and root motion to the report.
std::vector<SampledFrame> sample_tree(const rbk_asset& asset, const std::string& file, const PlaySampleOptions& options,
                                      std::span<const double> times, Report& report);

/// Adds a clip's root motion and events to the report, if it has any.
void sample_motion(const rbk_asset& asset, uint32_t clip, std::span<const double> times, rbk_wrap wrap, Report& report);

}  // namespace rigbake
