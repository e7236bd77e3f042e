#pragma once

#include <span>

#include "cli/asset/libraries.h"
#include "cli/report/report.h"
#include "cli/sample/frame.h"

namespace rigbake {

class Fields;

/// One `--set`: a parameter takes a value at a time.
struct ParameterChange {
    std::string parameter;
    double value = 0;
    double seconds = 0;
};

struct PlaySampleOptions {
    std::string tree;
    std::vector<ParameterChange> changes;
    double step_seconds = 1.0 / 60;
};

void describe(Fields& fields, PlaySampleOptions& options);

/// Plays a tree from time zero, and adds its states, clips, events and root motion to the report.
std::vector<SampledFrame> sample_tree(const rbk_asset& asset, const Repertoire& repertoire, const std::string& file,
                                      const PlaySampleOptions& options, std::span<const double> times, Report& report);

/// Adds a clip's root motion from zero to each time, and the events from zero to the last, if it has any.
void sample_motion(const Offered<rbk_clip>& clip, std::span<const double> times, rbk_wrap wrap, Report& report);

}  // namespace rigbake
