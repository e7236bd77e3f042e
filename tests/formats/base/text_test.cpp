#include "formats/base/text.h"

#include "formats/base/codes/input.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

using std::operator""sv;

TEST(Text, EveryEncodingReadsAsUtf8) {
    EXPECT_EQ(decode_text(bytes_of("\xEF\xBB\xBFné")), "né");
    EXPECT_EQ(decode_text(bytes_of("\xFF\xFEn\0\xE9\0\x3D\xD8\x00\xDE"sv)), "né😀");
    EXPECT_EQ(decode_text(bytes_of("\xFE\xFF\0n\0\xE9"sv)), "né");
    EXPECT_EQ(decode_text(bytes_of("n\xE9 \x80 \x9F")), "né € Ÿ");
    EXPECT_EQ(valid_utf8("\xC0\xAF\0"sv), "À¯ ");
}

TEST(Text, LengthsTakeUnits) {
    EXPECT_EQ(parse_length("0.1mm"), 1e-4);
    EXPECT_EQ(parse_length(" 2 CM"), 0.02);
    EXPECT_EQ(parse_length("+1e1"), 10);
    for (const char* bad : {"", "mm", "nan", "inf", "1km", "1,5m", "0x10", "1e999"})
        EXPECT_FALSE(parse_length(bad)) << bad;
}

TEST(Text, ClaimedNamesNeverRepeat) {
    std::set<std::string> taken{"a", "a_3"};
    EXPECT_EQ(claim_name("a", taken), "a_2");
    EXPECT_EQ(claim_name("a", taken), "a_4");
    for (int i = 0; i < 1000; ++i) claim_name("a", taken);
    EXPECT_EQ(taken.size(), 1004U);
}

TEST(Text, WildcardsMatchWholeNames) {
    EXPECT_TRUE(matches_wildcard("w*k_?", "walk_walk_2"));
    EXPECT_TRUE(matches_wildcard("*", ""));
    EXPECT_FALSE(matches_wildcard("walk", "walk_2"));
    EXPECT_FALSE(matches_wildcard("*a*b", "ab "));
}

TEST(Diagnostics, RepeatsFoldIntoACount) {
    Diagnostics found;
    for (int i = 0; i < 100; ++i) {
        found.warn(codes::kMalformed, {"a", std::to_string(i)}, "same");
        found.error(codes::kNotFinite, {"a"}, std::to_string(i));
    }
    ASSERT_EQ(found.all().size(), 1 + Diagnostics::kMaxPerCode);
    EXPECT_EQ(found.all()[0].count, 100U);
    EXPECT_EQ(found.all()[0].where.place, "0");
    EXPECT_EQ(found.error_count(), 100U);
}

}  // namespace
}  // namespace rigbake::test
