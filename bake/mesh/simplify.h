// Fewer triangles, within an error that is measured in animated poses.
#pragma once

#include "bake/mesh/gauge.h"
#include "bake/mesh/seams.h"

namespace rigbake {

/// All of it must outlive the simplifier.
struct SimplifyJob {
    BoundMesh bound;
    const MeshDraw& draw;                ///< Of triangles.
    const std::vector<bool>& is_border;  ///< By place: it is shared with another draw or mesh, and must stay.
    std::span<const ModelPose> poses;    ///< From `example_poses`.
    const PosedPalettes& palettes;       ///< One for each of `poses`.
    bool keep_uv_seams = true;
};

/// Takes one draw down through its levels, each from the one before. The error is the furthest, in any of the poses,
/// that a vertex of the full draw lies from the simplified surface, or the middle of a simplified triangle or edge
/// from the full surface.
class DrawSimplifier {
public:
    explicit DrawSimplifier(const SimplifyJob& job);
    DrawSimplifier(const DrawSimplifier&) = delete;
    DrawSimplifier& operator=(const DrawSimplifier&) = delete;

    /// Changes the skeleton. With a limit, it goes back to the base mesh if that is small, or if the triangles so far
    /// are now over the limit.
    void use_skeleton(const SlotMap& map, double limit_metres = HUGE_VAL);
    /// Removes what it can within the limit, but stops near `least_triangles`.
    void simplify(double limit_metres, size_t least_triangles = 0);
    /// The triangles so far become the base mesh, which at first is the full one.
    void make_base() { base_ = best_; }

    bool is_full() const { return best_.size() == seams_.triangles().size(); }
    size_t triangle_count() const { return (is_full() ? job_.draw.levels[0] : best_).size() / 3; }
    std::vector<uint32_t> indices() const { return is_full() ? job_.draw.levels[0] : seams_.restore(best_); }
    /// In metres. The draw must not be full.
    double error();

private:
    void sweep();
    std::vector<uint32_t> collapse(const std::vector<bool>& locked, size_t index_count) const;
    bool settle(std::vector<uint32_t> coarse);
    bool pin_culprits(std::span<const uint32_t> coarse, const Offences& offences, const std::vector<bool>& kept,
                      bool every_suspect);
    std::vector<std::pair<uint32_t, uint32_t>> removed_neighbours(const std::vector<bool>& kept) const;

    SimplifyJob job_;
    MergedSeams seams_;
    std::optional<LevelGauge> gauge_;  ///< None if no triangle has any area.
    std::vector<uint32_t> base_, best_;
    std::vector<bool> pinned_;
    double limit_metres_ = 0, verified_metres_ = HUGE_VAL;  ///< `best_` is known to be within the latter.
    size_t least_indices_ = 0, steps_left_ = 0, shown_pose_ = 0, steps_ = 0;
};

}  // namespace rigbake
