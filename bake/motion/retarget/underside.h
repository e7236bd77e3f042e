// How low a part of a body reaches in a pose.
#pragma once

#include "bake/motion/retarget/frames.h"
#include "bake/rig/rest.h"

namespace rigbake::retarget {

/// A few points that stand for the whole part: the outermost of its vertices, or its joints.
class Underside {
public:
    Underside() = default;
    /// From the vertices that mostly follow the joints marked in `part`, looked at from `directions` sides.
    Underside(const RestScene& rig, const std::vector<bool>& part, size_t directions);

    /// A point that is always `drop` metres straight below a joint.
    void add_joint(uint32_t joint, double drop);
    bool empty() const { return points_.empty(); }
    /// The least height. HUGE_VAL if it is empty.
    double lowest(std::span<const Affine> model) const;

private:
    struct Pull {
        uint32_t joint;
        Vec3 local;
        double weight;
    };
    struct Point {
        std::vector<Pull> pulls;
        double drop = 0;
    };

    static Point skinned_point(const Scene& scene, const Mesh& mesh, size_t vertex);

    std::vector<Point> points_;
};

}  // namespace rigbake::retarget
