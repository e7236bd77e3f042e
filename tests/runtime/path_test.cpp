#include "rbk/path.h"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/runtime/fixture.h"

namespace rigbake::test {
namespace {

class RuntimePath : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(rbk_path_get(fixture.asset(), rbk_find(fixture.asset(), RBK_PATH, "camera_rail"), &path), RBK_OK);
        ASSERT_EQ(rbk_path_describe(&path, &info), RBK_OK);
    }

    rbk_path_point at(rbk_path_by by, double value, rbk_wrap wrap) const {
        rbk_path_point point{};
        EXPECT_EQ(rbk_path_sample(&path, by, value, wrap, &point), RBK_OK);
        return point;
    }

    Fixture fixture{"path"};
    rbk_path path{};
    rbk_path_info info{sizeof(info)};
};

TEST_F(RuntimePath, WrapsDistancesTimesAndParameters) {
    EXPECT_EQ(at(RBK_PATH_BY_DISTANCE, info.length + 2, RBK_WRAP_CLAMP).distance, info.length);
    EXPECT_EQ(at(RBK_PATH_BY_DISTANCE, NAN, RBK_WRAP_LOOP).distance, 0);
    EXPECT_NEAR(at(RBK_PATH_BY_DISTANCE, -2, RBK_WRAP_LOOP).distance, info.length - 2, 1e-12);
    const rbk_path_point back = at(RBK_PATH_BY_TIME, 17, RBK_WRAP_PING_PONG),
                         out = at(RBK_PATH_BY_TIME, 3, RBK_WRAP_PING_PONG);
    EXPECT_EQ(back.distance, out.distance);
    EXPECT_EQ(back.direction, -1);
    EXPECT_EQ(out.direction, 1);
    EXPECT_EQ(at(RBK_PATH_BY_PARAMETER, 5, RBK_WRAP_LOOP).position[0], 6);
}

TEST_F(RuntimePath, EveryLookupAgrees) {
    const double distances[] = {0, 3.5, 17, -1, 1000, info.length, 9, 22, 27.25, 0.01, 12};
    double positions[33];
    rbk_path_point points[11];
    rbk_path_positions(&path, distances, 11, RBK_WRAP_LOOP, positions);
    ASSERT_EQ(rbk_path_samples(&path, RBK_PATH_BY_DISTANCE, distances, 11, RBK_WRAP_LOOP, points), RBK_OK);
    for (size_t i = 0; i < 33; ++i) EXPECT_EQ(positions[i], points[i / 3].position[i % 3]);
    for (const rbk_path_point& point : points) {
        EXPECT_NEAR(at(RBK_PATH_BY_PARAMETER, point.parameter, RBK_WRAP_CLAMP).distance, point.distance, 1e-9);
    }
}

TEST_F(RuntimePath, GivesControlPointsAndMarkers) {
    uint32_t degree = 0;
    const float* points = nullptr;
    ASSERT_EQ(rbk_path_segment(&path, 3, &degree, &points), RBK_OK);
    EXPECT_EQ(degree, 2u);
    EXPECT_NEAR(info.origin[2] + points[8], 2.5, 1e-6);
    const char* name = nullptr;
    double distance = 0;
    ASSERT_EQ(rbk_path_marker(&path, rbk_path_find_marker(&path, "close_up"), &name, &distance), RBK_OK);
    EXPECT_DOUBLE_EQ(distance, 0.95 * info.length);
    EXPECT_EQ(rbk_path_marker(&path, rbk_path_find_marker(&path, "none"), &name, &distance), RBK_ERROR_NOT_FOUND);
    EXPECT_EQ(rbk_path_segment(&path, 4, &degree, &points), RBK_ERROR_NOT_FOUND);
}

TEST_F(RuntimePath, RefusesBadArgumentsAndWritesNothing) {
    double line[9] = {};
    rbk_path_point point{};
    const double nowhere[] = {0, NAN, 0};
    EXPECT_EQ(rbk_path_polyline(&path, RBK_POLYLINE_BY_COUNT, 4, line, 3), RBK_ERROR_CAPACITY);
    for (const double count : {1.0, 2.5, 1e9, static_cast<double>(NAN)}) {
        EXPECT_EQ(rbk_path_polyline(&path, RBK_POLYLINE_BY_COUNT, count, line, 3), RBK_ERROR_ARGUMENT);
    }
    EXPECT_EQ(rbk_path_polyline_count(&path, RBK_POLYLINE_BY_SPACING, 1e-300), 0u);
    EXPECT_EQ(rbk_path_sample(&path, 3, 0, RBK_WRAP_CLAMP, &point), RBK_ERROR_ARGUMENT);
    EXPECT_EQ(rbk_path_closest(&path, nowhere, &point), RBK_ERROR_ARGUMENT);
    EXPECT_EQ(line[1], 0);
    EXPECT_EQ(point.position[1], 0);
}

TEST(MovingCurves, EvaluateAndSplit) {
    // (t, t squared, t to the fourth) as a quartic.
    float points[] = {0, 0, 0, 0.25f, 0, 0, 0.5f, 1 / 6.0f, 0, 0.75f, 0.5f, 0, 1, 1, 1}, after[15], position[3],
          slope[3];
    ASSERT_EQ(rbk_bezier_evaluate(points, 4, 0.5f, position, slope), RBK_OK);
    EXPECT_FLOAT_EQ(position[1], 0.25f);
    EXPECT_FLOAT_EQ(slope[2], 0.5f);
    ASSERT_EQ(rbk_bezier_split(points, 4, 0.4f, points, after), RBK_OK);
    rbk_bezier_evaluate(points, 4, 0.5f, position, nullptr);
    EXPECT_FLOAT_EQ(position[1], 0.04f);
    rbk_bezier_evaluate(after, 4, 0.5f, position, nullptr);
    EXPECT_FLOAT_EQ(position[2], 0.2401f);
    EXPECT_EQ(rbk_bezier_evaluate(points, 33, 0, position, nullptr), RBK_ERROR_ARGUMENT);
}

TEST(MovingCurves, ARebuiltTableFollowsThePoints) {
    std::vector<uint8_t> memory(rbk_path_build_size(2, 2, 64));
    for (const float k : {0.5f, 1.0f, 4.0f}) {
        // y = k x squared, from x = -1 to 1 in two halves.
        const float points[] = {-1, k, 0, -0.5f, 0, 0, 0, 0, 0, 0.5f, 0, 0, 1, k, 0};
        const auto arc = [k](double x) { return x * std::hypot(1, 2 * k * x) / 2 + std::asinh(2 * k * x) / (4 * k); };
        rbk_path path;
        ASSERT_EQ(rbk_path_build(points, 2, 2, 1e-4, memory.data(), memory.size(), &path), RBK_OK);
        for (int i = -100; i <= 100; ++i) {
            const double x = i / 100.0;
            rbk_path_point point;
            rbk_path_sample(&path, RBK_PATH_BY_DISTANCE, arc(x) - arc(-1), RBK_WRAP_CLAMP, &point);
            ASSERT_LE(std::hypot(point.position[0] - x, point.position[1] - k * x * x), 1e-4);
            ASSERT_GT(point.up[1], 0);
        }
        EXPECT_EQ(rbk_path_build(points, 2, 2, 1e-4, memory.data(), rbk_path_build_size(2, 2, 3), &path),
                  RBK_ERROR_CAPACITY);
        EXPECT_EQ(rbk_path_build(points, 2, 2, 1e-4, memory.data() + 4, memory.size() - 4, &path), RBK_ERROR_ALIGNMENT);
    }
}

TEST(MovingCurves, SurviveCollapsingToAPoint) {
    std::vector<uint8_t> memory(rbk_path_build_size(1, 1, 2));
    float points[] = {1, 2, 3, 1, 2, 3};
    rbk_path path;
    rbk_path_point point;
    ASSERT_EQ(rbk_path_build(points, 1, 1, 1e-3, memory.data(), memory.size(), &path), RBK_OK);
    rbk_path_sample(&path, RBK_PATH_BY_TIME, 1, RBK_WRAP_LOOP, &point);
    EXPECT_EQ(point.position[2], 3);
    EXPECT_EQ(point.rotation[3], 1);
    points[4] = NAN;
    EXPECT_EQ(rbk_path_build(points, 1, 1, 1e-3, memory.data(), memory.size(), &path), RBK_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace rigbake::test
