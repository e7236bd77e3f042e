// Fewer triangles, within an error that is measured in animated poses.
#pragma once

#include "bake/mesh/reduce.h"

namespace rigbake {

struct SimplifyJob {
    const BoundMesh& bound;
    const MeshDraw& draw;                ///< Of triangles.
    const std::vector<bool>& is_border;  ///< By place: it is shared with another draw or mesh, and must stay.
    std::span<const ModelPose> poses;    ///< From `example_poses`.
    const PosedPalettes& palettes;       ///< One for each of `poses`.
    const ReducedSkin& skin;

    double limit_metres = 0;
    bool keep_uv_seams = true;
};

struct Simplified {
    std::vector<uint32_t> indices;
    double error_metres = 0;
};

/// The error is the furthest, in any of the poses, that a vertex of the full draw lies from the simplified surface
/// under the reduced skeleton, or the middle of a simplified triangle or edge from the full surface.
Simplified simplify_draw(const SimplifyJob& job);

}  // namespace rigbake
