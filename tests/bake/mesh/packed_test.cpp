// Rounding for the tolerance, and the packed file that profits from it.
#include <filesystem>

#include "bake/mesh/encoding.h"
#include "formats/rbk/container.h"
#include "formats/rbk/pack.h"
#include "formats/runtime/src/file.h"
#include "formats/runtime/src/pack/layout.h"
#include "tests/bake/mesh/rigs.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"

namespace rigbake::test {
namespace {

Bytes unpacked(const Bytes& packed, rbk_status expected = RBK_OK) {
    Bytes plain(rbk_unpacked_size(packed.data(), packed.size()), 0xA5);
    EXPECT_EQ(rbk_unpack(packed.data(), packed.size(), plain.data(), plain.size()), expected);
    return plain;
}

Bytes resealed(Bytes file) {
    const uint32_t crc = rbk::detail::file_crc(file.data(), file.size());
    std::memcpy(&file[offsetof(rbk::layout::FileHeader, crc)], &crc, sizeof(crc));
    return file;
}

// Bent by a clip, with UVs, colours, and a morph that moves half of it.
Scene dressed_tube(const Tube& tube) {
    Scene rig = tube_rig(tube);
    Mesh& mesh = rig.meshes[0];
    rig.clips = {turning_clip("bend", 1, {1, 0, 0}, 100)};
    rig.morphs = {{"swell", 0}};
    mesh.uv_sets.resize(1), mesh.targets.resize(1);
    for (uint32_t i = 0; i < mesh.positions.size(); ++i) {
        const uint32_t ring = i / tube.sides, side = i % tube.sides;
        mesh.uv_sets[0].push_back({narrow(side / (tube.sides - 1.0)), narrow(ring / (tube.rings - 1.0))});
        mesh.colours.push_back({static_cast<float>(ring) / 255, 0, 1, 1});
        if (ring < tube.rings / 2) continue;
        mesh.targets[0].vertices.push_back(i);
        mesh.targets[0].positions.push_back(narrow(widen(mesh.normals[i]) * (0.001 * ring)));
        mesh.targets[0].normals.push_back(mesh.normals[i]);
    }
    return rig;
}

TEST(MeshRounding, ALatticeNormalIsWithinADegreeAndOfUnitLength) {
    Random random(3);
    for (int i = 0; i < 20000; ++i) {
        // The lattice is coarsest towards the cube's corners.
        const Vec3 normal = normalised(i % 2 ? random.point() : Vec3{1, -1, 1} + random.point(0.1));
        std::array<uint8_t, 4> bytes{};
        encode_lattice_normal(normal, bytes.data());
        Vec3 stored;
        for (size_t c = 0; c < 3; ++c) stored[c] = static_cast<int8_t>(bytes[c]) / 127.0;
        ASSERT_GT(dot(normalised(stored), normal), std::cos(radians(1)));
        ASSERT_NEAR(length(stored), 1, 0.004);
    }
}

TEST(MeshRounding, ALooserToleranceIsSpentAndPacksSmaller) {
    const Scene rig = dressed_tube({.joints = 3, .rings = 30, .sides = 11, .spread = 1.5});
    Scene numbered = rig;
    number_vertices(numbered);
    size_t before = SIZE_MAX;
    for (const double tolerance : {0.0001, 0.0005, 0.002}) {
        const BakedRig baked(numbered, {.tolerance_metres = tolerance});
        Pose pose = evaluate_clip(rig, rig.clips[0], 1);
        pose.weights = {1};
        const double worst = largest(baked.errors(pose));
        EXPECT_LE(worst, baked.info().quantisation_error);
        EXPECT_LE(baked.info().quantisation_error, narrow(tolerance));
        EXPECT_GT(worst, tolerance / 3);
        const size_t size = pack_file(BakedRig(rig, {.tolerance_metres = tolerance}).bytes).size();
        EXPECT_LT(size, before);
        before = size;
    }
}

TEST(PackedFile, UnpacksByteForByteWhateverTheMeshIsLike) {
    Random random(8);
    for (uint32_t trial = 0; trial < 16; ++trial) {
        Scene rig =
            dressed_tube({.joints = 2 + random.below(15), .rings = 17, .bone = trial % 5 ? 0.2 : 300, .spread = 2});
        Mesh& mesh = rig.meshes[0];
        if (trial % 4 == 1) mesh.topology = trial % 8 == 1 ? Topology::kLines : Topology::kPoints;
        // Triangles without area, across the mesh and turned over; seams; and vertices that nothing names.
        for (uint32_t i = 0; trial % 4 == 2 && i < 200; ++i) {
            mesh.indices[random.below(mesh.indices.size())] = mesh.indices[random.below(40)];
            mesh.positions[random.below(136)] = mesh.positions[random.below(136)];
        }
        if (trial % 4 == 3) mesh.indices.resize(3 * random.below(30));
        const BakedRig baked(rig, {.palette_size = 12, .level_errors_metres = std::vector(trial % 3 == 0, 0.03)});
        const Bytes packed = pack_file(baked.bytes);
        EXPECT_LT(packed.size(), baked.bytes.size()) << trial;
        EXPECT_TRUE(unpacked(packed) == baked.bytes) << trial;
    }
}

TEST(PackedFile, KeepsUnknownChunksAndAnyBytesThatTheRuntimeAccepts) {
    const BakedRig baked(dressed_tube({.joints = 3, .rings = 17}));
    Random random(2);
    rbk_asset asset;
    int accepted = 0;
    for (int trial = 0; trial < 60; ++trial) {
        const Bytes odd = random.damaged(baked.bytes);
        if (rbk_open(odd.data(), odd.size(), 0, &asset) != RBK_OK) continue;
        ++accepted;
        ASSERT_TRUE(unpacked(pack_file(odd)) == odd) << trial;
    }
    EXPECT_GT(accepted, 10);

    FileWriter writer;
    rbk_chunk chunk;
    for (uint32_t i = 0; rbk_chunk_get(&baked.asset, i, &chunk) == RBK_OK; ++i) {
        const auto* bytes = static_cast<const uint8_t*>(chunk.bytes);
        if (chunk.tag != rbk::layout::kStringsTag) writer.add({.tag = chunk.tag}, {bytes, bytes + chunk.byte_count});
    }
    writer.add({.tag = RBK_KIND('m', 'i', 'n', 'e'), .name = std::string(500, 'n')}, {1, 2, 3});
    const Bytes extended = std::move(writer).finish().value_or(Bytes());
    ASSERT_EQ(rbk_open(extended.data(), extended.size(), 0, &asset), RBK_OK);
    EXPECT_TRUE(unpacked(pack_file(extended)) == extended);
}

TEST(PackedFile, TheFilesOfTheFirstReleaseComeBackWhole) {
    int count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("tests/compat/0.1.0"))) {
        if (entry.path().extension() != ".rbk") continue;
        const Bytes plain = read_file(entry.path());
        EXPECT_TRUE(unpacked(pack_file(plain)) == plain) << entry.path();
        ++count;
    }
    EXPECT_GE(count, 8);
}

TEST(PackedFile, EachMistakeHasItsOwnStatus) {
    const BakedRig baked(dressed_tube({}));
    const Bytes packed = pack_file(baked.bytes);
    rbk_asset asset;
    EXPECT_EQ(rbk_open(packed.data(), packed.size(), 0, &asset), RBK_ERROR_PACKED);
    EXPECT_TRUE(mentions(rbk_status_text(RBK_ERROR_PACKED), {"must be unpacked"}));
    EXPECT_EQ(rbk_open(packed.data(), packed.size() - 1, 0, &asset), RBK_ERROR_DAMAGED);
    EXPECT_TRUE(unpacked(baked.bytes, RBK_ERROR_ARGUMENT).empty());
    Bytes small(baked.bytes.size() - 1);
    EXPECT_EQ(rbk_unpack(packed.data(), packed.size(), small.data(), small.size()), RBK_ERROR_CAPACITY);
    for (size_t size = 0; size < packed.size(); size += 1 + size / 64)
        unpacked(Bytes(packed.data(), packed.data() + size), size < 4 ? RBK_ERROR_NOT_RBK : RBK_ERROR_DAMAGED);

    Bytes changed = packed;
    changed[200] ^= 1;
    unpacked(changed, RBK_ERROR_DAMAGED);
    const auto claim = static_cast<uint32_t>(packed.size() * RBK_MAX_UNPACKED_RATIO + 1);
    std::memcpy(&changed[offsetof(rbk::layout::PackHeader, plain_size)], &claim, sizeof(claim));
    EXPECT_TRUE(unpacked(resealed(changed), RBK_ERROR_DAMAGED).empty());
}

TEST(PackedFile, ADamagedStreamWritesNothingOutsideTheBuffer) {
    const Bytes packed = pack_file(BakedRig(dressed_tube({.joints = 3, .rings = 17})).bytes);
    Random random(4);
    int refused = 0;
    for (int trial = 0; trial < 400; ++trial) {
        const Bytes damaged = resealed(random.damaged(packed));
        const size_t size = rbk_unpacked_size(damaged.data(), damaged.size());
        Bytes out(size + 2, 0xA5);
        refused += rbk_unpack(damaged.data(), damaged.size(), &out[1], size) != RBK_OK;
        ASSERT_TRUE(out.front() == 0xA5 && out.back() == 0xA5) << trial;
    }
    EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace rigbake::test
