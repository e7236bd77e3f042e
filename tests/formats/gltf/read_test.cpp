// What valid files mean.
#include "bake/rig/sampling.h"
#include "formats/base/codes/gltf.h"
#include "tests/formats/gltf/imported.h"

namespace rigbake::test {
namespace {

constexpr const char* kOneMesh =
    R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])";

Vec3f first_position(const std::string& type, bool normalised, const Bytes& data) {
    return import_members(
               R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "count": 1, "type": "VEC3", "componentType": )" +
                   type + R"(, "normalized": )" + (normalised ? "true}]" : "false}]"),
               data)
        .scene()
        .meshes.at(0)
        .positions.at(0);
}

TEST(GltfRead, EveryComponentTypeIsRead) {
    EXPECT_EQ(first_position("5120", false, packed<int8_t>({-128, 0, 127})), (Vec3f{-128, 0, 127}));
    EXPECT_EQ(first_position("5120", true, packed<int8_t>({-128, -127, 127})), (Vec3f{-1, -1, 1}));
    EXPECT_EQ(first_position("5121", true, packed<uint8_t>({0, 51, 255})), (Vec3f{0, 0.2f, 1}));
    EXPECT_EQ(first_position("5122", true, packed<int16_t>({-32768, 0, 32767})), (Vec3f{-1, 0, 1}));
    EXPECT_EQ(first_position("5123", true, packed<uint16_t>({0, 39321, 65535})), (Vec3f{0, 0.6f, 1}));
    EXPECT_EQ(first_position("5125", false, packed<uint32_t>({0, 70000, 1u << 31})), (Vec3f{0, 70000, 0x1p31f}));
    EXPECT_EQ(first_position("5126", false, packed<float>({0.1f, -2, 3})), (Vec3f{0.1f, -2, 3}));
}

TEST(GltfRead, SparseValuesReplaceStridedOnesAtAnyAlignment) {
    const ImportedGltf found =
        import_members(std::string(kOneMesh) + R"(,
        "bufferViews": [{"buffer": 0, "byteOffset": 1, "byteLength": 13, "byteStride": 5}, {"buffer": 0, "byteOffset": 14, "byteLength": 8}],
        "accessors": [{"bufferView": 0, "count": 3.0, "type": "VEC3", "componentType": 5121, "sparse": {"count": 2,
            "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 1.0, "byteOffset": 2}}}])",
                       packed<uint8_t>({0, 1, 2, 3, 0, 0, 4, 5, 6, 0, 0, 7, 8, 9, 2, 0, 70, 80, 90, 10, 20, 30}));
    EXPECT_EQ(found.scene().meshes.at(0).positions, (std::vector<Vec3f>{{10, 20, 30}, {4, 5, 6}, {70, 80, 90}}));
}

TEST(GltfRead, QuirksLeaveTheVerticesOfTheCleanFile) {
    const ImportedGltf clean = import_gltf(gltf_data("cases/clean.gltf"));
    EXPECT_EQ(clean.scene().nodes.size(), 8u);
    EXPECT_EQ(clean.scene().metres_per_unit, 1.0);
    for (const std::string name :
         {"weights_u8.glb", "packed_16_bit.glb", "children_first.gltf", "armature_centimetres.gltf",
          "skinned_node_has_transform.gltf", "joint_twice_in_vertex.gltf", "byte_order_mark.gltf"}) {
        const ImportedGltf found = import_gltf(gltf_data("cases/" + name));
        EXPECT_TRUE(quiet(found.diagnostics)) << name;
        const std::vector<Vec3> expected = vertices_at(clean.scene(), 0.31),
                                vertices = vertices_at(found.scene(), 0.31);
        ASSERT_EQ(vertices.size(), 21u);
        for (size_t i = 0; i < vertices.size(); ++i) EXPECT_TRUE(near(vertices[i], expected[i], 1e-4)) << name;
    }
    EXPECT_EQ(import_gltf(gltf_data("cases/six_influences.gltf")).scene().meshes[0].influences_per_vertex, 8u);
}

TEST(GltfRead, PrimitivesThatShareTheirVerticesKeepThoseThatTheyDraw) {
    const ImportedGltf found = import_members(
        R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0}, "indices": 1, "targets": [{"POSITION": 0}]},
            {"attributes": {"POSITION": 0}, "indices": 2, "targets": [{"POSITION": 0}]}]}],
        "accessors": [{"bufferView": 0, "count": 6, "type": "VEC3", "componentType": 5121},
            {"bufferView": 0, "byteOffset": 18, "count": 3, "type": "SCALAR", "componentType": 5121},
            {"bufferView": 0, "byteOffset": 21, "count": 3, "type": "SCALAR", "componentType": 5121}])",
        packed<uint8_t>({0, 0, 0, 1, 0, 0, 2, 1, 0, 3, 0, 0, 4, 0, 0, 5, 1, 0, 0, 1, 2, 5, 2, 3}));
    const Mesh &first = found.scene().meshes.at(0), &second = found.scene().meshes.at(1);
    EXPECT_EQ(first.positions, (std::vector<Vec3f>{{0, 0, 0}, {1, 0, 0}, {2, 1, 0}, {4, 0, 0}}));
    EXPECT_EQ(first.targets.at(0).vertices, (std::vector<uint32_t>{1, 2, 3}));
    EXPECT_EQ(second.positions, (std::vector<Vec3f>{{2, 1, 0}, {3, 0, 0}, {5, 1, 0}}));
    EXPECT_EQ(second.indices, (std::vector<uint32_t>{2, 0, 1}));
    EXPECT_EQ(second.targets.at(0).positions, second.positions);
}

TEST(GltfRead, StripsFansAndLoopsBecomePlainLists) {
    const auto indices = [](const std::string& mode) {
        return import_members(
                   R"("nodes": [{"mesh": 0}], "accessors": [{"count": 4, "type": "VEC3", "componentType": 5126}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": )" +
                   mode + "}]}]")
            .scene()
            .meshes.at(0)
            .indices;
    };
    using List = std::vector<uint32_t>;
    EXPECT_EQ(indices("1"), (List{0, 1, 2, 3}));
    EXPECT_EQ(indices("2"), (List{0, 1, 1, 2, 2, 3, 3, 0}));
    EXPECT_EQ(indices("3"), (List{0, 1, 1, 2, 2, 3}));
    EXPECT_EQ(indices("5"), (List{0, 1, 2, 1, 3, 2}));
    EXPECT_EQ(indices("6"), (List{1, 2, 0, 2, 3, 0}));
}

TEST(GltfRead, MorphsKeepTheirNamesAndStaySparse) {
    const ImportedGltf found = import_gltf(gltf_data("cases/sparse_morphs.gltf"));
    const Scene& scene = found.scene();
    ASSERT_EQ(scene.morphs.size(), 3u);
    EXPECT_EQ(scene.morphs[0].name, "bulge");
    EXPECT_EQ(scene.morphs[0].rest_weight, 0.25);
    const MorphTarget& bulge = scene.meshes[0].targets.at(0);
    EXPECT_EQ(bulge.vertices, (std::vector<uint32_t>{6, 9}));
    EXPECT_NEAR(length(widen(bulge.positions[0])) * evaluate_clip(scene, scene.clips[0], 0.25).weights[0], 0.25, 1e-6);
    EXPECT_TRUE(scene.meshes[0].targets.at(2).vertices.empty());
}

// Two nodes share a mesh of two morphs. Accessor 1 holds the times 0 and 0.1, and accessor 2 up to twelve numbers.
ImportedGltf animated(const std::string& target, const std::string& output, const std::string& mode = "LINEAR") {
    return import_members(R"("nodes": [{"mesh": 0}, {"mesh": 0, "weights": [0.5, 0.75]}, {}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}, {"POSITION": 0}]}]}],
        "accessors": [{"count": 3, "type": "VEC3", "componentType": 5126},
            {"bufferView": 0, "count": 2, "type": "SCALAR", "componentType": 5126},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, )" +
                              output + R"(}],
        "animations": [{"samplers": [{"input": 1, "output": 2, "interpolation": ")" +
                              mode + R"("}],
            "channels": [{"sampler": 0, "target": )" +
                              target + "}]}]",
                          packed<float>({0, 0.1f, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
}

std::string pointing_at(const std::string& pointer) {
    return R"({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": ")" + pointer + R"("}}})";
}

TEST(GltfRead, EachInstanceHasItsOwnMorphsAndCubicWeightsAreSplit) {
    const ImportedGltf found =
        animated(R"({"node": 1, "path": "weights"})", R"("count": 12, "type": "SCALAR")", "CUBICSPLINE");
    const Scene& scene = found.scene();
    EXPECT_EQ(scene.meshes.at(1).targets.at(1).morph, 3u);
    EXPECT_EQ(scene.morphs.at(3).rest_weight, 0.75);
    const Track& track = scene.clips.at(0).tracks.at(1);
    EXPECT_EQ(track.target, 3u);
    EXPECT_EQ(track.values, (std::vector<double>{2, 4, 6, 8, 10, 12}));
    EXPECT_EQ(scene.clips[0].duration, double{0.1f});
}

TEST(GltfRead, PointersToTransformsAndWeightsAreChannels) {
    const Track scale =
        animated(pointing_at("/nodes/2/scale"), R"("count": 2, "type": "VEC3")").scene().clips[0].tracks.at(0);
    EXPECT_EQ(scale.target, 2u);
    EXPECT_EQ(scale.property, Property::kScale);
    EXPECT_EQ(
        animated(pointing_at("/nodes/1/weights"), R"("count": 4, "type": "SCALAR")").scene().clips[0].tracks.size(),
        2u);
    const Track one =
        animated(pointing_at("/nodes/1/weights/1"), R"("count": 2, "type": "SCALAR")").scene().clips[0].tracks.at(0);
    EXPECT_EQ(one.target, 3u);
    EXPECT_EQ(one.values, (std::vector<double>{1, 2}));
}

TEST(GltfRead, WhatIsLeftOutIsSaid) {
    const std::string scalars = R"("count": 2, "type": "SCALAR")";
    EXPECT_TRUE(raised(animated(pointing_at("/materials/0/alphaCutoff"), scalars).diagnostics,
                       codes::kUnsupportedFeature, {"/materials/0/alphaCutoff"}));
    EXPECT_TRUE(raised(animated(R"({"path": "scale"})", scalars).diagnostics, codes::kUnusedData, {"no node"}));
    EXPECT_TRUE(
        raised(animated(R"({"node": 2, "path": "weights"})", scalars).diagnostics, codes::kUnusedData, {"morph"}));
    EXPECT_TRUE(raised(import_members(R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{}]}])").diagnostics,
                       codes::kUnusedData, {"no vertices"}));
    const ImportedGltf rigid = import_members(R"("nodes": [{"mesh": 0, "skin": 0}], "skins": [{"joints": [0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "_HEAT": 0}}]}], "accessors": [{"count": 3, "type": "VEC3", "componentType": 5126}])");
    EXPECT_TRUE(raised(rigid.diagnostics, codes::kUnusedData, {"a skin but no weights"}));
    EXPECT_TRUE(raised(rigid.diagnostics, codes::kUnsupportedFeature, {"_HEAT"}));
    EXPECT_EQ(rigid.scene().meshes.at(0).skin, kNone);
    EXPECT_EQ(rigid.scene().skins.at(0).inverse_bind, std::vector<Affine>(1));
}

TEST(GltfRead, MatricesKeepMirrorsAndWarnOfShear) {
    const ImportedGltf mirror = import_members(R"("nodes": [{"matrix": [0,2,0,0, 3,0,0,0, 0,0,4,0, 5,6,7,1]}])");
    EXPECT_TRUE(quiet(mirror.diagnostics));
    EXPECT_TRUE(near(transform_point(to_affine(mirror.scene().nodes[0].rest), {1, 10, 100}), {35, 8, 407}, 1e-9));
    EXPECT_TRUE(quiet(import_members(R"("nodes": [{"matrix": [0,0,0,0, 0,0,0,0, 0,0,0,0, 0,0,0,1]}])").diagnostics));
    EXPECT_TRUE(raised(
        import_members(R"("nodes": [{"name": "Lean", "matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1]}])").diagnostics,
        codes::kMatrixShear, {"Lean"}));
    const ImportedGltf both =
        import_members(R"("nodes": [{"scale": [2, 2, 2], "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]}])");
    EXPECT_TRUE(raised(both.diagnostics, codes::kUnusedData, {"has a matrix"}));
    EXPECT_TRUE(near(both.scene().nodes[0].rest.scale, {1, 1, 1}, 0));
}

TEST(GltfRead, AChannelMayBeRepeatedButNotContradicted) {
    const auto with_second = [](const std::string& output) {
        return import_members(R"("nodes": [{}], "accessors": [{"count": 1, "type": "SCALAR", "componentType": 5126},
            {"count": 1, "type": "VEC3", "componentType": 5126}, {"bufferView": 0, "count": 1, "type": "VEC3", "componentType": 5126}],
            "animations": [{"channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}, {"sampler": 1, "target": {"node": 0, "path": "scale"}}],
                "samplers": [{"input": 0, "output": 2}, {"input": 0, "output": )" +
                                  output + "}]}]",
                              packed<float>({1, 2, 3}));
    };
    const ImportedGltf repeated = with_second("2");
    EXPECT_TRUE(raised(repeated.diagnostics, codes::kUnusedData, {"same keys"}));
    EXPECT_EQ(repeated.scene().clips.at(0).tracks.size(), 1u);
    EXPECT_TRUE(raised(with_second("1").diagnostics, codes::kMalformed, {"two tracks"}));
}

TEST(GltfRead, InstancesArePlacedBelowTheirNode) {
    const auto instanced = [](const std::string& attributes) {
        return import_members(R"("extensionsRequired": ["EXT_mesh_gpu_instancing"],
            "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "count": 1, "type": "VEC3", "componentType": 5120},
                {"bufferView": 0, "count": 2, "type": "VEC3", "componentType": 5120},
                {"bufferView": 0, "byteOffset": 6, "count": 2, "type": "VEC4", "componentType": 5120, "normalized": true},
                {"count": 65535, "type": "VEC3", "componentType": 5126}], "animations": [{}],
            "nodes": [{"name": "Post", "mesh": 0, "translation": [100, 0, 0], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {)" +
                                  attributes + "}}}}]",
                              packed<int8_t>({1, 2, 3, 4, 5, 6, 0, 0, 0, 127, 0, 0, 127, 0}));
    };
    const ImportedGltf found = instanced(R"("TRANSLATION": 1, "ROTATION": 2, "SCALE": 1)");
    EXPECT_TRUE(quiet(found.diagnostics));
    EXPECT_EQ(found.scene().nodes.at(2).name, "Post#1");
    const std::vector<Vec3> vertices = vertices_at(found.scene(), 0);
    ASSERT_EQ(vertices.size(), 2u);
    EXPECT_TRUE(near(vertices[0], {100 + 1 + 1, 2 + 4, 3 + 9}, 1e-9));
    EXPECT_TRUE(near(vertices[1], {100 + 4 - 4, 5 - 10, 6 + 18}, 1e-9));  // half a turn about Z
    EXPECT_TRUE(
        raised(instanced(R"("TRANSLATION": 0, "ROTATION": 2)").diagnostics, codes::kMalformed, {"Post", "instances"}));
    EXPECT_TRUE(raised(instanced(R"("TRANSLATION": 3)").diagnostics, codes::kOverLimit, {"65536 nodes"}));
}

TEST(GltfRead, MaterialsKeepTheirValuesAndImagesTheirBytes) {
    MemoryFiles files;
    files.files["skin tone.png"] = packed<uint8_t>({0xFF, 0xD8, 0xFF, 1});
    const ImportedGltf found =
        import_members(R"("materials": [{"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "emissiveFactor": [1, 0.5, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_unlit": {}},
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 1, 1], "metallicFactor": 0, "baseColorTexture": {"index": 0,
            "extensions": {"KHR_texture_transform": {"scale": [2, 3], "texCoord": 1}}}},
        "normalTexture": {"index": 1, "scale": 2}, "emissiveTexture": {"index": 2}}],
        "textures": [{"source": 1, "sampler": 0}, {"extensions": {"EXT_texture_webp": {"source": 2}}}, {"source": 3}],
        "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}],
        "images": [{"uri": "unused.png"}, {"uri": "skin%20tone.png"}, {"uri": "data:image/webp;base64,UklGRgAAAABXRUJQ"}, {"uri": "gone.png"}])",
                       {}, files);
    const Material& material = found.scene().materials.at(0);
    EXPECT_EQ(material.emissive, (std::array<float, 3>{4, 2, 0}));
    EXPECT_EQ(std::tuple(material.base_colour[0], material.metallic, material.normal_scale, material.alpha_cutoff),
              std::tuple(0.5f, 0.0f, 2.0f, 0.25f));
    EXPECT_TRUE(material.unlit && material.double_sided && material.alpha_mode == AlphaMode::kMask);
    const Texture& base = material.base_colour_texture;
    EXPECT_EQ(std::tuple(base.uv_set, base.scale[1], base.wrap_u, base.wrap_v, base.nearest),
              std::tuple(1u, 3.0f, Wrap::kClamp, Wrap::kMirror, true));
    const std::vector<Image>& images = found.scene().images;
    EXPECT_EQ(images.at(base.image).bytes, files.files["skin tone.png"]);
    EXPECT_EQ(images.at(base.image).mime_type, "image/jpeg");
    EXPECT_EQ(images.at(material.normal_texture.image).mime_type, "image/webp");
    EXPECT_EQ(images.at(material.emissive_texture.image).reference, "gone.png");
    EXPECT_TRUE(raised(found.diagnostics, codes::kMissingFile, {"gone.png"}));
    EXPECT_EQ(found.diagnostics.all().size(), 1u);
}

TEST(GltfRead, UrisAreDecodedOrTakenAsTheyAre) {
    const auto with_uri = [](const std::string& uri, const std::string& file) {
        MemoryFiles files;
        files.files[file] = packed<uint8_t>({1, 2, 3, 4, 5, 6, 7, 8, 9, 0xFF});  // longer than declared
        return import_members(std::string(kOneMesh) + R"(, "buffers": [{"byteLength": 9, "uri": ")" + uri + R"("}],
            "bufferViews": [{"buffer": 0, "byteLength": 9}], "accessors": [{"bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5121}])",
                              {}, files);
    };
    for (const char* uri :
         {"a%20b+1.bin", "a b%2B1.bin", "data:;base64,AQIDBAUGBwgJ", "DATA:any/thing;base64,AQIDBAUG\\nBwgJ/w%3D%3D"}) {
        const ImportedGltf found = with_uri(uri, "a b+1.bin");
        EXPECT_TRUE(quiet(found.diagnostics)) << uri;
        EXPECT_EQ(found.scene().meshes.at(0).positions.at(2), (Vec3f{7, 8, 9}));
    }
    EXPECT_TRUE(raised(with_uri("lod 50%.bin", "lod 50%.bin").diagnostics, codes::kBadUri));
    EXPECT_TRUE(raised(with_uri("a%20b.bin", "a%20b.bin").diagnostics, codes::kBadUri));
    EXPECT_TRUE(raised(with_uri("https://example.invalid/a.bin", "a.bin").diagnostics, codes::kMissingFile,
                       {"nothing is downloaded"}));
    EXPECT_TRUE(raised(with_uri("data:;base64,AQID*AUGBwgJ", "").diagnostics, codes::kMalformed, {"base64"}));
    EXPECT_TRUE(raised(with_uri("data:;base64,AQID", "").diagnostics, codes::kTruncated, {"3 bytes of 9"}));
}

}  // namespace
}  // namespace rigbake::test
