#include "rbk/ik.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstring>
#include <random>

#include "rbk/clip.h"
#include "rbk/matrix.h"
#include "tests/runtime/fixture.h"

namespace rigbake::test {
namespace {

using Point = std::array<double, 3>;
constexpr double kIkSlack = 2e-5, kHalfTurn = 3.14159265358979323846;

double apart(Point a, Point b) { return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]); }

testing::AssertionResult is_at(Point found, Point wanted) {
    if (apart(found, wanted) <= kIkSlack) return testing::AssertionSuccess();
    return testing::AssertionFailure() << testing::PrintToString(found) << " is not " << testing::PrintToString(wanted);
}

// The sample's hierarchy, with every joint at the origin until a test places it. Results are read through
// rbk_local_to_model, which shares no code with the solvers.
struct Figure {
    uint32_t joint(const char* name) const { return rbk_find(file.asset(), RBK_JOINT, name); }
    uint32_t count() const { return static_cast<uint32_t>(pose.size()); }
    rbk_limb leg(const std::string& side = "_l") const {
        return {joint(("thigh" + side).c_str()), joint(("shin" + side).c_str()), joint(("foot" + side).c_str())};
    }
    void offset(uint32_t index, Point by) {
        for (size_t i = 0; i < 3; ++i) pose[index].translation[i] = static_cast<float>(by[i]);
    }
    Point point(uint32_t index, Point local = {}) const {
        std::vector<rbk_matrix> model(pose.size());
        rbk_local_to_model(file.asset(), pose.data(), model.data(), count());
        Point found{};
        for (size_t i = 0; i < 3; ++i) {
            const float* row = model[index].rows[i];
            found[i] = row[0] * local[0] + row[1] * local[1] + row[2] * local[2] + row[3];
        }
        return found;
    }
    float reach(rbk_two_bone_job job) {
        job.size = sizeof(job), job.limb = leg();
        float missed = -1;
        EXPECT_EQ(rbk_ik_two_bone(file.asset(), &job, pose.data(), count(), &missed), RBK_OK);
        return missed;
    }
    bool has_pose(const std::vector<rbk_transform>& other) const {
        return std::memcmp(static_cast<const void*>(pose.data()), other.data(), pose.size() * sizeof(pose[0])) == 0;
    }

    Fixture file{"play"};
    std::vector<rbk_transform> pose{rbk_count(file.asset(), RBK_JOINT), {{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}}};
};

// A leg of 3 and 4 that hangs straight down from the origin.
struct StraightLeg : Figure {
    explicit StraightLeg(double thigh = 3, double shin = 4) {
        offset(leg().middle, {0, -thigh, 0});
        offset(leg().end, {0, -shin, 0});
    }
};

TEST(TwoBone, MakesTheTriangleOfThreeFourAndFiveTowardsThePole) {
    StraightLeg figure;
    EXPECT_LT(figure.reach({.target = {0, -5, 0}, .weight = 1, .pole = {0, 0, 9}, .pole_weight = 1}), kIkSlack);
    EXPECT_TRUE(is_at(figure.point(figure.leg().middle), {0, -1.8, 2.4}));
    EXPECT_TRUE(is_at(figure.point(figure.leg().upper, {1, 0, 0}), {1, 0, 0})) << "the thigh twisted";
    figure.reach({.target = {0, -5, 0}, .weight = 1, .pole = {9, 0, 0}, .pole_weight = 0.5f});
    EXPECT_TRUE(is_at(figure.point(figure.leg().middle), {2.4 * std::sqrt(0.5), -1.8, 2.4 * std::sqrt(0.5)}));
    figure.reach({.target = {0, -5, 0}, .weight = 1, .pole = {-9, 0, 0}});
    EXPECT_TRUE(is_at(figure.point(figure.leg().middle), {2.4 * std::sqrt(0.5), -1.8, 2.4 * std::sqrt(0.5)}));
    const float* knee = figure.pose[figure.leg().middle].rotation;
    EXPECT_NEAR(std::hypot(knee[1], knee[2]), 0, 1e-6) << "the knee left its hinge";
}

TEST(TwoBone, StopsAtItsLengthAndAtItsFold) {
    StraightLeg figure;
    EXPECT_NEAR(figure.reach({.target = {6, 0, 8}, .weight = 1}), 3, kIkSlack);
    EXPECT_TRUE(is_at(figure.point(figure.leg().end), {4.2, 0, 5.6}));
    EXPECT_NEAR(figure.reach({.target = {0.25f, 0, 0}, .weight = 1, .pole = {0, 1, 0}}), 0.75, kIkSlack);
    EXPECT_TRUE(is_at(figure.point(figure.leg().end), {1, 0, 0}));
    EXPECT_TRUE(is_at(figure.point(figure.leg().middle), {-3, 0, 0}));
}

TEST(TwoBone, EasesIntoStraightnessAndFollowsItsWeight) {
    for (const auto& [distance, reach] : {std::pair{6.0f, 6.0}, {6.3f, 6.3}, {7.0f, 6.65}, {12.6f, 6.93}}) {
        StraightLeg figure;
        figure.reach({.target = {distance, 0, 0}, .weight = 1, .pole = {0, 0, 1}, .softness = 0.1f});
        EXPECT_TRUE(is_at(figure.point(figure.leg().end), {reach, 0, 0}));
    }
    StraightLeg figure;
    const std::vector<rbk_transform> before = figure.pose;
    EXPECT_NEAR(figure.reach({.target = {0, -2, 0}, .weight = NAN}), 5, kIkSlack);
    EXPECT_TRUE(figure.has_pose(before));
    figure.reach({.target = {4, -3, 0}, .weight = 0.25f, .pole = {0, 0, 1}});
    EXPECT_TRUE(is_at(figure.point(figure.leg().end), {1, -6, 0}));
}

TEST(TwoBone, CopesWithEveryDegenerateCase) {
    struct Case {
        double thigh, shin;
        float target[3], pole[3];
        double missed;
    };
    for (const Case& each : {Case{3, 3, {0, 0, 0}, {0, 0, 0}, 0}, Case{3, 4, {0, 0, 0}, {0, 0, 1}, 1},
                             Case{3, 4, {0, 5, 0}, {0, 2, 0}, 0}, Case{3, 4, {0, -5, 0}, {0, -5, 0}, 0},
                             Case{0, 4, {4, 0, 0}, {0, 0, 1}, 0}, Case{3, 0, {0, 0, 5}, {0, 1, 0}, 2},
                             Case{0, 0, {0, 0, 5}, {0, 1, 0}, 5}, Case{3, -3, {4, 0, 0}, {0, 1, 0}, 0}}) {
        StraightLeg figure(each.thigh, each.shin);
        const auto& [x, y, z] = each.target;
        figure.reach(
            {.target = {x, y, z}, .weight = 1, .pole = {each.pole[0], each.pole[1], each.pole[2]}, .pole_weight = 1});
        EXPECT_NEAR(apart(figure.point(figure.leg().end), {x, y, z}), each.missed, kIkSlack) << each.thigh << each.shin;
    }
    StraightLeg figure;
    figure.pose[figure.joint("hips")].scale[1] = 0;
    const std::vector<rbk_transform> before = figure.pose;
    figure.reach({.target = {1, 1, 1}, .weight = 1});
    const rbk_limb leg = figure.leg();
    for (const rbk_two_bone_job& job :
         {rbk_two_bone_job{sizeof(rbk_two_bone_job), leg, {NAN, 0, 0}, 1}, rbk_two_bone_job{4, leg, {}, 1},
          rbk_two_bone_job{sizeof(rbk_two_bone_job), {leg.end, leg.middle, leg.upper}, {}, 1},
          rbk_two_bone_job{sizeof(rbk_two_bone_job), {RBK_NONE, 0, 1}, {}, 1},
          rbk_two_bone_job{sizeof(rbk_two_bone_job), {0, 1, 999}, {}, 1}}) {
        EXPECT_EQ(rbk_ik_two_bone(figure.file.asset(), &job, figure.pose.data(), figure.count(), nullptr),
                  RBK_ERROR_ARGUMENT);
        EXPECT_EQ(rbk_ik_two_bone(figure.file.asset(), &job, figure.pose.data(), 3, nullptr), RBK_ERROR_CAPACITY);
    }
    EXPECT_TRUE(figure.has_pose(before));
}

// Any pose, under a parent that is stretched and mirrored, and with a twist joint in the limb.
TEST(Ik, ReachesAndAimsFromAnyPose) {
    std::mt19937 engine(7);  // NOLINT(cert-msc32-c, cert-msc51-cpp)
    const auto any = [&] { return static_cast<float>(engine() % 2001) / 1000 - 1; };
    Figure figure;
    const auto scramble = [&](rbk_transform& joint) {
        const float q[] = {any(), any(), any(), any()},
                    size = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
        for (size_t i = 0; i < 4; ++i) joint.rotation[i] = q[i] / size;
    };
    const rbk_limb limb{figure.joint("thigh_l"), figure.joint("foot_l"), figure.joint("toe_l")};
    for (int round = 0; round < 200; ++round) {
        for (rbk_transform& joint : figure.pose) {
            joint = {{}, {any() / 3, any() / 3, any() / 3}, {1, 1, 1}};
            scramble(joint);
        }
        figure.pose[0].scale[0] = -1.5f, figure.pose[0].scale[2] = 0.7f;
        const Point goal = figure.point(limb.end);
        scramble(figure.pose[limb.upper]), scramble(figure.pose[limb.middle]);
        const rbk_two_bone_job job{
            sizeof(job),
            limb,
            {static_cast<float>(goal[0]), static_cast<float>(goal[1]), static_cast<float>(goal[2])},
            1,
            {any(), any(), any()},
            any()};
        ASSERT_EQ(rbk_ik_two_bone(figure.file.asset(), &job, figure.pose.data(), figure.count(), nullptr), RBK_OK);
        ASSERT_TRUE(is_at(figure.point(limb.end), goal)) << round;

        const uint32_t head = figure.joint("head");
        const rbk_aim_job aim{sizeof(aim), head, 3, {0, 0, 2}, {0.05f, 0.1f, 0}, {9, any(), any()}, 1};
        ASSERT_EQ(rbk_ik_aim(figure.file.asset(), &aim, figure.pose.data(), figure.count()), RBK_OK);
        const Point eye = figure.point(head, {0.05, 0.1, 0}), target{9, aim.target[1], aim.target[2]};
        const double ahead = apart(eye, target) / apart(eye, figure.point(head, {0.05, 0.1, 1}));
        ASSERT_LT(apart(figure.point(head, {0.05, 0.1, ahead}), target), 1e-4) << round;
    }
}

TEST(Aim, SharesTheTurnAndKeepsToItsLimit) {
    const auto headings = [](std::array<float, 3> target, float weight, float limit) {
        Figure figure;
        const rbk_aim_job job{
            sizeof(job), figure.joint("head"), 3, {0, 0, 1}, {}, {target[0], target[1], target[2]}, weight, limit};
        EXPECT_EQ(rbk_ik_aim(figure.file.asset(), &job, figure.pose.data(), figure.count()), RBK_OK);
        const auto heading = [&](const char* name) {
            const Point ahead = figure.point(figure.joint(name), {0, 0, 1});
            EXPECT_NEAR(ahead[1], 0, kIkSlack);
            return std::abs(std::atan2(ahead[0], ahead[2])) / kHalfTurn;
        };
        return Point{heading("chest"), heading("neck"), heading("head")};
    };
    EXPECT_TRUE(is_at(headings({5, 0, 0}, 1, 0), {1 / 6.0, 1 / 3.0, 0.5}));
    EXPECT_TRUE(is_at(headings({5, 0, 0}, 0.5f, 0), {1 / 12.0, 1 / 6.0, 0.25}));
    EXPECT_TRUE(is_at(headings({5, 0, 0}, 1, static_cast<float>(0.3 * kHalfTurn)), {0.1, 0.2, 0.3}));
    EXPECT_TRUE(is_at(headings({0, 0, -5}, 1, 0), {1 / 3.0, 2 / 3.0, 1}));
    EXPECT_TRUE(is_at(headings({0, 0, 0}, 1, 0), {0, 0, 0}));
    Figure figure;
    for (const rbk_aim_job& job :
         {rbk_aim_job{sizeof(rbk_aim_job), 1, 3, {0, 0, 1}}, rbk_aim_job{sizeof(rbk_aim_job), 1, 1},
          rbk_aim_job{sizeof(rbk_aim_job), 1, 0, {0, 0, 1}}, rbk_aim_job{sizeof(rbk_aim_job), 99, 1, {0, 0, 1}}}) {
        EXPECT_EQ(rbk_ik_aim(figure.file.asset(), &job, figure.pose.data(), figure.count()), RBK_ERROR_ARGUMENT);
    }
}

TEST(PlantFeet, LowersThePelvisAndTiltsTheSolesOnASlope) {
    // Ankles 0.1 above level ground and 0.2 to either side; the slope rises 3 in 4 along X.
    const auto stand = [](Figure& figure, float max_step) {
        const uint32_t hips = figure.joint("hips");
        figure.offset(hips, {0, 1.1, 0});
        rbk_foot feet[2];
        for (const int side : {0, 1}) {
            feet[side] = {figure.leg(side ? "_r" : "_l"), {0, 0, 0}, {-3, 4, 0}, {}, 1};
            figure.offset(feet[side].leg.upper, {side ? -0.2 : 0.2, 0, 0});
            figure.offset(feet[side].leg.middle, {0, -0.5, 0});
            figure.offset(feet[side].leg.end, {0, -0.5, 0});
        }
        const rbk_feet_job job{sizeof(job), hips, feet, 2, max_step};
        EXPECT_EQ(rbk_ik_plant_feet(figure.file.asset(), &job, figure.pose.data(), figure.count()), RBK_OK);
    };
    Figure figure, limited;
    stand(figure, 0);
    EXPECT_TRUE(is_at(figure.point(figure.joint("foot_l")), {0.2, 0.15 + 0.125, 0}));
    EXPECT_TRUE(is_at(figure.point(figure.joint("foot_r")), {-0.2, -0.15 + 0.125, 0}));
    EXPECT_TRUE(is_at(figure.point(figure.joint("hips")), {0, 0.975, 0}));
    EXPECT_TRUE(is_at(figure.point(figure.joint("shin_l")), {0.2, 0.625, std::sqrt(0.25 - 0.35 * 0.35)}));
    EXPECT_TRUE(is_at(figure.point(figure.joint("foot_l"), {0, -0.1, 0}), {0.26, 0.195, 0}))
        << "the sole is off the ground";
    stand(limited, 0.05f);
    EXPECT_TRUE(is_at(limited.point(limited.joint("foot_l")), {0.2, 0.15, 0}));
    EXPECT_TRUE(is_at(limited.point(limited.joint("hips")), {0, 1.05, 0}));
}

TEST(Matrices, PutAPropOnASocket) {
    Figure figure;
    figure.pose.assign(rbk_rest_pose(figure.file.asset()), rbk_rest_pose(figure.file.asset()) + figure.count());
    const rbk_transform grip{{0, std::sqrt(0.5f), 0, std::sqrt(0.5f)}, {0, 1, 0}, {2, 3, 4}};
    rbk_matrix hand, prop;
    ASSERT_EQ(rbk_joint_matrix(figure.file.asset(), figure.pose.data(), figure.count(), figure.joint("hand_r"), &hand),
              RBK_OK);
    rbk_transform_matrix(&grip, &prop);
    float tip[] = {1, 1, 1}, way[3];
    rbk_matrix_vector(&prop, tip, way);
    EXPECT_TRUE(is_at({way[0], way[1], way[2]}, {4, 3, -2}));
    rbk_matrix_multiply(&hand, &prop, &prop);
    rbk_matrix_point(&prop, tip, tip);
    EXPECT_TRUE(is_at({tip[0], tip[1], tip[2]}, figure.point(figure.joint("hand_r"), {4, 4, -2})));
    ASSERT_EQ(rbk_matrix_invert(&prop, &prop), RBK_OK);
    rbk_matrix_point(&prop, tip, tip);
    EXPECT_TRUE(is_at({tip[0], tip[1], tip[2]}, {1, 1, 1}));
    const rbk_matrix flat{{{1, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 1, 0}}};
    EXPECT_EQ(rbk_matrix_invert(&flat, &prop), RBK_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace rigbake::test
