#include "rbk/play.h"

#include <gtest/gtest.h>

#include <cstring>

#include "tests/runtime/fixture.h"

namespace rigbake::test {
namespace {

// The bytes of every pose, morph weight and root motion of a run that passes through each kind of blend.
std::vector<uint8_t> recorded_tree_run(const rbk_asset& asset) {
    rbk_tree tree;
    EXPECT_EQ(rbk_tree_get(&asset, 0, &tree), RBK_OK);
    std::vector<uint8_t> memory(rbk_player_size(&tree)), record;
    rbk_player* player = nullptr;
    EXPECT_EQ(rbk_player_create(&tree, memory.data(), memory.size(), &player), RBK_OK);
    const uint32_t joints = rbk_count(&asset, RBK_JOINT), morphs = rbk_count(&asset, RBK_MORPH);
    std::vector<rbk_transform> pose(joints);
    std::vector<float> weights(morphs);
    const auto keep = [&](const void* bytes, size_t size) {
        record.insert(record.end(), static_cast<const uint8_t*>(bytes), static_cast<const uint8_t*>(bytes) + size);
    };
    rbk_player_set_parameter(player, rbk_tree_find(&tree, RBK_PARAMETER, "lean"), 0.6f);
    rbk_player_set_parameter(player, rbk_tree_find(&tree, RBK_PARAMETER, "wave"), 1);
    for (int frame = 0; frame < 60; ++frame) {
        rbk_player_set_parameter(player, rbk_tree_find(&tree, RBK_PARAMETER, "speed"), static_cast<float>(frame) / 40);
        rbk_step step{sizeof(step)};
        EXPECT_EQ(rbk_player_advance(player, 0.04, &step), RBK_OK);
        const rbk_pose_buffers buffers{pose.data(), weights.data(), joints, morphs};
        EXPECT_EQ(rbk_player_sample(player, &buffers), RBK_OK);
        keep(pose.data(), joints * sizeof(rbk_transform));
        keep(weights.data(), morphs * sizeof(float));
        keep(&step.motion, sizeof(step.motion));
    }
    EXPECT_STREQ(rbk_tree_name(&tree, RBK_STATE, rbk_player_state(player, 0)), "running");
    return record;
}

TEST(PlayRuntime, ATreeGivesTheSameBitsOnEveryBackEnd) {
    const Fixture fixture("play");
    const std::vector<rbk_asset> assets = fixture.on_every_backend();
    const std::vector<uint8_t> scalar = recorded_tree_run(assets[0]);
    for (const rbk_asset& asset : assets) EXPECT_TRUE(recorded_tree_run(asset) == scalar) << rbk_get_backend(&asset);
}

TEST(PlayRuntime, MemoryThatIsShortOrMisalignedIsRefused) {
    const Fixture fixture("play");
    rbk_tree tree;
    ASSERT_EQ(rbk_tree_get(fixture.asset(), 0, &tree), RBK_OK);
    const size_t for_mixer = rbk_mixer_size(fixture.asset()), for_player = rbk_player_size(&tree);
    std::vector<uint8_t> memory(for_mixer + for_player);
    rbk_mixer* mixer = nullptr;
    rbk_player* player = nullptr;
    EXPECT_EQ(rbk_mixer_create(fixture.asset(), memory.data(), for_mixer - 1, &mixer), RBK_ERROR_CAPACITY);
    EXPECT_EQ(rbk_mixer_create(fixture.asset(), memory.data() + 4, for_mixer, &mixer), RBK_ERROR_ALIGNMENT);
    EXPECT_EQ(rbk_player_create(&tree, memory.data(), for_player - 1, &player), RBK_ERROR_CAPACITY);
    EXPECT_EQ(rbk_player_create(&tree, memory.data() + 4, for_player, &player), RBK_ERROR_ALIGNMENT);
    EXPECT_EQ(mixer, nullptr);
    EXPECT_EQ(player, nullptr);
}

}  // namespace
}  // namespace rigbake::test
