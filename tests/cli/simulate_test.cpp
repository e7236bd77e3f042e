// `rigbake simulate`, as a user runs it. What the Bullet library does is tested in tests/bake/physics.
#include <filesystem>

#include "formats/base/codes/input.h"
#include "formats/base/codes/simulate.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

/// The ball falls 5.0031 m in 50 steps, and meets the pad at step 71 or 72.
constexpr const char* kPlayground = R"({"physics": {"layers": {"toys": {}}, "bodies": {
    "pad": {"shape": "box", "size": [40, 1, 40], "position": [0, -0.5, 0]},
    "ball": {"shape": "sphere", "radius": 0.5, "position": [0, 10.5, 0], "mass": 2, "layer": "toys"},
    "puck": {"shape": "sphere", "radius": 0.5, "position": [5, 5, 0], "mass": 2, "gravity_factor": 0, "sleep": "never"},
    "lift": {"type": "kinematic", "shape": "box", "size": [1, 1, 1], "position": [-5, 1, 0]},
    "lamp": {"shape": "sphere", "radius": 0.5, "position": [0, 3, 9], "mass": 1},
    "hoop": {"shape": "sphere", "radius": 1, "position": [0, 5, 0], "trigger": true}},
    "constraints": {"cord": {"type": "fixed", "body": "lamp", "break_force": 50}},
    "characters": {"hero": {"position": [0, 0, -9]}}}})";

class Simulate : public testing::Test {
protected:
    Outcome simulated(const std::string& recipe, std::vector<std::string> flags = {}) const {
        folder.write("level.json", recipe);
        flags.insert(flags.begin(), {"simulate", "level.json"});
        return run_rigbake(flags, folder.path());
    }
    Outcome played(const std::string& scenario, std::vector<std::string> flags = {}) const {
        folder.write("test.json", scenario);
        flags.insert(flags.end(), {"--scenario", "test.json"});
        return simulated(kPlayground, flags);
    }
    /// `bodies` are members of the recipe's, and may close that object to add others.
    Outcome dropped(const std::string& bodies, std::vector<std::string> flags = {}) const {
        return simulated(R"({"physics": {"bodies": {)" + bodies + "}}}", std::move(flags));
    }

    Scratch folder;
};

testing::AssertionResult ends_with_code(const Outcome& outcome, int exit_code,
                                        std::initializer_list<std::string_view> words = {}) {
    if (outcome.exit_code == exit_code) return mentions(outcome.out + outcome.err, words);
    return testing::AssertionFailure() << "exit code " << outcome.exit_code << "\n" << outcome.out << outcome.err;
}

TEST_F(Simulate, TimedActionsDoWhatTheySay) {
    EXPECT_TRUE(ends_with_code(played(R"({"duration": 4, "actions": [
        {"until": 1, "push": {"body": "puck", "by": [0, 0, 10], "mode": "force"}},
        {"at": 1, "push": {"body": "puck", "by": [0, 0, -10]}},
        {"at": 1.2, "turn": {"body": "puck", "by": [0, 90, 0], "mode": "velocity_change"}},
        {"at": 2, "set": {"body": "puck", "position": [null, 20, 0], "rotation": [10, 20, 30], "angular_velocity": [0, 0, 0]}},
        {"at": 3, "explode": {"centre": [5, 19, 0], "radius": 2, "strength": 8}},
        {"at": 1, "until": 3, "move": {"body": "lift", "position": [null, 5, null], "rotation": [0, 60, 0]}},
        {"at": 1, "until": 2, "steer": {"character": "hero", "walk": [0.5, 0, 0]}},
        {"at": 1, "set": {"body": "ball", "kinematic": true}},
        {"at": 2, "push": {"body": "lamp", "by": [0, -45, 0], "mode": "force"}}
    ], "expectations": [
        {"at": 1, "body": "puck", "expect": {"velocity": [0, 0, 5]}},
        {"at": 1.7, "body": "puck", "expect": {"speed": 0, "angular_velocity": [0, 90, 0], "turned": 45}, "within": 0.01},
        {"at": 2.5, "body": "puck", "expect": {"position": [5, 20, 0], "rotation": [10, 20, 30], "angular_speed": 0}},
        {"body": "puck", "expect": {"velocity": [0, 2, 0], "centre_of_mass": [5, 22, 0]}},
        {"at": 2, "body": "lift", "expect": {"position": [-5, 3, 0], "rotation": [0, 30, 0], "velocity": [0, 2, 0]}},
        {"body": "lift", "expect": {"moved": 4, "speed": 0}},
        {"character": "hero", "expect": {"position": [2, 0, -9], "grounded": true, "ground": "pad"}},
        {"at": 1, "until": 4, "body": "ball", "expect": {"moved": 5.0031}},
        {"at": 1, "constraint": "cord", "expect": {"broken": false, "force": 9.81, "gap": 0}},
        {"event": {"type": "break", "constraint": "cord"}, "expect": {"count": 1, "time": 2.02, "body": "lamp"}}
    ]})"),
                               0, {"10 of 10 expectations met", "2.02 s  'cord' breaks"}));
}

TEST_F(Simulate, ActionsFollowEventsAndEndOnTime) {
    EXPECT_TRUE(ends_with_code(played(R"({"duration": 4, "floor": -3, "actions": [
        {"on": {"type": "collision_enter", "body": "ball", "side": "foot"}, "once": true, "set": {"body": "$body", "velocity": [null, 4, null]}},
        {"on": {"type": "collision_enter", "body": "ball", "side": "head"}, "set": {"body": "puck", "velocity": [9, 9, 9]}},
        {"on": {"type": "trigger_enter", "body": "hoop"}, "push": {"body": "$other", "by": [2, 0, 0]}},
        {"at": 1, "until": 3, "ignore": {"bodies": ["hero", "pad"]}},
        {"at": 3, "ignore": {"layers": ["toys", "default"]}}
    ], "expectations": [
        {"event": {"type": "trigger_exit", "other": "ball"}, "expect": {"count": 1, "body": "hoop"}},
        {"event": {"type": "collision_enter", "body": "pad", "other": "ball"}, "until": 2,
         "expect": {"count": 1, "time": 1.44, "normal": [0, -1, 0], "relative_velocity": [-1, 13.93, 0]}, "within": 0.02},
        {"body": "ball", "at": 1.5, "sometime": true, "expect": {"velocity": [null, {"min": 3, "max": 4}, null]}},
        {"body": "ball", "expect": {"position": [null, -2.5, null]}, "within": 0.05},
        {"body": "puck", "expect": {"moved": 0}},
        {"character": "hero", "expect": {"ground": "floor"}}
    ]})"),
                               0, {"6 of 6", "'ball' enters 'hoop'", "'ball' hits 'pad' at 13.9 m/s"}));
}

TEST_F(Simulate, JsonHoldsEventsAnswersVerdictsAndBodies) {
    const Outcome outcome = played(R"({"duration": 1, "queries": [
        {"name": "down", "at": 0, "ray": {"from": [0, 20, 0], "to": [0, -1, 0]}},
        {"at": 0, "cast": {"shape": "box", "size": [1, 2, 1], "from": [0, 20, 0], "to": [0, -1, 0], "except": "ball", "triggers": false}},
        {"overlap": {"shape": "capsule", "radius": 1, "height": 4, "position": [0, 5, 0], "layers": ["toys"]}}],
        "expectations": [{"name": "falls", "body": "ball", "expect": {"moved": 5.0031}}]})",
                                   {"--json"});
    ASSERT_TRUE(ends_with_code(outcome, 0));
    const Value report = outcome.json();
    const Value &run = report["runs"][size_t{0}], &ray = run["queries"][size_t{0}];
    EXPECT_TRUE(report["passed"].truth() && run["passed"].truth() && run["expectations"][size_t{0}]["passed"].truth());
    EXPECT_EQ(ray["name"].text(), "down");
    EXPECT_EQ(ray["found"]["bodies"], Value::array({"ball", "hoop", "pad"}));
    EXPECT_NEAR(ray["found"]["distance"].number(), 9, 0.002);
    EXPECT_NEAR(run["queries"][1]["found"]["distance"].number(), 19, 0.002);
    EXPECT_EQ(run["queries"][2]["found"]["bodies"], Value::array({"ball"}));
    EXPECT_EQ(run["events"][1]["type"].text(), "trigger_enter");
    EXPECT_NEAR(run["bodies"][size_t{0}]["velocity"][1].number(), -9.81, 1e-4);
}

constexpr const char* kThreeMisses = R"({"duration": 1, "expectations": [
    {"name": "<a & b>", "body": "ball", "expect": {"moved": 4.905}},
    {"body": "puck", "expect": {"speed": 0}},
    {"body": "*", "until": 1, "expect": {"speed": {"max": 5}}},
    {"character": "hero", "sometime": true, "expect": {"wall": "pad"}}]})";

TEST_F(Simulate, AMissSaysWhatWasFoundAndExitsWithOne) {
    EXPECT_TRUE(
        ends_with_code(played(kThreeMisses), 1,
                       {codes::kExpectationMissed.name, "test.json:2", "moved is 5.0031, not 4.905 within 0.001",
                        "body 'ball' at 0.52 s: speed is 5.1012, not at most 5", "there is no wall", "1 of 4"}));
    EXPECT_EQ(played(kThreeMisses, {"--json"}).json()["passed"], Value(false));
}

TEST_F(Simulate, JunitHasACaseForEachExpectation) {
    const Outcome outcome = played(kThreeMisses, {"--format", "junit"});
    EXPECT_EQ(outcome.exit_code, 1);
    const char* read =
        "import sys, xml.etree.ElementTree as x\n"
        "for c in x.parse(sys.argv[1]).iter('testcase'): print(c.get('name'), len(c.findall('failure')))";
    EXPECT_EQ(run_program({"python3", "-c", read, folder.write("out.xml", outcome.out)}).out,
              "level.json 0\ntest.json 0\ntest.json: <a & b> 1\ntest.json: expectations[1]: body 'puck' 0\n"
              "test.json: expectations[2]: body '*' 1\ntest.json: expectations[3]: character 'hero' 1\n");
}

TEST_F(Simulate, ABadScenarioIsRefusedWithItsFilePlaceAndCure) {
    for (const auto& [keys, place, cure] : std::initializer_list<std::array<const char*, 3>>{
             {R"("actoins": [])", "actoins", "'actions'"},
             {R"("actions": [{"at": 0}])", "actions[0]", "give it exactly one"},
             {R"("actions": [{"at": 2, "set": {"body": "ball", "asleep": true}}])", "actions[0]",
              "lengthen 'duration'"},
             {R"("actions": [{"set": {"body": "ball", "$comment": ""}}])", "actions[0].set", "say what to change"},
             {R"("actions": [{"push": {"body": "bal", "by": [1, 0, 0]}}])", "actions[0].push.body", "'ball'"},
             {R"("actions": [{"push": {"body": "$other", "by": [1, 0, 0]}}])", "actions[0].push.body", "add 'on'"},
             {R"("actions": [{"push": {"body": "ball", "by": [1, 0]}}])", "actions[0].push.by", "three"},
             {R"("actions": [{"ignore": {"bodies": ["ball", "ball"]}}])", "actions[0]", "name two"},
             {R"("queries": [{"ray": {"from": [1, 1, 1], "to": [1, 1, 1]}}])", "queries[0]", "move one of its ends"},
             {R"("queries": [{"overlap": {"shape": "box", "radius": 1, "position": [0, 0, 0]}}])", "queries[0].overlap",
              "give a box 'size'"},
             {R"("expectations": [{"body": "ball", "expect": {"sped": 1}}])", "expectations[0].expect", "'speed'"},
             {R"("expectations": [{"body": "ball", "expect": {"speed": {"min": 2, "max": 1}}}])", "expect.speed",
              "swap them"},
             {R"("expectations": [{"character": "hero", "expect": {"ground": "pda"}}])", "expect.ground", "'pad'"},
             {R"("start": {"clip": "run"})", "start.clip", "there is no clip 'run'"}}) {
        const Outcome outcome = played(std::string("{\"duration\": 1,\n") + keys + "}", {"--record", "run.json"});
        EXPECT_TRUE(ends_with_code(outcome, 1, {"test.json:2", place, cure})) << keys;
        EXPECT_FALSE(std::filesystem::exists(folder / "run.json")) << keys;
    }
    EXPECT_TRUE(ends_with_code(played("{\"duration\": 1,\n\n]"), 1, {"test.json:3"}));
    EXPECT_TRUE(ends_with_code(played("{}"), 1, {"test.json", "duration"}));
    EXPECT_TRUE(ends_with_code(played("\xEF\xBB\xBF{\r\n\"duration\": 1\r\n}"), 0));
}

TEST_F(Simulate, AnActionThatCannotBeDoneFailsTheRun) {
    EXPECT_TRUE(ends_with_code(
        played(R"({"duration": 1, "actions": [{"at": 0.5, "push": {"body": "lift", "by": [1, 0, 0]}}]})"), 1,
        {codes::kActionRefused.name, "at 0.5 s 'lift' is kinematic"}));
    EXPECT_TRUE(
        ends_with_code(played(R"({"duration": 1, "actions": [{"at": 0.5, "push": {"body": "ball", "by": [1e15, 0, 0]}}],
        "expectations": [{"body": "puck", "expect": {"speed": 0}}]})"),
                       1, {codes::kExploded.name, "body 'ball'", "the run stopped before this could be judged"}));
}

TEST_F(Simulate, AFolderRunsEveryScenarioWhateverBecomesOfTheOthers) {
    folder.write("all/a.json", "{");
    folder.write("all/b.JSON", R"({"duration": 0.1})");
    folder.write("all/notes.txt", "");
    const Outcome outcome = simulated(kPlayground, {"-s", "all", "--json"});
    EXPECT_EQ(outcome.exit_code, 1);
    const Value runs = outcome.json()["runs"];
    ASSERT_EQ(runs.items().size(), 2u);
    EXPECT_TRUE(!runs[size_t{0}]["passed"].truth() && runs[1]["passed"].truth());
    EXPECT_TRUE(ends_with_code(simulated(kPlayground, {"-s", "all", "--record", "run.json"}), 2, {"one run"}));
    EXPECT_TRUE(ends_with_code(simulated(kPlayground, {"-s", "all", "--drop", "1"}), 2, {"without a scenario"}));
    EXPECT_TRUE(ends_with_code(simulated(kPlayground, {"--record", "level.json"}), 2, {"name a new"}));
    EXPECT_TRUE(ends_with_code(simulated(kPlayground, {"-s", "absent.json"}), 3, {"absent.json"}));
}

TEST_F(Simulate, WithoutAScenarioTheAssetIsDroppedAndRecorded) {
    const Outcome outcome = dropped(R"("crate": {"shape": "box", "size": [1, 1, 1], "position": [0, 7, 0], "mass": 5})",
                                    {"--drop", "2m", "--record", "run.json", "--json"});
    ASSERT_TRUE(ends_with_code(outcome, 0));
    const Value run = outcome.json()["runs"][size_t{0}], recording = json_of(read_text(folder / "run.json"));
    EXPECT_NEAR(run["bodies"][size_t{0}]["position"][1].number(), 5, 0.002);
    EXPECT_LT(run["duration"].number(), 5);
    EXPECT_NEAR(recording["floor"].number(), 4.5, 1e-5);
    EXPECT_EQ(recording["frames"].items().size(), std::lround(run["duration"].number() / 0.02) + 1u);
    EXPECT_NEAR(recording["frames"][25][1].number(), 7 - 9.81 * 0.02 * 0.02 * 25 * 26 / 2, 1e-4);
    EXPECT_TRUE(ends_with_code(
        run_rigbake({"preview", "level.json", "--replay", "run.json", "-o", "run.html"}, folder.path()), 0));
    EXPECT_TRUE(mentions(read_text(folder / "run.html"), {"hits"}));
}

TEST_F(Simulate, TheFloorBelowALevelLetsAChainHangFree) {
    const Outcome outcome = dropped(R"("post": {"shape": "sphere", "radius": 0.1},
        "inner": {"shape": "sphere", "radius": 0.1, "position": [1, 0, 0], "mass": 1, "drag": 3},
        "outer": {"shape": "sphere", "radius": 0.1, "position": [2, 0, 0], "mass": 1, "drag": 3}}, "constraints": {
        "a": {"type": "spring", "body": "inner", "to": "post"}, "b": {"type": "spring", "body": "outer", "to": "inner"})");
    EXPECT_TRUE(ends_with_code(outcome, 0));
    EXPECT_EQ(outcome.err, "");
}

TEST_F(Simulate, ADropFindsWhatRollsOnComesApartOrFallsThrough) {
    const std::string ball = R"("ball": {"shape": "sphere", "radius": 0.05, "mass": 1, )";
    const std::string shelf = R"("shelf": {"shape": "box", "size": [2, 0.02, 2]}, )" + ball;
    EXPECT_TRUE(ends_with_code(dropped(ball + R"("velocity": [3, 0, 0]})", {"--duration", "5"}), 1,
                               {codes::kNotSettled.name, "body 'ball'", "after 5 s"}));
    EXPECT_TRUE(ends_with_code(dropped(shelf + R"("position": [0, 1.3, 0], "velocity": [0, -40, 0]})"), 1,
                               {codes::kFellThrough.name, "passed through 'shelf'"}));
    EXPECT_TRUE(
        ends_with_code(dropped(shelf + R"("position": [0, 1.3, 0], "velocity": [0, -40, 0], "continuous": true})"), 0));
    EXPECT_TRUE(ends_with_code(dropped(shelf + R"("position": [3, 1, 0]})"), 0, {codes::kFellOff.name}));
    EXPECT_TRUE(ends_with_code(dropped(shelf + R"("position": [3, 1, 0]})", {"--strict"}), 1, {codes::kFellOff.name}));
    EXPECT_TRUE(ends_with_code(
        dropped(ball + R"("position": [0, -1, 0]}, "anvil": {"shape": "sphere", "radius": 0.05, "mass": 1e4,
        "position": [0, -2, 0]}}, "constraints": {"upper": {"type": "cone", "body": "ball"}, "lower": {"type": "cone", "body": "anvil", "to": "ball"})"),
        1, {codes::kConstraintApart.name, "constraint 'lower'"}));
    EXPECT_TRUE(ends_with_code(run_rigbake({"simulate", source_path("tests/data/cases/clean.gltf")}), 1,
                               {codes::kNoPhysics.name, "--ragdoll"}));
}

}  // namespace
}  // namespace rigbake::test
