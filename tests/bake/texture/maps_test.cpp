#include "bake/texture/mix.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/texture.h"
#include "tests/bake/texture/pictures.h"

namespace rigbake::test {
namespace {

TEST(LooseMaps, RoughnessGoesToGreenAndMetalToBlueAtTheLargerSize) {
    for (const bool gloss : {false, true}) {
        TexturedScene scene;
        Material& m = scene.material();
        m.roughness = 0.5;
        m.loose.roughness = scene.add("rough", flat({55, 55, 55, 255}, 4));
        m.loose.metalness = scene.add("metal", flat({90, 90, 90, 255}));
        if (gloss) m.loose.glossiness = 1;
        scene.finish();
        EXPECT_EQ(texel_of(scene.shown(m.metallic_roughness_texture), 15), (Texel{255, gloss ? 200 : 55, 90, 255}));
        EXPECT_EQ(std::pair(m.metallic, m.roughness), std::pair(1.0f, 1.0f));
        EXPECT_EQ(scene.rig.images.size(), 1u);
        EXPECT_EQ(scene.rig.images[0].width, 4u);
        EXPECT_TRUE(raised(scene.diagnostics, codes::kMapsPacked, {"cloth", "'rough'", "'metal'"}));
    }
}

TEST(LooseMaps, AnImageThatIsPackedAlreadyIsNotEncodedAgain) {
    TexturedScene scene;
    scene.material().loose.roughness = scene.material().loose.metalness = scene.add("orm", flat({1, 2, 3, 255}));
    scene.finish();
    EXPECT_EQ(scene.image(scene.material().metallic_roughness_texture).name, "orm");
    EXPECT_EQ(scene.material().metallic, 1);
}

TEST(LooseMaps, OpacityIsAMapsAlphaOrElseItsBrightness) {
    for (const Texel opacity : {Texel{40, 40, 40, 255}, Texel{255, 255, 255, 40}}) {
        TexturedScene scene;
        scene.material().base_colour_texture = scene.add("skin", flat({10, 20, 30, 255}));
        scene.material().loose.opacity = scene.add("lashes", flat(opacity));
        scene.finish();
        EXPECT_EQ(texel_of(scene.shown(scene.material().base_colour_texture)), (Texel{10, 20, 30, 40}));
    }
}

TEST(LooseMaps, MapsThatCannotBePackedAreNamedAndTheValuesStay) {
    TexturedScene scene;
    Material& m = scene.material();
    m.base_colour_texture = scene.add("skin", flat({10, 20, 30, 255}));
    m.loose.opacity = scene.add("lashes", flat({0, 0, 0, 255}));
    m.loose.opacity.uv_set = 1;
    m.loose.metalness = scene.add("metal", flat({9, 9, 9, 255}));
    scene.rig.images.back().bytes.resize(45);
    scene.finish();
    EXPECT_TRUE(raised(scene.diagnostics, codes::kUnsupportedFeature, {"'lashes'", "UV set"}));
    EXPECT_TRUE(raised(scene.diagnostics, codes::kBadImage, {"'metal'"}));
    EXPECT_FALSE(scene.diagnostics.failed());
    EXPECT_EQ(m.metallic, 0);
    EXPECT_EQ(scene.rig.images.size(), 1u);
}

TEST(LooseMaps, ABumpMapIsKeptOnlyIfItHoldsNormals) {
    TexturedScene normals, heights;
    normals.material().loose.bump = normals.add("a", flat({128, 128, 255, 255}));
    heights.material().loose.bump = heights.add("a", flat({200, 200, 200, 255}));
    normals.finish();
    heights.finish();
    EXPECT_EQ(normals.material().normal_texture.image, 0u);
    EXPECT_EQ(heights.material().normal_texture.image, kNone);
    EXPECT_TRUE(raised(heights.diagnostics, codes::kUnsupportedFeature, {"heights"}));
}

TEST(LooseMaps, SpecularAndDiffuseGiveBackTheMetalThatMadeThem) {
    for (const double metal : {0.0, 0.3, 1.0}) {
        const double base = 0.6, diffuse = base * 0.96 * (1 - metal), specular = 0.04 * (1 - metal) + base * metal;
        // The specular model dims its diffuse colour by what is reflected.
        const double stored = diffuse / (1 - specular);
        const MetalColour found = metal_from_specular({stored, stored, stored}, {specular, specular, specular});
        EXPECT_NEAR(found.metalness, metal, 1e-6);
        EXPECT_NEAR(found.colour[1], base, 1e-6);
    }
    TexturedScene gold;
    Material& m = gold.material();
    m.base_colour_texture = gold.add("diffuse", flat({0, 0, 0, 255}));
    m.loose.specular = m.loose.roughness = gold.add("shine", flat({255, 200, 80, 200}));
    m.loose.specular_colour = {1, 1, 1};
    m.loose.glossiness = 0.5;
    m.loose.glossiness_in_alpha = true;
    gold.finish();
    EXPECT_EQ(texel_of(gold.shown(m.base_colour_texture)), (Texel{255, 200, 80, 255}));
    EXPECT_EQ(texel_of(gold.shown(m.metallic_roughness_texture)), (Texel{255, 155, 255, 255}));
}

}  // namespace
}  // namespace rigbake::test
