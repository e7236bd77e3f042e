#include "rbk/clip.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>

#include "tests/runtime/fixture.h"

namespace rigbake::test {
namespace {

/// Everything that a clip gives at one time, as bits.
std::vector<uint32_t> clip_bits(const rbk_asset& asset, uint32_t index, double seconds, bool joint_by_joint = false) {
    const uint32_t joints = rbk_count(&asset, RBK_JOINT), morphs = rbk_count(&asset, RBK_MORPH);
    std::vector<rbk_transform> pose(joints);
    std::vector<rbk_matrix> model(joints);
    std::vector<float> numbers(morphs);
    rbk_clip clip;
    EXPECT_EQ(rbk_clip_get(&asset, index, &clip), RBK_OK);
    if (!joint_by_joint) rbk_clip_sample(&clip, seconds, pose.data(), joints);
    for (uint32_t joint = 0; joint_by_joint && joint < joints; ++joint)
        rbk_clip_sample_joint(&clip, seconds, joint, &pose[joint]);
    rbk_clip_sample_morphs(&clip, seconds, numbers.data(), morphs);
    rbk_local_to_model(&asset, pose.data(), model.data(), joints);
    std::vector<uint32_t> bits(22 * joints + morphs);
    std::memcpy(bits.data(), pose.data(), joints * sizeof(rbk_transform));
    std::memcpy(&bits[10 * joints], model.data(), joints * sizeof(rbk_matrix));
    if (morphs > 0) std::memcpy(&bits[22 * joints], numbers.data(), morphs * sizeof(float));
    return bits;
}

TEST(Clip, EveryBackEndGivesTheScalarBits) {
    for (const char* name : {"clip", "clip_times"}) {
        const Fixture fixture(name);
        const std::vector<rbk_asset> assets = fixture.on_every_backend();
        ASSERT_EQ(rbk_count(fixture.asset(), RBK_CLIP), 4u);
        for (uint32_t step = 0; step < 160; ++step) {
            const uint32_t index = step % 4;
            const double seconds = 0.0131 * step;
            const std::vector<uint32_t> expected = clip_bits(assets[0], index, seconds);
            for (const rbk_asset& asset : assets) {
                ASSERT_EQ(clip_bits(asset, index, seconds), expected) << name << " at " << seconds;
                ASSERT_EQ(clip_bits(asset, index, seconds, true), expected) << name << " at " << seconds;
            }
        }
    }
}

TEST(Clip, TimesAreClampedAndNanIsZero) {
    const Fixture fixture("clip_times");
    const rbk_asset& asset = *fixture.asset();
    for (uint32_t index = 0; index < 4; ++index) {
        rbk_clip clip;
        ASSERT_EQ(rbk_clip_get(&asset, index, &clip), RBK_OK);
        const double duration = rbk_clip_duration(&clip);
        EXPECT_EQ(clip_bits(asset, index, -5), clip_bits(asset, index, 0));
        EXPECT_EQ(clip_bits(asset, index, std::nan("")), clip_bits(asset, index, 0));
        EXPECT_EQ(clip_bits(asset, index, HUGE_VAL), clip_bits(asset, index, duration));
        EXPECT_NE(clip_bits(asset, index, 0.4 * duration), clip_bits(asset, index, 0));
    }
}

TEST(Clip, AFailedCallWritesNothing) {
    const Fixture fixture("clip_times");
    const uint32_t joints = rbk_count(fixture.asset(), RBK_JOINT);
    rbk_clip clip;
    EXPECT_EQ(rbk_clip_get(fixture.asset(), 4, &clip), RBK_ERROR_NOT_FOUND);
    ASSERT_EQ(rbk_clip_get(fixture.asset(), 0, &clip), RBK_OK);
    std::vector<rbk_transform> pose(joints, rbk_transform{{7}});
    rbk_matrix matrix{{{7}}};
    float weight = 7;
    EXPECT_EQ(rbk_clip_sample(&clip, 0, pose.data(), joints - 1), RBK_ERROR_CAPACITY);
    EXPECT_EQ(rbk_clip_sample_joint(&clip, 0, joints, pose.data()), RBK_ERROR_ARGUMENT);
    EXPECT_EQ(rbk_clip_sample_morphs(&clip, 0, &weight, 0), RBK_ERROR_CAPACITY);
    EXPECT_EQ(rbk_local_to_model(fixture.asset(), pose.data(), &matrix, 1), RBK_ERROR_CAPACITY);
    EXPECT_EQ(pose[0].rotation[0] + matrix.rows[0][0] + weight, 21);
}

// With every joint a quarter turn about z and a step along x, a joint d deep stands at corner d of a unit square.
TEST(LocalToModel, ComposesParentsFirst) {
    const Fixture fixture("clip");
    const uint32_t joints = rbk_count(fixture.asset(), RBK_JOINT);
    const std::vector<rbk_transform> pose(joints, {{0, 0, std::sqrt(0.5f), std::sqrt(0.5f)}, {1, 0, 1}, {1, 1, 2}});
    constexpr float kCorners[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    for (const rbk_asset& asset : fixture.on_every_backend()) {
        std::vector<rbk_matrix> model(joints);
        ASSERT_EQ(rbk_local_to_model(&asset, pose.data(), model.data(), joints), RBK_OK);
        for (uint32_t joint = 0; joint < joints; ++joint) {
            int depth = 0;
            for (uint32_t above = joint; above != RBK_NONE; above = rbk_joint_parent(&asset, above)) ++depth;
            EXPECT_NEAR(model[joint].rows[0][3], kCorners[depth % 4][0], 1e-5);
            EXPECT_NEAR(model[joint].rows[1][3], kCorners[depth % 4][1], 1e-5);
            EXPECT_EQ(model[joint].rows[2][2], std::ldexp(1.0f, depth));
            EXPECT_EQ(model[joint].rows[2][3], std::ldexp(1.0f, depth) - 1);
        }
    }
}

}  // namespace
}  // namespace rigbake::test
