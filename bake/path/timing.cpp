#include "bake/path/timing.h"

#include <algorithm>

#include "bake/geometry/polyline.h"

namespace rigbake {

void place_visits(std::span<const Vec3> points, std::span<const size_t> visited, Spline& spline) {
    // Each segment ends on one of the points.
    std::vector<size_t> segment_of(points.size()), first_of{0};
    std::vector<double> along(points.size());
    for (size_t i = 1; i < points.size(); ++i) {
        const size_t segment = first_of.size() - 1;
        along[i] = along[i - 1] + distance(points[i - 1], points[i]);
        segment_of[i] = segment;
        if (first_of.size() < spline.segments.size() && points[i] == spline.segments[segment].points.back())
            first_of.push_back(i);
    }
    first_of.push_back(points.size() - 1);
    for (size_t i = 0; i < visited.size(); ++i) {
        const size_t point = std::min(visited[i], points.size() - 1), segment = segment_of[point];
        const double start = along[first_of[segment]], end = along[first_of[segment + 1]];
        spline.visits[i].segment = segment;
        spline.visits[i].share = (along[point] - start) / (end - start);
    }
}

void add_path_pace(const Spline& spline, std::span<const double> knot_distances, BakedPath& baked) {
    constexpr int kProjections = 4;
    if (spline.visits.empty()) return;
    const PlayablePath playable(baked);
    std::vector<GraphPoint> pace;
    for (const PathVisit& visit : spline.visits) {
        const double start = knot_distances[visit.segment], end = knot_distances[visit.segment + 1];
        double reached = start + (end - start) * visit.share;
        // A segment's ends lie on the motion, and at a corner have another segment's tangent.
        for (int i = 0; i < kProjections && visit.share > 0 && visit.share < 1; ++i) {
            rbk_path_point point;
            rbk_path_sample(playable.get(), RBK_PATH_BY_DISTANCE, reached, RBK_WRAP_CLAMP, &point);
            const Vec3 miss = visit.place - Vec3{point.position[0], point.position[1], point.position[2]};
            reached =
                std::clamp(reached + dot(miss, {point.tangent[0], point.tangent[1], point.tangent[2]}), start, end);
        }
        pace.push_back({visit.time, std::min(reached, baked.header.length)});
    }
    for (const GraphPoint key : fewest_points(pace, spline.pace_tolerance_metres))
        baked.timing.push_back({key.x + 0.0, key.y + 0.0});
}

}  // namespace rigbake
