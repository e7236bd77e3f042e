#include "formats/rbk/convert.h"
#include "tests/bake/path/support.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

constexpr double kTenthOfADegree = radians(0.1);

// The angle from the level frame to the path's, to the right.
double roll_degrees(const rbk_path_point& point) {
    const Vec3 tangent = vector_of(point.tangent), up = vector_of(point.up);
    const Vec3 level = normalised(Vec3{0, 1, 0} - tangent * tangent.y);
    return degrees(std::atan2(dot(cross(level, up), tangent), dot(level, up)));
}

// Carries `up` by least rotations, halving the step until the tangent barely turns or only a corner is left.
Vec3 carried(const Rails& rails, Vec3 up, const rbk_path_point& from, const rbk_path_point& to) {
    const Vec3 a = normalised(vector_of(from.tangent)), b = normalised(vector_of(to.tangent));
    if (distance(a, b) < 0.003 || to.parameter - from.parameter < 1e-9) return rotate(rotation_between(a, b), up);
    const rbk_path_point middle = rails.at((from.parameter + to.parameter) / 2, RBK_PATH_BY_PARAMETER);
    return carried(rails, carried(rails, up, from, middle), middle, to);
}

TEST(PathFrames, MatchTransportInTinySteps) {
    Random random(3);
    for (uint32_t curve = 0; curve < 60; ++curve) {
        Segments segments(2);
        for (uint32_t i = 0; i <= 2 + curve % 7; ++i) segments[0].push_back(random.point(5));
        segments[1] = {segments[0].back(), random.point(5), random.point(5), random.point(5)};
        const Rails rails = bake_sources({source_of(segments)});
        rbk_path_point last = rails.at(0);
        Vec3 up = vector_of(last.up);
        ASSERT_NEAR(roll_degrees(last), 0, 0.1);
        double worst = 0;
        for (int i = 1; i <= 2000; ++i) {
            const rbk_path_point point = rails.at(i / 1000.0, RBK_PATH_BY_PARAMETER);
            up = carried(rails, up, last, point);
            worst = std::max(worst, distance(vector_of(point.up), up));
            ASSERT_TRUE(near(rotate(to_quat(point.rotation), {0, 0, 1}), vector_of(point.tangent), 1e-5));
            ASSERT_TRUE(near(rotate(to_quat(point.rotation), {0, 1, 0}), vector_of(point.up), 1e-5));
            last = point;
        }
        EXPECT_LE(worst, kTenthOfADegree) << "curve " << curve;
    }
}

TEST(PathFrames, AHelixRollsUnlessUpIsFixed) {
    // Three turns of radius 5 that rise 2 each: the frame lags by the total torsion.
    const double torsion_degrees = 3 * 360 * 2 / std::hypot(2 * kPi * 5, 2);
    EXPECT_NEAR(std::abs(roll_degrees(bake_sources({fixture_source("helix")}).at(1e9))), torsion_degrees, 0.5);
    const Rails level = bake_sources({fixture_source("helix")}, R"({"path_frames": "fixed_up"})");
    EXPECT_EQ(level.info().frame_count, 0u);
    for (int at = 0; at < 95; ++at) EXPECT_NEAR(roll_degrees(level.at(at)), 0, 1e-3);
}

TEST(PathFrames, AClosedPathHasNoSeam) {
    const Rails rails = bake_sources({fixture_source("race_track")});
    const double length = rails.info().length;
    EXPECT_TRUE(near(vector_of(rails.at(0).up), vector_of(rails.at(length).up), 1e-3));
    // Left open it ends 6.7° round; closed, half of that is gone by half way.
    const Rails open = bake_sources({fixture_source("race_track")}, R"({"per_path": {"*": {"closed": false}}})");
    const double leftover = roll_degrees(open.at(length));
    EXPECT_NEAR(std::abs(leftover), 6.7, 0.1);
    EXPECT_NEAR(roll_degrees(open.at(length / 2)) - roll_degrees(rails.at(length / 2)), leftover / 2, 0.15);
}

TEST(PathFrames, AVerticalStartComesOutUprightInBothModes) {
    for (const char* settings : {"{}", R"({"path_frames": "fixed_up"})"}) {
        const Rails rails = bake_sources({fixture_source("mixed_degrees")}, settings);
        EXPECT_TRUE(near(vector_of(rails.at(2).up), {-1, 0, 0}, kTenthOfADegree));
        EXPECT_TRUE(near(vector_of(rails.at(2, RBK_PATH_BY_PARAMETER).up), {0, 1, 0}, kTenthOfADegree));
    }
    const rbk_path_point lift = bake_members(R"("segments": [[[0,0,0], [0,9,0]]])").at(3);
    EXPECT_NEAR(length(vector_of(lift.up)), 1, 1e-6);
    EXPECT_NEAR(lift.up[1], 0, 1e-6);
}

TEST(PathFrames, AVerticalLoopGoesUpsideDown) {
    const Rails rails = bake_members(R"("closed": true, "waypoints": [[0,0], [5,5], [0,10], [-5,5]])");
    EXPECT_TRUE(near(vector_of(rails.at(2, RBK_PATH_BY_PARAMETER).up), {0, -1, 0}, kTenthOfADegree));
    EXPECT_TRUE(near(vector_of(rails.at(1, RBK_PATH_BY_PARAMETER).up), {-1, 0, 0}, kTenthOfADegree));
}

TEST(PathFrames, DirectionSurvivesAVanishingDerivative) {
    const Rails handles = bake_sources({fixture_source("handles_on_ends")});
    EXPECT_TRUE(near(vector_of(handles.at(0).tangent), {1, 0, 0}, 1e-6));
    EXPECT_TRUE(near(vector_of(handles.at(1e9).tangent), {-1, 0, 0}, 1e-6));
    const Rails points = bake_sources({fixture_source("zero_length_segment")});
    EXPECT_TRUE(near(vector_of(points.at(0.5, RBK_PATH_BY_PARAMETER).tangent), {1, 0, 0}, 1e-6));
    EXPECT_TRUE(near(vector_of(points.at(2.5, RBK_PATH_BY_PARAMETER).tangent), normalised(Vec3{1, 0, 2}), 1e-6));
    EXPECT_TRUE(near(vector_of(points.at(4.5, RBK_PATH_BY_PARAMETER).tangent), {1, 0, 0}, 1e-6));
    const Rails back = bake_sources({fixture_source("collinear_overshoot")});
    for (int at = 0; at < 30; ++at) EXPECT_TRUE(near(vector_of(back.at(at).up), {0, 1, 0}, 1e-6));
}

TEST(PathFrames, TiltBanksToTheRightAndMayRollRightRound) {
    const Rails banked = bake_members(R"("segments": [[[0,0,0], [0,0,9]]], "tilt": [30])");
    EXPECT_TRUE(near(vector_of(banked.at(4).up), {-0.5, std::sqrt(0.75), 0}, kTenthOfADegree));
    const Rails rolling =
        bake_members(R"("segments": [[[0,0,0], [0,0,2]], [[0,0,2], [0,0,8]]], "tilt": [0, 180, 720])");
    for (int i = 0; i <= 800; ++i)
        ASSERT_NEAR(std::remainder(roll_degrees(rolling.at(i / 100.0)) - 0.9 * i, 360), 0, 0.1);
    const Rails loop = bake_members(
        R"("closed": true, "plane": "xz", "waypoints": [[0,0], [5,5], [0,10], [-5,5]], "tilt": [10, 20, 40, 0])");
    for (const auto& [knot, tilt] : {std::pair{0, 10}, {1, 20}, {2, 40}, {3, 0}, {4, 10}}) {
        EXPECT_NEAR(roll_degrees(loop.at(knot, RBK_PATH_BY_PARAMETER)), tilt, 0.1);
    }
}

TEST(PathFrames, FollowAnotherUp) {
    const Rails wall = bake_members(R"("waypoints": [[0,0], [5,5], [0,10]], "up": [0, 0, 2])");
    EXPECT_TRUE(near(vector_of(wall.at(6).up), {0, 0, 1}, 1e-6));
}

}  // namespace
}  // namespace rigbake::test
