#include <filesystem>

#include "tests/bake/texture/pictures.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

namespace fs = std::filesystem;

std::string png_of(uint32_t side) { return std::string(as_text(encode_png(flat({200, 100, 50, 255}, side)))); }

// A project with one triangle, whose material has one image.
struct Pack : Scratch {
    explicit Pack(const std::string& uri, const std::string& settings = "",
                  const std::string& material = R"("pbrMetallicRoughness": {"baseColorTexture": {"index": 0}})") {
        write("rigbake.json",
              R"({"output_folder": "out", "assets": [{"inputs": ["art/hero.gltf"], "output": "hero.rbk")" + settings +
                  "}]}");
        const float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
        write("art/hero.bin", {reinterpret_cast<const char*>(points), sizeof(points)});
        write("art/hero.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
            "buffers": [{"uri": "hero.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "samplers": [{"minFilter": 9985}], "textures": [{"source": 0, "sampler": 0}],
            "images": [{"uri": ")" +
                                   uri + R"("}], "materials": [{)" + material + "}]}");
    }
    Outcome run(std::vector<std::string> arguments) const { return run_rigbake(std::move(arguments), path()); }
    Value built_image() const {
        EXPECT_EQ(run({"build", "."}).exit_code, 0);
        return run({"inspect", "out/hero.rbk", "--json"}).json()["images"][size_t{0}];
    }
    Value exported(const std::string& input) const {
        EXPECT_EQ(run({"export", input, "-o", "a.glb"}).exit_code, 0);
        const Bytes glb = read_file(*this / "a.glb");
        return json_of(as_text(glb).substr(20, ByteReader(ByteSpan(glb).subspan(12)).read<uint32_t>()));
    }
};

TEST(ImageSearch, ABuildFollowsImagesAsTheyComeAndGo) {
    const Pack pack("/nowhere/work/Skin.psd");
    const Outcome dead = pack.run({"build", "."});
    EXPECT_TRUE(mentions(dead.err, {"[missing_file]"}));
    EXPECT_FALSE(mentions(dead.err, {"--allow-read"}));
    pack.write("maps/deep/skin.png", png_of(2));
    EXPECT_EQ(pack.built_image()["reference"].text(), "../maps/deep/skin.png");
    pack.write("art/own/SKIN.png", png_of(3));
    EXPECT_EQ(pack.built_image()["width"].number(), 3);
    fs::remove(pack / "art/own/SKIN.png");
    EXPECT_EQ(pack.built_image()["width"].number(), 2);

    EXPECT_TRUE(mentions(pack.run({"bake", "art/hero.gltf", "-o", "a.rbk", "--depfile", "a.d"}).err,
                         {"note:", "[image_found]"}));
    EXPECT_TRUE(mentions(read_text(pack / "a.d"), {"maps/deep/skin.png"}));
    EXPECT_FALSE(mentions(read_text(pack / "a.d"), {"*"}));
}

TEST(ImageSearch, TheStoredFoldersDecideBetweenNamesakesOrElseItWarns) {
    for (const std::string folder : {"orc", "troll"}) {
        const Pack pack("old/" + folder + "/skin.png");
        pack.write("maps/elf/skin.png", png_of(2));
        pack.write("maps/orc/skin.png", png_of(3));
        const Outcome baked = pack.run({"bake", "art/hero.gltf", "-o", "a.rbk", "--deny", "image_found"});
        EXPECT_TRUE(mentions(baked.err, {folder == "orc" ? "'../maps/orc/skin.png' was taken" : "would do as well"}));
    }
}

TEST(ImageSearch, ItStaysWithinTheFoldersThatMayBeRead) {
    const Pack pack("skin.png");
    pack.write("maps/skin.png", png_of(2));
    fs::remove(pack / "rigbake.json");
    EXPECT_TRUE(mentions(pack.run({"validate", "art/hero.gltf"}).err, {"[missing_file]"}));
    EXPECT_TRUE(mentions(pack.run({"validate", "art/hero.gltf", "--allow-read", "maps"}).err, {"[image_found]"}));
}

TEST(ImageSearch, APackInNoProjectIsToldHowToReachItsSiblingFolder) {
    const Scratch pack;
    pack.write("Models/hero.fbx", R"(FBXHeaderExtension: { FBXVersion: 7400 }
        Objects: {
            Model: 1, "Model::a", "Mesh" { }
            Geometry: 2, "Geometry::a", "Mesh" {
                Vertices: *9 { a: 0,0,0,100,0,0,0,100,0 }
                PolygonVertexIndex: *3 { a: 0,1,-3 }
            }
            Material: 3, "Material::m", "" { }
            Texture: 4, "Texture::t", "" { FileName: "D:/work/face.png" }
        }
        Connections: {
            C: "OO",1,0
            C: "OO",2,1
            C: "OO",3,1
            C: "OP",4,3,"DiffuseColor"
        })");
    pack.write("Textures/face.png", png_of(2));
    EXPECT_TRUE(mentions(run_rigbake({"validate", "Models/hero.fbx"}, pack.path()).err, {"--allow-read"}));
    EXPECT_TRUE(mentions(run_rigbake({"validate", "Models/hero.fbx", "--allow-read", "."}, pack.path()).err,
                         {"'../Textures/face.png' was taken"}));
    // The file never said "textures", so its letter case is nothing to correct.
    pack.write("Models/Textures/face.png", png_of(2));
    const Outcome beside = run_rigbake({"bake", "Models/hero.fbx", "-o", "a.rbk"}, pack.path());
    EXPECT_TRUE(mentions(beside.out, {"2x2"}));
    EXPECT_FALSE(mentions(beside.err, {"[file_case]"}));
}

TEST(TextureFolder, ABuildWritesItsImagesAgainFromTheCache) {
    const Pack pack("skin.png", R"(, "textures": "bc", "texture_folder": "maps")");
    pack.write("art/skin.png", png_of(68));
    const Value image = pack.built_image();
    EXPECT_EQ(image["bytes"].number(), 0);
    const std::string file = pack / ("out/" + image["reference"].text()), first = read_text(file);
    EXPECT_TRUE(first.starts_with("\xABKTX 20"));
    EXPECT_EQ(pack.exported("out/hero.rbk")["images"][size_t{0}]["mimeType"].text(), "image/png");

    fs::remove(file);
    EXPECT_TRUE(mentions(pack.run({"build", ".", "--check"}).err, {".ktx2", "[stale_output]"}));
    EXPECT_TRUE(mentions(pack.run({"build", ".", "--json"}).out, {"\"cached\""}));
    EXPECT_EQ(read_text(file), first);
    EXPECT_EQ(pack.run({"bake", "art/hero.gltf", "-o", "a.rbk", "--texture-folder", "../up"}).exit_code, 2);
}

TEST(TextureBytes, DoNotDependOnTheThreads) {
    const Pack pack("skin.png");
    pack.write("art/skin.png", as_text(encode_png(painted(192, 192, [](int x, int y) {
                   return Texel{x, y, x / 8 * 9, 255};
               }))));
    for (const std::string jobs : {"1", "3"}) {
        EXPECT_TRUE(
            mentions(pack.run({"bake", "art/hero.gltf", "-o", jobs + ".rbk", "--textures", "astc", "--jobs", jobs}).out,
                     {"astc6x6_srgb, 8 levels", "192x192", " dB"}));
    }
    EXPECT_EQ(read_file(pack / "1.rbk"), read_file(pack / "3.rbk"));
}

TEST(KeptMaterials, ExtensionsExtrasAndFiltersSurviveABakeAndAnExport) {
    const Pack pack("coat.png", "",
                    R"("extras": {"wet": true}, "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 0.5,
        "clearcoatNormalTexture": {"index": 0, "scale": 2, "extensions": {"KHR_texture_transform": {"rotation": 1}}}}})");
    pack.write("art/coat.png", png_of(2));
    EXPECT_EQ(pack.built_image()["width"].number(), 2);
    const Value json = pack.exported("out/hero.rbk");
    const Value &material = json["materials"][size_t{0}], &coat = material["extensions"]["KHR_materials_clearcoat"];
    EXPECT_TRUE(material["extras"]["wet"].truth());
    EXPECT_EQ(coat["clearcoatFactor"].number(), 0.5);
    EXPECT_EQ(coat["clearcoatNormalTexture"]["index"].number(-1), 0);
    EXPECT_EQ(coat["clearcoatNormalTexture"]["scale"].number(), 2);
    EXPECT_EQ(coat["clearcoatNormalTexture"]["extensions"]["KHR_texture_transform"]["rotation"].number(), 1);
    EXPECT_EQ(json["samplers"][size_t{0}]["minFilter"].number(), 9985);
}

TEST(KeptMaterials, AGlowMapIsExportedAsPngOrTakesItsFactorWithIt) {
    const Pack pack("glow.tga", "", R"("emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0})");
    EXPECT_EQ(pack.exported("art/hero.gltf")["materials"][size_t{0}]["emissiveFactor"], Value::array({0, 0, 0}));
    pack.write("art/glow.tga", as_text(Bytes{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 1, 2, 3}));
    const Value json = pack.exported("art/hero.gltf");
    EXPECT_EQ(json["materials"][size_t{0}]["emissiveFactor"], Value::array({1, 1, 1}));
    EXPECT_EQ(json["images"][size_t{0}]["mimeType"].text(), "image/png");
}

}  // namespace
}  // namespace rigbake::test
