#pragma once

#include <cstdint>
#include <vector>

#include "bake/rig/settings.h"

namespace rigbake {

class Fields;

/// For the whole asset.
struct MeshSettings {
    double tolerance_metres = 0.0005;
    uint32_t max_influences = 4;
    bool fit_weights = true;
    uint32_t palette_size = 256;
    std::vector<double> level_errors_metres;  ///< Ascending; one for each level after the full one.
    bool keep_uv_seams = true;
    PruneSettings prune;
    bool embed_textures = true;
    double max_volume_loss = 0.95;
    bool check_intersections = false;
};

void describe(Fields& fields, MeshSettings& settings);

}  // namespace rigbake
