#include "bake/geometry/points.h"

namespace rigbake {

Box bounds(std::span<const Vec3> points) {
    Box box;
    for (const Vec3 point : points) box.add(point);
    return box;
}

Vec3 mean(std::span<const Vec3> points) {
    Vec3 sum;
    for (const Vec3 point : points) sum += point;
    return points.empty() ? sum : sum / static_cast<double>(points.size());
}

Quat spread_axes(std::span<const Vec3> points) {
    const Vec3 centre = mean(points);
    Affine covariance{{}, {}, {}, {}};
    for (const Vec3 point : points) {
        for (size_t axis = 0; axis < 3; ++axis) covariance.axis(axis) += (point - centre) * (point - centre)[axis];
    }
    return principal_axes(covariance).rotation;
}

// Bădoiu and Clarkson, "Smaller core-sets for balls": step ever less far towards the furthest point.
Vec3 enclosing_centre(std::span<const Vec3> points) {
    Vec3 centre = bounds(points).centre(), best = centre;
    double least = HUGE_VAL;
    for (int step = 0; step < 1000; ++step) {
        Vec3 furthest = centre;
        double reach = 0;
        for (const Vec3 point : points) {
            const double squared = dot(point - centre, point - centre);
            if (squared > reach) reach = squared, furthest = point;
        }
        if (reach < least) least = reach, best = centre;
        centre = lerp(centre, furthest, 1.0 / (step + 2));
    }
    return best;
}

PointCloud::PointCloud(std::vector<Vec3> points) : points_(std::move(points)), tree_(point_boxes(points_)) {}

PointCloud PointCloud::moved_to(std::vector<Vec3> points) const {
    PointCloud moved = *this;
    moved.points_ = std::move(points);
    moved.tree_.refit(point_boxes(moved.points_));
    return moved;
}

uint32_t PointCloud::nearest(Vec3 target, double enough) const {
    // A point that is near enough counts as a direct hit, which ends the search.
    const auto measure = [&](uint32_t i) {
        const double squared = squared_distance(points_[i], target);
        return squared > enough * enough ? squared : 0;
    };
    return tree_.nearest(target, measure).item;
}

PointCloud::Furthest PointCloud::furthest_of(std::span<const Vec3> others, double least,
                                             std::span<const uint32_t> hints) const {
    Furthest furthest{least};
    for (size_t i = 0; i < others.size(); ++i) {
        if (!hints.empty() && squared_distance(others[i], points_[hints[i]]) <= furthest.distance * furthest.distance)
            continue;
        const double found = distance(others[i], points_[nearest(others[i], furthest.distance)]);
        if (found > furthest.distance) furthest = {found, i};
    }
    return furthest;
}

}  // namespace rigbake
