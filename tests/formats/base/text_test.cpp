#include "formats/base/text.h"

#include "formats/base/base64.h"
#include "formats/base/codes/input.h"
#include "formats/base/encoding.h"
#include "tests/support/expect.h"
#include "tests/support/memory_files.h"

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

TEST(Text, OnlyStrayBytesAreReplaced) {
    EXPECT_EQ(valid_utf8("左 \xE9 足 \x81"), "左 é 足 \uFFFD");
    EXPECT_EQ(valid_utf8("\xED\xA1\xA1 \xF4\xA1\xA1\xA1 \xE5\xB7"), "í¡¡ ô¡¡¡ å·");
    EXPECT_EQ(decode_text(bytes_of("\xFF\xFE\x3D\xD8n\0!"sv)), "\uFFFDn");
    std::string many;
    for (int i = 0; i < 500; ++i) many += "左😀";
    EXPECT_EQ(valid_utf8(many + "\xE9" + many), many + "é" + many);
}

TEST(Text, AnInputNamesItsEncoding) {
    MemoryFiles files;
    Diagnostics found;
    const Input japanese{"a", {}, files, "Shift_JIS"};
    EXPECT_EQ(japanese.text("\x8D\xB6\x91\xAB\\\x95\\", found), "左足\\表");
    EXPECT_EQ(japanese.text("左足", found), "左足");
    EXPECT_EQ(japanese.file_text(bytes_of("\xFF\xFE\xE9\0"sv), found), "é");
    EXPECT_TRUE(found.all().empty());
    EXPECT_EQ(japanese.text("a\x8D", found), "a\uFFFD");
    EXPECT_TRUE(raised(found, codes::kNotUtf8, {"neither UTF-8 nor Shift_JIS"}));
    EXPECT_FALSE(is_encoding("klingon"));
}

TEST(Text, TextThatIsNotUtf8GetsANoteWithTheFlag) {
    MemoryFiles files;
    Diagnostics found;
    EXPECT_EQ((Input{"a", {}, files}.text("{\nJOINT T\xEAte\n", found)), "{\nJOINT Tête\n");
    EXPECT_TRUE(raised(found, codes::kNotUtf8, {"'JOINT Tête'", "--encoding"}));
}

TEST(Base64, MatchesTheVectorsOfRfc4648) {
    const std::string_view expected[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (size_t length = 0; length <= 6; ++length) {
        const std::string_view plain("foobar", length);
        EXPECT_EQ(to_base64(bytes_of(plain)), expected[length]);
        EXPECT_EQ(as_text(from_base64(expected[length]).value()), plain);
    }
    EXPECT_EQ(to_base64(bytes_of("\xFB\xFF\xBF")), "+/+/");
    EXPECT_EQ(as_text(from_base64("-_\r\n+/Zg==Zm8=").value()),
              "\xFB\xFF\xBF"
              "ffo");
    EXPECT_FALSE(from_base64("Zm*v"));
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
