#include <gtest/gtest.h>

#include <algorithm>

#include "bake/geometry/surface.h"
#include "bake/geometry/triangle_mesh.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

std::vector<Vec3> scattered_points(Random& random, size_t count) {
    std::vector<Vec3> points(count);
    for (Vec3& point : points) point = random.point();
    return points;
}

double distance_by_scan(std::span<const Vec3> points, Vec3 target) {
    double least = HUGE_VAL;
    for (const Vec3 point : points) least = std::min(least, distance(point, target));
    return least;
}

TEST(PointCloud, AgreesWithAScanBeforeAndAfterItMoves) {
    Random random(7);
    const PointCloud first(scattered_points(random, 200));
    const std::vector<Vec3> targets = scattered_points(random, 100);
    for (const PointCloud& cloud : {first, first.moved_to(scattered_points(random, 200))}) {
        double worst = 0;
        for (const Vec3 target : targets) {
            const double expected = distance_by_scan(cloud.points(), target);
            EXPECT_EQ(distance(cloud.points()[cloud.nearest(target)], target), expected);
            worst = std::max(worst, expected);
        }
        EXPECT_EQ(distance_by_scan(cloud.points(), targets[cloud.furthest_of(targets).point]), worst);
        EXPECT_EQ(furthest_from({cloud.points()}, targets), worst);
        EXPECT_EQ(cloud.furthest_of(targets, 2 * worst).distance, 2 * worst);
    }
}

TEST(FurthestFrom, MeasuresToFacesAndEdges) {
    const TriangleMesh square{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {{0, 1, 2}, {0, 2, 3}}};
    EXPECT_DOUBLE_EQ(furthest_from(square, std::array{Vec3{0.2, 0.7, 2}, Vec3{0.5, 0.1, -1}}), 2);
    EXPECT_DOUBLE_EQ(furthest_from(square, std::array{Vec3{0.2, 0.7, 2}, Vec3{4, 0.5, 4}}), 5);
}

}  // namespace
}  // namespace rigbake::test
