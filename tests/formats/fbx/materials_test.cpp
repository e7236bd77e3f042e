#include <fmt/format.h>

#include <cmath>

#include "formats/base/codes/input.h"
#include "formats/base/codes/texture.h"
#include "tests/formats/fbx/writer.h"

namespace rigbake::test {
namespace {

using MaterialRows = std::initializer_list<std::pair<const char*, const char*>>;

struct Painted {
    FbxWriter file;
    MemoryFiles files;
    int material = 0;

    static std::string rows_of(const std::string& group, MaterialRows rows) {
        std::string text;
        for (const auto& [name, value] : rows) text += fbx_row(group + name, value);
        return text;
    }
    explicit Painted(const std::string& group = "", MaterialRows rows = {}, const std::string& layers = "")
        : material(file.object("Material", "m", "", rows_of(group, rows))) {
        add_mesh(layers);
    }
    void add_mesh(const std::string& layers) {
        const int model = file.model("mesh");
        file.mesh(model, "0,0,0,1,0,0,0,1,0", "0,1,-3", layers);
        file.connect(material, model);
    }
    int link(int target, const std::string& property, const std::string& image, MaterialRows rows = {}) {
        files.files[image] = {1};
        file.connect(file.object("Texture", "t", "", rows_of("", rows), fmt::format("FileName: \"{}\"", image)), target,
                     property);
        return file.last_id;
    }
    FbxRead read() const { return read_every_form(file, files); }
    Material first() const { return read().scene.materials.at(0); }
};

std::string named_layer(const char* kind, int index, const char* name, const char* array, const char* numbers) {
    return fmt::format("LayerElement{}: {} {{\nName: \"{}\"\nMappingInformationType: \"AllSame\"\n{}}}\n", kind, index,
                       name, fbx_array(array, numbers));
}

TEST(FbxShading, GlossinessIsTurnedIntoRoughness) {
    EXPECT_EQ(Painted("3dsMax|Parameters|", {{"base_color", "1,1,1"}, {"roughness", "0.75"}, {"roughness_inv", "1"}})
                  .first()
                  .roughness,
              0.25f);
    for (const auto& [button, roughness] : {std::pair{"1", 0.25f}, {"2", 0.75f}}) {
        EXPECT_EQ(Painted("3dsMax|main|", {{"baseColor", "1,1,1"}, {"glossiness", "0.75"}, {"useGlossiness", button}})
                      .first()
                      .roughness,
                  roughness);
    }
}

TEST(FbxShading, OpenPbrGlowsByItsLuminance) {
    for (const auto& [nits, glow] : {std::pair{"0", 0.0f}, {"500", 0.5f}}) {
        const Material found = Painted("Maya|", {{"baseColor", "1,1,1"},
                                                 {"baseWeight", "0.5"},
                                                 {"baseMetalness", "0.75"},
                                                 {"emissionColor", "1,1,1"},
                                                 {"emissionLuminance", nits}})
                                   .first();
        EXPECT_EQ((std::array{found.base_colour[0], found.metallic, found.emissive[0]}),
                  (std::array{0.5f, 0.75f, glow}));
    }
}

TEST(FbxShading, BlendersReflectionIsAMetalnessOnlyFromRelease280) {
    for (const auto& [release, metallic] :
         {std::pair{"2.79 (sub 0) - 3.7.17", 0.0f}, {"2.80 (sub 75) - 4.14.15", 1.0f}, {"4.2.0 - 5.12.3", 1.0f}}) {
        Painted one("", {{"ReflectionFactor", "1"}});
        one.file.header = fmt::format("Creator: \"Blender (stable FBX IO) - {}\"\n", release);
        EXPECT_EQ(one.first().metallic, metallic) << release;
    }
}

TEST(FbxShading, OpacityIsReadAsEachExporterWritesIt) {
    EXPECT_EQ(Painted("", {{"TransparencyFactor", "0.75"}}).first().base_colour[3], 0.25f);
    EXPECT_EQ(Painted("", {{"TransparencyFactor", "1"}}).first().base_colour[3], 1);
    EXPECT_EQ(Painted("Maya|", {{"baseColor", "1,1,1"}, {"opacity", "0.25,0.25,0.25"}}).first().base_colour[3], 0.25f);
    const FbxRead glass = Painted("Maya|", {{"baseColor", "1,1,1"}, {"transmission", "0.5"}, {"coat", "1"}}).read();
    EXPECT_TRUE(mentions(glass.scene.materials.at(0).kept_json, {"\"transmissionFactor\":0.5"}));
    EXPECT_TRUE(raised(glass.diagnostics, codes::kUnsupportedFeature, {"'coat'"}));
}

TEST(FbxMaps, ASwitchAlsoHoldsForThePhongCopyOfTheLink) {
    Painted max("3dsMax|Parameters|", {{"base_color", "0.5,0.5,0.5"}, {"base_color_map_on", "0"}});
    max.file.connect(max.link(max.material, "DiffuseColor", "a.png"), max.material, "3dsMax|Parameters|base_color_map");
    Painted stingray("Maya|", {{"base_color", "0.5,0.5,0.5"}, {"use_color_map", "0"}});
    stingray.link(stingray.material, "Maya|TEX_color_map", "a.png");
    for (const Scene& scene : {max.read().scene, stingray.read().scene}) {
        EXPECT_TRUE(scene.images.empty());
        EXPECT_EQ(scene.materials.at(0).base_colour[0], 0.5f);
    }
}

TEST(FbxMaps, ImagesAreFoundBelowNodesEvenInACycle) {
    Painted max("3dsMax|Parameters|", {{"base_color", "1,1,1"}});
    const int correction = max.link(max.material, "3dsMax|Parameters|base_color_map", "");
    max.file.connect(correction, max.link(correction, "3dsMax|parameters|mask", ""), "3dsMax|parameters|map");
    max.link(correction, "3dsMax|parameters|map", "paint.png");
    max.link(max.link(max.material, "3dsMax|Parameters|bump_map", ""), "3dsMax|parameters|normal_map", "dents.png");
    const auto [scene, diagnostics] = max.read();
    EXPECT_EQ(scene.images.at(scene.materials.at(0).base_colour_texture.image).name, "paint");
    EXPECT_EQ(scene.images.at(scene.materials[0].normal_texture.image).name, "dents");
    EXPECT_TRUE(raised(diagnostics, codes::kUnsupportedFeature, {"base_color_map", "not evaluated"}));
}

TEST(FbxMaps, ATextureTurnsAndScalesAboutItsPivots) {
    for (const bool swap : {false, true}) {
        Painted one;
        one.link(one.material, "DiffuseColor", "a.png",
                 {{"Rotation", "0,0,90"},
                  {"Scaling", "2,2,1"},
                  {"TextureRotationPivot", "0.5,0.5,0"},
                  {"TextureScalingPivot", "0.5,0.5,0"},
                  {"UVSwap", swap ? "1" : "0"}});
        const Texture t = one.first().base_colour_texture;
        // (0.75, 0.5) is scaled to (1, 0.5) and turned to (0.5, 1). glTF's v is 1 - v, before and after.
        const double u = 0.75 * t.scale[0], v = 0.5 * t.scale[1], c = std::cos(t.rotation), s = std::sin(t.rotation);
        EXPECT_TRUE(near({t.offset[0] + c * u + s * v, 1 - (t.offset[1] - s * u + c * v), 0},
                         swap ? Vec3{1, 0.5, 0} : Vec3{0.5, 1, 0}, 1e-6));
    }
}

TEST(FbxMaps, EachMeshUsesTheUvSetOfTheName) {
    Painted two("", {}, named_layer("UV", 0, "paint", "UV", "0,0") + named_layer("UV", 1, "light", "UV", "0,0"));
    two.add_mesh(named_layer("UV", 0, "light", "UV", "0,0") + named_layer("UV", 1, "paint", "UV", "0,0"));
    two.link(two.material, "DiffuseColor", "a.png", {{"UVSet", "\"paint\""}});
    const Scene scene = two.read().scene;
    for (uint32_t i = 0; i < 2; ++i)
        EXPECT_EQ(scene.materials.at(scene.meshes.at(i).material).base_colour_texture.uv_set, i);
}

TEST(FbxShading, SettingsThatChangeNothingAreNotNamed) {
    const auto says = [](const Painted& painted, const char* word) {
        return static_cast<bool>(raised(painted.read().diagnostics, codes::kUnsupportedFeature, {word}));
    };
    EXPECT_FALSE(says(Painted("", {{"Opacity", "1"}, {"AmbientColor", "0.0,0.0,0.0"}}), "AmbientColor"));
    EXPECT_TRUE(says(Painted("", {{"Opacity", "1"}, {"AmbientColor", "0,0.5,0"}}), "AmbientColor"));
    for (const std::string weight : {"0", "1"}) {
        const Painted painted("Maya|", {{"baseColor", "1,1,1"},
                                        {"coat", weight.c_str()},
                                        {"coatIOR", "1.5"},
                                        {"transmission", weight.c_str()},
                                        {"transmissionColor", "1,0,0"}});
        EXPECT_FALSE(says(painted, "coatIOR"));
        EXPECT_EQ(says(painted, "'coat'"), weight == "1");
        EXPECT_EQ(says(painted, "transmissionColor"), weight == "1");
    }
    EXPECT_TRUE(says(Painted("", {{"Opacity", "1"}, {"Maya|coatIOR", "1.5"}}), "coatIOR"));
}

TEST(FbxMaps, VertexColoursThatAreAllBlackAreLeftOut) {
    const FbxRead black = Painted("", {}, named_layer("Color", 0, "", "Colors", "0,0,0,1")).read();
    EXPECT_TRUE(black.scene.meshes.at(0).colours.empty());
    EXPECT_TRUE(raised(black.diagnostics, codes::kBlackColours, {"vertex colours"}));
    EXPECT_FALSE(
        Painted("", {}, named_layer("Color", 0, "", "Colors", "0,0.1,0,1")).read().scene.meshes.at(0).colours.empty());
}

}  // namespace
}  // namespace rigbake::test
