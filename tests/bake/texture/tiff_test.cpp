// The files in tests/data/tiff were written by libtiff's tiffcp, from `pattern`.
#include "formats/base/codes/input.h"
#include "formats/base/codes/texture.h"
#include "tests/bake/texture/pictures.h"
#include "tests/support/places.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

Texel pattern(int x, int y) { return {(x * x + 7 * y) % 256, (x * y * y + x) % 256, y * 40 % 256, 255 - x}; }

Bytes tiff_file(const std::string& name) { return read_file(source_path("tests/data/tiff/" + name + ".tif")); }

std::optional<Pixels> tiff_pixels(const Bytes& file, Diagnostics& diagnostics) {
    return decode_image({.name = "skin", .bytes = file}, "", Severity::kError, diagnostics);
}

TEST(Tiff, EachCompressionByteOrderAndDepthGivesThePattern) {
    // For each channel, the pattern's channel that it shows, or 4 if it is full.
    const std::pair<const char*, Texel> files[] = {{"rgba_lzw", {0, 1, 2, 3}},
                                                   {"rgb_deflate", {0, 1, 2, 4}},
                                                   {"rgb_plain", {0, 1, 2, 4}},
                                                   {"grey_packbits", {2, 2, 2, 4}},
                                                   {"grey16_lzw", {0, 0, 0, 4}}};
    for (const auto& [name, channels] : files) {
        const bool is_large = channels[3] == 3;  // enough to fill LZW's table
        const Pixels expected = painted(is_large ? 56 : 9, is_large ? 48 : 7, [shown = channels](int x, int y) {
            Texel texel = shown;
            for (int& part : texel) part = part == 4 ? 255 : pattern(x, y)[part];
            return texel;
        });
        Diagnostics diagnostics;
        const Pixels found = tiff_pixels(tiff_file(name), diagnostics).value_or(Pixels());
        EXPECT_EQ(found.width, expected.width) << name;
        EXPECT_TRUE(found.rgba == expected.rgba) << name;
    }
}

TEST(Tiff, AnUncommonKindIsNamedAndNotCalledDamaged) {
    Diagnostics diagnostics;
    EXPECT_FALSE(tiff_pixels(tiff_file("planes"), diagnostics));
    EXPECT_TRUE(raised(diagnostics, codes::kUnsupportedFormat, {"skin", "save it as PNG"}));
    EXPECT_FALSE(diagnostics.failed());
}

TEST(Tiff, ADamagedFileGivesAWholeImageOrADiagnostic) {
    Random random(7);
    int damaged = 0;
    for (const char* name : {"rgb_deflate", "rgb_plain", "grey_packbits", "grey16_lzw"}) {
        const Bytes whole = tiff_file(name);
        for (size_t trial = 0; trial < 2 * whole.size(); ++trial) {
            Diagnostics diagnostics;
            const auto pixels = tiff_pixels(
                trial < whole.size() ? Bytes(whole.data(), whole.data() + trial) : random.damaged(whole), diagnostics);
            ASSERT_TRUE(pixels ? pixels->count() == size_t{pixels->width} * pixels->height
                               : !diagnostics.all().empty());
            damaged += diagnostics.has(codes::kBadImage);
        }
    }
    EXPECT_GT(damaged, 20);
}

}  // namespace
}  // namespace rigbake::test
