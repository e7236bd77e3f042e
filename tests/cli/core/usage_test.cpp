#include "cli/parallel.h"
#include "cli/report/text.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

#include <atomic>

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
        {{"build", "--shard", "3/2"}, "from 1 to N"}};
    const Scratch folder;
    for (const auto& [words, cure] : mistakes) {
        const Outcome refused = run_rigbake(words, folder.path());
        EXPECT_EQ(refused.exit_code, 2) << cure;
        EXPECT_TRUE(mentions(refused.err, {cure, "[usage]"}));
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
