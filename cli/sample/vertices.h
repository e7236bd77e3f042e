#pragma once

#include <span>

#include "cli/report/report.h"
#include "rbk/core.h"

namespace rigbake {

class Fields;

struct VertexSampleOptions {
    bool vertices = false;
};

void describe(Fields& fields, VertexSampleOptions& options);

/// Every mesh's vertices in one pose, as a list of x, y, z lists.
Value sample_vertices(const rbk_asset& asset, const VertexSampleOptions& options, std::span<const rbk_matrix> model,
                      std::span<const float> morphs);

}  // namespace rigbake
