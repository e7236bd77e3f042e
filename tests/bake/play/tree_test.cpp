#include "formats/base/codes/input.h"
#include "formats/base/codes/play.h"
#include "tests/bake/play/puppet.h"

namespace rigbake::test {
namespace {

Scene tree_puppet() {
    Scene scene = puppet();
    add_clock_clip(scene, "idle", 4, 0);
    add_clock_clip(scene, "walk", 1, 1, 1);
    add_clock_clip(scene, "run", 0.5, 2, 2);
    add_clock_clip(scene, "march", 2, 3, 2);
    add_clock_clip(scene, "jump", 0.75, 4, 3);
    return scene;
}

// The run begins on the other foot, and the march has two strides.
std::string tree_recipe(const std::string& tree) {
    return R"('root_motion': 'xz', 'masks': {'arm': {'arm': 1}}, 'per_clip': {
        'idle': {'loop': true},
        'walk': {'loop': true, 'markers': {'left': 0.2, 'right': 0.8}, 'events': {'dust': 0}},
        'run': {'loop': true, 'markers': {'right': 0.1, 'left': 0.3}},
        'march': {'loop': true, 'markers': {'left': [0, 1], 'right': [0.5, 1.5]}},
        'jump': {'events': {'land': 0.75}}}, 'trees': {'t': {)" +
           tree + "}}";
}

struct TreeRunner : StepLog {
    explicit TreeRunner(const std::string& json) : baked(tree_puppet(), tree_recipe(json)) {
        EXPECT_EQ(rbk_tree_get(baked.asset(), 0, &tree), RBK_OK);
        EXPECT_TRUE(quiet(baked.diagnostics));
        restart();
    }

    void restart() {
        static_cast<StepLog&>(*this) = {};
        memory.assign(rbk_player_size(&tree), 0xFF);
        EXPECT_EQ(rbk_player_create(&tree, memory.data(), memory.size(), &player), RBK_OK);
    }
    void set(const char* name, double value) {
        EXPECT_EQ(rbk_player_set_parameter(player, rbk_tree_find(&tree, RBK_PARAMETER, name), narrow(value)), RBK_OK);
    }
    void advance(double seconds, int steps = 1) {
        for (int i = 0; i < steps; ++i)
            run(seconds / steps, [&](rbk_step* step) { return rbk_player_advance(player, seconds / steps, step); });
    }
    PuppetPose pose() {
        PuppetPose result;
        const rbk_pose_buffers buffers = result.buffers();
        EXPECT_EQ(rbk_player_sample(player, &buffers), RBK_OK);
        return result;
    }
    rbk_playing playing(const char* clip) const {
        rbk_playing all[16];
        for (uint32_t i = 0, count = rbk_player_playing(player, all, 16); i < count; ++i) {
            if (all[i].clip == rbk_find(baked.asset(), RBK_CLIP, clip)) return all[i];
        }
        return {};
    }
    std::string state(uint32_t layer = 0) const {
        return rbk_tree_name(&tree, RBK_STATE, rbk_player_state(player, layer));
    }

    PuppetBake baked;
    rbk_tree tree{};
    Bytes memory;
    rbk_player* player = nullptr;
};

constexpr const char* kGaitTree = R"('parameters': {'speed': 0}, 'states': {'go': {'play': 'gait'}},
    'blends': {'gait': {'by': 'speed', 'inputs': [{'play': 'idle', 'at': 0}, {'play': 'walk', 'at': 1},
                                                  {'play': 'run', 'at': 3}, {'play': 'march', 'at': 4}]}})";

TEST(PlayTree, ALineBlendsItsTwoNeighbours) {
    TreeRunner run(kGaitTree);
    for (const auto [speed, x] : {std::array{-5.0, 0.0}, {0.25, 0.25}, {1, 1}, {1.5, 1.25}, {3.5, 2.5}, {9, 3}}) {
        run.set("speed", speed);
        EXPECT_NEAR(run.pose().x(), x, kPuppetSlack);
        EXPECT_NEAR(run.pose().smile, x, 0.01);
    }
    rbk_parameter_info info{sizeof(info)};
    ASSERT_EQ(rbk_parameter_describe(&run.tree, 0, &info), RBK_OK);
    EXPECT_EQ(info.high, 4);
    EXPECT_EQ(rbk_player_set_parameter(run.player, 0, NAN), RBK_ERROR_ARGUMENT);
    EXPECT_EQ(rbk_player_set_parameter(run.player, 1, 0), RBK_ERROR_NOT_FOUND);
}

TEST(PlayTree, MarkersKeepClipsInStepAtAnyTimeStep) {
    TreeRunner run(kGaitTree);
    for (const int steps : {1, 10, 333}) {
        run.restart();
        run.set("speed", 2);
        // Left to right takes (0.6 + 0.3) / 2 and back (0.4 + 0.2) / 2. The walk starts half-way from right to left.
        run.advance(0.15 + 0.45 / 3, steps);
        EXPECT_NEAR(run.playing("walk").seconds, 0.2 + 0.6 / 3, 1e-9);
        EXPECT_NEAR(run.playing("run").seconds, 0.3 + 0.3 / 3, 1e-9);
        EXPECT_NEAR(run.pose().clock(), 0.4, kPuppetSlack);
        run.place = {};
        run.advance(3 * 0.75, steps);
        EXPECT_NEAR(run.place.translation[2], 3 * (1 + 2) / 2.0, 1e-6);
        EXPECT_TRUE(same_times(run.times_of("left"), {0.15, 0.9, 1.65, 2.4}));
        EXPECT_TRUE(same_times(run.times_of("right"), {0.6, 1.35, 2.1}));
        EXPECT_TRUE(same_times(run.times_of("dust"), {0, 0.75, 1.5, 2.25}));
    }
}

TEST(PlayTree, FeetAlternateWhileTheLeadChangesHands) {
    TreeRunner run(kGaitTree);
    for (int frame = 0; frame < 400; ++frame) {
        run.set("speed", 1 + frame * 7 % 4);
        run.advance(0.05);
    }
    std::erase_if(run.events, [](const rbk_event& event) { return !event.marker; });
    ASSERT_GT(run.events.size(), 40u);
    for (size_t i = 0; i < run.events.size(); ++i) ASSERT_STREQ(run.events[i].name, i % 2 ? "right" : "left") << i;
}

TEST(PlayTree, AClipWithoutMarkersRunsFreelyUnlessNoneHasAny) {
    TreeRunner gait(kGaitTree);
    gait.set("speed", 0.5);
    gait.advance(2.5);
    EXPECT_NEAR(gait.playing("idle").seconds, 2.5, 1e-9);
    EXPECT_NEAR(gait.playing("walk").seconds, 0.5, 1e-9);
    EXPECT_NEAR(gait.place.translation[2], 2.5 * 0.5, 1e-6);
    TreeRunner laps(R"('parameters': {'p': 0.25, 'rate': 2}, 'states': {'s': {'play': 'b', 'speed': 'rate'}},
        'blends': {'b': {'by': 'p', 'inputs': [{'play': 'idle', 'at': 0, 'speed': 2}, {'play': 'jump', 'at': 1}]}})");
    laps.advance((0.75 * 2 + 0.25 * 0.75) * 0.4 / 2);
    EXPECT_NEAR(laps.playing("idle").seconds, 4 * 0.4, 1e-6);
    EXPECT_NEAR(laps.playing("jump").seconds, 0.75 * 0.4, 1e-6);
}

TEST(PlayTree, APlaneWeighsByGradientBands) {
    TreeRunner run(
        R"('parameters': {'x': 0, 'y': 0}, 'states': {'s': {'play': 'plane'}}, 'blends': {'plane': {'by': ['x', 'y'],
        'inputs': [{'play': 'idle', 'at': [0, 0]}, {'play': 'walk', 'at': [1, 0]}, {'play': 'run', 'at': [0, 1]}]}})");
    // At (0.25, 0.5) the least bands are 1 - y, x and y; at (3, 0) only the nearest input has any.
    for (const auto [x, y, idle, walk, fast] :
         {std::array{0.25, 0.5, 0.4, 0.2, 0.4}, {0, 1, 0, 0, 1}, {0.5, 0, 0.5, 0.5, 0}, {3, 0, 0, 1, 0}}) {
        run.set("x", x);
        run.set("y", y);
        EXPECT_NEAR(run.playing("idle").weight, idle, 1e-6);
        EXPECT_NEAR(run.playing("walk").weight, walk, 1e-6);
        EXPECT_NEAR(run.pose().x(), walk + 2 * fast, kPuppetSlack);
    }
}

TEST(PlayTree, TransitionsFallDueInsideAStep) {
    TreeRunner run(R"('parameters': {'jump': 'trigger', 'grounded': true, 'speed': 0},
        'states': {'stand': {'play': 'idle'}, 'air': {'play': 'jump'}, 'go': {'play': 'walk'}, 'dash': {'play': 'run'}},
        'transitions': [{'to': 'air', 'when': ['jump', 'grounded'], 'fade': 0},
                        {'from': 'air', 'to': 'go', 'after': 1, 'fade': 0.5, 'ease': 'linear'},
                        {'from': ['stand', 'go'], 'to': 'dash', 'when': 'speed >= 2', 'fade': 0, 'sync': true}])");
    for (const int steps : {1, 9, 200}) {
        run.restart();
        run.set("grounded", 0);
        run.set("jump", 1);
        run.advance(1, steps);
        EXPECT_EQ(run.state(), "stand");
        run.set("grounded", 1);
        run.advance(1, steps);
        EXPECT_EQ(run.state(), "go");
        EXPECT_EQ(rbk_player_parameter(run.player, 0), 0);
        EXPECT_NEAR(run.pose().x(), (4 + 1) / 2.0, kPuppetSlack);
        EXPECT_NEAR(run.place.translation[2], 3 + 0.25 * 0.25, 1e-6);
        EXPECT_TRUE(same_times(run.times_of("land"), {1.75}));
        run.advance(0.25, steps);
        run.set("speed", 2);
        run.advance(0);
        // The walk is at 0.5 s, half-way from left to right.
        EXPECT_NEAR(run.playing("run").seconds, 0.45, 1e-9);
    }
    ASSERT_EQ(rbk_player_enter(run.player, 0, 0, RBK_EASE_SMOOTH), RBK_OK);
    EXPECT_EQ(run.state(), "stand");
    EXPECT_EQ(rbk_player_enter(run.player, 4, 0, RBK_EASE_SMOOTH), RBK_ERROR_NOT_FOUND);
}

TEST(PlayTree, TheStepDecidesNothingAtTheMomentOfATransition) {
    TreeRunner run(
        R"('parameters': {'tired': true}, 'states': {'walk': {'play': 'walk'}, 'run': {'play': 'run'}, 'idle': {'play': 'idle'}},
        'transitions': [{'from': 'walk', 'to': 'run', 'after': 2, 'fade': 0}, {'from': 'run', 'to': 'idle', 'when': 'tired', 'fade': 0}])");
    for (int steps = 1; steps <= 90; ++steps) {
        run.restart();
        run.advance(3, steps);
        EXPECT_TRUE(same_times(run.times_of("dust"), {0, 1})) << steps;
        EXPECT_NEAR(run.playing("idle").seconds, 1, 1e-8) << steps;
    }
}

TEST(PlayTree, RingsOfStatesNeitherHangNorLoseEvents) {
    TreeRunner timed(R"('states': {'a': {'play': 'jump'}, 'b': {'play': 'walk'}},
        'transitions': [{'from': 'a', 'to': 'b', 'after': 1, 'fade': 0}, {'from': 'b', 'to': 'a', 'after': 2, 'fade': 0}])");
    timed.advance(8);
    EXPECT_TRUE(same_times(timed.times_of("land"), {0.75, 3.5, 6.25}));
    EXPECT_TRUE(same_times(timed.times_of("dust"), {0.75, 1.75, 3.5, 4.5, 6.25, 7.25}));
    TreeRunner swapping(R"('parameters': {'p': 1}, 'states': {'a': {}, 'b': {}},
        'transitions': [{'to': 'b', 'when': 'p'}, {'to': 'a', 'when': 'p != 0'}])");
    swapping.advance(3, 3);
    EXPECT_EQ(swapping.state(), "b");
}

TEST(PlayTree, OnlyALayerWithoutAMaskTakesOverTheTravel) {
    for (const bool masked : {false, true}) {
        TreeRunner run(std::string(R"('parameters': {'w': 0.25}, 'states': {'go': {'play': 'walk'}},
            'layers': {'over': {'weight': 'w', 'states': {'dash': {'play': 'run'}})") +
                       (masked ? ", 'mask': 'arm'}}" : "}}"));
        run.advance(2);
        EXPECT_EQ(run.state(1), "dash");
        EXPECT_NEAR(run.pose().x(), 1.25, kPuppetSlack);
        EXPECT_NEAR(run.place.translation[2], masked ? 2 : 0.75 * 2 + 0.25 * 8, 1e-6);
    }
}

TEST(PlayTree, FaultsAreNamedWithTheirPlace) {
    const auto faults = [](const std::string& tree) {
        return PuppetBake(tree_puppet(), tree_recipe(tree)).diagnostics;
    };
    const auto line = [&](const std::string& inputs, const std::string& more = "") {
        return faults(
            "'parameters': {'p': 0}, 'states': {'s': {'play': 'b'}}, 'blends': {'b': {'by': 'p', 'inputs': [" + inputs +
            "]}" + more + "}");
    };
    const auto transition = [&](const std::string& keys) {
        return faults("'parameters': {'p': 0}, 'states': {'s': {'play': 'jump'}}, 'transitions': [{" + keys + "}]");
    };
    EXPECT_TRUE(raised(line("{'play': 'c', 'at': 0}", ", 'c': {'by': 'p', 'inputs': [{'play': 'b', 'at': 0}]}"),
                       codes::kTreeCycle, {"'b' -> 'c' -> 'b'"}));
    EXPECT_TRUE(
        raised(line("{'play': 'wakl', 'at': 0}"), codes::kUnknownName, {"trees.t.blends.b.inputs[0]", "'walk'"}));
    EXPECT_TRUE(
        raised(line("{'play': 'run', 'at': 2}, {'play': 'walk', 'at': 1}"), codes::kBadThreshold, {"ascending"}));
    EXPECT_TRUE(
        raised(line("{'play': 'run', 'at': 1}, {'play': 'walk', 'at': 1}"), codes::kBadThreshold, {"same place"}));
    EXPECT_TRUE(raised(line("{'play': 'run', 'at': [1, 2]}"), codes::kBadThreshold, {"one number"}));
    EXPECT_TRUE(raised(line(""), codes::kBadValue, {"at least one input"}));
    EXPECT_TRUE(raised(line("{'play': 'idle', 'at': 0, 'sync': true}, {'play': 'walk', 'at': 1}"),
                       codes::kMarkersDiffer, {"'idle' has no markers"}));
    EXPECT_TRUE(raised(line("{'play': 'run', 'at': 0}", ", 'c': {'by': 'p', 'inputs': [{'play': 'b', 'at': 0}]}"),
                       codes::kUnusedInTree, {"blend 'c'"}));
    std::string many = "{'play': 'run', 'at': -1}";
    for (int i = 0; i < 32; ++i) many += ", {'play': 'run', 'at': " + std::to_string(i) + "}";
    EXPECT_TRUE(raised(line(many), codes::kOverLimit, {"32"}));
    EXPECT_TRUE(raised(transition("'to': 'z', 'when': 'p'"), codes::kUnknownName, {"'z'"}));
    EXPECT_TRUE(raised(transition("'to': 's', 'when': 'q > 1'"), codes::kUnknownName, {"parameter 'q'"}));
    EXPECT_TRUE(raised(transition("'to': 's', 'when': 'p > fast'"), codes::kBadValue, {"speed > 0.5"}));
    EXPECT_TRUE(raised(transition("'to': 's'"), codes::kBadValue, {"every step"}));
    EXPECT_TRUE(raised(transition("'from': 's', 'to': 's', 'after': 2"), codes::kBadValue, {"does not loop"}));
    EXPECT_TRUE(raised(transition("'from': 's', 'to': 's', 'after': 1"), codes::kUnusedInTree, {"parameter 'p'"}));
    EXPECT_TRUE(raised(faults("'states': {}"), codes::kBadValue, {"no states"}));
    EXPECT_TRUE(raised(faults("'states': {'s': {}}, 'layers': {'l': {'mask': 'leg', 'states': {'z': {}}}}"),
                       codes::kUnknownName, {"mask 'leg'"}));
}

}  // namespace
}  // namespace rigbake::test
