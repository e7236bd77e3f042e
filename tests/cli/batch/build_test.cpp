#include <filesystem>

#include "cli/batch/glob.h"
#include "tests/cli/batch/project.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

TEST(Glob, StarsStayInOneFolderAndDoubleStarsDoNot) {
    EXPECT_TRUE(glob_matches("art/**/*.fbx", "art/WALK.FBX"));
    EXPECT_TRUE(glob_matches("art/**/a?/*.fbx", "art/x/y/a1/b.fbx"));
    EXPECT_FALSE(glob_matches("art/*.fbx", "art/x/b.fbx"));
    EXPECT_FALSE(glob_matches("**/b", "a/bb"));
}

TEST(Glob, AnIndexFindsWhatTryingEveryPathDoes) {
    const std::vector<std::string> paths{"b.fbx",         "art",    "art/B.FBX", "art/x/b.fbx",
                                         "artist/ab.fbx", "c1.bvh", "c10.bvh"};
    const PathIndex index(paths);
    for (const char* glob :
         {"**/b.fbx", "art/**", "ART/*.fbx", "c1.*", "c1?.bvh", "*", "**", "b.fbx", "z*", "a*/**/*b.fbx"}) {
        std::vector<size_t> expected;
        for (size_t i = 0; i < paths.size(); ++i) {
            if (glob_matches(glob, paths[i])) expected.push_back(i);
        }
        EXPECT_EQ(index.matching(glob), expected) << glob;
    }
}

TEST(Build, DoesOnlyTheWorkThatChangedAndSaysWhy) {
    const Project project;
    project.add_clip("art/a.bvh", 1);
    const std::string buffer = write_split_gltf(project, "art/b", "art/b.bin", "b.bin");
    EXPECT_EQ(project.built(), (Statuses{{"baked/art/a.rbk", "baked"}, {"baked/art/b.rbk", "baked"}}));
    project.add_clip("art/a.bvh", 1);
    EXPECT_TRUE(mentions(project.build().out, {"2 assets: 2 up to date"}));

    project.write("art/b.bin", read_text(buffer) + "more");
    EXPECT_EQ(project.built({}, "reason"),
              (Statuses{{"baked/art/a.rbk", ""}, {"baked/art/b.rbk", "'art/b.bin' changed"}}));
    project.add_clip("art/a.bvh", 2);
    EXPECT_EQ(project.built()["baked/art/a.rbk"], "baked");
    EXPECT_TRUE(project.holds("baked/art/a.rbk", {"art/a.bvh"}));
    project.add_clip("art/a.bvh", 1);
    EXPECT_EQ(project.built()["baked/art/a.rbk"], "cached");
    project.write("baked/art/a.rbk", "meddled with");
    EXPECT_TRUE(mentions(project.build({"--explain"}).out, {"the output was changed"}));
    EXPECT_TRUE(project.holds("baked/art/a.rbk", {"art/a.bvh"}));
    EXPECT_TRUE(mentions(project.build({"--explain", "--scale", "2"}).out, {"settings changed: 'scale'"}));
}

TEST(Build, LayersDefaultsRecipesEntriesProfilesAndOverrides) {
    const Project project(R"({"output_folder": "out", "defaults": {"scale": 2, "tolerance": "2mm"},
        "profiles": {"mobile": {"tolerance": "9mm"}},
        "assets": [{"each": "art/*.bvh", "except": "art/part*", "output": "clips"}, {"inputs": "art/r.json", "up": "z"},
                   {"inputs": ["art/a.bvh", {"file": "art/part*.bvh", "scale": 3}], "output": "all.rbk"}],
        "overrides": [{"match": "art/b.*", "scale": 4}, {"match": "clips/*", "profile": "mobile", "clip_names": {"*": "m"}}]})");
    for (const char* name : {"a", "b", "part1", "part2"}) project.add_clip(std::string("art/") + name + ".bvh", 1);
    project.write("art/r.json", R"({"inputs": "a.bvh", "scale": 5})");
    project.write(
        "all.json",
        R"({"inputs": ["art/a.bvh", {"file": "art/part1.bvh", "scale": 3}, {"file": "art/part2.bvh", "scale": 3}]})");
    ASSERT_EQ(project.built().size(), 4U);
    ASSERT_TRUE(succeeded(project.build({"--profile", "mobile"})));
    EXPECT_TRUE(project.holds("out/clips/a.rbk", {"art/a.bvh", "--scale=2", "--tolerance=2mm"}));
    EXPECT_TRUE(project.holds("out/art/r.rbk", {"art/a.bvh", "--scale=5", "--tolerance=2mm", "--up=z"}));
    EXPECT_TRUE(project.holds("out/all.rbk", {"all.json", "--scale=2", "--tolerance=2mm"}));
    EXPECT_TRUE(
        project.holds("out/mobile/clips/b.rbk", {"art/b.bvh", "--scale=4", "--tolerance=9mm", "--clip-names=b=m"}));
    EXPECT_TRUE(mentions(project.build({"--profile", "mobil"}).err, {"did you mean 'mobile'?"}));
}

TEST(Build, AnOverrideThatMatchesNothingIsReported) {
    const Project project(R"({"assets": [{"each": "art/*"}],
        "overrides": [{"match": "art/a.*", "scale": 2}, {"match": "atr/*", "scale": 3}]})");
    project.add_clip("art/a.bvh", 1);
    const Outcome built = project.build();
    EXPECT_EQ(built.exit_code, 0);
    EXPECT_TRUE(mentions(built.err, {"overrides[1]", "'atr/*'", "no_match"}));
    EXPECT_FALSE(mentions(built.err, {"overrides[0]"}));
}

TEST(Build, ABadAssetFailsTheRunButNotTheRestAndIsReportedEveryTime) {
    const Project project(R"({"assets": [{"each": ["art/*", "typo/*"]}]})");
    project.add_clip("art/good.bvh", 1);
    project.write("art/bad.gltf", read_text(source_path("tests/data/cases/broken_missing_buffer.gltf")));
    for (const char* format : {"text", "github", "sarif", "junit"}) {
        const Outcome built = project.build({"--format", format});
        EXPECT_EQ(built.exit_code, 1);
        EXPECT_TRUE(mentions(format == std::string("text") ? built.err : built.out,
                             {"never_committed.bin", "missing_file", "no_match"}));
    }
    EXPECT_TRUE(project.holds("baked/art/good.rbk", {"art/good.bvh"}));
    project.write("art/never_committed.bin", read_text(source_path("tests/data/cases/hero body+1.bin")));
    EXPECT_EQ(project.built()["baked/art/bad.rbk"], "baked");
}

TEST(Build, ASecondCheckoutTakesBytesAndWarningsFromASharedCache) {
    const Scratch cache;
    const Project first, second;
    for (const Project* project : {&first, &second}) {
        project->write("art/a.gltf", read_text(source_path("tests/data/cases/negative_times.gltf")));
        const Outcome built = run_rigbake({"build", project->path(), "--cache", cache.path()});
        EXPECT_TRUE(mentions(built.out, {project == &first ? "1 baked" : "1 from the cache"}));
        EXPECT_TRUE(mentions(built.err, {*project / "art/a.gltf: warning", "[negative_time]"}));
    }
    EXPECT_TRUE(second.holds("baked/art/a.rbk", {"art/a.gltf"}));
}

TEST(Build, EveryFeatureGivesWhatBakeGivesAlsoFromTheCache) {
    const Project project(R"({"assets": [{"each": "recipes/*.json"}]})");
    for (const char* folder : {"recipes", "inputs"})
        std::filesystem::copy(source_path("tests/compat/0.1.0/") + folder, project / folder);
    const Statuses first = project.built();
    ASSERT_GE(first.size(), 8u);
    std::filesystem::remove_all(project / "baked");
    for (const auto& [output, status] : project.built()) {
        EXPECT_EQ(first.at(output), "baked");
        EXPECT_EQ(status, "cached");
        EXPECT_TRUE(project.holds(output, {"recipes/" + std::filesystem::path(output).stem().string() + ".json"}));
    }
}

TEST(Build, PruningKeepsWhatWasUsedLastAndWhatIsNotOurs) {
    const Project project;
    project.add_clip("art/a.bvh", 1);
    project.write("cache/notes.txt", "mine");
    project.build({"--cache", "cache"});
    const std::string size =
        run_script("touch -d yesterday cache/*/*; cat cache/*/* | wc -c | tr -d '\\n'", project.path()).out;
    project.add_clip("art/a.bvh", 2);
    project.build({"--cache", "cache", "--cache-size", std::to_string(std::stoi(size) + 16)});
    std::filesystem::remove_all(project / "baked");
    EXPECT_EQ(project.built({"--cache", "cache"})["baked/art/a.rbk"], "cached");
    project.add_clip("art/a.bvh", 1);
    EXPECT_EQ(project.built({"--cache", "cache", "--cache-size", "0"})["baked/art/a.rbk"], "baked");
    EXPECT_EQ(run_script("find cache -type f", project.path()).out, "cache/notes.txt\n");
}

TEST(Build, CheckAndDryRunWriteNothing) {
    const Project project;
    project.add_clip("art/a.bvh", 1);
    EXPECT_TRUE(mentions(project.build({"--dry-run"}).out, {"1 to bake"}));
    EXPECT_TRUE(mentions(project.build({"--check"}).err, {"baked/art/a.rbk", "missing", "[stale_output]"}));
    EXPECT_EQ(run_script("ls -A", project.path()).out, "art\nrigbake.json\n");
    project.build();
    std::filesystem::remove_all(project / ".rigbake");
    EXPECT_TRUE(succeeded(project.build({"--check"})));
    project.add_clip("art/a.bvh", 2);
    EXPECT_EQ(project.build({"--check"}).exit_code, 1);
    EXPECT_FALSE(project.holds("baked/art/a.rbk", {"art/a.bvh"}));
}

TEST(Build, RemovesOnlyTheStaleOutputsThatItWrote) {
    const Project project;
    for (const char* name : {"art/gone.bvh", "art/edited.bvh", "art/broken.bvh", "art/kept.bvh"})
        project.add_clip(name, 1);
    project.build();
    project.write("art/broken.bvh", "HIERARCHY");
    project.build();
    project.write("baked/art/edited.rbk", "by hand");
    project.write("baked/art/foreign.rbk", "by hand");
    run_script("rm art/{gone,edited,broken}.bvh", project.path());
    EXPECT_TRUE(mentions(project.build().out, {"2 removed"}));
    EXPECT_EQ(run_script("ls baked/art", project.path()).out, "edited.rbk\nforeign.rbk\nkept.rbk\n");
}

TEST(Build, ShardsSplitTheAssetsBetweenThem) {
    const Project project;
    for (int i = 0; i < 20; ++i) project.add_clip("art/" + std::to_string(i) + ".bvh", i);
    size_t total = 0;
    for (const char* shard : {"1/3", "2/3", "3/3"}) {
        const Statuses built = project.built({"--shard", shard});
        EXPECT_FALSE(built.empty());
        for (const auto& asset : built) total += asset.second == "baked" ? 1 : 1000;
    }
    EXPECT_EQ(total, 20U);
}

TEST(Build, TheTotalBudgetIsJudgedFromTheReportsOfAllShards) {
    const Project project;
    for (int i = 0; i < 8; ++i) project.add_clip("art/" + std::to_string(i) + ".bvh", i);
    const auto total = static_cast<int>(project.build({"--json"}).json()["bytes"].number());
    const auto set_budget = [&](int bytes) {
        project.write("rigbake.json", R"({"assets": [{"each": ["art/*", "typo/*"]}], "max_total_bytes": )" +
                                          std::to_string(bytes) + "}");
    };
    set_budget(total - 1);
    for (const std::string shard : {"1", "2"}) {
        EXPECT_EQ(project.build({"--merge", "reports"}).exit_code, shard == "1" ? 3 : 1);
        const Outcome built = project.build({"--shard", shard + "/2", "--json"});
        EXPECT_TRUE(succeeded(built));
        EXPECT_TRUE(mentions(built.err, {"max_total_bytes", "[budget_not_judged]"}));
        project.write("reports/" + shard + ".json", built.out);
    }
    const Outcome over = project.build({"--merge", "reports"});
    EXPECT_EQ(over.exit_code, 1);
    EXPECT_TRUE(mentions(over.err, {std::to_string(total) + " bytes", "[over_budget]"}));
    set_budget(total);
    const Outcome within = project.build({"--merge", "reports", "--json"});
    EXPECT_TRUE(succeeded(within));
    EXPECT_EQ(within.json()["assets"].items().size(), 8u);
    EXPECT_EQ(within.json()["diagnostics"].items().size(), 1u);
    EXPECT_TRUE(mentions(project.build({"--merge", "reports/2.json"}).err, {"'2/2'", "not a whole build"}));
    EXPECT_TRUE(mentions(project.build({"--merge", "reports", "--merge", "reports/2.json"}).err, {"both report"}));
}

TEST(Build, ComparesSizesWithBudgetsAndABaseline) {
    const Project project(R"({"max_total_bytes": "20kB", "assets": [{"each": "art/*", "max_bytes": "1MB"}]})");
    project.add_clip("art/a.bvh", 1);
    project.write("before.json", project.build({"--json"}).out);
    project.write("art/b.glb", read_text(source_path("samples/character.glb")));
    const Outcome grown = project.build({"--baseline", "before.json"});
    EXPECT_EQ(grown.exit_code, 1);
    EXPECT_TRUE(mentions(grown.out, {"% of 1.00 MB", "new", "change from the baseline: +"}));
    EXPECT_TRUE(mentions(grown.err, {"max_total_bytes", "20000"}));
}

TEST(Build, WatchRebakesAFileThatChanges) {
    const Project project;
    project.add_clip("art/a.bvh", 1);
    project.add_clip("next.bvh", 2);
    ASSERT_TRUE(succeeded(run_script(R"sh("$1" build --watch > log & trap "kill $!" EXIT
        builds() { for _ in $(seq 600); do [ "$(grep -c Watching log)" = "$1" ] && return; sleep 0.1; done; false; }
        builds 1 && mv next.bvh art/a.bvh && builds 2)sh",
                                     project.path(), {build_path("rigbake")})));
    EXPECT_TRUE(project.holds("baked/art/a.rbk", {"art/a.bvh"}));
}

TEST(Init, WritesAManifestThatBuildsEverythingOnce) {
    const Project project;
    project.add_clip("art/walk.bvh", 1);
    project.add_clip("art/parts/hero.BVH", 1);
    project.write("art/walk.gltf", read_text(source_path("tests/data/cases/clean.gltf")));
    project.write("art/hero.json", R"({"inputs": "parts/hero.BVH"})");
    project.write("art/package.json", R"({"name": "not ours"})");
    ASSERT_TRUE(mentions(run_rigbake({"init", project / "art", "--scale", "2"}).out, {"3 assets"}));
    EXPECT_EQ(project.built({"art"}), (Statuses{{"art/baked/hero.rbk", "baked"},
                                                {"art/baked/walk.rbk", "baked"},
                                                {"art/baked/walk.gltf.rbk", "baked"}}));
    EXPECT_TRUE(project.holds("art/baked/walk.rbk", {"art/walk.bvh", "--scale=2"}));
    EXPECT_TRUE(mentions(run_rigbake({"init", project / "art"}).err, {"exists already"}));
}

TEST(Init, WritesNoGlobWhoseFilesRecipesUse) {
    const Project project;
    project.add_clip("art/hero.bvh", 1);
    project.write("art/hero.json", R"({"inputs": "hero.bvh"})");
    ASSERT_TRUE(succeeded(run_rigbake({"init", project / "art"})));
    EXPECT_FALSE(mentions(run_rigbake({"build", project / "art"}).err, {"no_match"}));
}

TEST(Init, PathsInItsFlagsAndItsAdviceHoldFromWhereItWasRun) {
    const Project project;
    project.add_clip("Jo's art/walk.bvh", 1);
    project.add_clip("rig.bvh", 1);
    const Outcome written = run_rigbake({"init", "Jo's art", "--reference-skeleton", "rig.bvh"}, project.path());
    EXPECT_TRUE(mentions(written.out, {R"(rigbake build 'Jo'\''s art')"}));
    EXPECT_TRUE(succeeded(run_rigbake({"validate", "Jo's art"}, project.path())));
}

}  // namespace
}  // namespace rigbake::test
