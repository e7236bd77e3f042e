#include "formats/rbk/convert.h"
#include "tests/bake/mesh/rigs.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

// A tube without its skin, on a node of its own for each scale.
Scene placed_tubes(const std::vector<Vec3>& scales, const Tube& tube = {}) {
    Mesh mesh = tube_rig(tube).meshes[0];
    mesh.name = "tube", mesh.skin = kNone, mesh.influences_per_vertex = 0, mesh.influences = {};
    Scene scene;
    for (const Vec3 scale : scales) {
        mesh.node = static_cast<uint32_t>(scene.nodes.size());
        scene.nodes.push_back({"prop" + std::to_string(mesh.node), kNone, {{3.0 * mesh.node, 0, 0}, {}, scale}});
        scene.meshes.push_back(mesh);
    }
    return scene;
}

TEST(Instances, AFurtherPlacementCostsAFewBytesAndPlaysWhereItStands) {
    const BakedRig one(placed_tubes({{1, 1, 1}})), many(placed_tubes(std::vector<Vec3>(50, {1, 1, 1})));
    EXPECT_LT(many.bytes.size(), one.bytes.size() + 49 * 110);
    ASSERT_EQ(rbk_count(&many.asset, RBK_MESH), 50u);
    EXPECT_EQ(many.info(49).original, 0u);
    EXPECT_EQ(many.info(49).joint, 49u);
    EXPECT_EQ(many.info(49).vertex_bytes, many.info(0).vertex_bytes);
    for (const Skinning method : {Skinning::kLinear, Skinning::kDual}) {
        EXPECT_TRUE(near(position_of(many.skin(rest_pose(many.rig), method, 49)[5]),
                         position_of(one.skin(rest_pose(one.rig))[5]) + Vec3{147, 0, 0}, 1e-4));
    }
    rbk_level level{sizeof(level)};
    rbk_level_describe(&many.asset, 0, &level);
    EXPECT_EQ(level.joint_count, 50u);
}

TEST(Instances, TheLargestPlacementSetsThePrecision) {
    Scene scene = placed_tubes({{1, 1, 1}, {1, 300, 1}, {2, 2, 2}}, {.rings = 8});
    number_vertices(scene);
    const BakedRig baked(scene);
    for (uint32_t mesh = 0; mesh < 3; ++mesh) {
        EXPECT_EQ(baked.info(mesh).original, 0u);
        EXPECT_LE(largest(baked.errors(rest_pose(baked.rig), mesh)), 0.0005);
    }
}

TEST(Instances, EachKeepsItsOwnSkinAndMorphs) {
    Scene scene = tube_rig({});
    scene.morphs = {{"a", 0}, {"b", 2}};
    scene.meshes[0].targets = {{0, {3}, {{0, 0, 1}}}};
    scene.nodes.push_back({"k0", kNone, {{5, 0, 0}}});
    scene.nodes.push_back({"k1", static_cast<uint32_t>(scene.nodes.size() - 1), scene.nodes[1].rest});
    const auto last = static_cast<uint32_t>(scene.nodes.size() - 1);
    scene.skins.push_back({"second", {last - 1, last}, scene.skins[0].inverse_bind});
    Mesh& second = scene.meshes.emplace_back(Mesh(scene.meshes[0]));
    second.skin = second.targets[0].morph = 1;
    number_vertices(scene);
    const BakedRig baked(scene);
    EXPECT_EQ(baked.info(1).original, 0u);
    Random random(1);
    Pose pose = random_bends(baked.rig, random, 40);
    pose.weights = {0, 1};
    EXPECT_LE(largest(baked.errors(pose, 0)), 0.0005);
    EXPECT_LE(largest(baked.errors(pose, 1)), 0.0005);
}

TEST(Instances, AreFoundByTheirNodeOrTheirMesh) {
    const BakedRig baked(placed_tubes(std::vector<Vec3>(3, {1, 1, 1})));
    EXPECT_EQ(rbk_mesh_find(&baked.asset, "prop2", 0), 2u);
    EXPECT_EQ(rbk_mesh_find(&baked.asset, "tube", 1), 1u);
    EXPECT_EQ(rbk_mesh_find(&baked.asset, "prop0", 1), RBK_NONE);
}

TEST(Instances, TheWindingTellsWhichSideOfAMirroredMeshIsItsFront) {
    const BakedRig baked(placed_tubes({{1, 1, 1}, {-1, 1, 1}, {-1, -2, 1}, {-1, -1, -1}}));
    std::vector<rbk_matrix> model;
    for (const Node& node : baked.rig.nodes) model.push_back(to_runtime(to_affine(node.rest)));
    const auto facing = [&](uint32_t index) {
        const std::vector<rbk_vertex> v = baked.skin(rest_pose(baked.rig), Skinning::kLinear, index);
        const std::vector<uint32_t> i = baked.indices(index);
        const Vec3 a = position_of(v[i[0]]);
        return dot(cross(position_of(v[i[1]]) - a, position_of(v[i[2]]) - a), normal_of(v[i[0]])) > 0;
    };
    for (uint32_t index = 0; index < 4; ++index) {
        const rbk_mesh mesh = baked.mesh(index);
        EXPECT_EQ(rbk_mesh_winding(&mesh, model.data(), 4), index % 2);
        EXPECT_EQ(facing(index) == facing(0), index % 2 == 0);
    }
}

}  // namespace
}  // namespace rigbake::test
