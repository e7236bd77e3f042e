// The distance table, and the queries that rest on it.
#include <algorithm>

#include "formats/base/codes/path.h"
#include "tests/bake/path/support.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

// With the entries that a linear table needs for 0.1 mm, found by halving t.
constexpr std::pair<const char*, uint32_t> kLinearEntries[] = {{"camera_rail", 546},
                                                               {"far_from_origin", 546},
                                                               {"race_track", 4134},
                                                               {"helix", 577},
                                                               {"mixed_degrees", 331},
                                                               {"cusp", 367},
                                                               {"handles_on_ends", 650},
                                                               {"collinear_overshoot", 873},
                                                               {"zero_length_segment", 80},
                                                               {"sharp_corner", 216},
                                                               {"degree20", 991}};

// One in three has repeated control points, and one in five lies on a line, where it must turn back in cusps.
Segments random_segments(Random& random, uint32_t degree, double reach) {
    const bool repeats = random.below(3) == 0, on_a_line = random.below(5) == 0;
    const Vec3 centre = random.point(10 * reach);
    Segments segments(1 + random.below(2));
    Vec3 point = centre;
    for (auto& points : segments) {
        points.push_back(point);
        for (uint32_t i = 0; i < degree; ++i) {
            const Vec3 next =
                centre + (on_a_line ? Vec3{1, 2, 2} * random.uniform(-reach, reach) : random.point(reach));
            if (!repeats || i == degree / 2 || random.below(3) > 0) point = next;
            points.push_back(point);
        }
    }
    return segments;
}

void expect_bound(const Rails& rails, const Reference& reference, double tolerance) {
    const rbk_path_info info = rails.info();
    double worst = 0;
    for (size_t i = 0; i < reference.points.size(); ++i) {
        const Vec3 found = rails.position(reference.distances[i]);
        worst = std::max(worst, distance(found, reference.points[i]));
        ASSERT_EQ(max(min(found, vector_of(info.bounds_high)), vector_of(info.bounds_low)), found)
            << "outside the bounds";
    }
    EXPECT_LE(worst, info.error);
    EXPECT_LE(info.error, std::min(tolerance, 1e-4 * reference.distances.back()));
    EXPECT_NEAR(info.length, reference.distances.back(), info.error / 10);
    EXPECT_TRUE(quiet(rails.diagnostics));
}

TEST(PathTable, HoldsItsBoundOnRandomCurvesOfEveryDegree) {
    Random random(5);
    for (uint32_t degree = 1; degree <= limits::kPathDegree; degree += degree < 20 ? 1 : 6) {
        for (const double reach : {0.002, 1.0, 30.0, 800.0}) {
            for (uint32_t repeat = 0; repeat < (degree <= 5 ? 4 : 1); ++repeat) {
                SCOPED_TRACE(testing::Message() << "degree " << degree << ", reach " << reach << ", repeat " << repeat);
                const Segments segments = random_segments(random, degree, reach);
                const double tolerance = random.below(2) ? 1e-4 : 2e-3;
                expect_bound(bake_sources({source_of(segments)}, "{}", tolerance), Reference(segments), tolerance);
            }
        }
    }
}

TEST(PathTable, NeedsUnderAQuarterOfALinearTablesEntries) {
    for (const auto& [name, linear] : kLinearEntries) {
        SCOPED_TRACE(name);
        const Source source = fixture_source(name);
        const Rails rails = bake_sources({source});
        expect_bound(rails, Reference(segments_of(source)), 1e-4);
        EXPECT_LE(rails.info().table_count, linear / 4);
    }
}

TEST(PathTable, KeepsSpeedWithinOnePercentAwayFromCusps) {
    for (const auto& [name, linear] : kLinearEntries) {
        const Rails rails = bake_sources({fixture_source(name)});
        const double length = rails.info().length, step = 1e-6;
        for (int i = 0; i < 20000; ++i) {
            const double at = length * (i + 0.37) / 20000;
            const double speed = distance(rails.position(at), rails.position(at + step)) / step;
            if (std::abs(speed - 1) <= 0.01) continue;
            // Only a stop within a millimetre excuses it, and there t races.
            EXPECT_GT(rails.at(at + 1e-3).parameter - rails.at(at - 1e-3).parameter, 1e-3) << name << " at " << at;
        }
    }
}

TEST(PathTable, HoldsATenthOfAMillimetreOverFiftyKilometres) {
    const Segments road{{{0.1, 0, 0.3}, {15000.1, 90.7, 2000.3}, {30000.7, 40.1, -9000.9}, {47000.3, 10.1, 5000.7}}};
    const Rails rails = bake_sources({source_of(road)});
    expect_bound(rails, Reference(road), 1e-4);
    EXPECT_FALSE(rails.baked.paths[0].residuals.empty());
    EXPECT_TRUE(bake_sources({fixture_source("race_track")}).baked.paths[0].residuals.empty());
}

TEST(PathTable, SaysWhenTheToleranceIsOutOfReach) {
    const Rails rails = bake_sources({fixture_source("cusp")}, "{}", 1e-12);
    EXPECT_TRUE(raised(rails.diagnostics, codes::kPathPrecision, {"path 'cusp'"}));
    EXPECT_LT(rails.info().error, 1e-8);
}

TEST(PathTable, BoundsAreTight) {
    // The parabola peaks at half its handle's height.
    const rbk_path_info info = bake_sources({source_of({{{1, 0, 0}, {2, 6, 0}, {5, 0, 0}}})}).info();
    EXPECT_TRUE(near(vector_of(info.bounds_low), {1, 0, 0}, 1e-5));
    EXPECT_TRUE(near(vector_of(info.bounds_high), {5, 3, 0}, 1e-5));
}

TEST(PathQueries, ClosestPointBeatsADenseSearch) {
    Random random(11);
    for (const auto& [name, linear] : kLinearEntries) {
        const Source source = fixture_source(name);
        const Rails rails = bake_sources({source});
        const Reference reference(segments_of(source), 500);
        for (int i = 0; i < 150; ++i) {
            const double spread = i % 3 == 0 ? 0 : reference.distances.back() * (i % 3 == 1 ? 0.01 : 0.3);
            const Vec3 target = reference.points[random.below(reference.points.size())] + random.point(spread);
            double nearest = HUGE_VAL;
            for (const Vec3 point : reference.points) nearest = std::min(nearest, distance(point, target));
            rbk_path_point found;
            const double query[] = {target.x, target.y, target.z};
            ASSERT_EQ(rbk_path_closest(rails.path(), query, &found), RBK_OK);
            ASSERT_LE(distance(vector_of(found.position), target), nearest + 3e-5) << name << " " << i;
            ASSERT_TRUE(near(rails.position(found.distance), vector_of(found.position), 1e-7)) << name;
        }
    }
}

std::vector<Vec3> polyline_of(const Rails& rails, rbk_polyline_by by, double value) {
    std::vector<Vec3> line(rbk_path_polyline_count(rails.path(), by, value));
    std::vector<double> numbers(3 * line.size());
    EXPECT_EQ(rbk_path_polyline(rails.path(), by, value, numbers.data(), line.size()), RBK_OK);
    for (size_t i = 0; i < line.size(); ++i) line[i] = vector_of(&numbers[3 * i]);
    return line;
}

TEST(PathQueries, PolylinesEndExactlyAndStayFlat) {
    for (const auto& [name, linear] : kLinearEntries) {
        SCOPED_TRACE(name);
        const Source source = fixture_source(name);
        const Segments segments = segments_of(source);
        const Rails rails = bake_sources({source});
        const double length = rails.info().length;
        const auto flat = polyline_of(rails, RBK_POLYLINE_BY_FLATNESS, 0.01);
        const auto tenths = polyline_of(rails, RBK_POLYLINE_BY_SPACING, length / 10);
        const auto sparse = polyline_of(rails, RBK_POLYLINE_BY_SPACING, 2 * length);
        EXPECT_EQ(tenths.size(), 11u);
        EXPECT_EQ(sparse.size(), 2u);
        EXPECT_TRUE(near(tenths[3], rails.position(0.3 * length), 1e-9));
        for (const auto& line : {flat, tenths, sparse, polyline_of(rails, RBK_POLYLINE_BY_COUNT, 101)}) {
            EXPECT_EQ(line.front(), segments.front().front());
            EXPECT_EQ(line.back(), segments.back().back());
        }
        for (const Vec3 point : Reference(segments, 100).points) {
            double nearest = HUGE_VAL;
            for (size_t i = 1; i < flat.size(); ++i) {
                const Vec3 side = flat[i] - flat[i - 1];
                const double along = std::clamp(dot(point - flat[i - 1], side) / dot(side, side), 0.0, 1.0);
                nearest = std::min(nearest, distance(point, flat[i - 1] + side * along));
            }
            ASSERT_LE(nearest, 0.01 + 3e-5);
        }
    }
}

TEST(PathQueries, CurvatureOfAParabola) {
    // y = x * x from -1 to 1.
    const Rails rails = bake_sources({source_of({{{-1, 1, 0}, {0, -1, 0}, {1, 1, 0}}})});
    EXPECT_FLOAT_EQ(rails.at(0.5, RBK_PATH_BY_PARAMETER).curvature, 2);
    EXPECT_FLOAT_EQ(rails.at(1, RBK_PATH_BY_PARAMETER).curvature, 2 / (5 * std::sqrt(5.0)));
    EXPECT_NEAR(rails.info().length, std::sqrt(5.0) + std::asinh(2.0) / 2, 1e-9);
}

}  // namespace
}  // namespace rigbake::test
