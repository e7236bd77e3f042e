// Repairing weights, rounding them, and dropping joints.
#include <algorithm>
#include <set>

#include "bake/mesh/quantise.h"
#include "bake/rig/prune.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/mesh.h"
#include "tests/bake/mesh/rigs.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"

namespace rigbake::test {
namespace {

Scene numbered_case(const std::string& name) {
    Diagnostics ignored;
    Scene rig = load_rig(source_path("tests/data/cases/" + name), ignored);
    number_vertices(rig);
    return rig;
}

// The furthest that a baked case strays from `truth`, at full weight.
double furthest_from(const BakedRig& baked, const Scene& truth) {
    const std::vector<uint32_t> sources = baked.source_vertices();
    double worst = 0;
    for (const double seconds : key_times(truth.clips[0])) {
        const Pose pose = evaluate_clip(truth, truth.clips[0], seconds);
        const std::vector<Vec3> expected = deform_mesh(truth, truth.meshes[0], model_pose(truth, pose.joints), {});
        const std::vector<rbk_vertex> found = baked.skin(evaluate_clip(baked.rig, baked.rig.clips[0], seconds));
        for (size_t i = 0; i < found.size(); ++i)
            worst = std::max(worst, distance(position_of(found[i]), expected[sources[i]]));
    }
    return worst;
}

void expect_repaired(const std::string& name, Code code, std::initializer_list<std::string_view> words) {
    const BakedRig baked(numbered_case(name));
    EXPECT_TRUE(raised(baked.diagnostics, code, words));
    EXPECT_EQ(baked.diagnostics.all().size(), 1u) << listed(baked.diagnostics);
    EXPECT_LE(furthest_from(baked, numbered_case("clean.gltf")), 0.0005) << name;
}

TEST(MeshWeights, SoundExportsAreQuiet) {
    for (const char* name : {"clean.gltf", "weights_u8.glb", "packed_16_bit.glb", "children_first.gltf",
                             "armature_centimetres.gltf", "skinned_node_has_transform.gltf"}) {
        const BakedRig baked(numbered_case(name));
        EXPECT_TRUE(quiet(baked.diagnostics)) << name;
        EXPECT_LE(furthest_from(baked, numbered_case("clean.gltf")), 0.0005) << name;
    }
}

TEST(MeshWeights, EachFaultIsRepairedWithOneWarning) {
    expect_repaired("weights_not_normalised.gltf", codes::kWeightSum, {"Body", "16 vertices", "1.5"});
    expect_repaired("weights_all_zero.gltf", codes::kUnweightedVertex, {"Body", "vertex 19", "'Hand'"});
    expect_repaired("joint_twice_in_vertex.gltf", codes::kRepeatedInfluence, {"Body", "3 vertices"});
    expect_repaired("unused_slots_out_of_range.gltf", codes::kUnusedInfluence, {"Body"});
}

TEST(MeshWeights, SixInfluencesBecomeTheFourThatMatter) {
    const BakedRig baked(numbered_case("six_influences.gltf"));
    EXPECT_TRUE(raised(baked.diagnostics, codes::kInfluencesLimited, {"3 vertices", "0.05 of weight", "13.6 mm"}));
    EXPECT_LT(furthest_from(baked, baked.rig), 0.0136);
    const std::vector<uint32_t> sources = baked.source_vertices();
    for (size_t vertex = 0; vertex < sources.size(); ++vertex) {
        if (vertex_influences(baked.rig.meshes[0], sources[vertex]).size() < 6) continue;
        std::set<std::string> names;
        for (const float entry : baked.read(RBK_JOINTS, vertex)) {
            names.insert(
                baked.rig.nodes[baked.rig.skins[0].joints[baked.draws()[0].slots[static_cast<size_t>(entry)]]].name);
        }
        EXPECT_EQ(names, (std::set<std::string>{"Forearm", "Arm", "Chest", "Hand"}));
    }
}

TEST(MeshWeights, NegativeWeightsAreDropped) {
    Scene rig = tube_rig({});
    rig.meshes[0].influences[6] = {0, 1.25f};
    rig.meshes[0].influences[7] = {1, -0.25f};
    const BakedRig baked(rig);
    EXPECT_TRUE(raised(baked.diagnostics, codes::kNegativeWeight, {"vertex 3", "1 vertex"}));
    ASSERT_EQ(vertex_influences(baked.rig.meshes[0], 3).size(), 1u);
    EXPECT_EQ(vertex_influences(baked.rig.meshes[0], 3)[0].weight, 1);
}

TEST(MeshWeights, AnUnpaintedMeshFollowsThePaintedOneBesideIt) {
    Scene rig = tube_rig({});
    rig.meshes.push_back({.name = "Button",
                          .skin = 0,
                          .topology = Topology::kPoints,
                          .indices = {0},
                          .positions = {{0.11f, 0.5f, 0}},
                          .influences_per_vertex = 1,
                          .influences = {{}}});
    const BakedRig baked(rig);
    EXPECT_TRUE(raised(baked.diagnostics, codes::kUnweightedVertex, {"Button", "painted vertex"}));
    EXPECT_NEAR(baked.read(RBK_WEIGHTS, 0, 1)[1], 0.5, 0.002);
}

TEST(MeshWeights, WithNothingPaintedVerticesFollowTheNearestJoint) {
    Scene rig = tube_rig({.joints = 3, .rings = 4});
    for (Influence& influence : rig.meshes[0].influences) influence = {};
    const BakedRig baked(rig);
    EXPECT_TRUE(raised(baked.diagnostics, codes::kUnweightedVertex, {"32 vertices", "nearest joint"}));
    for (uint32_t vertex = 0; vertex < 32; ++vertex) {
        EXPECT_EQ(vertex_influences(baked.rig.meshes[0], vertex)[0].joint, std::min(vertex / 8, 2u));
    }
}

TEST(MeshWeights, RoundedWeightsSumToTheUnitAndKeepTheirOrder) {
    Random random(11);
    for (int trial = 0; trial < 3000; ++trial) {
        FewInfluences<float> weights{.slots = {4, 3, 2, 1}, .count = 1 + random.below(4)};
        double sum = 0, last = 1;
        for (size_t i = 0; i < weights.count; ++i) {
            last *= random.below(3) == 0 ? 1 : std::pow(random.uniform(), 3);
            sum += weights.weights[i] = narrow(last + 1e-20);
        }
        const uint32_t unit = std::array{255u, 65535u, 1u << 23}[trial % 3];
        const FewInfluences<uint32_t> whole = round_weights(weights, unit);
        ASSERT_EQ(whole.weights[0] + whole.weights[1] + whole.weights[2] + whole.weights[3], unit);
        ASSERT_TRUE(std::is_sorted(whole.weights.rbegin(), whole.weights.rend()));
        for (size_t i = 0; i < 4; ++i) {
            ASSERT_LT(std::abs(whole.weights[i] - weights.weights[i] / sum * unit), 1);
            ASSERT_EQ(whole.slots[i], whole.weights[i] > 0 ? weights.slots[i] : 0);
        }
    }
}

TEST(MeshWeights, SmallWeightsArePrunedOnlyWhereTheToleranceAllows) {
    Scene rig = tube_rig({.rings = 2, .bone = 0.25});
    rig.clips = {turning_clip("bend", 1, {1, 0, 0}, 90)};
    for (size_t i = 0; i < rig.meshes[0].influences.size(); i += 2) {
        rig.meshes[0].influences[i] = {0, 0.9998f};
        rig.meshes[0].influences[i + 1] = {1, 0.0002f};
    }
    // The light joint is about 0.36 m away from the heavy one in the bend, so it is worth 0.07 mm.
    EXPECT_EQ(BakedRig(rig, {.tolerance_metres = 0.0005}).info().influences, 1u);
    EXPECT_EQ(BakedRig(rig, {.tolerance_metres = 0.00005}).info().influences, 2u);
}

// A tube on j0 to j2, with three joints in the skin and the clip that move nothing.
Scene tube_with_idle_joints() {
    Scene rig = tube_rig({.joints = 3});
    rig.nodes.insert(rig.nodes.begin() + 1, {"ik_target", 0});
    rig.nodes[3].parent = 2;
    rig.nodes.push_back({"socket_hand", 3});
    rig.nodes.push_back({"tip_end", 3});
    rig.skins[0].joints = {0, 2, 3, 1, 5};
    rig.skins[0].inverse_bind.resize(5);
    rig.clips = {turning_clip("bend", 3, {1, 0, 0}, 60)};
    rig.clips[0].tracks.push_back(turning_clip("", 1, {0, 1, 0}, 10).tracks[0]);
    number_vertices(rig);
    return rig;
}

TEST(MeshPruning, DropsJointsThatMoveNothingAndKeepsSockets) {
    const BakedRig baked(tube_with_idle_joints(), {.prune = {true, {"socket_*"}}});
    EXPECT_TRUE(raised(baked.diagnostics, codes::kJointsPruned, {"2 joints", "'ik_target'", "'tip_end'"}));
    EXPECT_EQ(rbk_count(&baked.asset, RBK_JOINT), 4u);
    EXPECT_EQ(rbk_joint_parent(&baked.asset, rbk_find(&baked.asset, RBK_JOINT, "socket_hand")), 2u);
    EXPECT_EQ(baked.rig.clips[0].tracks.size(), 1u);
    EXPECT_LE(furthest_from(baked, tube_with_idle_joints()), 0.0005);
    EXPECT_EQ(BakedRig(tube_with_idle_joints()).rig.nodes.size(), 6u);
}

TEST(MeshPruning, KeepsWhatOtherStagesNeedAndRefusesWhatItCannotDo) {
    Scene rig = tube_with_idle_joints();
    Diagnostics diagnostics;
    prune_joints(rig, {.prune_joints = true, .keep_joints = {"socket_hnad"}}, {}, diagnostics);
    EXPECT_TRUE(raised(diagnostics, codes::kUnknownName, {"socket_hnad", "socket_hand"}));
    prune_joints(rig, {.prune_joints = true}, std::vector<std::string>{"tip_end"}, diagnostics);
    ASSERT_EQ(rig.nodes.size(), 4u);
    EXPECT_EQ(rig.nodes[3].name, "tip_end");
    rig.meshes.clear();
    prune_joints(rig, {.prune_joints = true}, {}, diagnostics);
    EXPECT_TRUE(raised(diagnostics, codes::kBadValue, {"no mesh"}));
    EXPECT_EQ(rig.nodes.size(), 4u);
}

}  // namespace
}  // namespace rigbake::test
