// Sets of points: where they lie, and which is nearest.
#pragma once

#include "bake/geometry/box_tree.h"

namespace rigbake {

Box bounds(std::span<const Vec3> points);
Vec3 mean(std::span<const Vec3> points);
/// The directions in which the points spread, most first.
Quat spread_axes(std::span<const Vec3> points);
/// The centre of the smallest sphere about the points, to a thousandth of its radius; exact if they are symmetric.
Vec3 enclosing_centre(std::span<const Vec3> points);

/// Queries need at least one point.
class PointCloud {
public:
    struct Furthest {
        double distance = 0;
        size_t point = 0;
    };

    explicit PointCloud(std::vector<Vec3> points);

    /// The same points in new places. Quicker than a new cloud, and as good if neighbours have moved together.
    PointCloud moved_to(std::vector<Vec3> points) const;
    const std::vector<Vec3>& points() const { return points_; }
    /// The point nearest to `target`, or any that is within `enough`.
    uint32_t nearest(Vec3 target, double enough = 0) const;
    /// The one of `others` that is furthest from the cloud, if that is further than `least`. `hints` may name
    /// for each a point that is likely to be near it, which saves most searches.
    Furthest furthest_of(std::span<const Vec3> others, double least = 0, std::span<const uint32_t> hints = {}) const;

private:
    std::vector<Vec3> points_;
    BoxTree tree_;
};

}  // namespace rigbake
