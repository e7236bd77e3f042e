// The crowd texture, as far as it can be judged without a GPU.
#include <cstring>

#include "bake/crowd/half.h"
#include "formats/base/codes/crowd.h"
#include "formats/base/codes/input.h"
#include "formats/runtime/src/crowd/layout.h"
#include "tests/shaders/played.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

// A triangle with a corner 1 m along X, on a node that makes a quarter turn about Z in `seconds`.
std::string write_pointer(const Scratch& folder, float seconds = 1, const std::string& place = "0") {
    const float half = std::sqrt(0.5f);
    const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 0, 1, 0, seconds, 0, 0, 0, 1, 0, 0, half, half};
    folder.write("pointer.bin", {reinterpret_cast<const char*>(numbers), sizeof(numbers)});
    return folder.write("pointer.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "pointer", "mesh": 0, "translation": [0, 0, )" +
                                            place + R"(]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [{"name": "turn", "samplers": [{"input": 1, "output": 2}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}]}],
        "buffers": [{"uri": "pointer.bin", "byteLength": 76}], "bufferViews": [{"buffer": 0, "byteLength": 76}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
                      {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC4"}]})");
}

Outcome bake_for_crowd(const Scratch& folder, const std::string& input, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"bake", input, "--allow=normals_made", "-o", folder / "crowd.rbk"});
    return run_rigbake(flags);
}

TEST(Half, HasTheValuesOfTheStandard) {
    const std::pair<uint16_t, float> known[] = {{0x0000, 0},        {0x0001, 0x1p-24f},   {0x03FF, 0x3FFp-24f},
                                                {0x0400, 0x1p-14f}, {0x3555, 0x555p-12f}, {0x3C00, 1},
                                                {0xC000, -2},       {0x7BFF, 65504}};
    for (const auto& [bits, value] : known) {
        EXPECT_EQ(to_half(value), bits);
        EXPECT_EQ(from_half(bits), value);
    }
    EXPECT_EQ(to_half(-1e-10f), 0);
}

TEST(Half, RoundsToTheNearestWithTiesToEven) {
    for (uint16_t low = 0; low < 0x7BFF; ++low) {
        const auto high = static_cast<uint16_t>(low + 1);
        const float middle = (from_half(low) + from_half(high)) / 2;
        ASSERT_EQ(to_half(std::nextafter(middle, 0.0f)), low);
        ASSERT_EQ(to_half(std::nextafter(middle, 1e9f)), high);
        ASSERT_EQ(to_half(middle), low % 2 == 0 ? low : high);
    }
}

TEST(Crowd, ReportsHowFarAChordFallsInsideItsArc) {
    const Scratch folder;
    const std::string input = write_pointer(folder);
    const Outcome baked =
        bake_for_crowd(folder, input, {"--crowd", "full", "--crowd-rate", "3", "--tolerance", "0.001mm"});
    EXPECT_EQ(baked.err, "");
    EXPECT_TRUE(mentions(baked.out, {"Crowd texture: 3 x 4 in full floats, 192 B", "34.1 mm at worst ('turn'"}));
    const Value crowd = run_rigbake({"inspect", folder / "crowd.rbk", "--json"}).json()["crowd"];
    const Value& clip = crowd["clips"][0];
    EXPECT_EQ(clip["frames"].number(), 4);
    EXPECT_NEAR(clip["frame_error"].number(1), 0, 1e-6);
    EXPECT_NEAR(clip["worst_error"].number(), 1 - std::cos(radians(15)), 1e-5);
    EXPECT_NEAR(std::fmod(3 * clip["worst_time"].number(), 1), 0.5, 0.02);
}

TEST(Crowd, ReportsWhatHalfFloatsCost) {
    const Scratch folder;
    // Halves lie 1/16 apart from 64 to 128.
    const BakedFile file(write_pointer(folder, 1, "100.025"), {"--crowd", "half"});
    rbk_crowd_clip clip{sizeof(clip)};
    ASSERT_EQ(rbk_crowd_clip_describe(file.asset(), 0, &clip), RBK_OK);
    EXPECT_EQ(clip.frame_count, 31);
    EXPECT_NEAR(clip.frame_error, 0.025, 2e-4);
}

TEST(Crowd, IsAbsentUnlessAskedFor) {
    const Scratch folder;
    const BakedFile file(write_pointer(folder));
    rbk_crowd_info info{sizeof(info)};
    rbk_crowd_instance instance;
    int32_t columns[RBK_MAX_PALETTE];
    EXPECT_EQ(rbk_crowd_describe(file.asset(), &info), RBK_ERROR_NOT_FOUND);
    EXPECT_EQ(rbk_crowd_play(file.asset(), 0, 0, 1, RBK_WRAP_LOOP, &instance), RBK_ERROR_NOT_FOUND);
    EXPECT_EQ(rbk_crowd_columns(&parts_of(file)[0].mesh, 0, 0, columns), RBK_ERROR_NOT_FOUND);
}

TEST(Crowd, ChecksItsArguments) {
    const Scratch folder;
    const BakedFile file(write_pointer(folder), {"--crowd", "half"});
    const rbk_mesh mesh = parts_of(file)[0].mesh;
    rbk_crowd_instance instance;
    int32_t columns[RBK_MAX_PALETTE];
    EXPECT_EQ(rbk_crowd_play(file.asset(), 1, 0, 1, RBK_WRAP_LOOP, &instance), RBK_ERROR_NOT_FOUND);
    EXPECT_EQ(rbk_crowd_play(file.asset(), 0, NAN, 1, RBK_WRAP_LOOP, &instance), RBK_ERROR_ARGUMENT);
    EXPECT_EQ(rbk_crowd_play(file.asset(), 0, 0, INFINITY, RBK_WRAP_LOOP, &instance), RBK_ERROR_ARGUMENT);
    EXPECT_EQ(rbk_crowd_play(file.asset(), 0, 0, 1, 3, &instance), RBK_ERROR_ARGUMENT);
    EXPECT_EQ(rbk_crowd_columns(&mesh, 1, 0, columns), RBK_ERROR_NOT_FOUND);
    EXPECT_EQ(rbk_crowd_columns(&mesh, 0, 1, columns), RBK_ERROR_NOT_FOUND);
}

TEST(Crowd, OpenRefusesWhatWouldSendTheShaderOutsideTheTexture) {
    using rbk::layout::CrowdHeader;
    const Scratch folder;
    const BakedFile file(write_pointer(folder), {"--crowd", "half"});
    rbk_chunk chunk{};
    for (uint32_t i = 0; chunk.tag != RBK_CROWD; ++i) ASSERT_EQ(rbk_chunk_get(file.asset(), i, &chunk), RBK_OK);
    CrowdHeader header;
    std::memcpy(&header, chunk.bytes, sizeof(header));
    const size_t start = static_cast<size_t>(static_cast<const uint8_t*>(chunk.bytes) - file.bytes().data());
    const size_t fields[] = {
        offsetof(CrowdHeader, width), offsetof(CrowdHeader, height),   offsetof(CrowdHeader, column_count),
        header.clips.offset,          header.clips.offset + size_t{4}, header.meshes.offset,
        header.columns.offset};
    for (const size_t field : fields) {
        Bytes changed = file.bytes();
        ++changed[start + field];
        rbk_asset asset;
        EXPECT_EQ(rbk_open(changed.data(), changed.size(), 0, &asset), RBK_ERROR_DAMAGED) << field;
    }
}

TEST(Crowd, WarnsOfWhatItCannotHold) {
    const Scratch folder;
    const std::string input = write_pointer(folder);
    for (const std::string missing : {"clips", "meshes"}) {
        const Outcome baked = bake_for_crowd(folder, input, {"--crowd", "half", "--no-" + missing});
        EXPECT_EQ(baked.exit_code, 0);
        EXPECT_TRUE(mentions(baked.err, {codes::kCrowdEmpty.name, "no " + missing}));
    }
    const Outcome morphed =
        bake_for_crowd(folder, source_path("tests/data/cases/sparse_morphs.gltf"), {"--crowd", "half"});
    EXPECT_EQ(morphed.exit_code, 0);
    EXPECT_TRUE(mentions(morphed.err, {codes::kCrowdMorphs.name, "clip '"}));
}

TEST(Crowd, RefusesWhatDoesNotFit) {
    const Scratch folder;
    const std::string far = write_pointer(folder, 1, "70000");
    const Outcome overflowed = bake_for_crowd(folder, far, {"--crowd", "half"});
    EXPECT_EQ(overflowed.exit_code, 1);
    EXPECT_TRUE(mentions(overflowed.err, {codes::kOverLimit.name, "clip 'turn'", "--crowd full"}));
    EXPECT_EQ(bake_for_crowd(folder, far, {"--crowd", "full"}).exit_code, 0);
    const Outcome too_long =
        bake_for_crowd(folder, write_pointer(folder, 3000), {"--crowd", "half", "--crowd-rate", "10000"});
    EXPECT_EQ(too_long.exit_code, 1);
    EXPECT_TRUE(mentions(too_long.err, {codes::kOverLimit.name, "--crowd-rate"}));
}

}  // namespace
}  // namespace rigbake::test
