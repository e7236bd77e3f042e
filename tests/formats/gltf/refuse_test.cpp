// Bad files, most of which tinygltf alone would accept or crash on.
#include "formats/base/codes/scene.h"
#include "tests/formats/gltf/imported.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

testing::AssertionResult refused_with(const ImportedGltf& found, Code code,
                                      std::initializer_list<std::string_view> words) {
    if (!found.diagnostics.failed()) return testing::AssertionFailure() << "accepted: " << listed(found.diagnostics);
    return raised(found.diagnostics, code, words);
}

std::string repeated_item(const std::string& item, size_t count) {
    std::string list = item;
    for (size_t i = 1; i < count; ++i) list += "," + item;
    return list;
}

ImportedGltf with_positions(const std::string& accessor, const std::string& more = "") {
    return import_members(
        R"("nodes": [{"mesh": 0}], "meshes": [{"name": "Body", "primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, )" +
            accessor + "}]" + more,
        Bytes(36, 3));
}

TEST(GltfRefuse, OtherVersionsByName) {
    EXPECT_TRUE(
        refused_with(import_gltf(bytes_of(R"({"asset": {"version": "1.0"}})")), codes::kUnsupportedFormat, {"glTF 1"}));
    EXPECT_TRUE(refused_with(import_gltf(bytes_of(R"({"nodes": {"a": {}}})")), codes::kUnsupportedFormat, {"glTF 1"}));
    EXPECT_TRUE(
        refused_with(import_gltf(packed<uint32_t>({0x46546C67, 1, 12})), codes::kUnsupportedFormat, {"glTF 1"}));
    EXPECT_TRUE(refused_with(import_gltf(bytes_of(R"({"asset": {"version": "2.1", "minVersion": "2.1"}})")),
                             codes::kUnsupportedFormat, {"2.1"}));
    EXPECT_TRUE(quiet(import_gltf(bytes_of(R"({"asset": {"version": "2.1"}})")).diagnostics));
}

TEST(GltfRefuse, RequiredExtensionsOnlyIfTheyChangeShapesOrMotion) {
    EXPECT_TRUE(refused_with(import_members(R"("extensionsRequired": ["ACME_warp"])"), codes::kUnsupportedFeature,
                             {"ACME_warp"}));
    const ImportedGltf looks = import_members(R"("extensionsRequired": ["KHR_materials_variants"])");
    EXPECT_TRUE(looks.source && raised(looks.diagnostics, codes::kUnsupportedFeature, {"KHR_materials_variants"}));
    EXPECT_TRUE(quiet(
        import_members(
            R"("extensionsUsed": ["ACME_warp"], "extensionsRequired": ["KHR_physics_rigid_bodies", "KHR_implicit_shapes"])")
            .diagnostics));
}

TEST(GltfRefuse, WrongTypesSizesAndIndicesWithTheirPlace) {
    const std::tuple<const char*, Code, const char*> faults[] = {
        {R"("nodes": [{"rotation": [0, 1]}])", codes::kMalformed, "nodes[0].rotation"},
        {R"("nodes": [{"translation": [0, null, 0]}])", codes::kMalformed, "nodes[0].translation[1]"},
        {R"("nodes": [{"children": [4294967296]}])", codes::kBadIndex, "nodes[0].children[0]"},
        {R"("nodes": [{}, {"name": "Hips", "scale": 1}])", codes::kMalformed, "nodes[1].scale, in 'Hips'"},
        {R"("nodes": [{"mesh": 0.5}])", codes::kMalformed, "nodes[0].mesh"},
        {R"("nodes": [{"skin": -1}])", codes::kMalformed, "nodes[0].skin"},
        {R"("scenes": [{"nodes": [0]}])", codes::kBadIndex, "scenes[0].nodes[0]"},
        {R"("skins": [{}])", codes::kMalformed, "skins[0].joints"},
        {R"("meshes": [{"primitives": [{"targets": [{"POSITION": 0}]}]}])", codes::kBadIndex, "targets[0].POSITION"},
        {R"("accessors": [{"count": 1, "type": "VEC3", "componentType": 5124}])", codes::kMalformed, "componentType"},
        {R"("animations": [{"samplers": [{"interpolation": "LINEAR STEP"}]}])", codes::kMalformed, "interpolation"},
        {R"("nodes": [{}], "animations": [{"channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}])",
         codes::kBadIndex, "sampler 0"},
        {R"("nodes": [{"children": [2]}, {"children": [2]}, {}])", codes::kBadHierarchy, "both"},
        {R"("nodes": [{"children": [1]}, {"children": [0]}])", codes::kBadHierarchy, "own ancestor"},
        {R"("buffers": [{"byteLength": 4}], "bufferViews": [{"buffer": 0, "byteLength": 4}])", codes::kMalformed,
         "no URI"},
    };
    for (const auto& [members, code, word] : faults)
        EXPECT_TRUE(refused_with(import_members(members), code, {word})) << members;
}

TEST(GltfRefuse, DataOutsideItsBuffer) {
    const std::string triangle = R"("bufferView": 0, "type": "VEC3", "count": 3)";
    EXPECT_TRUE(quiet(with_positions(triangle).diagnostics));
    EXPECT_TRUE(refused_with(with_positions(triangle + R"(, "byteOffset": 1)"), codes::kMalformed,
                             {"Body", "POSITION", "byte 37"}));
    EXPECT_TRUE(refused_with(with_positions(triangle + R"(, "byteOffset": -4)"), codes::kMalformed, {"byteOffset"}));
    EXPECT_TRUE(
        refused_with(with_positions(R"("bufferView": 0, "type": "VEC2", "count": 3)"), codes::kMalformed, {"VEC2"}));
    EXPECT_TRUE(
        refused_with(with_positions(triangle, R"(, "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 4}])"),
                     codes::kMalformed, {"4 bytes apart"}));
    EXPECT_TRUE(
        refused_with(with_positions(triangle, R"(, "bufferViews": [{"buffer": 0, "byteOffset": 4, "byteLength": 36}])"),
                     codes::kMalformed, {"bufferViews[0]", "byte 40"}));
    EXPECT_TRUE(refused_with(with_positions(triangle + R"(, "sparse": {"count": 1, "values": {"bufferView": 0},
        "indices": {"bufferView": 0, "componentType": 5121}})"),
                             codes::kBadIndex, {"element 3"}));
    EXPECT_TRUE(
        refused_with(import_members(R"("materials": [{"emissiveTexture": {"index": 0}}], "textures": [{"source": 0}],
        "images": [{"bufferView": 0}], "bufferViews": [{"buffer": 0, "byteOffset": 2000000000, "byteLength": 9}])",
                                    Bytes(4)),
                     codes::kMalformed, {"bufferViews[0]"}));
}

TEST(GltfRefuse, AMeshWithoutANameGoesByItsNode) {
    EXPECT_TRUE(refused_with(
        import_members(
            R"("nodes": [{"name": "Body", "mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"count": 3, "type": "VEC2", "componentType": 5126}])"),
        codes::kMalformed, {"mesh 'Body'"}));
}

TEST(GltfRefuse, AnInverseBindOfZerosOnlyIfItHasWeight) {
    const auto with_weight = [](uint8_t weight) {
        return import_members(
            R"("nodes": [{"name": "Cape", "mesh": 0, "skin": 0}], "skins": [{"joints": [0], "inverseBindMatrices": 3}],
            "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
            "accessors": [{"count": 1, "type": "VEC3", "componentType": 5126}, {"count": 1, "type": "VEC4", "componentType": 5121},
                {"bufferView": 0, "count": 1, "type": "VEC4", "componentType": 5121, "normalized": true},
                {"count": 1, "type": "MAT4", "componentType": 5126}])",
            packed<uint8_t>({weight, 0, 0, 0}));
    };
    EXPECT_TRUE(refused_with(with_weight(255), codes::kMalformed, {"joint 'Cape'", "all zeros"}));
    EXPECT_TRUE(quiet(with_weight(0).diagnostics));
}

TEST(GltfRefuse, BrokenExports) {
    EXPECT_TRUE(
        refused_with(import_gltf(gltf_data("cases/broken_truncated.glb")), codes::kTruncated, {"4720", "4220"}));
    EXPECT_TRUE(
        refused_with(import_gltf(gltf_data("cases/broken_nan_key.gltf")), codes::kNotFinite, {"wave", "Arm", "key 7"}));
    const Bytes external = gltf_data("cases/broken_missing_buffer.gltf");
    EXPECT_TRUE(refused_with(import_gltf(external), codes::kMissingFile, {"never_committed.bin"}));
    MemoryFiles files;
    files.files["never_committed.bin"] = gltf_data("cases/broken_lfs_pointer.glb");
    EXPECT_TRUE(refused_with(import_gltf(external, files), codes::kLfsPointer, {"never_committed.bin"}));
}

TEST(GltfRefuse, SmallFilesThatAskForTooMuch) {
    EXPECT_TRUE(
        refused_with(with_positions(R"("type": "VEC3", "count": 2000000000)"), codes::kOverLimit, {"vertices"}));
    EXPECT_TRUE(refused_with(with_positions(R"("type": "VEC3", "count": 49999998)"), codes::kOverLimit, {"unpacks"}));
    EXPECT_TRUE(refused_with(with_positions(R"("type": "VEC3", "count": 49999998)" + std::string(4'000'000, ' ')),
                             codes::kOverLimit, {"unpacks"}));
    EXPECT_TRUE(refused_with(import_members(R"("nodes": [)" + repeated_item(R"({"mesh": 0})", 600) + R"(],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors": [{"count": 60000, "type": "VEC3", "componentType": 5126}])"),
                             codes::kOverLimit, {"unpacks"}));
    EXPECT_TRUE(refused_with(
        import_members(R"("nodes": [{}], "accessors": [{"count": 2000000000, "type": "SCALAR", "componentType": 5126}],
        "animations": [{"samplers": [{"input": 0, "output": 0}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}])"),
        codes::kOverLimit, {"keys"}));
    EXPECT_TRUE(refused_with(with_positions(R"("bufferView": 0, "type": "VEC3", "count": 3)",
                                            R"(, "bufferViews": [{"buffer": 0, "byteLength": 36,
        "extensions": {"EXT_meshopt_compression": {"buffer": 0, "byteLength": 36, "byteStride": 256, "count": 2000000000, "mode": "ATTRIBUTES"}}}])"),
                             codes::kOverLimit, {"unpacks"}));
    EXPECT_TRUE(refused_with(import_members(R"("nodes": [)" + repeated_item("{}", 65'536) + "]"), codes::kOverLimit,
                             {"65535"}));
    EXPECT_TRUE(
        refused_with(import_members(R"("extras": )" + std::string(20'000, '[')), codes::kOverLimit, {"nested"}));
    EXPECT_TRUE(refused_with(import_members(R"("extras": )" + std::string(5'000'000, ',')), codes::kOverLimit,
                             {"JSON values"}));
}

TEST(GltfRefuse, EveryTruncationAndNoDamageCrashes) {
    Random random(1);
    for (const char* name : {"cases/packed_16_bit.glb", "compressed/meshopt_khr.glb", "compressed/meshopt_ext.glb",
                             "compressed/draco.glb"}) {
        const Bytes whole = gltf_data(name);
        for (size_t size = 0; size < whole.size(); ++size) {
            EXPECT_TRUE(import_gltf(ByteSpan(whole).first(size)).diagnostics.failed()) << name << size;
        }
        for (int i = 0; i < 300; ++i) {
            const ImportedGltf found = import_gltf(random.damaged(whole));
            EXPECT_TRUE(found.source || found.diagnostics.failed()) << name << i;
        }
    }
}

}  // namespace
}  // namespace rigbake::test
