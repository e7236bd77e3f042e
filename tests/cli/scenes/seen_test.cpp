// Small exports, baked as their artist sees them.
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

class SeenScene : public testing::Test {
protected:
    // Keeps the report and what was said.
    void bake(std::vector<std::string> words) {
        words.insert(words.begin(), {"bake", "--json", "-o", scratch / "a.rbk"});
        const Outcome outcome = run_rigbake(words, source_path("tests/data/scenes"));
        ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
        report = outcome.json();
        said = outcome.err;
    }

    Value sample(std::vector<std::string> words) const {
        words.insert(words.begin(), {"sample", scratch / "a.rbk", "--json"});
        return run_rigbake(words).json();
    }

    static Vec3 point_of(const Value& numbers, size_t first = 0) {
        return {numbers[first].number(), numbers[first + 1].number(), numbers[first + 2].number()};
    }

    Vec3 joint_at(const std::string& name, const std::string& seconds) const {
        size_t joint = 0;
        while (report["joints"].items().at(joint)["name"].text() != name) ++joint;
        return point_of(sample({"--clip", report["clips"].items().back()["name"].text(),
                                "--times=" + seconds})["world"][size_t{0}][joint],
                        9);
    }

    std::vector<std::string> clips() const {
        std::vector<std::string> names;
        for (const Value& clip : report["clips"].items()) names.push_back(clip["name"].text());
        return names;
    }

    double triangles(size_t level = 0) const { return report["levels"][level]["triangles"].number(); }

    Scratch scratch;
    Value report;
    std::string said;
};

using Names = std::vector<std::string>;

TEST_F(SeenScene, HiddenMeshesAreNamedAndCanBeKept) {
    bake({"hidden_mesh.fbx"});
    EXPECT_EQ(triangles(), 12);
    EXPECT_TRUE(mentions(said, {"'Proxy'", "[not_drawn]"}));
    bake({"hidden_mesh.fbx", "--keep-hidden"});
    EXPECT_EQ(triangles(), 24);
    bake({"scenes.gltf"});
    EXPECT_EQ(triangles(), 1);
    EXPECT_TRUE(mentions(said, {"Backup"}));
    bake({"hole.fbx"});
    EXPECT_EQ(triangles(), 2);
}

TEST_F(SeenScene, ALodGroupGivesLevelsWithMeasuredErrors) {
    bake({"lod_group.fbx"});
    ASSERT_EQ(report["levels"].items().size(), 3u);
    for (size_t level = 0; level < 3; ++level) {
        EXPECT_EQ(triangles(level), 12);
        // Each cube's corners lie a centimetre further out on every axis.
        EXPECT_NEAR(report["levels"][level]["error"].number(), 0.01 * std::sqrt(3) * level, 1e-6);
    }
    bake({"lod_group.fbx", "--levels", "1cm"});
    EXPECT_EQ(report["meshes"].items().size(), 1u);
    EXPECT_TRUE(mentions(said, {"Rock_LOD2", "[authored_levels]"}));
}

TEST_F(SeenScene, AGltfLevelTakesItsNodesPlaceAndAHiddenNodeStillCollides) {
    bake({"levels_and_visibility.gltf"});
    EXPECT_EQ(triangles(0), 2);
    EXPECT_EQ(triangles(1), 1);
    EXPECT_EQ(report["physics"]["colliders"].items().size(), 1u);
    EXPECT_TRUE(mentions(said, {"left out: 'Below';", "'nodes.sparkle'", "'stickiness'", "[normals_made]"}));
    const Value far = sample({"--vertices", "--level", "1"})["vertices"][size_t{0}];
    ASSERT_EQ(far.items().size(), 3u);
    for (const Value& vertex : far.items()) EXPECT_GE(point_of(vertex).x, 4.999);
    EXPECT_EQ(
        run_rigbake({"diff", scratch / "a.rbk", source_path("tests/data/scenes/levels_and_visibility.gltf")}).exit_code,
        0);
}

TEST_F(SeenScene, AnEmptyTakeGivesUpItsNameAndOldSettingsStillWork) {
    const std::string name = "walk_with_empty_take", file = name + ".fbx";
    bake({"hero.fbx", file, "--only-clips", name});
    EXPECT_EQ(clips(), Names{name});
    EXPECT_NEAR(report["clips"][size_t{0}]["duration"].number(), 1, 1e-6);
    EXPECT_TRUE(mentions(said, {"[empty_take]"}));
    bake({"hero.fbx", file, "--clip-names", name + "_2=walk"});
    EXPECT_EQ(clips(), Names{"walk"});
    bake({"hero.fbx", file, "--skip-clips", name});
    EXPECT_EQ(clips(), Names{name + "_2"});
}

TEST_F(SeenScene, ATakesLengthComesFromAllItsKeys) {
    bake({"take_range_misses_keys.fbx"});
    EXPECT_NEAR(report["clips"][size_t{0}]["duration"].number(), 1, 1e-6);
    EXPECT_TRUE(mentions(said, {"[take_range]"}));
    bake({"pointer_duration.gltf"});
    EXPECT_EQ(report["clips"][size_t{0}]["duration"].number(), 3);
}

TEST_F(SeenScene, APropellerSpinsForwardsBetweenFrames) {
    bake({"propeller.fbx"});
    const double angle = 2 * kPi * 20 * 0.51;
    EXPECT_TRUE(near(joint_at("Tip", "0.51"), Vec3{std::cos(angle), std::sin(angle), 0} * 0.5, 1.05e-4));
}

TEST_F(SeenScene, AStretchFromAnotherFileBringsItsHelperJoint) {
    std::string still = read_text(source_path("tests/data/scenes/stretchy_arm.fbx"));
    still.replace(still.find("\"Lcl Scaling\""), 13, "\"Idle\"");
    bake({scratch.write("still.fbx", still), "stretchy_arm.fbx"});
    EXPECT_EQ(said.find("[different_hierarchy]"), std::string::npos) << said;
    // The forearm is 0.5 m by 0.1 m, turned by 45 degrees at the end of an upper arm of 1 m.
    const Vec3 corner = Vec3{1, 0, 0} + Vec3{0.45, 0.55, 0} * std::sqrt(0.5);
    const Value vertices = sample({"--clip", clips().back(), "--times=1", "--vertices"})["vertices"][size_t{0}];
    double gap = 1;
    for (const Value& vertex : vertices.items()) gap = std::min(gap, distance(point_of(vertex), corner));
    EXPECT_LT(gap, 7e-4);
}

TEST_F(SeenScene, ClipsBindAcrossPunctuationAndDriveEveryMorphOfAName) {
    bake({"biped.fbx", "biped_bow.bvh"});
    EXPECT_TRUE(mentions(said, {"'Bip01_Head=Bip01 Head'", "[loose_names]"}));
    bake({"face_hero.fbx", "face_talk_one_mesh.fbx"});
    const Value weights = sample({"--clip", clips().back(), "--times=1"})["morphs"][size_t{0}];
    ASSERT_EQ(weights.items().size(), 2u);
    for (const Value& weight : weights.items()) EXPECT_NEAR(weight.number(), 1, 0.01);
}

TEST_F(SeenScene, ABvhIsJudgedAsItPlays) {
    bake({"z_up.bvh"});
    EXPECT_TRUE(mentions(said, {"--up z", "[up_axis]", "800 mm tall"}));
    bake({"z_up.bvh", "--up", "z", "--scale", "1cm"});
    EXPECT_EQ(said, "");
    bake({"bones_along_an_axis.bvh"});
    EXPECT_TRUE(mentions(said, {"1.20 m tall"}));
    EXPECT_EQ(said.find("[up_axis]"), std::string::npos);
}

TEST_F(SeenScene, OrdinaryGltfFilesOpen) {
    bake({"vrm0_minus_one.vrm"});
    EXPECT_EQ(triangles(), 108);
    bake({"duplicate_key.gltf"});
    EXPECT_TRUE(mentions(said, {"the later one holds"}));
    bake({"instance_colours.gltf"});
    EXPECT_TRUE(mentions(said, {"_COLOR_0"}));
}

TEST_F(SeenScene, BodiesFollowClipsAndGodotsHints) {
    bake({"physics_animated.gltf"});
    EXPECT_EQ(report["physics"]["bodies"][size_t{0}]["type"].text(), "kinematic");
    EXPECT_TRUE(mentions(said, {"[animated_body]"}));
    bake({"godot_hints.gltf"});
    EXPECT_EQ(report["physics"]["colliders"].items().size(), 6u);
    EXPECT_EQ(report["meshes"].items().size(), 5u);
}

}  // namespace
}  // namespace rigbake::test
