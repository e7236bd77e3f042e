#include <gtest/gtest.h>

#include "formats/runtime/src/file.h"
#include "tests/runtime/exercise/exercise.h"
#include "tests/runtime/fixture.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

namespace layout = rbk::layout;

rbk_status status_of(const Bytes& bytes, uint32_t flags = 0) {
    rbk_asset asset;
    return rbk_open(bytes.data(), bytes.size(), flags, &asset);
}

layout::FileHeader& header_of(Bytes& bytes) { return *reinterpret_cast<layout::FileHeader*>(bytes.data()); }

layout::Entry& entry_of(Bytes& bytes, uint32_t tag) {
    auto* entry = reinterpret_cast<layout::Entry*>(&bytes[sizeof(layout::FileHeader)]);
    while (entry->tag != tag) ++entry;
    return *entry;
}

class EachFixture : public testing::TestWithParam<std::string> {};

TEST_P(EachFixture, IsRefusedAtEveryTruncation) {
    const Bytes whole = Fixture(GetParam()).bytes();
    for (size_t size = 0; size < whole.size(); ++size) {
        Bytes cut(whole.begin(), whole.begin() + size);
        ASSERT_NE(status_of(cut), RBK_OK) << size;
        if (size < sizeof(layout::FileHeader)) continue;
        header_of(cut).file_size = size;
        ASSERT_NE(status_of(cut), RBK_OK) << size;
    }
}

TEST_P(EachFixture, IsRefusedOrPlaysSafelyWithBytesChanged) {
    const Bytes whole = Fixture(GetParam()).bytes();
    Random random(whole.size());
    size_t played = 0, refused = 0;
    for (int round = 0; round < 1000; ++round) {
        const Bytes damaged = random.damaged(whole);
        ASSERT_EQ(status_of(damaged, RBK_OPEN_CHECKSUM) == RBK_OK, damaged == whole);
        rbk_asset asset;
        const bool opens = rbk_open(damaged.data(), damaged.size(), 0, &asset) == RBK_OK;
        ++(opens ? played : refused);
        if (!opens) continue;
        rbk_set_backend(&asset, round % 4);
        exercise(asset);
    }
    EXPECT_GT(played, 0U);
    EXPECT_GT(refused, 0U);
}

INSTANTIATE_TEST_SUITE_P(Open, EachFixture, testing::ValuesIn(Fixture::names()),
                         [](const auto& name) { return name.param; });

TEST(Open, FindsTheSkeletonByName) {
    const Fixture file("skeleton");
    const uint32_t hand = rbk_find(file.asset(), RBK_JOINT, "Hand");
    EXPECT_EQ(rbk_count(file.asset(), RBK_JOINT), 8U);
    EXPECT_STREQ(rbk_name(file.asset(), RBK_JOINT, rbk_joint_parent(file.asset(), hand)), "Forearm");
    EXPECT_EQ(rbk_find(file.asset(), RBK_JOINT, "Han"), RBK_NONE);
    EXPECT_EQ(rbk_name(file.asset(), RBK_JOINT, 8), nullptr);
}

TEST(Open, TellsWhyItRefuses) {
    const Bytes whole = Fixture("skeleton").bytes();
    EXPECT_EQ(status_of(Bytes(100, 'x')), RBK_ERROR_NOT_RBK);
    Bytes newer = whole;
    header_of(newer).version = 2;
    EXPECT_EQ(status_of(newer), RBK_ERROR_VERSION);
    Bytes shifted(whole.size() + 4);
    std::copy(whole.begin(), whole.end(), shifted.begin() + 4);
    rbk_asset asset;
    EXPECT_EQ(rbk_open(&shifted[4], whole.size(), 0, &asset), RBK_ERROR_ALIGNMENT);
}

TEST(Open, SkipsAChunkFromTheFutureUnlessItIsRequired) {
    Bytes bytes = Fixture("skeleton").bytes();
    layout::Entry& clip = entry_of(bytes, RBK_KIND('C', 'L', 'I', 'P'));
    clip.version = 99;
    clip.flags = 0;
    std::fill_n(&bytes[clip.offset], clip.size, 0xFF);
    EXPECT_EQ(status_of(bytes), RBK_OK);
    clip.flags = layout::kEntryRequired;
    EXPECT_EQ(status_of(bytes), RBK_ERROR_VERSION);
}

TEST(Open, TheChecksumIsTheUsualCrc32) {
    // Python's zlib.crc32 of the bytes 0 to 40, with 20 to 23 as zeros.
    Bytes bytes(41);
    for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<uint8_t>(i);
    EXPECT_EQ(rbk::detail::file_crc(bytes.data(), bytes.size()), 0x1B9796D6U);
}

TEST(Wrap, ClampsLoopsAndBounces) {
    EXPECT_EQ(rbk_wrap_value(2.5, 2, RBK_WRAP_CLAMP), 2);
    EXPECT_EQ(rbk_wrap_value(-0.5, 2, RBK_WRAP_LOOP), 1.5);
    EXPECT_EQ(rbk_wrap_value(6.5, 2, RBK_WRAP_PING_PONG), 1.5);
    EXPECT_EQ(rbk_wrap_value(NAN, 2, RBK_WRAP_LOOP), 0);
    EXPECT_EQ(rbk_wrap_value(1, 0, RBK_WRAP_LOOP), 0);
}

}  // namespace
}  // namespace rigbake::test
