#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

std::string scene_file(const std::string& name) { return source_path("tests/data/scenes/" + name); }

Value baked_scene(const Scratch& scratch, std::vector<std::string> arguments, const std::string& output = "a.rbk") {
    arguments.insert(arguments.begin(), {"bake", "--json", "-o", scratch / output});
    return run_rigbake(arguments).json();
}

TEST(SceneCommands, WhatIsKeptSurvivesABakeAndAnExport) {
    const Scratch scratch;
    const Value first = baked_scene(scratch, {scene_file("stage.gltf")});
    EXPECT_EQ(first["diagnostics"], Value::array());
    EXPECT_EQ(first["extras"].items().size(), 9u);
    EXPECT_EQ(first["extras"][3]["value"]["note"].text(), "<b>\x1b\"é");
    EXPECT_EQ(first["curves"].items().size(), 4u);
    for (const std::string& from : {scratch / "a.rbk", scene_file("stage.gltf")}) {
        ASSERT_EQ(run_rigbake({"export", from, "-o", scratch / "a.glb"}).exit_code, 0);
        const Value second = baked_scene(scratch, {scratch / "a.glb"}, "b.rbk");
        for (const char* key : {"lights", "curves", "extras", "copyright", "cameras"})
            EXPECT_EQ(second[key], first[key]) << key;
    }
    const std::string text = run_rigbake({"inspect", scratch / "a.rbk"}).out;
    EXPECT_TRUE(mentions(text, {"Left (Fin)", "Lens", "spot", "weather", "The rigbake authors"}));
    EXPECT_EQ(text.find('\x1b'), std::string::npos);
}

TEST(SceneCommands, CurvesAreCutWithTheirClipAndLengthsScaled) {
    const Scratch scratch;
    const Value cut = baked_scene(scratch, {scene_file("stage.gltf"), "--cut", "start=shot:0s-0.5s", "--scale", "2"});
    // The light holds its rest value until 1 s.
    ASSERT_EQ(cut["curves"].items().size(), 3u);
    EXPECT_EQ(cut["curves"][size_t{0}]["clips"], Value::array({"start"}));
    EXPECT_EQ(cut["cameras"][size_t{0}]["znear"].number(), 0.25);
    EXPECT_EQ(cut["lights"][size_t{0}]["range"].number(), 24);
}

TEST(SceneCommands, ALaterFilesCurveDrivesAMorphAndLeavesTheSkeletonAlone) {
    const Scratch scratch;
    const Value alone = baked_scene(scratch, {scene_file("curve_hero.fbx")});
    const Value both = baked_scene(scratch, {scene_file("curve_hero.fbx"), scene_file("curve_talk.fbx")});
    EXPECT_EQ(both["skeleton_hash"], alone["skeleton_hash"]);
    EXPECT_EQ(both["curves"][size_t{0}]["name"].text(), "jawOpen");
    EXPECT_EQ(both["curves"][size_t{0}]["joint"].text(), "root");
    // The property runs from 0 to 1 in a second.
    const Value half = run_rigbake({"sample", scratch / "a.rbk", "--clip=curve_talk", "--times=0.5", "--json"}).json();
    EXPECT_NEAR(half["morphs"][size_t{0}][size_t{0}].number(), 0.5, 1e-3);
}

TEST(SceneCommands, ABadCameraIsLeftOutWithAWarning) {
    const Scratch scratch;
    const std::string file = scratch.write("a.gltf", R"({"asset": {"version": "2.0"},
        "nodes": [{"camera": 0}, {"camera": 7}], "cameras": [{"type": "perspective", "perspective": {"yfov": 4}}]})");
    const Outcome baked = run_rigbake({"bake", file, "-o", scratch / "a.rbk"});
    EXPECT_EQ(baked.exit_code, 0);
    EXPECT_TRUE(mentions(baked.err, {"camera #0", "glTF allows", "node #1", "not in the file"}));
}

}  // namespace
}  // namespace rigbake::test
