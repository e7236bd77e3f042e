#include <filesystem>
#include <map>

#include "formats/base/text.h"
#include "tests/project/consumer.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

std::string case_path(const std::string& name) { return source_path("tests/data/cases/" + name); }

// The largest difference between two lists of numbers of one shape.
double largest_gap(const Value& a, const Value& b) {
    double gap = a.items().size() == b.items().size() ? std::abs(a.number() - b.number()) : HUGE_VAL;
    for (size_t i = 0; i < a.items().size(); ++i) gap = std::max(gap, largest_gap(a[i], b[i]));
    return gap;
}

TEST(Bake, EveryCaseBakesWarnsOrIsRefusedAsListed) {
    const Scratch folder;
    const Value cases = json_of(read_text(case_path("cases.json")));
    for (const Value& each : cases.items()) {
        const std::string &name = each["file"].text(), output = folder.write("a.rbk", "previous");
        const Outcome baked = run_rigbake({"bake", case_path(name), "-o", output});
        const bool refused = each["expect"] == "refused", warned = baked.err.find("warning:") != std::string::npos;
        EXPECT_EQ(baked.exit_code, refused ? 1 : 0) << baked.err;
        EXPECT_EQ(read_text(output) == "previous", refused) << name;
        EXPECT_TRUE(warned || each["expect"] != "bakes-with-warning") << name;
        EXPECT_FALSE(warned && each["quiet"].truth()) << baked.err;
        for (const Value& word : each["names"].items()) EXPECT_TRUE(mentions(baked.err, {name, word.text()}));
    }
}

TEST(Bake, AClipFromAnotherFileMovesTheSameVertices) {
    const Scratch folder;
    const Outcome baked =
        run_rigbake({"bake", case_path("clean.gltf"), case_path("clip_only.gltf"), "-o", folder / "a.rbk", "--json"});
    ASSERT_TRUE(succeeded(baked));
    EXPECT_TRUE(mentions(baked.err, {"HandNub", "Camera01"}));
    const auto vertices = [&](size_t clip) {
        return run_rigbake({"sample", folder / "a.rbk", "--clip", baked.json()["clips"][clip]["name"].text(),
                            "--times=0.1,0.4", "--vertices", "--json"})
            .json()["vertices"];
    };
    EXPECT_EQ(vertices(0)[1].items().size(), 42U);  // Flat normals split the source's 21.
    EXPECT_LT(largest_gap(vertices(0), vertices(1)), 2e-4);
}

TEST(Bake, ARecipeMeansTheSameAsItsFlagsFromAnyFolder) {
    const Scratch folder;
    folder.write("art/a.gltf", read_text(case_path("clean.gltf")));
    folder.write("recipes/a.json",
                 "\xEF\xBB\xBF{\"inputs\": [\"..\\\\art\\\\a.gltf\"],\r\n\"output\": \"out/a.rbk\", \"scale\": 2, "
                 "\"tolerance\": \"5mm\", \"meshes\": false}");
    ASSERT_TRUE(succeeded(run_rigbake({"bake", "recipes/a.json", "--tolerance", "1mm"}, folder.path())));
    ASSERT_TRUE(succeeded(
        run_rigbake({"bake", "a.gltf", "-o", "../b.rbk", "--scale=2", "--tolerance=0.001", "--no-meshes", "-j", "3"},
                    folder / "art")));
    EXPECT_EQ(read_file(folder / "recipes/out/a.rbk"), read_file(folder / "b.rbk"));

    folder.write("typo.json", "{\n\"inputs\": \"art/a.gltf\",\n\"tolerence\": 1\n}");
    const Outcome typo = run_rigbake({"bake", "typo.json", "-o", "c.rbk"}, folder.path());
    EXPECT_EQ(typo.exit_code, 1);
    EXPECT_TRUE(mentions(typo.err, {"typo.json:3", "did you mean 'tolerance'?", "[unknown_key]"}));
}

TEST(Bake, AReferenceCannotLeaveTheProjectUnlessAllowed) {
    const Scratch folder;
    write_split_gltf(folder, "project/art/up", "private/a.bin", "../../private/a.bin");
    write_split_gltf(folder, "project/art/linked", "private/a.bin", "link.bin");
    write_split_gltf(folder, "project/art/near", "project/buffers/a.bin", "../buffers/a.bin");
    std::filesystem::create_symlink(folder / "private/a.bin", folder / "project/art/link.bin");
    folder.write("project/rigbake.json", "{}");
    for (const char* input : {"project/art/up.gltf", "project/art/linked.gltf"}) {
        const Outcome refused = run_rigbake({"bake", input, "-o", "a.rbk"}, folder.path());
        EXPECT_EQ(refused.exit_code, 1);
        EXPECT_TRUE(mentions(refused.err, {"--allow-read", "[outside_root]"}));
        EXPECT_TRUE(succeeded(run_rigbake({"bake", input, "-o", "a.rbk", "--allow-read", "private"}, folder.path())));
    }
    EXPECT_TRUE(succeeded(run_rigbake({"bake", "project/art/near.gltf", "-o", "a.rbk"}, folder.path())));
}

TEST(Bake, AReferenceInTheWrongCaseIsFoundAndNoted) {
    const Scratch folder;
    write_split_gltf(folder, "a", "Data/Hero.BIN", "data/hero.bin");
    const Outcome baked = run_rigbake({"bake", "a.gltf", "-o", "a.rbk"}, folder.path());
    EXPECT_TRUE(succeeded(baked));
    EXPECT_TRUE(mentions(baked.err, {"Data/Hero.BIN", "[file_case]"}));
}

TEST(Bake, InputAndOutputFailuresExitWithThreeAndLoseNothing) {
    const Scratch folder;
    const Outcome missing = run_rigbake({"bake", "absent.glb", "-o", "a.rbk"}, folder.path());
    EXPECT_EQ(missing.exit_code, 3);
    EXPECT_TRUE(mentions(missing.err, {"absent.glb", "[cannot_read]"}));

    folder.write("a.rbk", "previous");
    const Outcome full = run_script(R"(ulimit -f 4; "$1" bake "$2" -o a.rbk || echo "exit $?"; ls -A)", folder.path(),
                                    {build_path("rigbake"), source_path("samples/character.glb")});
    EXPECT_EQ(full.out, "exit 3\na.rbk\n");
    EXPECT_TRUE(mentions(full.err, {"[cannot_write]"}));
    EXPECT_EQ(read_text(folder / "a.rbk"), "previous");
    EXPECT_TRUE(mentions(run_rigbake({"inspect", folder / "a.rbk"}).err, {"not an .rbk file", "[bad_baked_file]"}));

    const std::string buffer = write_split_gltf(folder, "b", "b.bin", "b.bin");
    EXPECT_TRUE(mentions(run_rigbake({"bake", folder / "b.gltf", "-o", buffer}).err,
                         {"would be overwritten", "[output_clash]"}));
}

TEST(Bake, ManyFilesGoIntoAFolderAndABadOneDoesNotStopTheRest) {
    const Scratch folder;
    const Outcome baked = run_rigbake({"bake", case_path("broken_nan_key.gltf"), case_path("clean.gltf"),
                                       case_path("bvh_clean.bvh"), "--output-folder", "out"},
                                      folder.path());
    EXPECT_EQ(baked.exit_code, 1);
    EXPECT_TRUE(mentions(baked.out, {"3 assets: 2 baked, 1 failed"}));
    EXPECT_EQ(run_script("ls out", folder.path()).out, "bvh_clean.rbk\nclean.rbk\n");
}

TEST(Bake, TheDepfileEscapesNamesForMake) {
    const Scratch folder;
    write_split_gltf(folder, "a b", "#1 $.bin", "%231%20$.bin");
    ASSERT_TRUE(succeeded(run_rigbake({"bake", "a b.gltf", "-o", "o:ut.rbk", "--depfile", "a.d"}, folder.path())));
    EXPECT_TRUE(read_text(folder / "a.d").starts_with("o\\:ut.rbk: \\#1\\ $$.bin a\\ b.gltf\n"));
    folder.write("Makefile", "include a.d\n%.rbk:\n\t@echo rebake\n");
    EXPECT_EQ(
        run_script(
            "make -s --no-print-directory; touch -d tomorrow '#1 $.bin'; echo touched; make -s --no-print-directory",
            folder.path())
            .out,
        "touched\nrebake\n");
}

// Where each joint is through a clip. These files spell some names in different letter case.
std::map<std::string, Value> joint_trails(const std::string& file, const std::string& clip) {
    const Value joints = run_rigbake({"inspect", file, "--json"}).json()["joints"];
    const Value world = run_rigbake({"sample", file, "--clip", clip, "--times=0,0.31,0.6,9", "--json"}).json()["world"];
    std::map<std::string, Value> trails;
    for (const Value& pose : world.items()) {
        for (size_t i = 0; i < joints.items().size(); ++i)
            trails[lower_case(joints[i]["name"].text())].push(Value::array({pose[i][9], pose[i][10], pose[i][11]}));
    }
    return trails;
}

TEST(Bake, FourFbxFilesPlayEachClipAsItsOwnFileDoes) {
    const std::string folder = corpus_path("fbx");
    if (folder.empty()) GTEST_SKIP();
    const Scratch out;
    ASSERT_TRUE(succeeded(run_rigbake(
        {"bake", "arnaud.fbx", "walk.fbx", "run.fbx", "jog.fbx", "-o", out / "hero.rbk", "--no-meshes"}, folder)));
    for (const std::string name : {"walk", "run", "jog"}) {
        ASSERT_TRUE(succeeded(
            run_rigbake({"bake", name + ".fbx", "-o", out / "own.rbk", "--clip-names", "*=" + name}, folder)));
        std::map<std::string, Value> hero = joint_trails(out / "hero.rbk", name),
                                     own = joint_trails(out / "own.rbk", name);
        hero.erase("generic_man_lr_polysurface1");  // the mesh's node
        EXPECT_EQ(hero.size(), 54U);
        // Each is within 0.1 mm of the source.
        for (const auto& [joint, trail] : hero) EXPECT_LT(largest_gap(trail, own[joint]), 2e-4) << name << " " << joint;
    }
}

}  // namespace
}  // namespace rigbake::test
