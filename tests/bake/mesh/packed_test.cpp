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

TEST(MeshRounding, UvsStayWithinHalfATexelOfTheFinestTexture) {
    Scene rig = tube_rig({.rings = 40});
    number_vertices(rig);
    Mesh& mesh = rig.meshes[0];
    Random random(6);
    mesh.uv_sets.resize(2), mesh.material = 0;
    for (size_t i = 0; i < mesh.positions.size(); ++i) mesh.uv_sets[1].push_back({narrow(random.uniform()), 1});
    for (const auto& [pixels, repeats, texels] : {std::array{0u, 1u, 4096u}, {1024u, 1u, 1024u}, {2048u, 4u, 8192u}}) {
        rig.images = {{.width = 16, .height = pixels}};
        rig.materials = {
            {.normal_texture = {.image = pixels ? 0 : kNone, .uv_set = 1, .scale = {1, narrow(repeats * 1.0)}}}};
        const BakedRig baked(rig);
        const std::vector<uint32_t> sources = baked.source_vertices();
        double worst = 0;
        for (size_t i = 0; i < sources.size(); ++i) {
            worst = std::max<double>(worst, std::abs(baked.read(RBK_UV + 1, i)[0] - mesh.uv_sets[1][sources[i]][0]));
            ASSERT_FLOAT_EQ(baked.read(RBK_UV + 1, i)[1], 1);
        }
        EXPECT_LE(worst * texels, 0.5);
        EXPECT_GT(worst * texels, 0.25);
    }
}

TEST(MeshRounding, ManyMorphsSpendTheirShareOfTheToleranceAndNoMore) {
    Scene rig = tube_rig({.joints = 1, .rings = 20});
    number_vertices(rig);
    Random random(9);
    for (uint32_t morph = 0; morph < 60; ++morph) {
        rig.morphs.push_back({"m" + std::to_string(morph), 0});
        MorphTarget& target = rig.meshes[0].targets.emplace_back(MorphTarget{morph});
        for (uint32_t vertex = 0; vertex < rig.meshes[0].positions.size(); ++vertex) {
            target.vertices.push_back(vertex);
            target.positions.push_back(narrow(random.point(0.002)));
            target.normals.push_back(narrow(random.point(0.02)));
        }
    }
    const BakedRig baked(rig);
    EXPECT_LE(largest(baked.errors({rest_pose(rig).joints, std::vector<double>(60, 1)})),
              baked.info().quantisation_error);
    EXPECT_LE(baked.info().quantisation_error, 0.0005f);
    // A share of 0.15 mm allows steps of about 4 µm, or 10 bits an axis; and normals need under 3. In full they
    // take 72.
    const size_t offsets = 60 * rig.meshes[0].positions.size();
    EXPECT_LT(8 * pack_file(baked.bytes).size() / offsets, 56u);
}

TEST(PackedFile, ACopyOfAUvSetCostsNextToNothing) {
    Scene rig = dressed_tube({.joints = 3, .rings = 40});
    Mesh& mesh = rig.meshes[0];
    Random random(5);
    for (auto& uv : mesh.uv_sets[0]) uv = {narrow(random.uniform()), narrow(random.uniform())};
    mesh.uv_sets.push_back(mesh.uv_sets[0]), mesh.material = 0;
    rig.images = {{.width = 16, .height = 16}};
    rig.materials = {{.base_colour_texture = {.image = 0}}};
    const Bytes two = BakedRig(rig).bytes;
    EXPECT_TRUE(unpacked(pack_file(two)) == two);
    mesh.uv_sets.pop_back(), rig.images = {{}};
    EXPECT_LT(pack_file(two).size(), pack_file(BakedRig(rig).bytes).size() + 100);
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
        const BakedRig baked(rig, {.palette_size = 12, .levels = std::vector(trial % 3 == 0, LevelGoal{0.03})});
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
