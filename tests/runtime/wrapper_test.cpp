#include <gtest/gtest.h>

#include <cstring>

#include "rbk.hpp"
#include "tests/runtime/fixture.h"

namespace rigbake::test {
namespace {

TEST(Wrapper, FindsByNameOrIndexAndTakesCapacitiesFromContainers) {
    const Fixture file("skeleton");
    const rbk::Asset asset(file.bytes().data(), file.bytes().size());
    EXPECT_EQ(rbk::Asset(file.bytes().data(), 40).status(), RBK_ERROR_DAMAGED);
    EXPECT_EQ(rbk::Clip(asset, "absent").status(), RBK_ERROR_NOT_FOUND);
    EXPECT_FALSE(rbk::Path(asset, 0));
    const rbk::Clip clip(asset, "wave");
    ASSERT_TRUE(clip && rbk::Clip(asset, 0));

    std::vector<rbk_transform> pose(asset.count(RBK_JOINT)), too_short(1);
    EXPECT_EQ(clip.sample(0, too_short), RBK_ERROR_CAPACITY);
    // The hips travel 0.6 m in the clip's half second, so a lap and a half is half way.
    const uint32_t hips = asset.find(RBK_JOINT, "Hips");
    ASSERT_EQ(clip.sample(0.75, pose, RBK_WRAP_LOOP), RBK_OK);
    EXPECT_NEAR(pose[hips].translation[2], 0.3, 1e-4);
    rbk_transform alone;
    ASSERT_EQ(clip.sample_joint(0.25, hips, alone), RBK_OK);
    EXPECT_EQ(std::memcmp(&alone, &pose[hips], sizeof(alone)), 0);
}

}  // namespace
}  // namespace rigbake::test
