#include "bake/pipeline.h"
#include "bake/rig/names.h"
#include "bake/rig/sampling.h"
#include "bake/settings.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/rig.h"
#include "formats/base/fields.h"
#include "formats/scene/edit.h"
#include "tests/support/expect.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

using Names = std::vector<std::string>;

Track turning(uint32_t node, Vec3 axis) {
    Track track{node, Property::kRotation};
    for (int key = 0; key <= 30; ++key) append_key(track, key / 30.0, {.rotation = axis_angle(axis, key / 30.0)});
    return track;
}

// Hips, Spine and Head, 1 m and then 0.5 m apart; the spine turns a radian in a second.
Scene figure(const std::string& file, const std::string& prefix = "") {
    Scene scene{.file = file, .metres_per_unit = 1};
    scene.nodes = {{prefix + "Hips", kNone, {{0, 1, 0}}},
                   {prefix + "Spine", 0, {{0, 0.5, 0}}},
                   {prefix + "Head", 1, {{0, 0.5, 0}}}};
    scene.clips.push_back({"Take 001", file, 1, 30, false, false, {turning(1, {0, 0, 1})}});
    return scene;
}

struct Assembled {
    Scene rig;
    Diagnostics found;

    Affine world(size_t clip, double time, const std::string& joint) const {
        const Names names = names_of(rig.nodes);
        return model_pose(rig, evaluate_clip(rig, rig.clips.at(clip), time).joints)
            .at(std::find(names.begin(), names.end(), joint) - names.begin());
    }
};

Assembled assemble(const std::vector<Scene>& scenes, const char* recipe = "{}") {
    Assembled result;
    Settings settings;
    Fields fields;
    describe_inputs(fields, settings);
    describe_settings(fields, settings);
    if (!fields.read(json_of(recipe), {"recipe", "", result.found})) return result;
    std::vector<Source> sources;
    sources.reserve(scenes.size());
    for (const Scene& scene : scenes) sources.push_back({scene});
    if (const auto prepared = prepare(sources, settings, {}, result.found)) result.rig = prepared->rig;
    return result;
}

TEST(Canonicalise, SortsParentsFirstAndKeepsSourceIndices) {
    const Assembled made = assemble({{.metres_per_unit = 1, .nodes = {{"c", 2}, {"other"}, {"b", 3}, {"a"}}}});
    EXPECT_EQ(names_of(made.rig.nodes), (Names{"other", "a", "b", "c"}));
    EXPECT_EQ(made.rig.nodes[3].parent, 2U);
    EXPECT_EQ(made.rig.nodes[3].source_index, 0U);
}

TEST(Canonicalise, FoldsTheUnitAndTurnsZUp) {
    const Assembled made = assemble({figure("a")}, R"({"scale": "2m", "up": "z"})");
    EXPECT_TRUE(near(made.world(0, 1, "Head").origin, {-std::sin(1), 0, -3 - std::cos(1)}, 1e-12));
    EXPECT_NEAR(length(made.world(0, 1, "Head").x), 1, 1e-12);
}

TEST(Canonicalise, GuessesAMissingUnitAndDoubtsAnAbsurdOne) {
    Scene scene = figure("a");
    scene.metres_per_unit.reset();
    EXPECT_TRUE(quiet(assemble({scene}).found));
    scene.nodes[2].rest.translation.y = 179.5;
    EXPECT_TRUE(raised(assemble({scene}).found, codes::kUnitGuessed, {"1.80 m", "--scale"}));
    for (int i = 0; i < 20; ++i) scene.nodes.push_back({"", 0});
    EXPECT_TRUE(raised(assemble({scene}, R"({"scale": 1})").found, codes::kImplausibleSize, {"180 m", "--scale"}));
}

TEST(Canonicalise, GivesEveryoneANameOfTheirOwn) {
    Scene scene{.metres_per_unit = 1, .nodes = {{"a"}, {"a"}, {"a_2"}, {""}, {"n\xE9"}}, .clips = {{}}};
    const Assembled made = assemble({scene});
    EXPECT_EQ(names_of(made.rig.nodes), (Names{"a", "a_3", "a_2", "node_3", "né"}));
    EXPECT_EQ(made.rig.clips[0].name, "clip_0");
    EXPECT_TRUE(raised(made.found, codes::kRepeatedName, {"'a'"}));
}

TEST(Canonicalise, AJointKeepsANameThatItSharesWithAMesh) {
    Scene scene{.metres_per_unit = 1, .nodes = {{"Head", 1}, {"Head"}}, .meshes = {{.node = 0}}};
    const Assembled made = assemble({scene});
    EXPECT_EQ(names_of(made.rig.nodes), (Names{"Head", "Head_2"}));
    EXPECT_TRUE(quiet(made.found));
}

TEST(Canonicalise, ShiftsKeysBeforeZero) {
    Scene scene = figure("a");
    scene.clips[0].tracks[0].times[0] = -0.25;
    const Assembled made = assemble({scene});
    EXPECT_EQ(made.rig.clips[0].duration, 1.25);
    EXPECT_TRUE(raised(made.found, codes::kNegativeTime, {"by 0.25 s"}));
}

// The later file's clip must put Head where that file alone does, with axes of the rig's length.
void expect_plays_as_alone(const Assembled& merged, const Scene& later, const std::string& head,
                           double axis_length = 1) {
    ASSERT_EQ(merged.rig.clips.size(), 2U) << listed(merged.found);
    for (const double time : {0.0, 0.5, 1.0}) {
        const Affine ours = merged.world(1, time, "Head"), theirs = assemble({later}).world(0, time, head);
        EXPECT_TRUE(near(ours.origin, theirs.origin, 1e-9)) << time;
        EXPECT_TRUE(near(ours.x / axis_length, normalised(theirs.x), 1e-9)) << time;
    }
}

TEST(Merge, BindsAcrossNamespacesWithTheLaterRestPose) {
    Scene later = figure("anims/run.fbx", "mixamorig:");
    later.nodes[0].rest.rotation = axis_angle({1, 0, 0}, radians(64));
    later.nodes.push_back({"Camera"});
    const Assembled merged = assemble({figure("hero.fbx"), later});
    expect_plays_as_alone(merged, later, "mixamorig:Head");
    EXPECT_EQ(names_of(merged.rig.clips), (Names{"Take 001", "run"}));
    EXPECT_TRUE(raised(merged.found, codes::kLeftOut, {"'Camera'"}));
    EXPECT_TRUE(quiet(merged.found));
}

TEST(Merge, ConvertsBetweenMetresAndCentimetresUnderATurnedArmature) {
    Scene armature = figure("hero.glb");
    for (Node& node : armature.nodes) node.rest.translation = node.rest.translation * 100;
    armature.nodes[0].parent = 3;
    armature.nodes.push_back({"Armature", kNone, {{}, axis_angle({1, 0, 0}, kPi / 2), {0.01, 0.01, 0.01}}});
    const Assembled merged = assemble({armature, figure("run.fbx")});
    expect_plays_as_alone(merged, figure("run.fbx"), "Head", 0.01);
    EXPECT_TRUE(quiet(merged.found));
    expect_plays_as_alone(assemble({figure("hero.fbx"), armature}), armature, "Head");
}

TEST(Merge, KeepsThePoseAndWarnsWhenAMovingJointIsMissing) {
    Scene later = figure("run.fbx");
    later.nodes.push_back({"Neck", 1, {{0, 0.1, 0}}});
    later.nodes[2].parent = 3;
    later.clips[0].tracks.push_back(turning(3, {1, 0, 0}));
    const Assembled merged = assemble({figure("hero.fbx"), later});
    expect_plays_as_alone(merged, later, "Head");
    EXPECT_TRUE(raised(merged.found, codes::kDifferentHierarchy, {"'Head'", "one skeleton"}));
}

TEST(Merge, NeedsNamesInCommonOrAMapOfThem) {
    const Scene later = figure("run.fbx", "b_");
    EXPECT_TRUE(
        raised(assemble({figure("hero.fbx"), later}).found, codes::kNothingBound, {"'b_Hips'", "--joint-names"}));
    const char* mapped =
        R"({"inputs": ["a", {"file": "b", "joint_names": {"b_Hips": "Hips", "b_Spine": "Spine", "b_Head": "Head"}}]})";
    expect_plays_as_alone(assemble({figure("hero.fbx"), later}, mapped), later, "b_Head");
}

TEST(Merge, AnInputCanHaveAScaleOfItsOwn) {
    Scene later = figure("run.bvh");
    for (Node& node : later.nodes) node.rest.translation = node.rest.translation * 10;
    EXPECT_TRUE(raised(assemble({figure("a"), later}, R"({"retarget": "never"})").found, codes::kImplausibleSize,
                       {"10 times"}));
    expect_plays_as_alone(assemble({figure("a"), later}, R"({"inputs": ["a", {"file": "b", "scale": 0.1}]})"),
                          figure("a"), "Head");
}

TEST(Select, CutsRenamesAndFilters) {
    const Assembled made = assemble(
        {figure("a")}, R"({"cut": {"one": "Take 001:0-6", "two": "Take 001:15-27", "three": "Take 001:0.1s-1s"},
                                                       "clip_names": {"two": "second"}, "only_clips": ["*e*"], "skip_clips": "one"})");
    ASSERT_EQ(names_of(made.rig.clips), (Names{"second", "three"})) << listed(made.found);
    EXPECT_NEAR(made.rig.clips[0].duration, 0.4, 1e-12);
    EXPECT_TRUE(near(made.world(0, 0.1, "Spine").x, {std::cos(0.6), std::sin(0.6), 0}, 1e-12));
}

TEST(Select, RefusesNamesAndRangesThatAreNotThere) {
    EXPECT_TRUE(raised(assemble({figure("a")}, R"({"only_clips": "Take 01"})").found, codes::kUnknownName,
                       {"did you mean 'Take 001'?"}));
    EXPECT_TRUE(
        raised(assemble({figure("a")}, R"({"per_clip": {"walk": {}}})").found, codes::kUnknownName, {"per_clip"}));
    EXPECT_TRUE(raised(assemble({figure("a")}, R"({"cut": {"Take 001": "10-31"}})").found, codes::kBadValue,
                       {"frames 0 to 30"}));
    Scene off_grid = figure("a");
    off_grid.clips[0].frame_rate = 0;
    off_grid.clips[0].tracks[0].times[1] = 0.0277;
    EXPECT_TRUE(raised(assemble({off_grid}, R"({"cut": {"Take 001": "0-3"}})").found, codes::kRateGuessed));
}

}  // namespace
}  // namespace rigbake::test
