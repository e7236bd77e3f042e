#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

// The body's mesh node has another name than in the library, which is enough to change the skeleton's hash.
class LibraryCommand : public testing::Test {
protected:
    LibraryCommand() {
        folder.write("hero.glb", read_text(source_path("samples/character.glb")));
        folder.write("moves.json", R"({"inputs": "hero.glb", "meshes": false, "only_clips": "walk", "tolerance": "1cm",
            "error_at": "joints", "root_motion": "xz", "loop": true, "events": {"step": 0.5}})");
        folder.write("body.json",
                     R"({"inputs": "hero.glb", "meshes": false, "clips": false, "joint_names": {"body": "coat"}})");
        EXPECT_EQ(run({"bake", "moves.json", "-o", "moves.rbk"}).err, "");
        EXPECT_EQ(run({"bake", "body.json", "-o", "body.rbk"}).err, "");
    }

    Outcome run(std::vector<std::string> words) const { return run_rigbake(std::move(words), folder.path()); }

    Scratch folder;
};

TEST_F(LibraryCommand, SampleAndExportOfferItsClips) {
    const Value wanted = run({"sample", "moves.rbk", "--clip", "walk", "--times", "0.7", "--json"}).json();
    for (const char* library : {"moves.rbk", "moves.json"}) {
        const Value found =
            run({"sample", "body.rbk", "--library", library, "--clip", "walk", "--times", "0.7", "--json"}).json();
        for (const char* field : {"world", "root_motion", "events"}) EXPECT_EQ(found[field], wanted[field]) << field;
    }
    EXPECT_TRUE(mentions(run({"sample", "body.rbk", "--library", "moves.rbk", "--clip", "wakl"}).err, {"'walk'?"}));
    for (const char* body : {"body.rbk", "body.json"})
        EXPECT_EQ(run({"export", body, "--library", "moves.rbk", "-o", "a.glb", "--json"}).json()["clips"], Value(1));
    EXPECT_TRUE(mentions(run({"sample", "moves.rbk", "--library", "body.rbk"}).err, {"no clips", "[cannot_bind]"}));
    EXPECT_NE(run({"bake", "body.json", "--library", "moves.rbk", "-o", "moves.rbk"}).exit_code, 0);
}

TEST_F(LibraryCommand, EveryFormOfExportGivesItsClipsTheirEventsAndTravel) {
    folder.write("own.json", R"({"inputs": "hero.glb", "meshes": false, "only_clips": "idle", "error_at": "joints"})");
    for (const char* form : {"--as-baked", "--compact"}) {
        ASSERT_EQ(
            run({"export", "own.json", "--library=moves.rbk", form, "--motion-joint=go", "-o", "a.glb"}).exit_code, 0);
        EXPECT_TRUE(mentions(read_text(folder / "a.glb"), {"idle", "\"step\""}));
        // The sample walks at 0.8 m/s along Z.
        const Value moved = run({"sample", "a.glb", "--clip=walk", "--times=0.5", "--joints=go", "--json"}).json();
        EXPECT_NEAR(moved["world"][size_t{0}][size_t{0}][11].number(), 0.4, 0.02) << form;
    }
}

TEST_F(LibraryCommand, ATreeNamesItsClipsAndDependsOnIt) {
    folder.write("npc/npc.json",
                 R"({"inputs": "../hero.glb", "meshes": false, "clips": false, "library": "../moves.rbk",
        "trees": {"go": {"states": {"on": {"play": "walk"}}}}})");
    ASSERT_EQ(run({"bake", "npc/npc.json", "-o", "npc.rbk", "--depfile", "npc.d"}).err, "");
    EXPECT_TRUE(mentions(read_text(folder / "npc.d"), {"moves.rbk"}));
    EXPECT_TRUE(mentions(run({"sample", "npc.rbk", "--tree", "go"}).err, {"'walk'", "--library", "[cannot_bind]"}));
    const Value played =
        run({"sample", "npc.rbk", "--library", "moves.rbk", "--tree", "go", "--times", "2", "--json"}).json();
    EXPECT_NEAR(played["root_motion"][size_t{0}]["translation"][2].number(), 1.6, 1e-3);
    EXPECT_EQ(played["events"][1]["clip"].text(), "walk");
}

TEST_F(LibraryCommand, ANewFileInALibrarysGlobIsSeenByBuildAndDepfiles) {
    const auto add_clip = [&](const std::string& name) {
        return run({"export", "hero.glb", "--only-clips", name, "-o", "clips/" + name + ".glb"}).exit_code;
    };
    ASSERT_EQ(add_clip("walk"), 0);
    folder.write("all.json", R"({"inputs": "clips/*.glb", "meshes": false, "tolerance": "1cm", "error_at": "joints"})");
    folder.write("npc.json", R"({"inputs": "hero.glb", "meshes": false, "clips": false, "library": "all.json"})");
    folder.write("rigbake.json", R"({"assets": [{"inputs": "npc.json"}]})");
    const auto status = [&] { return run({"build", "--json"}).json()["assets"][size_t{0}]["status"].text(); };
    EXPECT_EQ(status(), "baked");
    EXPECT_EQ(status(), "up_to_date");
    ASSERT_EQ(add_clip("run"), 0);
    EXPECT_EQ(status(), "baked");
    ASSERT_EQ(run({"bake", "npc.json", "-o", "npc.rbk", "--depfile", "npc.d"}).exit_code, 0);
    EXPECT_TRUE(mentions(read_text(folder / "npc.d"), {" clips\n"}));
}

TEST_F(LibraryCommand, PartsMayBeAGlob) {
    for (const std::string name : {"cape", "hat"})
        folder.write("outfit/" + name + ".gltf", read_text(source_path("samples/wardrobe/" + name + ".gltf")));
    folder.write("dressed.json", R"({"inputs": "hero.glb", "clips": false, "parts": "outfit/*.gltf"})");
    EXPECT_TRUE(mentions(run({"bake", "dressed.json", "-o", "dressed.rbk"}).out, {"cape", "hat"}));
}

TEST_F(LibraryCommand, ANoteOnAPartsMeshNamesThePartsFile) {
    std::string hat = read_text(source_path("samples/wardrobe/hat.gltf"));
    folder.write("bare.gltf", hat.replace(hat.find("NORMAL"), 6, "_SPARE"));
    EXPECT_TRUE(mentions(run({"bake", "hero.glb", "--no-clips", "--parts", "bare.gltf", "-o", "a.rbk"}).err,
                         {"bare.gltf: note: mesh 'hat': has no normals"}));
}

TEST_F(LibraryCommand, ValidateSaysWhetherAPairWillBind) {
    const Outcome binds = run({"validate", "moves.rbk", "--reference-skeleton", "body.rbk"});
    EXPECT_TRUE(mentions(binds.err, {"29 joints", "not rbk_clip_bind", "[binds]"}));
    EXPECT_EQ(binds.exit_code, 0);
    ASSERT_EQ(run({"bake", "body.json", "--joint-names", "chest=ribs", "-o", "other.rbk"}).exit_code, 0);
    const Outcome refused = run({"validate", "moves.rbk", "--reference-skeleton", "other.rbk"});
    EXPECT_TRUE(mentions(refused.err, {"joint 'neck' hangs from 'ribs'", "[cannot_bind]"}));
    EXPECT_EQ(refused.exit_code, 1);
    EXPECT_EQ(run({"sample", "other.rbk", "--library", "moves.rbk"}).exit_code, 1);
}

// The sample's walk covers 0.8 m a second.
TEST_F(LibraryCommand, AClipInPlaceStandsAtTheGroundSpeedOfItsFeet) {
    ASSERT_EQ(run({"bake", "moves.json", "--in-place", "--root-steady", "-o", "treadmill.rbk"}).exit_code, 0);
    const Value clip = run({"inspect", "treadmill.rbk", "--json"}).json()["clips"][size_t{0}];
    EXPECT_NEAR(clip["ground_speed"].number(), 0.8, 0.04);
    EXPECT_NEAR(clip["ground_velocity"][2].number(), 0.8, 0.04);
    EXPECT_FALSE(run({"inspect", "moves.rbk", "--json"}).json()["clips"][size_t{0}].contains("ground_speed"));

    const std::string trees = R"({"t": {"parameters": {"x": 0, "z": 0.4}, "states": {"s": {"play": "b"}},
        "blends": {"b": {"by": ["x", "z"], "directional": true, "inputs": [{"play": "walk"}]}}}})";
    for (std::vector<std::string> words : {std::vector<std::string>{"moves.json", "--in-place", "--root-steady"},
                                           {"body.json", "--library", "treadmill.rbk"}}) {
        words.insert(words.begin(), {"sample", "--trees", trees, "--tree", "t", "--times", "1", "--json"});
        const Value played = run(words).json();
        EXPECT_NEAR(played["playing"][size_t{0}][size_t{0}]["time"].number(), 0.5, 0.025);
        EXPECT_NEAR(played["root_motion"][size_t{0}]["translation"][2].number(), 0.4, 1e-4);
    }
}

}  // namespace
}  // namespace rigbake::test
