#pragma once

#include <span>

#include "cli/report/report.h"
#include "cli/sample/frame.h"
#include "cli/sample/vertices.h"
#include "rbk/clip.h"

namespace rigbake {

struct PoseSampleOptions {
    std::vector<std::string> joints;
    VertexSampleOptions vertex;
    bool as_table = true;  ///< Otherwise as JSON; either can be large, so only one is made.
};

void describe(Fields& fields, PoseSampleOptions& options);

SampledFrame rest_frame(const rbk_asset& asset);
std::vector<SampledFrame> sample_clip(const rbk_asset& asset, const rbk_clip& handle, std::span<const double> times,
                                      rbk_wrap wrap);

/// Adds the joints' model matrices, the morph weights and, on request, the vertices. Its table comes first.
void report_frames(const rbk_asset& asset, const std::string& file, std::span<const SampledFrame> frames,
                   std::span<const double> times, const PoseSampleOptions& options, Report& report);

}  // namespace rigbake
