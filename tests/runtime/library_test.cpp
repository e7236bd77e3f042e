#include "rbk/library.h"

#include <gtest/gtest.h>

#include <cstring>

#include "tests/runtime/fixture.h"

namespace rigbake::test {
namespace {

TEST(Binding, GivesTheBitsOfTheFilesOwnClipsOnEveryBackEnd) {
    const Fixture character("library"), library("play");
    const uint32_t joints = rbk_count(character.asset(), RBK_JOINT);
    for (const rbk_asset& clips : library.on_every_backend()) {
        std::vector<uint8_t> memory(rbk_binding_size(character.asset(), &clips));
        rbk_binding* binding = nullptr;
        EXPECT_EQ(rbk_binding_create(character.asset(), &clips, memory.data(), memory.size() - 1, &binding, nullptr),
                  RBK_ERROR_CAPACITY);
        EXPECT_EQ(rbk_binding_create(character.asset(), &clips, memory.data() + 4, memory.size(), &binding, nullptr),
                  RBK_ERROR_ALIGNMENT);
        ASSERT_EQ(rbk_binding_create(character.asset(), &clips, memory.data(), memory.size(), &binding, nullptr),
                  RBK_OK);
        rbk_clip own, bound;
        for (uint32_t index = 0; rbk_clip_get(library.asset(), index, &own) == RBK_OK; ++index) {
            ASSERT_EQ(rbk_binding_clip(binding, index, &bound), RBK_OK);
            std::vector<rbk_transform> wanted(joints), found(joints);
            ASSERT_EQ(rbk_clip_sample(&own, 0.37, wanted.data(), joints), RBK_OK);
            ASSERT_EQ(rbk_clip_sample(&bound, 0.37, found.data(), joints), RBK_OK);
            EXPECT_EQ(std::memcmp(static_cast<void*>(wanted.data()), found.data(), joints * sizeof(rbk_transform)), 0);
        }
        EXPECT_EQ(rbk_binding_clip(binding, 4, &bound), RBK_ERROR_NOT_FOUND);
    }
}

}  // namespace
}  // namespace rigbake::test
