// A simplifier cannot move a position where several vertices meet, which on a faceted mesh is every one. So vertices
// that differ only in their shading are merged first, and each corner takes back the one that suits it afterwards.
#pragma once

#include "bake/mesh/split.h"

namespace rigbake {

class MergedSeams {
public:
    /// Vertices that differ in their normal or tangent alone are merged, and unless `keep_uv_seams` is set, so are
    /// those that differ in UVs or colour. `bound` and `draw` must outlive this.
    MergedSeams(const BoundMesh& bound, const MeshDraw& draw, bool keep_uv_seams);

    /// The draw's full triangles, on merged vertices. Those that have no area for it are left out.
    const std::vector<uint32_t>& triangles() const { return triangles_; }

    /// Triangles on the draw's own vertices again. One that was in the full draw comes back as it was.
    std::vector<uint32_t> restore(std::span<const uint32_t> merged) const;

private:
    using Triangle = std::array<uint32_t, 3>;

    Triangle best_corners(const Triangle& merged) const;
    double corner_cost(const Triangle& corners, Vec3 facing) const;

    const BoundMesh& bound_;
    const MeshDraw& draw_;
    std::vector<uint32_t> next_;  ///< The next vertex that was merged with this one, or kNone.
    std::vector<uint32_t> triangles_;
    std::vector<std::pair<Triangle, Triangle>> originals_;  ///< Merged, with the least vertex first; and as it was.
};

}  // namespace rigbake
