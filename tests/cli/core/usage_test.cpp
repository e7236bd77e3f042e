#include "cli/report/text.h"
#include "cli/system/parallel.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

#include <algorithm>
#include <atomic>
#include <filesystem>

namespace rigbake::test {
namespace {

TEST(Usage, MistakesExitWithTwoAndSayTheCure) {
    const std::string input = source_path("tests/data/cases/clean.gltf");
    const std::pair<std::vector<std::string>, const char*> mistakes[] = {
        {{"bkae"}, "did you mean 'bake'?"},
        {{"bake", input}, "-o FILE.rbk"},
        {{"bake", input, "-o"}, "needs a value"},
        {{"bake", input, "-o", "a.glb"}, "rigbake export"},
        {{"bake", input, "-o", "a.rbk", "--tolerence", "1mm"}, "did you mean '--tolerance'?"},
        {{"bake", input, "-o", "a.rbk", "--tolerance", "nan"}, "0.1mm, 2cm or 1m"},
        {{"bake", input, "-o", "a.rbk", "--scale", ""}, "expected a length"},
        {{"bake", input, "-o", "a.rbk", "--per-clip", R"(wave={"tolerence": 1})"}, "did you mean 'tolerance'?"},
        {{"sample", input, "--times=0,x"}, "expected a number"},
        {{"sample", input, "--distances=1"}, "--path"},
        {{"inspect", input, input}, "was given 2 files"},
        {{"sample", "a.rbk", "--clips", "walk"}, "'a.rbk' and 'walk'"},
        {{"inspect", "a.rbk", "--no-meshes"}, "--no-meshes cannot"},
        {{"inspect"}, "needs FILE"},
        {{"--json", "inspect", input}, "options go after the command"},
        {{"bake", input, "-o", "--json"}, "--output needs a value"},
        {{"bake", input, "-o", "-"}, "name of a file"},
        {{"bake", input, "-o", "a.rbk", "--depfile", "./a.rbk"}, "also the output"},
        {{"validate", ""}, "is empty"},
        {{"export", input, "-o", "out/"}, "'out/clean.glb'"},
        {{"sample", input, "--set", "speed=1"}, "--tree"},
        {{"sample", input, "--level", "1"}, "--vertices"},
        {{"simulate", "a.rbk", "--ragdoll"}, "--ragdoll cannot apply"},
        {{"inspect", "a.rbk", "--max-joints", "3"}, "--max-joints cannot apply"},
        {{"build", "--json", "--format", "sarif"}, "different reports"},
        {{"build", "--shard", "3/2"}, "from 1 to N"}};
    const Scratch folder;
    for (const auto& [words, cure] : mistakes) {
        const Outcome refused = run_rigbake(words, folder.path());
        EXPECT_EQ(refused.exit_code, 2) << cure;
        EXPECT_TRUE(mentions(refused.err, {cure, "[usage]"}));
    }
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Usage, AFileGivenToTheWrongCommandIsSentToTheRightOne) {
    const Scratch folder;
    folder.write("a.gltf", read_text(source_path("tests/data/cases/clean.gltf")));
    folder.write("recipe.json", R"({"inputs": "a.gltf"})");
    folder.write("scenario.json", R"({"duration": 1, "floor": 0})");
    folder.write("settings.json", R"({"tolerance": "1mm"})");
    const std::pair<std::vector<std::string>, const char*> mistakes[] = {
        {{"build", "a.gltf"}, "`rigbake bake`"},
        {{"build", "recipe.json"}, "`rigbake bake`"},
        {{"simulate", "scenario.json"}, "--scenario"},
        {{"bake", "a.gltf", "recipe.json", "-o", "a.rbk"}, "name it first"},
        {{"bake", "settings.json", "-o", "a.rbk", "--strict"}, "the asset is empty"}};
    for (const auto& [words, cure] : mistakes) {
        const Outcome refused = run_rigbake(words, folder.path());
        EXPECT_EQ(refused.exit_code, 1) << cure;
        EXPECT_TRUE(mentions(refused.err, {cure}));
        EXPECT_EQ(std::ranges::count(refused.err, '\n'), 1) << refused.err;
    }
}

TEST(Usage, NoCommandWritesOverAnInputOfARecipe) {
    const Scratch folder;
    const std::string model = read_text(source_path("tests/data/cases/weights_u8.glb"));
    const std::string rail = read_text(source_path("samples/camera_rail.json"));
    folder.write("art/a.glb", model);
    folder.write("art/rail.json", rail);
    folder.write("art/a.json", R"({"inputs": ["a.glb", "rail.json"], "ragdoll": true})");
    EXPECT_EQ(run_rigbake({"export", "art/a.json", "-o", "art/a.glb"}, folder.path()).exit_code, 2);
    EXPECT_EQ(run_rigbake({"simulate", "art/a.json", "--record", "art/rail.json"}, folder.path()).exit_code, 2);
    EXPECT_TRUE(read_text(folder / "art/a.glb") == model);
    EXPECT_TRUE(read_text(folder / "art/rail.json") == rail);
}

TEST(Usage, InspectAndSampleTakeTheSettingsThatTheirWarningsName) {
    const Scratch folder;
    const std::string clip =
        folder.write("a.bvh",
                     "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Zrotation End Site { OFFSET 0 150 0 } }\n"
                     "MOTION Frames: 2 Frame Time: 0.5\n0\n10\n");
    for (const char* command : {"inspect", "sample"}) {
        EXPECT_TRUE(mentions(run_rigbake({command, clip}).err, {"--scale"}));
        const Outcome scaled = run_rigbake({command, clip, "--scale", "1cm"});
        EXPECT_EQ(scaled.exit_code, 0);
        EXPECT_EQ(scaled.err, "");
    }
}

TEST(Usage, HelpShowsExamplesAndDefaults) {
    EXPECT_TRUE(mentions(run_rigbake({"--help"}).out, {"bake", "build", "validate", "Exit codes"}));
    EXPECT_TRUE(
        mentions(run_rigbake({"bake", "--help"}).out, {"Examples:", "--[no-]meshes", "--tolerance LENGTH", "0.1mm"}));
    EXPECT_TRUE(run_rigbake({"--version"}).out.starts_with("rigbake "));
}

TEST(Text, NamesCannotDriveATerminalOrASpreadsheet) {
    EXPECT_EQ(terminal_safe("a\x1B[2J\n\xC2\x9B\xE2\x80\xAEé"), "a\\x1b[2J\\x0a\\u009b\\u202eé");
    EXPECT_EQ(format_csv({"", {">x", "name"}, {{"-1.5", "=a,\"b\""}}}), "x,name\n-1.5,\"'=a,\"\"b\"\"\"\n");
}

TEST(Parallel, NestedLoopsRunEveryTaskOnceAndPassOnExceptions) {
    const ParallelFor loop = make_parallel_for(4);
    std::vector<std::atomic<int>> runs(2500);
    loop(50, [&](size_t outer) { loop(50, [&](size_t inner) { ++runs[outer * 50 + inner]; }); });
    EXPECT_EQ(std::count(runs.begin(), runs.end(), 1), 2500);
    EXPECT_THROW(loop(9, [&](size_t) { loop(9, [](size_t i) { std::vector<int>(5).at(i) = 1; }); }), std::out_of_range);
}

}  // namespace
}  // namespace rigbake::test
