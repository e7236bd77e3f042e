#pragma once

#include <span>

#include "cli/report/report.h"
#include "rbk/core.h"

namespace rigbake {

class Fields;

enum class SkinningMethod : uint8_t { kLinear, kDualQuaternion };

struct VertexSampleOptions {
    bool vertices = false;
    SkinningMethod skinning = SkinningMethod::kLinear;
    uint32_t level = 0;
};

void describe(Fields& fields, VertexSampleOptions& options);

/// Every mesh's vertices in one pose, as a list of x, y, z lists. A level past the asset's last gives the last.
Value sample_vertices(const rbk_asset& asset, const VertexSampleOptions& options, std::span<const rbk_matrix> model,
                      std::span<const float> morphs);

}  // namespace rigbake
