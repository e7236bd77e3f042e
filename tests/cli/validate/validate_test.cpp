#include <utility>

#include "cli/system/disk.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

/// Three joints, of which the second turns by `degrees` for the third of five frames.
std::string twitch_bvh(int degrees, const std::string& second = "arm") {
    return "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 1 Zrotation\nJOINT " + second +
           "\n{\nOFFSET 0 0.7 0\nCHANNELS 1 Zrotation\nEnd Site\n{\nOFFSET 0 0.7 0\n}\n}\n}\n"
           "MOTION\nFrames: 5\nFrame Time: 0.0333333\n0 0\n0 0\n0 " +
           std::to_string(degrees) + "\n0 0\n0 0\n";
}

class Validate : public testing::Test {
protected:
    Validate() {
        folder.write("art/calm.bvh", twitch_bvh(2));
        folder.write("art/twitch.BVH", twitch_bvh(70));
    }

    Outcome run(std::vector<std::string> words) const { return run_rigbake(std::move(words), folder.path()); }

    /// The exit code, then "name:code,code" for each asset.
    std::string verdict(std::vector<std::string> words) const {
        words.insert(words.begin(), {"validate", "--json"});
        const Outcome outcome = run(std::move(words));
        const Value report = outcome.json();
        std::string text = std::to_string(outcome.exit_code);
        for (const Value& asset : report["assets"].items()) {
            text += " " + asset["name"].text();
            char separator = ':';
            for (const Value& entry : asset["diagnostics"].items()) {
                if (entry["severity"].text() != "note") text += std::exchange(separator, ',') + entry["code"].text();
            }
        }
        return text;
    }

    Scratch folder;
    const std::string character = source_path("samples/character.glb");
};

TEST_F(Validate, TheSampleCharacterIsClean) {
    const Outcome outcome = run({"validate", character, "--strict"});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "1 of 1 passed: 0 errors, 0 warnings\n");
}

TEST_F(Validate, RealRigsWithSnappyAnimationAndLooseWeightsAreClean) {
    for (const char* name : {"corpus/gltf/horse.glb", "corpus/gltf/spider.glb", "corpus/gltf/cesium_man.gltf"}) {
        const std::string path = corpus_path(name);
        if (path.empty()) GTEST_SKIP();
        const Outcome outcome = run({"validate", path, "--tolerance", "1cm", "--deny",
                                     "pop,stray_weight,bind_pose_mismatch,non_uniform_scale"});
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    }
}

TEST_F(Validate, WalksRunsAndLungesOfARealRigKeepTheirFooting) {
    const std::string path = corpus_path("corpus/gltf/Knight.glb");
    if (path.empty()) GTEST_SKIP();
    const Outcome outcome = run({"validate", path, "--only-clips", "Walking*,Running*,Dualwield*", "--tolerance", "1cm",
                                 "--deny", "feet_slide,off_ground"});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
}

TEST_F(Validate, AFolderIsReportedInFullAndNothingIsWritten) {
    folder.write("art/broken.glb", "glTF");
    folder.write("art/deep/cut.rbk", "\x89RBK");
    folder.write("art/deep/recipe.json", R"({"inputs": ["../calm.bvh"], "output": "out.rbk"})");
    folder.write("art/package.json", R"({"name": "game"})");
    folder.write("art/notes.txt", "not an asset");
    Diagnostics found;
    const std::vector<std::string> before = list_files(folder.path(), found);
    const std::string expected =
        "1 art/broken.glb:truncated art/deep/cut.rbk:bad_baked_file art/deep/recipe.json art/twitch.BVH:pop";
    EXPECT_EQ(verdict({"art", "./art/twitch.BVH"}), expected);
    EXPECT_EQ(verdict({"art", "--jobs", "1"}), expected);
    EXPECT_EQ(list_files(folder.path(), found), before);
}

TEST_F(Validate, AManifestsAssetsAreCheckedWithItsSettings) {
    folder.write("art/loose.bvh", twitch_bvh(80));
    folder.write("art/report.json", R"({"assets": [{"name": "calm.bvh", "passed": true}]})");
    folder.write("art/rigbake.json", R"({
        "defaults": {"reference_skeleton": "calm.bvh"},
        "profiles": {"small": {"max_joints": 2}},
        "assets": [{"each": "*.bvh", "except": "loose.*"}, {"inputs": "twitch.BVH", "output": "z.rbk", "allow": "pop"}],
        "overrides": [{"match": "twitch.rbk", "strict": true}]})");
    const std::string listed = "art/calm.bvh art/twitch.BVH:pop art/twitch.BVH";
    EXPECT_EQ(verdict({"art/rigbake.json"}), "1 " + listed);
    EXPECT_EQ(verdict({"art"}), "1 art/loose.bvh:pop " + listed);
    EXPECT_EQ(verdict({"art/rigbake.json", "--allow", "pop", "--reference-skeleton", "art/loose.bvh"}),
              "0 art/calm.bvh art/twitch.BVH art/twitch.BVH");
    EXPECT_TRUE(verdict({"art/rigbake.json", "--profile", "small"}).starts_with("1 art/calm.bvh:over_budget "));
    EXPECT_EQ(verdict({"art/rigbake.json", "--profile", "smal"}), "1 art/rigbake.json:unknown_name");
    EXPECT_EQ(run({"validate", "art/calm.bvh", "--profile", "small"}).exit_code, 2);
    EXPECT_FALSE(is_folder(folder / "art/.rigbake") || is_folder(folder / "art/baked"));
}

TEST_F(Validate, FaultsOfAManifestAreReportedWithThoseOfTheFilesBesideIt) {
    folder.write("art/rigbake.json", R"({"assets": [{"eech": "*.bvh"}]})");
    EXPECT_EQ(verdict({"art"}), "1 art/calm.bvh art/rigbake.json:unknown_key art/twitch.BVH:pop");
    folder.write("other.json", R"({"assets": [{"each": "gone/*.bvh"}]})");
    EXPECT_EQ(verdict({"other.json"}), "1 other.json:no_match,no_assets");
}

TEST_F(Validate, CheckingNothingIsNeverASuccess) {
    folder.write("empty/notes.txt", "");
    EXPECT_TRUE(mentions(run({"validate", "empty"}).err, {"[no_assets]"}));
    EXPECT_EQ(verdict({"empty"}), "1 empty:no_assets");
    EXPECT_EQ(verdict({"gone.glb", "art/twitch.BVH"}), "3 gone.glb:cannot_read art/twitch.BVH:pop");
    EXPECT_EQ(run({"validate"}).exit_code, 2);
}

TEST_F(Validate, ThePolicyComesFromFlagsOrARecipe) {
    EXPECT_EQ(verdict({"art/twitch.BVH"}), "0 art/twitch.BVH:pop");
    EXPECT_EQ(verdict({"art/twitch.BVH", "--strict"}), "1 art/twitch.BVH:pop");
    EXPECT_EQ(verdict({"art/twitch.BVH", "--strict", "--allow", "pop"}), "0 art/twitch.BVH");
    folder.write("r.json", R"({"inputs": "art/twitch.BVH", "deny": ["pop"]})");
    EXPECT_EQ(verdict({"r.json"}), "1 r.json:pop");

    const Outcome misspelt = run({"validate", "art", "--allow", "popp"});
    EXPECT_EQ(misspelt.exit_code, 2);
    EXPECT_TRUE(mentions(misspelt.err, {"did you mean 'pop'"}));
    const Outcome error = run({"validate", "art/calm.bvh", "--max-joints", "1", "--allow", "over_budget"});
    EXPECT_EQ(error.exit_code, 1);
    EXPECT_TRUE(mentions(error.err, {"cannot be allowed"}));
}

TEST_F(Validate, BudgetsHoldAtTheirFigureAndFailOneBelowIt) {
    ASSERT_EQ(run({"bake", source_path("tests/data/cases/clean.gltf"), "-o", "a.rbk"}).exit_code, 0);
    const Value rest = run({"sample", "a.rbk", "--times=0", "--vertices", "--json"}).json();
    const std::pair<const char*, size_t> figures[] = {{"--max-joints", rest["world"][size_t{0}].items().size()},
                                                      {"--max-vertices", rest["vertices"][size_t{0}].items().size()},
                                                      {"--max-bytes", read_file(folder / "a.rbk").size()}};
    for (const auto& [flag, figure] : figures) {
        EXPECT_EQ(verdict({"a.rbk", flag, std::to_string(figure)}), "0 a.rbk") << flag;
        EXPECT_EQ(verdict({"a.rbk", flag, std::to_string(figure - 1)}), "1 a.rbk:over_budget") << flag;
    }
}

TEST_F(Validate, TheErrorBudgetJudgesClipsAndMeshes) {
    ASSERT_EQ(run({"bake", character, "--tolerance", "5mm", "-o", "a.rbk"}).exit_code, 0);
    EXPECT_EQ(verdict({"a.rbk", "--max-error", "5mm"}), "0 a.rbk");
    EXPECT_TRUE(mentions(run({"validate", "a.rbk", "--max-error", "1mm"}).err, {"clip 'walk'", "[over_budget]"}));
    EXPECT_TRUE(mentions(run({"validate", "a.rbk", "--max-error", "1e-9"}).err, {"mesh 'body"}));
}

TEST_F(Validate, ABakeOverBudgetKeepsTheOldFile) {
    folder.write("a.rbk", "old");
    const Outcome outcome = run({"bake", "art/calm.bvh", "-o", "a.rbk", "--max-joints", "2", "--max-bytes", "10"});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_TRUE(mentions(outcome.err, {"3 joints", "max_joints", "max_bytes"}));
    EXPECT_EQ(read_text(folder / "a.rbk"), "old");
}

TEST_F(Validate, SourcesAndBakedFilesAreComparedWithAReferenceOfEitherKind) {
    folder.write("other.bvh", twitch_bvh(2, "leg"));
    ASSERT_EQ(run({"bake", "art/calm.bvh", "-o", "calm.rbk"}).exit_code, 0);
    EXPECT_EQ(verdict({"art/calm.bvh", "other.bvh", "--reference-skeleton", "calm.rbk"}),
              "0 art/calm.bvh other.bvh:skeleton_differs,skeleton_differs,cannot_bind");
    EXPECT_EQ(verdict({"calm.rbk", "--reference-skeleton", "other.bvh", "--strict"}),
              "1 calm.rbk:skeleton_differs,skeleton_differs,cannot_bind");
    EXPECT_EQ(verdict({"art/twitch.BVH", "--reference-skeleton", "gone.glb"}), "3 art/twitch.BVH:cannot_read,pop");
    folder.write("art/r.json", R"({"inputs": "calm.bvh", "reference_skeleton": "twitch.BVH"})");
    EXPECT_EQ(verdict({"art/r.json"}), "0 art/r.json");
}

TEST_F(Validate, EachFormatGoesToStdoutWithTheSameExitCode) {
    for (const auto& [format, mark] : {std::pair{"json", "\"assets\""},
                                       {"sarif", "\"ruleId\""},
                                       {"junit", "<failure"},
                                       {"github", "::error file=art/twitch.BVH"}}) {
        const Outcome outcome = run({"validate", "art", "--deny", "pop", "--format", format});
        EXPECT_EQ(outcome.exit_code, 1);
        EXPECT_TRUE(mentions(outcome.out, {mark}));
        EXPECT_TRUE(mentions(outcome.err, {"[pop]"}));
    }
    EXPECT_EQ(run({"validate", "art", "--json", "--format", "junit"}).exit_code, 2);
}

}  // namespace
}  // namespace rigbake::test
