// What the commands share: one way from sources to an asset, and one way to read a recipe.
#include <algorithm>

#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

using CommandWords = std::vector<std::string>;

// A body that walks 2 m along X in a second, with a tail of two joints.
constexpr std::string_view kWalker =
    "HIERARCHY ROOT Hips { OFFSET 0 1 0 CHANNELS 2 Xposition Zrotation JOINT Tail { OFFSET 0 0.5 0 CHANNELS 1 "
    "Zrotation JOINT Tip { OFFSET 0 0.5 0 } } }\nMOTION Frames: 3 Frame Time: 0.5\n0 0 0\n1 5 20\n2 0 0\n";
constexpr std::string_view kLoneCamera =
    "HIERARCHY ROOT Camera { OFFSET 0 0 0 CHANNELS 1 Xposition }\nMOTION Frames: 3 Frame Time: 0.5\n0\n1\n3\n";

class OnePipeline : public testing::Test {
protected:
    OnePipeline() { folder.write("walk.bvh", kWalker); }

    Outcome run(CommandWords words, const CommandWords& more = {}) const {
        words.insert(words.end(), more.begin(), more.end());
        return run_rigbake(std::move(words), folder.path());
    }
    CommandWords clips_of(const std::string& file) const {
        const Value report = run({"inspect", file, "--json"}).json();
        CommandWords names;
        for (const Value& clip : report["clips"].items()) names.push_back(clip["name"].text());
        return names;
    }

    Scratch folder;
};

TEST_F(OnePipeline, EveryCommandAcceptsWhatBakeDoes) {
    folder.write("camera.bvh", kLoneCamera);
    folder.write("stay.json", R"({"duration": 0.1})");
    for (
        const std::string settings : {
            R"("inputs": ["walk.bvh", "camera.bvh"], "path_from_motion": "Camera", "ragdoll": true)",
            R"("inputs": "walk.bvh", "path_from_motion": "Hips", "clips": false, "ragdoll": {"clips": "walk"})",
            R"("inputs": "walk.bvh", "cut": {"a": "walk:0-1"}, "per_clip": {"a": {"close_loop": true}}, "in_place": true,
                "prune_joints": true, "keep_joints": "Tip", "secondary_motion": {"Tail": {}}, "ragdoll": true)",
        }) {
        folder.write("asset.json", "{" + settings + "}");
        for (const CommandWords& command : {CommandWords{"bake", "-o", "a.rbk"},
                                            {"export", "-o", "a.glb"},
                                            {"export", "-o", "a.glb", "--as-baked"},
                                            {"diff", "asset.json"},
                                            {"validate"},
                                            {"preview", "-o", "a.html"},
                                            {"simulate", "--scenario", "stay.json"}}) {
            const Outcome outcome = run(command, {"asset.json"});
            EXPECT_EQ(outcome.exit_code, 0) << command[0] << " of " << settings << "\n" << outcome.err;
        }
    }
}

TEST_F(OnePipeline, ExportNamesTheSettingsThatItLeavesOut) {
    EXPECT_EQ(run({"export", "walk.bvh", "-o", "plain.glb", "--scale", "1m", "--strict"}).err, "");
    const Outcome outcome = run({"export", "walk.bvh", "-o", "a.glb", "--in-place", "--max-bytes", "1", "--strict"});
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_TRUE(mentions(outcome.err, {"--in-place", "--max-bytes", "--as-baked", "[not_applied]"}));
    EXPECT_EQ(read_file(folder / "a.glb"), read_file(folder / "plain.glb"));
    EXPECT_EQ(run({"export", "walk.bvh", "-o", "a.glb", "--loop", "--deny", "not_applied"}).exit_code, 1);
}

TEST_F(OnePipeline, ExportAsBakedIsTheExportOfTheBake) {
    run({"bake", "walk.bvh", "--in-place", "-o", "a.rbk"});
    run({"export", "a.rbk", "-o", "expected.glb"});
    EXPECT_EQ(run({"export", "walk.bvh", "--in-place", "--as-baked", "-o", "a.glb"}).err, "");
    EXPECT_EQ(read_file(folder / "a.glb"), read_file(folder / "expected.glb"));
    EXPECT_TRUE(mentions(run({"diff", "walk.bvh", "a.glb"}).err, {"moved 2.00 m"}));
}

TEST_F(OnePipeline, ASettingWithoutEffectIsNamed) {
    const auto noted = [&](const CommandWords& words, std::string_view said) {
        const Outcome outcome = run(words);
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
        EXPECT_TRUE(mentions(outcome.err, {said, "[not_applied]"}));
        EXPECT_EQ(run(words, {"--allow", "not_applied"}).err, "");
    };
    noted({"bake", "walk.bvh", "-o", "a.rbk", "--root-steady"}, "--root-steady has no effect without --root-motion");
    noted({"inspect", "walk.bvh", "--no-clips", "--loop"}, "--loop has no effect with --no-clips");
    noted({"inspect", "walk.bvh", "--reference-skeleton", "walk.bvh"}, "rigbake validate");
    noted({"validate", "a.rbk", "--scale", "2"}, "--scale has no effect on baked files");
    noted({"diff", "a.rbk", "a.rbk", "--scale", "2"}, "--scale has no effect on baked files");
    EXPECT_EQ(run({"inspect", "walk.bvh", "--root-steady", "--per-clip", R"(walk={"in_place": true})"}).err, "");
    EXPECT_EQ(run({"validate", "a.rbk", "--max-joints", "9"}).err, "");
}

TEST_F(OnePipeline, OnlyBakesHelpListsTheSettings) {
    for (const char* command : {"build", "validate", "inspect", "sample", "export", "diff", "preview", "simulate"}) {
        const std::string help = run({command, "--help"}).out;
        EXPECT_LE(std::ranges::count(help, '\n'), 45) << command;
        EXPECT_TRUE(mentions(help, {"rigbake bake --help"}));
    }
}

TEST_F(OnePipeline, ARecipesGlobsFindFilesOnceAndInOrder) {
    folder.write("art/rig.bvh", kWalker);
    folder.write("art/anims/b.BVH", kWalker);
    folder.write("art/anims/deep/a.bvh", kWalker);
    folder.write("art/notes.txt", "");
    folder.write("art/hero.json", R"({"inputs": ["rig.bvh", {"file": "**/*", "scale": 1}]})");
    EXPECT_EQ(clips_of("art/hero.json"), (CommandWords{"rig", "b", "a"}));

    run({"bake", "art/hero.json", "-o", "out/a.rbk", "--depfile", "out/a.d"});
    EXPECT_TRUE(mentions(read_text(folder / "out/a.d"), {"\nart:", "\nart/anims/deep:", "\nart/anims/b.BVH:"}));
    EXPECT_TRUE(mentions(run({"bake", "art/hero.json", "-o", "art/a.rbk", "--depfile", "out/a.d"}).err,
                         {"cannot watch 'art'"}));

    folder.write("none.json", R"({"inputs": ["walk.bvh", "run/*.bvh"]})");
    EXPECT_TRUE(mentions(run({"inspect", "none.json"}).err, {"error", "'run/*.bvh' matches no", "[no_match]"}));
}

TEST_F(OnePipeline, BuildNoticesANewFileUnderARecipesGlob) {
    folder.write("hero.json", R"({"inputs": "*.bvh"})");
    folder.write("rigbake.json", R"({"output_folder": "out", "assets": [{"each": "hero.json"}]})");
    ASSERT_EQ(run({"build"}).exit_code, 0);
    folder.write("waltz.bvh", kWalker);
    ASSERT_EQ(run({"build"}).exit_code, 0);
    EXPECT_EQ(clips_of("out/hero.rbk"), (CommandWords{"walk", "waltz"}));
}

TEST_F(OnePipeline, ABackslashInAPathGetsAdviceAboutBackslashes) {
    for (const std::string path : {R"(anims\walk.bvh)", R"(anims\up.bvh)", R"(anims\run.bvh)"}) {
        folder.write("hero.json", R"({"inputs": [")" + path + R"("]})");
        EXPECT_TRUE(mentions(run({"inspect", "hero.json"}).err, {"double each backslash"})) << path;
    }
}

}  // namespace
}  // namespace rigbake::test
