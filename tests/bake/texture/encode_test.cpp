#include <cmath>

#include "bake/texture/filter.h"
#include "bake/texture/ktx.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/physics.h"
#include "formats/base/codes/texture.h"
#include "tests/bake/texture/pictures.h"

namespace rigbake::test {
namespace {

Pixels slope(int alpha = 255) {
    return painted(72, 64, [&](int x, int y) { return Texel{2 * x + y, x + 2 * y, 200 - x, alpha}; });
}

Pixels checked(Texel even, Texel odd) {
    return painted(8, 8, [&](int x, int y) { return (x + y) % 2 == 0 ? even : odd; });
}

rbk_mip mip_of(const Image& image, uint32_t level = 0) {
    rbk_mip mip{sizeof(mip)};
    EXPECT_EQ(rbk_mip_get(image.bytes.data(), image.bytes.size(), level, &mip), RBK_OK);
    return mip;
}

TEST(TextureFilter, ColoursAverageAsLightAndDataAsNumbers) {
    const Pixels board = checked({0, 0, 0, 255}, {255, 255, 255, 255});
    EXPECT_NEAR(texel_of(resized(board, 2, 2, {TextureRole::kColour}))[0], 188, 1);  // half the light, in sRGB
    EXPECT_NEAR(texel_of(resized(board, 2, 2, {TextureRole::kData}))[0], 127.5, 1);
}

TEST(TextureFilter, WhatIsTransparentDoesNotBleed) {
    const Pixels board = checked({255, 0, 0, 255}, {0, 255, 0, 0});
    const Texel found = texel_of(resized(board, 2, 2, {.role = TextureRole::kColour, .alpha_covers = true}));
    EXPECT_EQ(std::pair(found[0], found[1]), std::pair(255, 0));
    EXPECT_NEAR(found[3], 127.5, 1);
}

TEST(TextureFilter, NormalsKeepUnitLength) {
    const Texel found =
        texel_of(resized(checked({37, 128, 218, 255}, {218, 128, 218, 255}), 2, 2, {TextureRole::kNormal}));
    EXPECT_NEAR(found[0], 127.5, 1);
    EXPECT_EQ(found[2], 255);
}

TEST(TextureFilter, AMaskKeepsItsCoverageDownTheLevels) {
    const Pixels hair = painted(64, 64, [](int x, int y) {
        return Texel{9, 9, 9, (x * x * 7 + y * y * 13 + x * y) % 17 < 4 ? 255 : 0};
    });
    const auto covered = [](const Pixels& pixels) {
        double count = 0;
        for (size_t i = 0; i < pixels.count(); ++i) count += pixels.at(i)[3] >= 128;
        return count / static_cast<double>(pixels.count());
    };
    EXPECT_LT(covered(mip_chain(hair, {})[2]), covered(hair) / 2);
    EXPECT_NEAR(covered(mip_chain(hair, {.cutoff = 0.5f})[2]), covered(hair), 0.05);
}

TEST(TextureFormats, BcIsChosenByRoleAndHasEveryLevel) {
    TexturedScene scene;
    Material& m = scene.material();
    m.alpha_mode = AlphaMode::kBlend;
    m.base_colour_texture = m.emissive_texture = scene.add("glass", slope(100));
    m.metallic_roughness_texture = scene.add("finish", slope(7));
    m.occlusion_texture = scene.add("shade", slope(8));
    m.normal_texture = scene.add("bumps", flat({128, 128, 255, 255}, 70));
    scene.encode({TextureFormat::kBc});
    EXPECT_TRUE(quiet(scene.diagnostics));
    EXPECT_EQ(mip_of(scene.image(m.base_colour_texture)).format, RBK_TEXELS_BC3_SRGB);
    EXPECT_EQ(mip_of(scene.image(m.metallic_roughness_texture)).format, RBK_TEXELS_BC1);
    EXPECT_EQ(mip_of(scene.image(m.occlusion_texture)).format, RBK_TEXELS_BC4);
    EXPECT_EQ(mip_of(scene.image(m.normal_texture)).format, RBK_TEXELS_BC5);
    EXPECT_EQ(scene.image(m.normal_texture).width, 72u);
    const rbk_mip third = mip_of(scene.image(m.base_colour_texture), 2);
    EXPECT_EQ((std::array{third.level_count, third.width, third.height, third.byte_count}),
              (std::array{7u, 18u, 16u, 5u * 4 * 16}));
    for (const Image& image : scene.rig.images) EXPECT_GT(image.psnr, 38) << image.name;
}

TEST(TextureFormats, ANormalOfAnyLengthKeepsItsDirectionInBc5) {
    TexturedScene scene;
    scene.material().normal_texture = scene.add("leaning", flat({223, 128, 255, 255}, 68));
    scene.encode({TextureFormat::kBc});
    // (0.75, 0, 1) points as (0.6, 0, 0.8) does.
    const Texel found = texel_of(scene.shown(scene.material().normal_texture));
    EXPECT_NEAR(found[0] / 127.5 - 1, 0.6, 0.01);
    EXPECT_NEAR(found[2] / 127.5 - 1, 0.8, 0.01);
}

TEST(TextureFormats, ABlockOfBc1IsAsTheSpecificationLaysItOut) {
    const Pixels red = flat({255, 0, 0, 255}, 4);
    Image image{.bytes = encode_ktx({&red, 1}, RBK_TEXELS_BC1, {})};
    // Red and blue as 5:6:5, and then the texels' choices, from the low bits.
    const uint8_t block[] = {0x00, 0xF8, 0x1F, 0x00, 0b11100100, 0, 0, 0};
    std::ranges::copy(block, image.bytes.end() - 8);
    const Pixels found = decode_ktx(image.bytes).value();
    EXPECT_EQ(texel_of(found, 1), (Texel{0, 0, 255, 255}));
    EXPECT_EQ(texel_of(found, 2), (Texel{170, 0, 85, 255}));
}

TEST(TextureFormats, TheReportedPsnrIsThatOfTheDecodedPixels) {
    for (const TextureFormat format : {TextureFormat::kWebp, TextureFormat::kBc, TextureFormat::kAstc6}) {
        TexturedScene scene;
        const Pixels truth = painted(72, 64, [](int x, int y) {
            return Texel{2 * x + y + x * y % 3, x + 2 * y, 200 - x + (x * x + y) % 3, 255};
        });
        scene.material().base_colour_texture = scene.add("skin", truth);
        scene.rig.images[0].bytes.resize(20000);  // or the PNG would be kept, as the smaller
        scene.encode({format});
        const Pixels found = scene.shown(scene.material().base_colour_texture);
        double squares = 0;
        for (size_t i = 0; i < truth.rgba.size(); ++i) squares += std::pow(truth.rgba[i] - found.rgba[i], 2);
        EXPECT_NEAR(scene.rig.images[0].psnr, 10 * std::log10(255 * 255 * 3 * 72 * 64 / squares), 1e-3);
        EXPECT_GT(scene.rig.images[0].psnr, 38);
    }
}

TEST(TextureFormats, WebpLosesNothingOfNormalsOrPalettes) {
    TexturedScene scene;
    const Pixels swatches = painted(80, 80, [](int x, int y) { return Texel{x / 9 * 20, y / 9 * 20, 50, 255}; });
    scene.material().normal_texture = scene.add("bumps", slope());
    scene.material().base_colour_texture = scene.add("swatches", swatches);
    scene.encode({TextureFormat::kWebp});
    for (const Image& image : scene.rig.images) EXPECT_EQ(image.mime_type, "image/webp");
    EXPECT_EQ(scene.shown(scene.material().normal_texture).rgba, slope().rgba);
    EXPECT_EQ(scene.shown(scene.material().base_colour_texture).rgba, swatches.rgba);
}

TEST(TextureFormats, AnImageThatWebpWouldEnlargeStays) {
    TexturedScene scene;
    const Pixels noise = painted(72, 72, [](int x, int y) {
        return Texel{x * y * 31 % 251, (x * x + y) % 241, x * y * y % 239, 255};
    });
    scene.rig.images = {{"bumps", "image/jpeg", "", encode_jpeg(noise, 20)}};
    scene.material().normal_texture = {0};
    scene.encode({TextureFormat::kWebp});
    EXPECT_EQ(scene.rig.images[0].mime_type, "image/jpeg");
    EXPECT_TRUE(raised(scene.diagnostics, codes::kImageKept, {"bumps"}));
}

TEST(TextureSettings, ImagesShrinkInProportionAndEqualOnesAreStoredOnce) {
    TexturedScene scene;
    scene.material().base_colour_texture = scene.add("a", slope());
    scene.material().emissive_texture = scene.add("b", slope());
    scene.encode({.quality = 50});
    EXPECT_EQ(scene.rig.images.size(), 2u);
    EXPECT_TRUE(raised(scene.diagnostics, codes::kIdleSetting, {"texture_quality"}));
    scene.encode({.longest_side = 36});
    ASSERT_EQ(scene.rig.images.size(), 1u);
    EXPECT_EQ(scene.shown(scene.material().emissive_texture).height, 32u);
}

TEST(TextureFaults, AnImageThatIsCutShortIsAnErrorThatNamesIt) {
    Bytes tga{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 0, 16, 0, 24, 0};
    tga.resize(18 + 16 * 16 * 3, 99);
    for (const Bytes& whole : {encode_png(slope()), encode_jpeg(slope(), 90), encode_webp(slope(), 90), tga}) {
        for (const size_t size : {whole.size(), whole.size() - 9, whole.size() / 2, size_t{14}}) {
            TexturedScene scene;
            scene.rig.images = {
                {"skin", "image/x-tga", "", {whole.begin(), whole.begin() + static_cast<ptrdiff_t>(size)}}};
            scene.material().base_colour_texture = {0};
            scene.encode({.longest_side = 8});
            EXPECT_EQ(static_cast<bool>(raised(scene.diagnostics, codes::kBadImage, {"skin"})), size < whole.size())
                << size;
        }
    }
}

TEST(TextureFaults, AnImageThatClaimsTooManyPixelsIsNotDecoded) {
    TexturedScene scene;
    scene.material().base_colour_texture = scene.add("vast", flat({}));
    scene.rig.images[0].bytes[17] = scene.rig.images[0].bytes[21] = 1;  // 65,538 a side
    scene.encode({TextureFormat::kBc});
    EXPECT_TRUE(raised(scene.diagnostics, codes::kOverLimit, {"vast", "65538 by 65538", "16384"}));
}

TEST(TextureFaults, NoLevelOfADamagedKtxFileLiesOutsideIt) {
    const Bytes whole = encode_ktx(mip_chain(flat({1, 2, 3, 255}, 8), {}), RBK_TEXELS_BC3, {});
    for (size_t at = 0; at < whole.size(); ++at) {
        rbk_mip mip{sizeof(mip)};
        EXPECT_EQ(rbk_mip_get(Bytes(whole.begin(), whole.begin() + static_cast<ptrdiff_t>(at)).data(), at, 0, &mip),
                  RBK_ERROR_ARGUMENT);
        Bytes changed = whole;
        changed[at] ^= 0xC1;
        for (uint32_t level = 0; rbk_mip_get(changed.data(), changed.size(), level, &mip) == RBK_OK; ++level) {
            EXPECT_LE(static_cast<const uint8_t*>(mip.bytes) + mip.byte_count, changed.data() + changed.size());
        }
    }
}

}  // namespace
}  // namespace rigbake::test
