#include "bake/geometry/polyline.h"

#include <algorithm>
#include <cmath>

namespace rigbake {

std::vector<GraphPoint> fewest_points(std::span<const GraphPoint> points, double tolerance) {
    std::vector<GraphPoint> kept;
    double least = -HUGE_VAL, most = HUGE_VAL;  // The slopes from the last kept point that fit every point since.
    for (size_t i = 0; i < points.size(); ++i) {
        const GraphPoint point = points[i];
        if (i > 0 && point.x > kept.back().x && i + 1 < points.size() && points[i + 1].x > point.x) {
            const GraphPoint from = kept.back();
            least = std::max(least, (point.y - tolerance - from.y) / (point.x - from.x));
            most = std::min(most, (point.y + tolerance - from.y) / (point.x - from.x));
            const double slope = (points[i + 1].y - from.y) / (points[i + 1].x - from.x);
            if (slope >= least && slope <= most) continue;
        }
        kept.push_back(point);
        least = -HUGE_VAL, most = HUGE_VAL;
    }
    return kept;
}

}  // namespace rigbake
