#include "bake/rig/rest.h"

#include "bake/rig/anatomy.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

// Legs of half a metre a bone, in centimetres under a scaled root.
Scene two_legs() {
    return {.nodes = {{"pelvis", kNone, {{0, 1, 0}, {}, {0.01, 0.01, 0.01}}},
                      {"calf_l", 0, {{0, -50, 0}}},
                      {"LeftFoot", 1, {{0, -50, 0}}},
                      {"calf_r", 0, {{0, -50, 0}}},
                      {"RightFoot", 3, {{0, -50, 0}}},
                      {"ik_foot_root", 0}}};
}

TEST(RestScene, MeasuresInMetresUnderAScaledRoot) {
    const Scene scene = two_legs();
    const RestScene rest(scene);
    EXPECT_DOUBLE_EQ(rest.bone_length(2), 0.5);
    EXPECT_DOUBLE_EQ(rest.translation_unit(2), 0.01);
    EXPECT_DOUBLE_EQ(rest.size_metres, 1);
    EXPECT_TRUE(rest.descends(4, 0));
    EXPECT_FALSE(rest.descends(4, 1));
}

TEST(Anatomy, FindsFeetAndTwinsButNotControls) {
    const Scene scene = two_legs();
    EXPECT_EQ(feet(scene), (std::vector<uint32_t>{2, 4}));
    EXPECT_DOUBLE_EQ(leg_length(scene, 2), 1);
    EXPECT_EQ(mirror_twins(scene), (std::vector<uint32_t>{0, 3, 4, 1, 2, 5}));
}

}  // namespace
}  // namespace rigbake::test
