// Whatever goes wrong, no output is wrong or partial, and the next build is right.
#include <filesystem>

#include "cli/command.h"
#include "formats/base/codes/run.h"
#include "tests/cli/batch/project.h"
#include "tests/support/expect.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

constexpr int kMishapAssets = 40;

void fill_with_clips(const Project& project, int first_height) {
    for (int i = 0; i < kMishapAssets; ++i) project.add_clip("art/" + std::to_string(i) + ".bvh", first_height + i);
}

std::map<std::string, Bytes> outputs_in(const std::string& folder) {
    std::map<std::string, Bytes> files;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent))
        files[entry.path().filename()] = read_file(entry.path());
    return files;
}

std::map<std::string, Bytes> right_outputs(int first_height) {
    const Project clean;
    fill_with_clips(clean, first_height);
    EXPECT_TRUE(succeeded(clean.build()));
    return outputs_in(clean / "baked/art");
}

TEST(Mishap, KilledAtRandomMoments) {
    const std::map<std::string, Bytes> right[] = {right_outputs(0), right_outputs(100)};
    const Project project;
    Random random(6);
    int killed = 0;
    for (int round = 0; round < 12; ++round) {
        fill_with_clips(project, round % 2 * 100);
        if (round % 3 == 0) std::filesystem::remove_all(project / ".rigbake/cache");
        // It dies once its journal has some lines, so that the moment does not depend on the machine's speed.
        const Outcome ended =
            run_script(R"sh(rm -f lines; before=$(cat .rigbake/*.journal 2>/dev/null | wc -l || true)
            "$1" build --quiet &
            while kill -0 $! 2>/dev/null; do
                mapfile -t lines 2>/dev/null < .rigbake/*.journal || continue
                if (( ${#lines[@]} >= before + $2 )); then kill -KILL $! || true; break; fi
            done
            wait $!)sh",
                       project.path(), {build_path("rigbake"), std::to_string(1 + random.below(kMishapAssets))});
        killed += ended.exit_code == 128 + 9;
        for (const auto& [name, bytes] : outputs_in(project / "baked/art")) {
            EXPECT_TRUE(name.starts_with('.') || bytes == right[0].at(name) || bytes == right[1].at(name)) << name;
        }
    }
    project.write("baked/art/.rigbake-unfinished-1-0", "left by a killed run");
    project.write(run_script("ls .rigbake/*.lock | sed 's/lock$/journal/' | tr -d '\\n'", project.path()).out,
                  "cut sho");
    EXPECT_TRUE(succeeded(project.build()));
    EXPECT_TRUE(outputs_in(project / "baked/art") == right[1]);
    RecordProperty("killed", killed);
}

TEST(Mishap, AFailingWrite) {
    const Project project;
    project.add_clip("art/a.bvh", 1);
    project.build();
    const Bytes before = read_file(project / "baked/art/a.rbk");
    project.write("art/a.bvh", read_text(source_path("samples/character.glb")));
    const Outcome failed = run_script(R"(ulimit -f 8; "$1" build)", project.path(), {build_path("rigbake")});
    EXPECT_EQ(failed.exit_code, 3);
    EXPECT_TRUE(mentions(failed.err, {"baked/art/a.rbk", "[cannot_write]"}));
    EXPECT_TRUE(outputs_in(project / "baked/art") == (std::map<std::string, Bytes>{{"a.rbk", before}}));
    EXPECT_TRUE(succeeded(project.build()));
    EXPECT_TRUE(project.holds("baked/art/a.rbk", {"art/a.bvh"}));
}

TEST(Mishap, ADamagedCacheAndLedger) {
    const Project project;
    fill_with_clips(project, 0);
    project.build();
    Random random(7);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(project / ".rigbake")) {
        if (!entry.is_regular_file() || entry.file_size() == 0 || random.below(2) == 0) continue;
        Bytes bytes = random.damaged(read_file(entry.path()));
        if (random.below(3) == 0) bytes.resize(random.below(bytes.size()));
        project.write(entry.path().lexically_relative(project.path()).string(), as_text(bytes));
    }
    std::filesystem::remove_all(project / "baked");
    const Outcome built = project.build();
    EXPECT_TRUE(succeeded(built));
    EXPECT_TRUE(mentions(built.err, {"damaged", "[cache_fault]"}));
    EXPECT_TRUE(outputs_in(project / "baked/art") == right_outputs(0));
}

TEST(Mishap, SeveralBuildsAtOnce) {
    const Project project;
    fill_with_clips(project, 0);
    EXPECT_TRUE(succeeded(
        run_script(R"("$1" build & a=$!; "$1" build & b=$!; "$1" build -o other --cache-size 2kB; wait $a; wait $b)",
                   project.path(), {build_path("rigbake")})));
    EXPECT_TRUE(outputs_in(project / "baked/art") == right_outputs(0));
    EXPECT_TRUE(outputs_in(project / "other/art") == right_outputs(0));
}

TEST(Mishap, TwoAssetsWithOneOutput) {
    const Project project(R"({"assets": [{"each": "art/*"}, {"inputs": "art/b.bvh", "output": "../escape.rbk"}]})");
    for (const char* name : {"art/a.bvh", "art/A.glb", "art/b.bvh"}) project.add_clip(name, 1);
    const Outcome built = project.build();
    EXPECT_EQ(built.exit_code, 1);
    EXPECT_TRUE(mentions(built.err, {"art/A.glb", "art/a.bvh", "[output_clash]", "inside the output folder"}));
    EXPECT_EQ(run_script("find . -name '*.rbk'", project.path()).out, "./baked/art/b.rbk\n");
}

TEST(Mishap, OddNames) {
    const Project project;
    for (const std::string name : {"art/a b/#1 $HOME", "art/héros 剣 50%", "art/latin\xE9", "art/tab\tline\n"}) {
        project.add_clip(name + ".bvh", 1);
        EXPECT_TRUE(mentions(project.build().out, {"1 baked"}));
        EXPECT_FALSE(mentions(project.build().out, {"baked"}));
        EXPECT_TRUE(project.holds("baked/" + name + ".rbk", {name + ".bvh"}));
    }
    project.write("rigbake.json", R"({"assets": []})");
    EXPECT_TRUE(mentions(project.build().out, {"4 removed"}));
}

TEST(Mishap, RunningOutOfMemoryIsNotTheAssetsFault) {
    Diagnostics found;
    report_exception(std::bad_alloc(), "a.glb", found);
    EXPECT_TRUE(raised(found, codes::kInternal, {"out of memory", "--jobs"}));
    EXPECT_EQ(exit_code(found), 3);
}

}  // namespace
}  // namespace rigbake::test
