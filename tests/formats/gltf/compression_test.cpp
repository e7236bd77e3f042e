// Files that gltfpack and glTF-Transform wrote, against the one that they were given.
#include <algorithm>
#include <set>

#include "formats/gltf/read/meshopt.h"
#include "tests/formats/gltf/imported.h"

namespace rigbake::test {
namespace {

// Each triangle from its lowest corner, since encoders rotate and reorder them.
std::set<std::array<uint32_t, 3>> triangles_of(const Mesh& mesh, const std::vector<uint32_t>& renumbered) {
    std::set<std::array<uint32_t, 3>> triangles;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        std::array<uint32_t, 3> corners{};
        for (size_t c = 0; c < 3; ++c)
            corners[c] = renumbered.empty() ? mesh.indices[i + c] : renumbered[mesh.indices[i + c]];
        std::rotate(corners.begin(), std::min_element(corners.begin(), corners.end()), corners.end());
        triangles.insert(corners);
    }
    return triangles;
}

void expect_same_surface(const Scene& original, const Scene& found) {
    const Mesh &expected = original.meshes.at(0), &mesh = found.meshes.at(0);
    const std::vector<Vec3> start = vertices_at(original, 0), later = vertices_at(original, 0.25);
    const std::vector<Vec3> found_start = vertices_at(found, 0), found_later = vertices_at(found, 0.25);
    std::vector<uint32_t> source_of;
    for (size_t i = 0; i < found_start.size(); ++i) {
        const auto nearest =
            std::ranges::min_element(start, {}, [&](Vec3 point) { return distance(point, found_start[i]); });
        const uint32_t source = source_of.emplace_back(nearest - start.begin());
        // gltfpack keeps 12 bits of a rotation, 8 of a weight, normal or colour, and 12 of a texture coordinate.
        EXPECT_TRUE(near(found_later[i], later[source], 3e-3));
        EXPECT_TRUE(near(normalised(widen(mesh.normals.at(i))), widen(expected.normals[source]), 0.02));
        for (size_t c = 0; c < 4; ++c) EXPECT_NEAR(mesh.colours.at(i)[c], expected.colours[source][c], 0.01);
    }
    EXPECT_EQ(triangles_of(mesh, source_of), triangles_of(expected, {}));
}

TEST(GltfCompression, EveryEncodingKeepsTheSurfaceAndItsMotion) {
    const ImportedGltf original = import_gltf(gltf_data("compressed/original.gltf"));
    for (const std::string name :
         {"quantised", "meshopt_ext", "meshopt_khr", "meshopt_khr_wide", "meshopt_transform", "draco"}) {
        SCOPED_TRACE(name);
        const ImportedGltf found = import_gltf(gltf_data("compressed/" + name + ".glb"));
        EXPECT_TRUE(quiet(found.diagnostics));
        EXPECT_EQ(found.scene().morphs.at(1).name, "reach");
        expect_same_surface(original.scene(), found.scene());
    }
}

TEST(GltfCompression, CodecOneDecodesEveryKindOfChannel) {
    Bytes expected;
    for (uint32_t i = 0; i < 600; ++i) {
        expected = packed<uint32_t>({(i * 3 & 255) | (i >> 4) << 8 | 7 << 16 | (i * i * i & 255) << 24,
                                     (i * 129 & 65535) | (65535 - i * 100) << 16, (i * 37 & 255) << 13 | 0x40000001,
                                     i * i * 2654435761u, (i % 11 == 0 ? 200 : 0) | (i & 1) << 8},
                                    std::move(expected));
    }
    const Bytes stored = gltf_data("compressed/codec_one.bin");
    const gltf::MeshoptLayout layout{"ATTRIBUTES", "", 600, 20};
    EXPECT_EQ(gltf::decode_meshopt(stored, layout), expected);
    for (size_t size = 0; size < stored.size(); size += 7)
        EXPECT_FALSE(gltf::decode_meshopt(ByteSpan(stored).first(size), layout)) << size;
}

TEST(GltfCompression, LayoutsThatTheLibraryAssertsOnAreRefused) {
    const Bytes stored(200, 0xA0);
    const gltf::MeshoptLayout layouts[] = {{"ATTRIBUTES", "", 1, 6}, {"ATTRIBUTES", "", 1, 260},
                                           {"ATTRIBUTES", "", 1, 0}, {"TRIANGLES", "", 4, 2},
                                           {"TRIANGLES", "", 3, 1},  {"INDICES", "", 3, 3}};
    for (const gltf::MeshoptLayout& layout : layouts) EXPECT_FALSE(gltf::decode_meshopt(stored, layout));
    for (const char* filter : {"OCTAHEDRAL", "QUATERNION", "COLOR"}) {
        EXPECT_FALSE(gltf::decode_meshopt(gltf_data("compressed/codec_one.bin"), {"ATTRIBUTES", filter, 600, 20}));
    }
}

}  // namespace
}  // namespace rigbake::test
