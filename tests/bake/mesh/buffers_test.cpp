// What goes into a mesh's buffers: formats, welding, order, draws, and what is carried through.
#include <algorithm>
#include <set>

#include "formats/base/codes/input.h"
#include "formats/base/codes/mesh.h"
#include "tests/bake/mesh/rigs.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"

namespace rigbake::test {
namespace {

// Any size, unit and place, with scaled and mirrored joints, wide turns and a morph that is driven past 1.
Scene random_deforming_tube(Random& random) {
    const double size = std::pow(10, random.uniform(-2, 2));
    Scene rig = tube_rig(
        {.joints = 2 + random.below(4), .rings = 7, .sides = 5, .bone = size, .radius = size / 3, .spread = 2});
    rig.nodes[0].rest.scale = Vec3{random.below(2) ? 1.0 : -1.0, 1, 1} * std::pow(10, random.uniform(-2, 0.5));
    rig.morphs = {{"bulge", 0}};
    rig.meshes[0].targets = {{0, {3, 17, 18}, {narrow(random.point(size)), narrow(random.point(size)), {}}}};
    Clip clip{.name = "wild", .duration = 1};
    for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
        const Vec3 axis = normalised(random.point());
        clip.tracks.push_back(turning_clip("", joint, axis, random.uniform(0, 175)).tracks[0]);
    }
    clip.tracks.push_back({1, Property::kScale, Interpolation::kLinear, {0, 1}, {1, 1, 1, random.uniform(0, 4), 1, 2}});
    clip.tracks.push_back({0, Property::kWeight, Interpolation::kCubic, {0, 1}, {0, 0, 12, -12, 1, 0}});
    rig.clips = {clip};
    number_vertices(rig);
    return rig;
}

// Each primitive as source vertices, turned so that the least comes first, which keeps its winding.
std::multiset<std::vector<uint32_t>> primitives_of(std::span<const uint32_t> indices, std::span<const uint32_t> sources,
                                                   size_t corners = 3) {
    std::multiset<std::vector<uint32_t>> all;
    for (size_t i = 0; i < indices.size(); i += corners) {
        std::vector<uint32_t> one;
        for (const uint32_t index : indices.subspan(i, corners))
            one.push_back(sources.empty() ? index : sources[index]);
        std::rotate(one.begin(), std::min_element(one.begin(), one.end()), one.end());
        all.insert(one);
    }
    return all;
}

// Vertices transformed for each triangle, with a first-in first-out cache of 16.
double cache_misses_a_triangle(const std::vector<uint32_t>& indices) {
    std::vector<uint32_t> loaded;
    for (const uint32_t index : indices) {
        const auto oldest = loaded.end() - std::min<ptrdiff_t>(16, std::ssize(loaded));
        if (std::find(oldest, loaded.end(), index) == loaded.end()) loaded.push_back(index);
    }
    return 3.0 * static_cast<double>(loaded.size()) / static_cast<double>(indices.size());
}

TEST(MeshQuantising, HoldsTheToleranceAtAnyTimeWithTheNarrowestFormatsThatDo) {
    Random random(5);
    std::set<rbk_format> positions, weights;
    for (int trial = 0; trial < 120; ++trial) {
        const Scene rig = random_deforming_tube(random);
        const BakedRig baked(rig);
        const double promised = baked.info().quantisation_error;
        ASSERT_LE(promised, 0.0005f) << trial;
        // What skinning in float32 adds, whatever is stored.
        const double rounding = 6e-6 * rig.nodes[1].rest.translation.y * rig.nodes[0].rest.scale.y * rig.nodes.size();
        for (int i = 0; i < 8; ++i) {
            const Pose pose = evaluate_clip(rig, rig.clips[0], random.uniform());
            ASSERT_LE(largest(baked.errors(pose)), promised + rounding) << trial;
        }
        positions.insert(baked.format(RBK_POSITION));
        weights.insert(baked.format(RBK_WEIGHTS));
    }
    EXPECT_EQ(positions, (std::set<rbk_format>{RBK_FORMAT_UNORM16, RBK_FORMAT_FLOAT32}));
    EXPECT_EQ(weights, (std::set<rbk_format>{RBK_FORMAT_UNORM8, RBK_FORMAT_UNORM16, RBK_FORMAT_FLOAT32}));
}

TEST(MeshQuantising, SaysWhenEvenFloatsMissTheTolerance) {
    const BakedRig baked(tube_rig({.rings = 12, .bone = 1e6, .radius = 1e5}));
    EXPECT_TRUE(raised(baked.diagnostics, codes::kMeshToleranceMissed, {"Tube", "--mesh-tolerance"}));
    EXPECT_GT(baked.info().quantisation_error, 0.0005);
}

TEST(MeshQuantising, RealRigsShrinkBelowTheTarget) {
    std::vector<std::string> paths{source_path("samples/character.glb")};
    for (const std::string name : {"Knight", "horse", "kaiju", "dragon", "spider", "RobotExpressive", "human-female"}) {
        if (const std::string path = corpus_path("corpus/gltf/" + name + ".glb"); !path.empty()) paths.push_back(path);
    }
    for (const std::string& path : paths) {
        Diagnostics ignored;
        const BakedRig baked(load_rig(path, ignored));
        double stored = 0, source = 0;
        for (uint32_t i = 0; i < rbk_count(&baked.asset, RBK_MESH); ++i) {
            const rbk_mesh_info info = baked.info(i);
            stored += info.vertex_byte_count + info.index_count * info.index_size;
            source += static_cast<double>(info.source_byte_count);
        }
        EXPECT_LE(stored / source, 0.65) << path;
    }
}

TEST(MeshBuffers, CountsTheSourcesBytes) {
    // 72 vertices of a position, a normal, a tangent and two influences; 128 triangles.
    EXPECT_EQ(BakedRig(tube_rig({})).info().source_byte_count, 72u * (12 + 12 + 16 + 2 * 5) + 128 * 3 * 2);
}

TEST(MeshBuffers, CarriesEveryAttribute) {
    Scene rig = tube_rig({});
    number_vertices(rig);
    Mesh& mesh = rig.meshes[0];
    mesh.uv_sets.resize(3);
    Random random(2);
    const auto any = [&](double low = 0, double high = 1) { return narrow(random.uniform(low, high)); };
    for (Vec3f& normal : mesh.normals) {
        normal = narrow(random.point(3));
        mesh.uv_sets[1].push_back({any(), any()});
        mesh.uv_sets[2].push_back({any(-1.5, 2), any(5, 6)});
        mesh.colours.push_back({any(), any(), any(), any()});
    }
    const BakedRig baked(rig);
    EXPECT_EQ(baked.format(RBK_UV), RBK_FORMAT_FLOAT32);
    EXPECT_EQ(baked.format(RBK_UV + 2), RBK_FORMAT_UNORM16);
    const std::vector<uint32_t> sources = baked.source_vertices();
    for (size_t i = 0; i < sources.size(); ++i) {
        const uint32_t source = sources[i];
        for (size_t c = 0; c < 4; ++c) {
            EXPECT_NEAR(baked.read(RBK_NORMAL, i)[c], c < 3 ? normalised(widen(mesh.normals[source]))[c] : 0, 0.00394);
            EXPECT_NEAR(baked.read(RBK_TANGENT, i)[c], mesh.tangents[source][c], 0.00394);
            EXPECT_NEAR(baked.read(RBK_COLOUR, i)[c], mesh.colours[source][c], 8e-6);
            EXPECT_NEAR(baked.read(RBK_UV + 1, i)[c], c < 2 ? mesh.uv_sets[1][source][c] : 0, 8e-6);
            EXPECT_NEAR(baked.read(RBK_UV + 2, i)[c], c < 2 ? mesh.uv_sets[2][source][c] : 0, 1.0 / 4096 / 8);
        }
    }
    mesh.colours.assign(mesh.colours.size(), {0.2f, 0, 1, 1});
    EXPECT_EQ(BakedRig(rig).format(RBK_COLOUR), RBK_FORMAT_UNORM8);
    mesh.colours[5][0] = 7;
    EXPECT_EQ(BakedRig(rig).format(RBK_COLOUR), RBK_FORMAT_FLOAT32);
}

TEST(MeshBuffers, WeldsOnlyVerticesThatAreAlikeInEveryWay) {
    Scene rig = tube_rig({});
    rig.morphs = {{"a", 0}, {"b", 0}};
    Mesh& mesh = rig.meshes[0];
    mesh = {.skin = 0, .topology = Topology::kPoints, .indices = {0, 1, 2, 3, 4, 5, 6}, .influences_per_vertex = 1};
    mesh.positions.assign(7, {1, 2, 3});
    mesh.influences.assign(7, {0, 1});
    // 0 and 1 are alike; 2 has another joint; 3 and 4 are morphed alike; 5 differs in a second morph; 6 in its offset.
    mesh.influences[2].joint = 1;
    mesh.targets = {{0, {3, 4, 5, 6}, {{1, 0, 0}, {1, 0, 0}, {1, 0, 0}, {0, 1, 0}}}, {1, {5}, {{1, 0, 0}}}};
    const BakedRig baked(rig);
    EXPECT_EQ(baked.info().vertex_count, 5u);
    EXPECT_EQ(baked.indices(), (std::vector<uint32_t>{0, 0, 1, 2, 2, 3, 4}));
}

TEST(MeshBuffers, OrdersShuffledTrianglesForTheVertexCache) {
    Scene rig = tube_rig({.joints = 4, .rings = 30, .sides = 30, .spread = 1.5});
    number_vertices(rig);
    std::vector<uint32_t>& indices = rig.meshes[0].indices;
    Random random(9);
    for (size_t i = indices.size() / 3; i-- > 1;) {
        if (const size_t other = random.below(i + 1); other != i)
            std::swap_ranges(&indices[3 * i], &indices[3 * i] + 3, &indices[3 * other]);
    }
    const BakedRig baked(rig);
    EXPECT_GT(cache_misses_a_triangle(indices), 2.5);
    EXPECT_LT(cache_misses_a_triangle(baked.indices()), 0.8);
    EXPECT_EQ(primitives_of(baked.indices(), baked.source_vertices()), primitives_of(indices, {}));
}

TEST(MeshBuffers, KeepsLinesPointsAndVerticesThatNoIndexNames) {
    for (const auto& [topology, corners] :
         {std::pair(Topology::kTriangles, 3u), {Topology::kLines, 2u}, {Topology::kPoints, 1u}}) {
        for (const size_t index_count : {0, 6}) {
            Scene rig = tube_rig({.joints = 20, .rings = 21});
            number_vertices(rig);
            rig.meshes[0].topology = topology;
            rig.meshes[0].indices.resize(index_count);
            const BakedRig baked(rig, {.palette_size = 12, .levels = {{0.01}}});
            const std::vector<uint32_t> sources = baked.source_vertices();
            EXPECT_EQ(std::set(sources.begin(), sources.end()).size(), 168u);
            EXPECT_EQ(baked.info().topology, 3 - corners);
            EXPECT_EQ(primitives_of(baked.indices(), sources, corners),
                      primitives_of(rig.meshes[0].indices, {}, corners));
            EXPECT_LE(largest(baked.errors(rest_pose(rig))), 0.0005);
        }
    }
}

TEST(MeshBuffers, ShortIndicesStopBeforeTheRestartIndex) {
    for (const uint32_t count : {0xFFFFu, 0x10000u}) {
        Scene rig{.nodes = {{"cloud"}}, .meshes = {{.topology = Topology::kPoints, .indices = {count - 1}}}};
        for (uint32_t i = 0; i < count; ++i)
            rig.meshes[0].positions.push_back(narrow(Vec3{i % 256 * 0.01, (i >> 8) * 0.01, 0}));
        EXPECT_EQ(BakedRig(rig).info().index_size, count == 0xFFFF ? 2u : 4u);
    }
}

TEST(MeshDraws, FitThePaletteAndRepeatFewVertices) {
    Scene rig = tube_rig({.joints = 300, .rings = 601, .sides = 4, .bone = 0.01, .radius = 0.01, .spread = 1.5});
    rig.morphs = {{"swell", 0, 0.5}};
    MorphTarget& target = rig.meshes[0].targets.emplace_back();
    for (uint32_t i = 0; i < 2404; i += 3) target.vertices.push_back(i), target.positions.push_back({0.01f, 0, 0});
    number_vertices(rig);
    Random random(4);
    for (const auto& [size, draw_count] : {std::pair(256u, 2u), {64u, 5u}}) {
        const BakedRig baked(rig, {.palette_size = size});
        EXPECT_EQ(baked.info().draw_count, draw_count);
        // Each cut needs one ring again, and may run between two.
        EXPECT_LE(baked.info().vertex_count, 2404 + 8 * (draw_count - 1));
        for (const rbk_draw& draw : baked.draws()) EXPECT_LE(draw.matrix_count, size);
        EXPECT_EQ(primitives_of(baked.indices(), baked.source_vertices()), primitives_of(rig.meshes[0].indices, {}));
        const Pose pose = random_bends(rig, random, 20);
        EXPECT_LE(largest(baked.errors(pose)), 0.0005);
    }
}

TEST(MeshBuffers, BytesDoNotDependOnTheOrderOfTasks) {
    Diagnostics ignored;
    const Scene rig = load_rig(source_path("tests/data/cases/six_influences.gltf"), ignored);
    Context backwards;
    backwards.parallel_for = [](size_t count, const std::function<void(size_t)>& task) {
        while (count > 0) task(--count);
    };
    const MeshSettings settings{.levels = {{0.01}, {0.2}}};
    EXPECT_EQ(BakedRig(rig, settings).bytes, BakedRig(rig, settings, backwards).bytes);
}

TEST(MeshBuffers, OddMeshesAreReportedAndDoNotStopTheBake) {
    Scene rig = tube_rig({});
    rig.meshes[0].uv_sets.assign(9, std::vector<std::array<float, 2>>(72));
    rig.meshes[0].normals[0] = {};
    rig.meshes.insert(rig.meshes.begin(), {.name = "Nothing"});
    rig.materials = {{.name = "Far", .normal_texture = {.image = 0, .uv_set = 8}}};
    rig.images = {{.name = "bumps"}};
    rig.skins[0].inverse_bind[1] = {{}, {}, {}, {}};
    const BakedRig baked(rig, {.levels = {{0.01}}});
    EXPECT_FALSE(baked.diagnostics.failed());
    EXPECT_TRUE(raised(baked.diagnostics, codes::kEmptyMesh, {"Nothing"}));
    EXPECT_TRUE(raised(baked.diagnostics, codes::kUnsupportedFeature, {"Tube", "9 UV sets"}));
    EXPECT_TRUE(raised(baked.diagnostics, codes::kUnsupportedFeature, {"Far", "UV set 8"}));
    ASSERT_EQ(rbk_count(&baked.asset, RBK_MESH), 1u);
    for (const rbk_vertex& vertex : baked.skin(rest_pose(rig), Skinning::kDual))
        EXPECT_TRUE(is_finite(position_of(vertex)));
}

TEST(MeshMaterials, AreCarriedWithTheirImagesOrTheirPaths) {
    Scene rig = tube_rig({});
    rig.images = {{"skin", "image/png", "maps/skin.png", {1, 2, 3}}, {"packed", "image/jpeg", "", {4, 5}}};
    rig.materials = {{},
                     {.name = "Cloth",
                      .base_colour = {0.1f, 0.2f, 0.3f, 0.4f},
                      .emissive = {1, 2, 3},
                      .metallic = 0.25f,
                      .roughness = 0.75f,
                      .alpha_mode = AlphaMode::kBlend,
                      .unlit = true,
                      .occlusion_texture = {.image = 1, .uv_set = 1, .wrap_v = Wrap::kMirror, .scale = {2, 3}}}};
    rig.meshes[0].material = 1;
    for (const bool embed : {true, false}) {
        const BakedRig baked(rig, {.embed_textures = embed});
        rbk_material material{sizeof(material)};
        ASSERT_EQ(rbk_material_describe(&baked.asset, baked.info().material, &material), RBK_OK);
        EXPECT_STREQ(rbk_name(&baked.asset, RBK_MATERIAL, 1), "Cloth");
        EXPECT_EQ((std::array{material.base_colour[3], material.emissive[2], material.metallic, material.roughness,
                              material.occlusion_texture.scale[1]}),
                  (std::array{0.4f, 3.0f, 0.25f, 0.75f, 3.0f}));
        EXPECT_EQ((std::array{material.flags, material.alpha_mode, material.normal_texture.image,
                              material.occlusion_texture.image, material.occlusion_texture.address[1]}),
                  (std::array<uint32_t, 5>{RBK_MATERIAL_UNLIT, RBK_ALPHA_BLEND, RBK_NONE, 1, RBK_ADDRESS_MIRROR}));
        for (const uint32_t index : {0, 1}) {
            rbk_image image{sizeof(image)};
            ASSERT_EQ(rbk_image_describe(&baked.asset, index, &image), RBK_OK);
            const auto* bytes = static_cast<const uint8_t*>(image.bytes);
            EXPECT_EQ(Bytes(bytes, bytes + image.byte_count), embed || index == 1 ? rig.images[index].bytes : Bytes{});
            EXPECT_EQ(image.reference, rig.images[index].reference);
            EXPECT_EQ(image.mime_type, rig.images[index].mime_type);
        }
        EXPECT_TRUE(embed ? quiet(baked.diagnostics) : raised(baked.diagnostics, codes::kTextureEmbedded, {"packed"}));
    }
}

}  // namespace
}  // namespace rigbake::test
