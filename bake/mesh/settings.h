#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bake/rig/settings.h"

namespace rigbake {

class Fields;

/// How far to simplify: to a count of triangles or, if that is 0, within an error.
struct LevelGoal {
    double error_metres = 0;
    uint32_t triangles = 0;
    bool operator==(const LevelGoal&) const = default;
};

/// For the whole asset.
struct MeshSettings {
    double tolerance_metres = 0.0005;
    uint32_t max_influences = 4;
    bool fit_weights = true;
    uint32_t palette_size = 256;
    std::optional<LevelGoal> base;  ///< Without one, the base mesh is the full one.
    std::vector<LevelGoal> levels;  ///< Ever coarser, and all of one kind; one for each level after the base.
    bool keep_uv_seams = true;
    PruneSettings prune;
    bool embed_textures = true;
    double max_volume_loss = 0.95;
    bool check_intersections = false;

    bool simplifies() const { return base || !levels.empty(); }
};

void describe(Fields& fields, MeshSettings& settings);

}  // namespace rigbake
