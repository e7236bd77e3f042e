#include "bake/motion/footing.h"

#include "formats/base/codes/lint.h"
#include "formats/base/codes/play.h"
#include "tests/bake/motion/walker.h"

namespace rigbake::test {
namespace {

Edited validated(Gait gait, const std::string& recipe = "") {
    Scene scene = walker();
    add_walk(scene, gait);
    return {scene, recipe, true};
}

TEST(Footing, ACleanWalkIsQuietTravellingOrInPlace) {
    for (const double travel : {1.0, 1.1, 0.0})
        EXPECT_TRUE(validated({.travel = travel}).diagnostics.all().empty()) << travel;
}

TEST(Footing, TravelThatDoesNotMatchTheStepsIsSkating) {
    EXPECT_TRUE(
        raised(validated({.travel = 2}).diagnostics, codes::kFeetSlide, {"slides at 1.00 m/s", "travels at 2.00 m/s"}));
    EXPECT_TRUE(raised(validated({.laps = 2, .travel = 0.5}).diagnostics, codes::kFeetSlide, {"slides at 0.50 m/s"}));
}

TEST(Footing, SolesOffTheGroundAreMeasuredAndTheCureWorks) {
    EXPECT_TRUE(raised(validated({.height = -0.3}).diagnostics, codes::kOffGround, {"300 mm below"}));
    EXPECT_TRUE(raised(validated({.travel = 0, .height = 0.2}).diagnostics, codes::kOffGround, {"200 mm above"}));
    EXPECT_TRUE(quiet(validated({.height = -0.3}, "'on_ground': true").diagnostics));
}

TEST(Footing, AStandMayHangInTheAirButNotSink) {
    for (const double height : {0.5, -0.5}) {
        Scene scene = walker();
        scene.clips.push_back({"idle", scene.file, 1});
        scene.clips[0].tracks = {{kPelvis, Property::kTranslation, Interpolation::kLinear, {0}, {0, 0.98 + height, 0}}};
        EXPECT_EQ(Edited(scene, "", true).diagnostics.has(codes::kOffGround), height < 0);
    }
}

TEST(Footing, TheFeetOfAWalkInPlaceImplyItsVelocity) {
    Scene scene = walker();
    add_walk(scene, {.travel = 0, .heading = kPi / 2});
    add_walk(scene);
    EXPECT_TRUE(near(ground_velocity(scene, scene.clips[0]).value_or(Vec3{}), {1, 0, 0}, 1e-6));
    EXPECT_FALSE(ground_velocity(scene, scene.clips[1]));
}

TEST(Footing, LockedFeetStandStillFlatAndOnTheGround) {
    for (const double travel : {0.6, 1.3, 2.0}) {
        const Edited edited = validated({.laps = 3, .travel = travel}, "'lock_feet': true");
        EXPECT_TRUE(quiet(edited.diagnostics));
        EXPECT_TRUE(raised(edited.diagnostics, codes::kClipEdited, {"had its feet locked"}));
        const Vec3 planted = edited.at(kLeftAnkle, 1.3).origin;
        EXPECT_NEAR(planted.y, 0.08, 1e-3);
        for (int frame = 30; frame <= 48; ++frame) {
            EXPECT_TRUE(near(edited.at(kLeftAnkle, frame / 30.0).origin, planted, 2e-3)) << travel << " " << frame;
            EXPECT_TRUE(near(edited.at(kLeftAnkle, frame / 30.0).y, {0, 1, 0}, 1e-6));
        }
        EXPECT_NEAR(edited.at(kPelvis, 3).origin.z, 3 * travel, 1e-9);
    }
}

TEST(Footing, LockingKeepsALoopClosedAndSaysWhatItCannotHold) {
    const Edited loop = validated({.travel = 1.8}, "'lock_feet': true, 'loop': true, 'root_motion': 'xz'");
    EXPECT_TRUE(quiet(loop.diagnostics));
    EXPECT_TRUE(raised(validated({.laps = 2, .travel = 6}, "'lock_feet': true").diagnostics, codes::kClipEdited,
                       {"cannot take up"}));
}

}  // namespace
}  // namespace rigbake::test
