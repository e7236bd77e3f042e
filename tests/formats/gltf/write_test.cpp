// The writer, on scenes that glTF cannot hold as they are.
#include "formats/gltf/write.h"

#include <algorithm>

#include "formats/base/codes/export.h"
#include "formats/json/document.h"
#include "formats/scene/evaluate.h"
#include "tests/formats/gltf/imported.h"

namespace rigbake::test {
namespace {

struct WrittenGlb {
    Diagnostics diagnostics;
    Value json;
    ImportedGltf read_back;

    explicit WrittenGlb(const Scene& scene) {
        const Bytes bytes = write_glb(scene, {}, "test", diagnostics).value();
        ByteReader reader(ByteSpan(bytes).subspan(12));
        const auto size = reader.read<uint32_t>();
        json = parse_json(reader.take(size + 4).subspan(4), "", diagnostics).value();
        read_back = import_gltf(bytes);
    }
};

Scene triangle_with_morphs(uint32_t morphs) {
    Scene scene{.nodes = {{"Face"}}};
    Mesh& mesh = scene.meshes.emplace_back(
        Mesh{.name = "Face", .indices = {0, 1, 2}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}});
    for (uint32_t morph = 0; morph < morphs; ++morph) {
        scene.morphs.push_back({"morph" + std::to_string(morph), 0, 0.5});
        mesh.targets.push_back({morph, {morph % 3}, {{0, 0, 1}}});
    }
    return scene;
}

void expect_same_vertices(const Scene& scene, const Scene& found) {
    for (double seconds = 0; seconds < 1.1; seconds += 0.0173) {
        const std::vector<Vec3> expected = vertices_at(scene, seconds), vertices = vertices_at(found, seconds);
        ASSERT_EQ(vertices.size(), expected.size());
        for (size_t i = 0; i < vertices.size(); ++i) ASSERT_TRUE(near(vertices[i], expected[i], 2e-4)) << seconds;
    }
    for (const Track& track : found.clips.empty() ? std::vector<Track>{} : found.clips[0].tracks) {
        EXPECT_EQ(std::ranges::adjacent_find(track.times), track.times.end());
        EXPECT_TRUE(track.interpolation != Interpolation::kCubic || track.times.size() > 1);
    }
}

TEST(GltfWrite, ExportsReadBackAsTheyWere) {
    for (const std::string name :
         {"cases/six_influences.gltf", "cases/cubic_spline.gltf", "cases/step_tracks.gltf",
          "cases/mirrored_and_stretched.gltf", "cases/saved_in_pose_with_prop.gltf", "compressed/original.gltf"}) {
        SCOPED_TRACE(name);
        const ImportedGltf source = import_gltf(gltf_data(name));
        const WrittenGlb written(source.scene());
        EXPECT_TRUE(quiet(written.diagnostics) && quiet(written.read_back.diagnostics));
        expect_same_vertices(source.scene(), written.read_back.scene());
        EXPECT_EQ(written.read_back.scene().meshes[0].indices, source.scene().meshes[0].indices);
        EXPECT_EQ(written.read_back.scene().meshes[0].uv_sets, source.scene().meshes[0].uv_sets);
    }
}

TEST(GltfWrite, WeightTracksOfEveryKindShareOneChannel) {
    Scene scene = triangle_with_morphs(4);
    scene.clips.push_back({.name = "talk", .duration = 1});
    const Track tracks[] = {{0, Property::kWeight, Interpolation::kStep, {0, 0.3, 0.7}, {0, 1, 0.25}},
                            {1, Property::kWeight, Interpolation::kLinear, {0.1, 0.5, 0.5, 0.9}, {0, 1, -1, 0}},
                            {2, Property::kWeight, Interpolation::kCubic, {0.2, 0.8}, {9, 0, 3, 2, 1, 9}}};
    for (const Track& track : tracks) {
        scene.clips[0].tracks.push_back(track);
        const WrittenGlb written(scene);
        EXPECT_EQ(written.json["animations"][size_t{0}]["channels"].items().size(), 1u);
        expect_same_vertices(scene, written.read_back.scene());
    }
}

TEST(GltfWrite, ClipsKeepTheirLengthAndTheirJumps) {
    const Track tracks[] = {
        {0, Property::kTranslation, Interpolation::kLinear, {0, 0, 0.5, 0.5}, {9, 9, 9, 0, 0, 0, 1, 0, 0, 5, 0, 0}},
        {0, Property::kScale, Interpolation::kCubic, {0}, {7, 7, 7, 2, 2, 2, 7, 7, 7}},
        {0, Property::kTranslation, Interpolation::kLinear, {0, 1, 4}, {0, 0, 0, 1, 1, 1, 2, 2, 2}},
        {0, Property::kRotation, Interpolation::kCubic, {0, 1}, {0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 1, 0,
                                                                 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0}}};
    Scene scene = triangle_with_morphs(0);
    scene.clips.push_back({.name = "still", .duration = 2});
    EXPECT_EQ(WrittenGlb(scene).read_back.scene().clips.at(0).duration, 2);
    for (const Track& track : tracks) {
        scene.clips[0].tracks = {track};
        const WrittenGlb written(scene);
        EXPECT_EQ(written.read_back.scene().clips.at(0).duration, 2);
        expect_same_vertices(scene, written.read_back.scene());
    }
}

TEST(GltfWrite, SkinsGetTheNodesThatGltfRequires) {
    Scene scene = triangle_with_morphs(1);
    scene.nodes.push_back({"Other", kNone, {{0, 2, 0}}});
    scene.skins.push_back({"skin", {0, 1, 1}, {{}, {}, {.origin = {5, 0, 0}}}});
    scene.meshes.insert(scene.meshes.begin(), scene.meshes[0]);
    scene.meshes[0].skin = 0;
    scene.meshes[0].influences_per_vertex = 1;
    scene.meshes[0].influences = {{0, 1}, {1, 1}, {2, 1}};
    scene.clips.push_back({.duration = 1, .tracks = {{0, Property::kWeight, Interpolation::kLinear, {0, 1}, {0, 1}}}});
    const WrittenGlb written(scene);
    const Scene& found = written.read_back.scene();
    expect_same_vertices(scene, found);
    EXPECT_NE(found.nodes[0].parent, kNone);
    EXPECT_EQ(found.nodes[0].parent, found.nodes[1].parent);
    EXPECT_NE(found.skins[0].joints[1], found.skins[0].joints[2]);
}

TEST(GltfWrite, MaterialsKeepWhatGltfCanHoldAndWarnOfTheRest) {
    Scene scene = triangle_with_morphs(0);
    scene.images = {{.bytes = packed<uint8_t>({0x89, 'P', 'N', 'G'})}, {.reference = "old.tga", .bytes = {0, 0, 2}}};
    scene.materials.push_back(
        {.name = "Lamp",
         .emissive = {8, 2, 0},
         .roughness = 1.5f,
         .alpha_mode = AlphaMode::kBlend,
         .base_colour_texture = {.image = 0, .uv_set = 1, .wrap_v = Wrap::kMirror, .offset = {0.5f, 0}},
         .normal_texture = {.image = 1}});
    scene.meshes[0].material = 0;
    const WrittenGlb written(scene);
    EXPECT_TRUE(raised(written.diagnostics, codes::kNotExported, {"old.tga", "PNG or JPEG"}));
    EXPECT_TRUE(raised(written.diagnostics, codes::kNotExported, {"Lamp", "clamped"}));
    const Scene& found = written.read_back.scene();
    const Material& material = found.materials.at(0);
    EXPECT_EQ(material.emissive, scene.materials[0].emissive);
    EXPECT_EQ(std::tuple(material.roughness, material.alpha_mode, material.normal_texture.image),
              std::tuple(1.0f, AlphaMode::kBlend, kNone));
    const Texture& base = material.base_colour_texture;
    EXPECT_EQ(std::tuple(base.uv_set, base.wrap_v, base.offset[0]), std::tuple(1u, Wrap::kMirror, 0.5f));
    EXPECT_EQ(found.images.at(base.image).bytes, scene.images[0].bytes);
    EXPECT_EQ(found.meshes[0].uv_sets.size(), 2u);
}

TEST(GltfWrite, AnEmptySceneHasNoEmptyLists) {
    const WrittenGlb written(Scene{});
    EXPECT_EQ(print_json(written.json), R"({"asset":{"version":"2.0","generator":"test"},"scene":0,"scenes":[{}]})");
}

}  // namespace
}  // namespace rigbake::test
