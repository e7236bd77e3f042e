// Measures a simplified draw against the full one, in animated poses.
#pragma once

#include "bake/geometry/surface.h"
#include "bake/mesh/simplify.h"

namespace rigbake {

/// Where the error is over the job's limit: simplified triangles, which may repeat, and the draw's vertices.
struct Offences {
    std::vector<uint32_t> triangles, vertices;
};

class LevelGauge {
public:
    /// `full` holds at least one triangle of the job's draw. Both must outlive the gauge.
    LevelGauge(const SimplifyJob& job, std::span<const uint32_t> full);

    /// The draw's vertices in one of the job's poses, with the whole skeleton.
    std::vector<Vec3> posed(size_t pose) const { return posed(pose, whole_map_); }

    /// Triangles that are also in `accepted` are known to be near the full surface. `coarse` must not be empty.
    Offences offences(std::span<const uint32_t> coarse, std::span<const uint32_t> accepted);
    /// In metres.
    double error(std::span<const uint32_t> coarse);

private:
    struct MorphOffset {
        uint32_t morph, vertex;
        Vec3f offset;
    };
    struct Trial;

    std::vector<Vec3> posed(size_t pose, const SlotMap& map) const;
    Trial measure(std::span<const uint32_t> coarse, std::span<const uint32_t> accepted, double known_error);
    void measure_pose(Trial& trial, std::span<const Vec3> fine, std::span<const Vec3> reduced);

    const SimplifyJob& job_;
    std::vector<Vec3> bound_;
    std::vector<MorphOffset> offsets_;
    std::vector<uint32_t> used_;         ///< The vertices that the full triangles name.
    std::vector<uint32_t> triangle_at_;  ///< By vertex, one full triangle that has it.
    PosedSurface full_surface_;
    SlotMap whole_map_;
};

}  // namespace rigbake
