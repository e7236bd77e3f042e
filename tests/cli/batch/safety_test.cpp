// No slip on a command line destroys a file.
#include <filesystem>

#include "tests/cli/batch/project.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

namespace fs = std::filesystem;

TEST(Safety, EveryCommandReplacesOnlyItsOwnKindOfFileUnlessForced) {
    const Project project;
    project.add_clip("a.bvh", 1);
    project.write("box.json", R"({"physics": {"bodies": {"box": {"shape": "box", "size": [1, 1, 1], "mass": 1}}}})");
    std::vector<std::vector<std::string>> commands = {{"bake", "a.bvh", "-o", "skin.png"},
                                                      {"bake", "a.bvh", "-o", "a.rbk", "--depfile", "Makefile"},
                                                      {"export", "a.bvh", "-o", "a.glb"},
                                                      {"preview", "a.bvh", "-o", "index.html"},
                                                      {"simulate", "box.json", "--record", "scenario.json"}};
    for (const char* what : {"recipe-schema", "man", "markdown", "bash", "zsh", "fish"})
        commands.push_back({"generate", what, "-o", what});
    for (std::vector<std::string> command : commands) {
        const std::string file = command.back(), by_hand = "all: a.rbk\n\techo made by hand\n";
        SCOPED_TRACE(file);
        project.write(file, by_hand);
        fs::permissions(project / file, fs::perms::owner_all);
        const Outcome refused = run_rigbake(command, project.path());
        EXPECT_EQ(refused.exit_code, 1);
        EXPECT_TRUE(mentions(refused.err, {file, "--force", "[output_clash]"}));
        EXPECT_EQ(read_text(project / file), by_hand);

        command.emplace_back("--force");
        EXPECT_TRUE(succeeded(run_rigbake(command, project.path())));
        EXPECT_NE(read_text(project / file), by_hand);
        EXPECT_EQ(fs::status(project / file).permissions(), fs::perms::owner_all);
        command.pop_back();
        EXPECT_TRUE(succeeded(run_rigbake(command, project.path())));
    }
}

TEST(Safety, AnOutputThatLinksToASourceIsRefusedInEveryBuild) {
    const Project project;
    project.add_clip("art/a.bvh", 1);
    project.add_clip("art/b.bvh", 1);
    const std::string source = read_text(project / "art/a.bvh");
    fs::create_directories(project / "baked/art");
    for (const char* output : {"baked/art/a.rbk", "baked/art/b.rbk"})
        fs::create_symlink(project / "art/a.bvh", project / output);
    for (int run = 0; run < 2; ++run)
        EXPECT_TRUE(mentions(project.build().err, {"link to an input", "links to 'art/a.bvh'"}));
    EXPECT_EQ(read_text(project / "art/a.bvh"), source);
}

TEST(Safety, AGlobThatMatchesNothingKeepsItsOutputsUntilItLeavesTheManifest) {
    const Project project(R"({"assets": [{"each": ["art/*.bvh", "art/*.json"]}, {"each": "b.bvh"}]})");
    project.add_clip("art/a.bvh", 1);
    project.add_clip("b.bvh", 1);
    project.write("art/r.json", R"({"inputs": "../b.bvh"})");
    ASSERT_TRUE(succeeded(project.build()));
    fs::remove_all(project / "art");
    EXPECT_TRUE(mentions(project.build().err, {"kept until", "[no_match]"}));
    EXPECT_EQ(project.build({"--deny", "no_match"}).exit_code, 1);
    EXPECT_EQ(project.build({"--allow", "no_match"}).err, "");
    const Outcome strict = project.build({"--strict"});
    EXPECT_EQ(strict.exit_code, 1);
    EXPECT_TRUE(mentions(strict.out, {"1 baked"}));
    EXPECT_EQ(run_script("ls baked/art", project.path()).out, "a.rbk\nr.rbk\n");
    project.write("rigbake.json", R"({"assets": [{"each": "b.bvh"}]})");
    EXPECT_TRUE(mentions(project.build().out, {"2 removed"}));
}

TEST(Safety, ADeniedGlobAmongAnAssetsInputsKeepsTheWholeOutput) {
    const Project project(R"({"assets": [{"inputs": ["a.bvh", "clips/*"], "deny": "no_match"}]})");
    project.add_clip("a.bvh", 1);
    project.add_clip("clips/b.bvh", 2);
    ASSERT_TRUE(succeeded(project.build()));
    const Bytes whole = read_file(project / "baked/a.rbk");
    fs::remove_all(project / "clips");
    EXPECT_EQ(project.build().exit_code, 1);
    EXPECT_EQ(read_file(project / "baked/a.rbk"), whole);
}

// Whether the tool would bake: with nothing changed, with the input touched, and with it deleted.
std::string depfile_verdicts(const Project& project, const std::string& input, const std::string& would_bake) {
    return run_script("ask() { " + would_bake + R"sh(; }
        touch -d yesterday "$1"; ask; touch -d tomorrow "$1"; ask; mv "$1" away; ask; mv away "$1")sh",
                      project.path(), {input})
        .out;
}

TEST(Depfile, MakeAndNinjaFollowOddNamesOrTheBakeWarns) {
    const Project project;
    project.write("Makefile", "a.rbk:\n\t@echo\ninclude a.d\n");
    project.write("build.ninja", "rule r\n  command = true\n  depfile = a.d\n  generator = 1\nbuild a.rbk: r\n");
    for (const char letter : std::string("=%;|'& #$:[(")) {
        const std::string input = std::string("a") + letter + "1.bvh";
        SCOPED_TRACE(input);
        project.add_clip(input, 1);
        const Outcome baked = run_rigbake({"bake", input, "-o", "a.rbk", "--depfile", "a.d"}, project.path());
        ASSERT_TRUE(succeeded(baked));
        EXPECT_EQ(depfile_verdicts(project, input, "make -q >&2 && printf 0 || printf $?"),
                  letter == '=' || letter == '|' ? "012" : "011");
        EXPECT_EQ(
            depfile_verdicts(project, input, "case $(ninja -n) in *'no work'*) printf 0;; *true*) printf 1;; esac")
                .substr(mentions(baked.err, {"[depfile_name]"}) ? 1 : 0),
            std::string(";|'&").find(letter) == std::string::npos ? "011" : "11");
    }
    EXPECT_EQ(
        run_rigbake({"bake", "a 1.bvh", "-o", "5%.rbk", "--depfile", "a.d", "--strict"}, project.path()).exit_code, 1);
}

}  // namespace
}  // namespace rigbake::test
