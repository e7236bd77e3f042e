#include "rbk/batch.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>

#include "rbk/blend.h"
#include "rbk/clip.h"
#include "tests/runtime/fixture.h"

namespace rigbake::test {
namespace {

template <class T>
std::vector<uint32_t> bits_of(const std::vector<T>& values) {
    std::vector<uint32_t> bits(values.size() * sizeof(T) / sizeof(uint32_t));
    if (!bits.empty()) std::memcpy(bits.data(), values.data(), bits.size() * sizeof(uint32_t));
    return bits;
}

// No two are alike, some mirror, and every fifth has the exact zeros whose signs a changed order of sums would show.
std::vector<rbk_transform> varied_transforms(size_t count, float seed = 0) {
    std::vector<rbk_transform> all;
    for (size_t i = 0; i < count; ++i) {
        const float t = static_cast<float>(i) + seed, s = std::sin(t), c = std::cos(t);
        all.push_back(
            i % 5 == 0
                ? rbk_transform{{0, 0, 0, 1}, {t, 0, 0}, {-1, -1, -1}}
                : rbk_transform{{0.6f * s, 0.8f * s * c, 0.8f * s * s, c}, {s, c, 0.1f}, {1, 1 + s / 8, 1 - c / 8}});
    }
    return all;
}

// Every mesh of an asset, and buffers of exactly the sizes that a call needs.
struct Batch {
    Batch(const rbk_asset& from, uint32_t characters)
        : asset(from),
          joints(rbk_count(&asset, RBK_JOINT)),
          count(characters),
          meshes(rbk_count(&asset, RBK_MESH)),
          poses(varied_transforms(size_t{count} * joints)),
          scratch(size_t{RBK_BATCH} * (joints + 1)) {
        for (uint32_t i = 0; i < meshes.size(); ++i) {
            rbk_mesh_info info{sizeof(info)};
            EXPECT_EQ(rbk_mesh_get(&asset, i, &meshes[i]), RBK_OK);
            rbk_mesh_describe(&meshes[i], &info);
            sizes.push_back(info.palette_count);
            palettes.resize(palettes.size() + size_t{count} * info.palette_count);
        }
    }

    rbk_status together(uint32_t level) {
        const auto size = [](const auto& values) { return static_cast<uint32_t>(values.size()); };
        return rbk_batch_palettes(meshes.data(), size(meshes), level, poses.data(), count, palettes.data(),
                                  size(palettes), scratch.data(), size(scratch));
    }

    void one_by_one(uint32_t level) {
        rbk_matrix* next = palettes.data();
        for (size_t character = 0; character < count; ++character) {
            rbk_local_to_model(&asset, &poses[character * joints], scratch.data(), joints);
            for (size_t i = 0; i < meshes.size(); next += sizes[i++])
                EXPECT_EQ(rbk_mesh_palette(&meshes[i], level, scratch.data(), joints, next, sizes[i]), RBK_OK);
        }
    }

    rbk_asset asset;
    uint32_t joints, count;
    std::vector<rbk_mesh> meshes;
    std::vector<uint32_t> sizes;
    std::vector<rbk_transform> poses;
    std::vector<rbk_matrix> palettes, scratch;
};

// Between them the fixtures have skinned and rigid meshes, several draws, levels and placements.
TEST(Batch, GivesTheBitsOfOneCharacterAtATime) {
    for (const char* name : {"mesh", "scene", "crowd"}) {
        const Fixture fixture(name);
        const std::vector<rbk_asset> assets = fixture.on_every_backend();
        for (uint32_t level = 0; level < rbk_level_count(fixture.asset()); ++level) {
            for (const uint32_t count : {0, 1, 16, 35}) {
                Batch expected(assets[0], count);
                expected.one_by_one(level);
                for (const rbk_asset& asset : assets) {
                    Batch batch(asset, count);
                    ASSERT_EQ(batch.together(level), RBK_OK);
                    EXPECT_TRUE(bits_of(batch.palettes) == bits_of(expected.palettes))
                        << name << ", " << count << " characters, back end " << rbk_get_backend(&asset);
                }
            }
        }
    }
}

TEST(Batch, AFailedCallWritesNothing) {
    const Fixture fixture("mesh"), other("scene");
    const auto refusal = [&](uint32_t level, const auto& spoil) {
        Batch batch(*fixture.asset(), RBK_BATCH);
        spoil(batch);
        const std::vector<uint32_t> before = bits_of(batch.palettes);
        const rbk_status status = batch.together(level);
        EXPECT_TRUE(bits_of(batch.palettes) == before);
        return status;
    };
    EXPECT_EQ(refusal(0, [](Batch& batch) { batch.palettes.pop_back(); }), RBK_ERROR_CAPACITY);
    EXPECT_EQ(refusal(0, [](Batch& batch) { batch.scratch.pop_back(); }), RBK_ERROR_CAPACITY);
    EXPECT_EQ(refusal(0, [](Batch& batch) { batch.count = 1u << 31; }), RBK_ERROR_CAPACITY);
    EXPECT_EQ(refusal(0, [](Batch& batch) { batch.meshes.clear(); }), RBK_ERROR_ARGUMENT);
    EXPECT_EQ(refusal(0, [&](Batch& batch) { rbk_mesh_get(other.asset(), 0, &batch.meshes.back()); }),
              RBK_ERROR_SKELETON);
    EXPECT_EQ(refusal(rbk_level_count(fixture.asset()), [](Batch& /*batch*/) {}), RBK_ERROR_NOT_FOUND);
}

// The fixtures' skeletons leave different numbers of joints after the last whole vector.
TEST(Frame, BlendsAndModelMatricesHaveTheSameBitsOnEveryBackEnd) {
    for (const std::string& name : Fixture::names()) {
        const Fixture fixture(name);
        const uint32_t joints = rbk_count(fixture.asset(), RBK_JOINT);
        const auto results = [&](const rbk_asset& asset) {
            std::vector<rbk_transform> pose = varied_transforms(joints), other = varied_transforms(joints, 2.5f);
            std::vector<rbk_matrix> model(joints);
            const rbk_transform* three[] = {pose.data(), other.data(), rbk_rest_pose(&asset)};
            const float weights[] = {1, 2, 4};
            rbk_blend_many(&asset, three, weights, 3, pose.data(), joints);
            rbk_local_to_model(&asset, other.data(), model.data(), joints);
            return std::pair(bits_of(pose), bits_of(model));
        };
        const std::vector<rbk_asset> assets = fixture.on_every_backend();
        for (const rbk_asset& asset : assets) EXPECT_TRUE(results(asset) == results(assets[0])) << name;
    }
}

}  // namespace
}  // namespace rigbake::test
