// Measures a simplified draw against the full one, in animated poses.
//
// A distance to any point of a surface is at least the distance to the surface, so each point is followed through the
// poses against one spot of one triangle, and a nearer spot is sought only when that is too far. What is found is kept
// for as long as those triangles last, so a step costs what it changed.
#pragma once

#include <map>
#include <memory>

#include "bake/mesh/reduce.h"

namespace rigbake {

/// Where the error is over the limit: simplified triangles, which may repeat, and the draw's vertices.
struct Offences {
    std::vector<uint32_t> triangles, vertices;
};

/// A draw's vertices in every pose, by vertex and then by pose. Each pose has an origin of its own.
struct VertexTracks {
    size_t poses = 0;
    std::vector<Vec3f> points;
    std::vector<uint32_t> row_of;  ///< By vertex.

    const Vec3f* row(uint32_t index) const { return &points[index * poses]; }
};

class TrackedSurface;

class LevelGauge {
public:
    /// `full` holds at least one triangle of the draw. All the arguments must outlive the gauge.
    LevelGauge(const BoundMesh& bound, const MeshDraw& draw, std::span<const uint32_t> full,
               std::span<const ModelPose> poses, const PosedPalettes& palettes);
    ~LevelGauge();

    /// The skeleton that moves the simplified triangles. At first it is the whole one.
    void use_skeleton(const SlotMap& map);
    /// With the whole skeleton.
    Vec3f posed(uint32_t vertex, size_t pose) const { return tracks_.row(tracks_.row_of[vertex])[pose]; }

    /// `coarse` must not be empty.
    Offences offences(std::span<const uint32_t> coarse, double limit_metres);
    /// In metres. It is never over a limit within which `coarse` had no offences.
    double error(std::span<const uint32_t> coarse);

private:
    /// How far a point is from a surface at most, and the triangles that show it, unless they are too many.
    struct Finding {
        double metres = HUGE_VAL;
        std::array<uint32_t, 4> witnesses{};
        uint32_t witness_count = 0;
    };
    friend class TrackedSurface;

    void add_row(uint32_t vertex, const SlotMap& map);
    std::vector<uint32_t> identify(std::span<const uint32_t> coarse);
    double probe_triangle(std::span<const uint32_t> corners, double enough, double most);
    double measure(std::span<const uint32_t> coarse, double enough, Offences* offences);

    const BoundMesh& bound_;
    const MeshDraw& draw_;
    std::span<const ModelPose> poses_;
    const PosedPalettes& palettes_;
    std::vector<Vec3> origins_;
    std::vector<uint32_t> used_;  ///< The vertices that the full triangles name.
    SlotMap map_;
    VertexTracks tracks_;
    std::vector<uint32_t> reduced_row_of_;  ///< Rows past those of `used_` hold the vertices that `map_` moves.
    std::span<const uint32_t> full_;
    std::unique_ptr<TrackedSurface> full_surface_;

    std::map<std::array<uint32_t, 3>, uint32_t> triangle_ids_;  ///< Of every triangle that has been measured.
    std::vector<double> triangle_metres_;                       ///< By id.
    std::vector<Finding> findings_;                             ///< By vertex, with ids as witnesses.
};

}  // namespace rigbake
