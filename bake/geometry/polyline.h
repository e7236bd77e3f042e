#pragma once

#include <span>
#include <vector>

namespace rigbake {

struct GraphPoint {
    double x = 0, y = 0;
};

/// Few of `points`, both ends among them, whose lines pass within `tolerance` above or below all the others.
/// x never decreases; two points at one x are a jump, which is kept.
std::vector<GraphPoint> fewest_points(std::span<const GraphPoint> points, double tolerance);

}  // namespace rigbake
