#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

// The sample's walk covers 0.8 m in 1 s, and its run 1.5 m in 2/3 s.
const std::string& baked_sample_character() {
    static const Scratch kFolder;
    static const std::string kFile = [] {
        const Outcome outcome =
            run_rigbake({"bake", source_path("samples/character.json"), "--no-meshes", "-o", kFolder / "c.rbk"});
        EXPECT_EQ(outcome.exit_code, 0);
        EXPECT_EQ(outcome.err, "");
        return kFolder / "c.rbk";
    }();
    return kFile;
}

Outcome sample_the_character(std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"sample", baked_sample_character()});
    return run_rigbake(std::move(flags));
}

TEST(PlayCommand, ALateStartIsNotedAndTrimmingGivesTheCleanClip) {
    const Scratch scratch;
    const std::string late = source_path("tests/data/cases/starts_late.gltf");
    const Outcome plain = run_rigbake({"bake", late, "-o", scratch / "late.rbk"});
    EXPECT_TRUE(mentions(plain.err, {"note", "0.03333 s", "10 s", "--trim-start", "[starts_late]"}));
    EXPECT_EQ(run_rigbake({"bake", late, "--trim-start", "--allow=normals_made", "-o", scratch / "trimmed.rbk"}).err,
              "");
    const Value clips = run_rigbake({"inspect", scratch / "trimmed.rbk", "--json"}).json()["clips"];
    const std::string clean = source_path("tests/data/cases/clean.gltf");
    const auto poses = [](const std::string& file, const Value& clip) {
        return run_rigbake({"sample", file, "--clip", clip["name"].text(), "--times=0.21", "--json"}).json()["world"];
    };
    const Value truth = poses(clean, run_rigbake({"inspect", clean, "--json"}).json()["clips"].items().at(0));
    ASSERT_EQ(clips.items().size(), 2u);
    for (const Value& clip : clips.items()) {
        EXPECT_EQ(clip["duration"].number(), 0.5);
        const Value found = poses(scratch / "trimmed.rbk", clip);
        for (size_t joint = 0; joint < truth.items().at(0).items().size(); ++joint) {
            for (size_t i = 9; i < 12; ++i) {
                EXPECT_NEAR(found.items().at(0)[joint][i].number(), truth.items().at(0)[joint][i].number(), 2e-4);
            }
        }
    }
}

TEST(PlayCommand, InspectListsPlaybackMasksAndTrees) {
    const Value json = run_rigbake({"inspect", baked_sample_character(), "--json"}).json();
    const Value& walk = json["playback"][1];
    EXPECT_EQ(walk["clip"].text(), "walk");
    EXPECT_TRUE(walk["closed"].truth());
    EXPECT_NEAR(walk["root_motion"]["distance"].number(), 0.8, 1e-6);
    EXPECT_EQ(walk["events"].items().size(), 2u);
    EXPECT_NEAR(json["playback"][2]["root_motion"]["speed"].number(), 2.25, 1e-6);
    EXPECT_EQ(json["masks"].items().at(0)["name"].text(), "upper_body");
    EXPECT_EQ(json["trees"].items().at(0)["states"], Value::array({"moving", "none", "waving"}));
}

TEST(PlayCommand, SampleGivesAClipsTravelAndEventsAcrossLaps) {
    const Value json = sample_the_character({"--clip=walk", "--wrap=loop", "--times=0.5,3", "--json"}).json();
    EXPECT_NEAR(json["root_motion"][1]["translation"][2].number(), 2.4, 1e-6);
    EXPECT_EQ(json["events"].items().size(), 6u);
}

TEST(PlayCommand, SampleDrivesATreeWithParameters) {
    const Value json = sample_the_character({"--tree=locomotion", "--set=speed=0.8", "--set=speed=2.25@2",
                                             "--set=wave=1@1", "--times=4,0.5,2", "--json"})
                           .json();
    EXPECT_NEAR(json["root_motion"].items().at(0)["translation"][2].number(), 2 * 0.8 + 2 * 2.25, 1e-5);
    EXPECT_NEAR(json["root_motion"][1]["translation"][2].number(), 0.4, 1e-5);
    EXPECT_EQ(json["states"][2], Value::array({"moving", "waving"}));
    EXPECT_EQ(json["states"].items().at(0), Value::array({"moving", "none"}));
    std::vector<double> hellos;
    for (const Value& event : json["events"].items()) {
        if (event["name"].text() == "hello") hellos.push_back(event["time"].number());
    }
    ASSERT_EQ(hellos.size(), 1u);
    EXPECT_NEAR(hellos[0], 1.5, 1e-6);
}

TEST(PlayCommand, SampleSaysWhatIsWrongWithATreesFlags) {
    EXPECT_TRUE(mentions(sample_the_character({"--tree=locomotion", "--set=sped=1"}).err, {"'sped'", "'speed'"}));
    EXPECT_TRUE(mentions(sample_the_character({"--tree=locomotion", "--set=speed"}).err, {"NAME=VALUE"}));
    EXPECT_TRUE(mentions(sample_the_character({"--tree=locomotion", "--times=-1"}).err, {"time 0"}));
    EXPECT_TRUE(mentions(sample_the_character({"--tree=locomotion", "--times=1e12"}).err, {"--step"}));
}

TEST(PlayCommand, RealClipsTravelTheirKnownDistances) {
    for (const auto& [name, metres] : {std::pair{"walk", 1.425}, {"jog", 2.5}, {"run", 3.346}}) {
        const std::string file = corpus_path(std::string("fbx/") + name + ".fbx");
        if (file.empty()) GTEST_SKIP() << "no corpus";
        const Scratch scratch;
        run_rigbake({"bake", file, "--root-motion=xz", "--loop", "--foot-markers", "-o", scratch / "clip.rbk"});
        const Value json = run_rigbake({"inspect", scratch / "clip.rbk", "--json"}).json();
        const Value& clip = json["playback"].items().at(0);
        EXPECT_NEAR(clip["root_motion"]["distance"].number(), metres, 1e-3) << name;
        EXPECT_EQ(clip["events"].items().size(), 2u) << name;
    }
}

}  // namespace
}  // namespace rigbake::test
