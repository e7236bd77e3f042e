// Levels of detail, and the searches that measure them.
#include <algorithm>

#include "bake/geometry/surface.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/mesh.h"
#include "formats/base/fields.h"
#include "formats/rbk/convert.h"
#include "tests/bake/mesh/rigs.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

double nearest_by_every_triangle(Vec3 point, std::span<const uint32_t> indices, std::span<const Vec3> points) {
    double nearest = HUGE_VAL;
    for (size_t i = 0; i < indices.size(); i += 3) {
        nearest = std::min(nearest, squared_distance_to_triangle(point, points[indices[i]], points[indices[i + 1]],
                                                                 points[indices[i + 2]]));
    }
    return std::sqrt(nearest);
}

// The furthest that a source vertex lies from the level's surface.
double level_gap(const BakedRig& baked, uint32_t level, const Pose& pose) {
    std::vector<Vec3> points;
    for (const rbk_vertex& vertex : baked.skin(pose, Skinning::kLinear, 0, level))
        points.push_back(position_of(vertex));
    const std::vector<uint32_t> indices = baked.indices(0, level);
    double worst = 0;
    for (const Vec3 point :
         deform_mesh(baked.rig, baked.rig.meshes[0], model_pose(baked.rig, pose.joints), pose.weights)) {
        worst = std::max(worst, nearest_by_every_triangle(point, indices, points));
    }
    return worst;
}

rbk_level level_of(const BakedRig& baked, uint32_t index) {
    rbk_level level{sizeof(level)};
    EXPECT_EQ(rbk_level_describe(&baked.asset, index, &level), RBK_OK);
    return level;
}

TEST(MeshSurface, DistancesToATriangle) {
    const auto to = [](Vec3 point, Vec3 c = {0, 2, 0}) {
        return squared_distance_to_triangle(point, {}, {2, 0, 0}, c);
    };
    EXPECT_DOUBLE_EQ(to({0.5, 0.5, -3}), 9);
    EXPECT_DOUBLE_EQ(to({2, 2, 1}), 3);
    EXPECT_DOUBLE_EQ(to({-3, -4, 0}), 25);
    EXPECT_DOUBLE_EQ(to({5, 0, 4}), 25);
    EXPECT_DOUBLE_EQ(to({3, 2, 0}, {4, 0, 0}), 4);
    EXPECT_DOUBLE_EQ(squared_distance_to_triangle({1, 2, 2}, {}, {}, {}), 9);
}

TEST(MeshSurface, TheTreeFindsTheNearestTriangleInEachPose) {
    const Scene rig = tube_rig({.joints = 4, .rings = 15});
    const Mesh& mesh = rig.meshes[0];
    const std::vector<Vec3> rest = deform_mesh(rig, mesh, model_pose(rig, rest_pose(rig).joints), {});
    PosedSurface surface(mesh.indices, rest);
    Random random(1);
    for (int pose = 0; pose < 5; ++pose) {
        const std::vector<Vec3> points =
            deform_mesh(rig, mesh, model_pose(rig, random_bends(rig, random, 120).joints), {});
        surface.pose(points);
        for (uint32_t i = 0, guess = 0; i < 40; ++i) {
            const Vec3 point = random.point(1.5);
            ASSERT_DOUBLE_EQ(surface.distance(point, 0, guess), nearest_by_every_triangle(point, mesh.indices, points));
        }
    }
}

// At rest the arm is a straight tube, which two rings would describe exactly.
TEST(MeshLevels, AnElbowSurvives) {
    Scene rig = tube_rig({.rings = 41, .sides = 12, .radius = 0.05});
    rig.clips = {turning_clip("bend", 1, {1, 0, 0}, 110)};
    const std::vector<double> limits{0.003, 0.02};
    const BakedRig baked(rig, {.levels = {{limits[0]}, {limits[1]}}});
    ASSERT_EQ(rbk_level_count(&baked.asset), 3u);
    EXPECT_EQ(level_of(baked, 0).error, 0);
    for (uint32_t level = 1; level <= 2; ++level) {
        const double reported = level_of(baked, level).error;
        EXPECT_LE(reported, limits[level - 1]);
        EXPECT_LT(baked.indices(0, level).size(), 0.6 * baked.indices(0, level - 1).size());
        EXPECT_LT(baked.draws(0, level)[0].vertex_count, baked.draws(0, level - 1)[0].vertex_count);
        double worst = 0;
        for (const double seconds : {0.37, 0.81, 1.0}) {
            worst = std::max(worst, level_gap(baked, level, evaluate_clip(rig, rig.clips[0], seconds)));
        }
        EXPECT_LE(worst, reported + 0.0005);
        EXPECT_GT(worst, reported / 3);
    }
}

TEST(MeshLevels, ACountOfTrianglesIsForAllMeshesTogetherAndItsErrorIsMeasured) {
    Scene rig = tube_rig({.rings = 31, .sides = 10, .radius = 0.05});
    rig.clips = {turning_clip("bend", 1, {1, 0, 0}, 110)};
    rig.meshes.push_back(tube_rig({.rings = 11, .sides = 10, .radius = 0.2}).meshes[0]);
    const BakedRig baked(rig, {.levels = {{.triangles = 400}, {.triangles = 150}}});
    EXPECT_TRUE(quiet(baked.diagnostics));
    for (const auto& [level, wanted] : {std::pair(1u, 400u), {2u, 150u}}) {
        const size_t count = (baked.indices(0, level).size() + baked.indices(1, level).size()) / 3;
        EXPECT_LE(count, wanted);
        EXPECT_GT(count, 0.85 * wanted);
        EXPECT_LE(level_gap(baked, level, evaluate_clip(rig, rig.clips[0], 1)), level_of(baked, level).error + 0.0005);
    }
    EXPECT_LT(level_of(baked, 1).error, level_of(baked, 2).error);
}

TEST(MeshLevels, ASimplifiedBaseMeshLeavesTheOtherVerticesOut) {
    Scene rig = tube_rig({.rings = 31, .sides = 10, .radius = 0.05});
    rig.clips = {turning_clip("bend", 1, {1, 0, 0}, 110)};
    rig.morphs = {{"bulge", 0}};
    rig.meshes[0].targets = {{0, {80}, {{0.05f, 0, 0}}}};
    const BakedRig baked(rig, {.base = LevelGoal{0.004}, .levels = {{0.03}}});
    EXPECT_TRUE(quiet(baked.diagnostics));
    ASSERT_EQ(rbk_level_count(&baked.asset), 2u);
    EXPECT_LT(baked.info().vertex_count, 310u * 2 / 3);
    Pose pose = evaluate_clip(rig, rig.clips[0], 1);
    EXPECT_GT(level_gap(baked, 0, pose), 0.001);
    for (const auto& [level, limit] : {std::pair(0u, 0.004f), {1u, 0.03f}}) {
        EXPECT_LE(level_of(baked, level).error, limit);
        EXPECT_LE(level_gap(baked, level, pose), level_of(baked, level).error + 0.0005);
    }
    EXPECT_LE(level_gap(baked, 0, {rest_pose(rig).joints, {1}}), 0.0045);
    EXPECT_TRUE(raised(BakedRig(rig, {.base = LevelGoal{0.03}, .levels = {{0.001}}}).diagnostics, codes::kLevelMissed,
                       {"base mesh"}));
}

TEST(MeshLevels, ABulgeThatOnlyAMorphMakesSurvives) {
    Scene rig = tube_rig({.joints = 1, .rings = 21});
    rig.morphs = {{"bulge", 0}};
    rig.meshes[0].targets = {{0, {80}, {{0.05f, 0, 0}}}};
    const BakedRig baked(rig, {.levels = {{0.005}}});
    EXPECT_LT(baked.indices(0, 1).size(), baked.indices().size() / 2);
    EXPECT_LE(level_gap(baked, 1, {rest_pose(rig).joints, {1}}), 0.0055);
}

// Every triangle has vertices of its own, with its own normal and, on request, its own UVs.
Scene faceted_tube(bool with_uvs) {
    Scene rig = tube_rig({.joints = 1, .rings = 15});
    const Mesh smooth = rig.meshes[0];
    Mesh& mesh = rig.meshes[0] = {.skin = 0, .uv_sets = {{}}, .influences_per_vertex = 1};
    for (uint32_t i = 0; i < smooth.indices.size(); ++i) {
        const auto corner = [&](uint32_t k) { return widen(smooth.positions[smooth.indices[i / 3 * 3 + k]]); };
        mesh.indices.push_back(i);
        mesh.positions.push_back(narrow(corner(i % 3)));
        mesh.normals.push_back(narrow(normalised(cross(corner(1) - corner(0), corner(2) - corner(0)))));
        mesh.influences.push_back({0, 1});
        if (with_uvs) mesh.uv_sets[0].push_back({narrow(i / 1000.0), 0});
    }
    return rig;
}

TEST(MeshLevels, FacetsAreSimplifiedAndKeepTheirShading) {
    const BakedRig baked(faceted_tube(false), {.levels = {{0.001}}});
    const std::vector<uint32_t> indices = baked.indices(0, 1);
    EXPECT_LT(indices.size(), baked.indices().size() / 4);
    const std::vector<rbk_vertex> vertices = baked.skin(rest_pose(baked.rig));
    for (size_t i = 0; i < indices.size(); ++i) {
        const auto corner = [&](size_t k) { return position_of(vertices[indices[i / 3 * 3 + k]]); };
        EXPECT_TRUE(near(normal_of(vertices[indices[i]]),
                         normalised(cross(corner(1) - corner(0), corner(2) - corner(0))), 0.01));
    }
}

TEST(MeshLevels, UvSeamsAreCrossedOnlyOnRequest) {
    const BakedRig kept(faceted_tube(true), {.levels = {{0.001}}});
    EXPECT_EQ(kept.indices(0, 1), kept.indices());
    EXPECT_EQ(kept.info().index_count, kept.indices().size());
    EXPECT_TRUE(raised(kept.diagnostics, codes::kLevelsGainLittle, {"100%", "--no-keep-uv-seams"}));
    EXPECT_TRUE(raised(BakedRig(faceted_tube(true), {.base = LevelGoal{.triangles = 50}}).diagnostics,
                       codes::kLevelMissed, {"50 triangles", "keep 224", "--no-keep-uv-seams"}));
    const BakedRig crossed(faceted_tube(true), {.levels = {{0.001}}, .keep_uv_seams = false});
    EXPECT_LT(crossed.indices(0, 1).size(), crossed.indices().size() / 4);
    EXPECT_FALSE(crossed.diagnostics.has(codes::kLevelsGainLittle));
}

TEST(MeshLevels, DrawsStayJoinedAlongTheirBorders) {
    Scene rig = tube_rig({.joints = 20, .rings = 81, .bone = 0.1});
    number_vertices(rig);
    const BakedRig baked(rig, {.palette_size = 12, .levels = {{0.03}}});
    ASSERT_GT(baked.info().draw_count, 1u);
    const std::vector<uint32_t> sources = baked.source_vertices(), indices = baked.indices(0, 1);
    EXPECT_LT(indices.size(), baked.indices().size() / 2);
    // Every edge is crossed once each way, except at the tube's two open ends.
    std::vector<std::pair<uint32_t, uint32_t>> edges;
    for (size_t i = 0; i < indices.size(); ++i)
        edges.emplace_back(sources[indices[i]], sources[indices[i / 3 * 3 + (i + 1) % 3]]);
    for (const auto& [a, b] : edges) {
        const bool at_an_end = std::max(a, b) < 8 || std::min(a, b) >= 80 * 8;
        EXPECT_TRUE(at_an_end || std::count(edges.begin(), edges.end(), std::pair(b, a)) > 0) << a << " " << b;
    }
}

// The last of three joints is a fingertip: it moves only the last ring, which is 1 cm from it and 1 cm wide.
TEST(MeshLevels, DistantLevelsNeedFewerJoints) {
    Scene rig = tube_rig({.joints = 3, .rings = 13, .radius = 0.01});
    rig.nodes[2].rest.translation.y = 0.99;
    rig.skins[0].inverse_bind[2].origin.y = -1.49;
    for (size_t i = 0; i < 192; ++i)
        rig.meshes[0].influences[i].joint = std::min(rig.meshes[0].influences[i].joint, 1u);
    rig.nodes.push_back({"socket", 0});
    rig.clips = {turning_clip("curl", 2, {1, 0, 0}, 60)};
    const BakedRig baked(rig, {.levels = {{0.002}, {0.03}}});
    EXPECT_EQ(
        (std::array{level_of(baked, 0).joint_count, level_of(baked, 1).joint_count, level_of(baked, 2).joint_count}),
        (std::array{3u, 3u, 2u}));
    EXPECT_LE(level_gap(baked, 2, evaluate_clip(rig, rig.clips[0], 1)), level_of(baked, 2).error + 0.0005);
    EXPECT_EQ(level_of(BakedRig(rig, {.levels = {{0.03}}, .prune = {false, {"j2", "socket"}}}), 1).joint_count, 4u);

    Random random(2);
    const Pose pose = random_bends(rig, random, 90);
    std::vector<rbk_transform> local;
    for (const Transform& joint : pose.joints) local.push_back(to_runtime(joint));
    std::vector<rbk_matrix> model(4);
    ASSERT_EQ(rbk_level_local_to_model(&baked.asset, 2, local.data(), model.data(), 4), RBK_OK);
    EXPECT_TRUE(near(transform_point(from_runtime(model[1]), {1, 2, 3}),
                     transform_point(model_pose(rig, pose.joints)[1], {1, 2, 3}), 1e-5));
    EXPECT_EQ(from_runtime(model[2]), from_runtime(rbk_matrix{}));
}

TEST(MeshLevels, TheSettingTakesGrowingLengths) {
    const std::string file = "recipe.json";
    MeshSettings settings;
    Diagnostics diagnostics;
    const auto read = [&](const Value& levels) {
        return read_fields(Value::object({{"levels", levels}}), {file, "", diagnostics}, settings);
    };
    for (const Value& levels : {Value("2mm, 0.5"), Value::array({"2mm", 0.5})}) {
        EXPECT_TRUE(read(levels));
        EXPECT_EQ(settings.levels, (std::vector<LevelGoal>{{0.002}, {0.5}}));
    }
    EXPECT_TRUE(read(0.25));
    EXPECT_TRUE(read("900 Tris,80tris"));
    EXPECT_EQ(settings.levels, (std::vector<LevelGoal>{{0, 900}, {0, 80}}));
    for (const char* levels : {"1cm,1mm", "0", "1mm,", "far", "1,2,3,4,5,6,7,8,9", "5tris,9tris", "1mm,5tris",
                               "5tris,1mm", "0tris", "1.5tris"})
        EXPECT_FALSE(read(levels)) << levels;
    EXPECT_TRUE(raised(diagnostics, codes::kBadValue, {"levels", "grow"}));
}

}  // namespace
}  // namespace rigbake::test
