#include <map>

#include "formats/base/codes/input.h"
#include "formats/base/codes/play.h"
#include "tests/bake/play/puppet.h"

namespace rigbake::test {
namespace {

// Clips of many lengths, a few degrees off their axes as captured ones are.
Scene strider() {
    Scene scene = puppet();
    const std::tuple<const char*, double, Vec3> clips[] = {
        {"idle", 4, {}},          {"walk", 1.2, {0.05, 0, 1.6}}, {"run", 0.7, {-0.2, 0, 4.2}},
        {"left", 1, {1.2, 0, 0}}, {"right", 2, {-1.3, 0, 0.1}},  {"back", 1.1, {0, 0, -1}},
        {"treadmill", 0.8, {}}};
    for (const auto& [name, seconds, velocity] : clips) {
        add_moves(add_clip(scene, name, seconds), kHips, 1, [v = velocity](double t) { return Vec3{0, 1, 0} + v * t; });
    }
    return scene;
}

// 'right' has two strides.
constexpr const char* kStriderMarkers =
    R"('per_clip': {'*': {'markers': {'l': 0, 'r': 0.3}}, 'idle': {'markers': {'l': [], 'r': []}},
    'right': {'markers': {'l': [0, 1], 'r': [0.5, 1.5]}}}, )";
constexpr const char* kAllWays =
    "{'play': 'run'}, {'play': 'left'}, {'play': 'idle'}, {'play': 'back'}, {'play': 'walk'}, {'play': 'right'}";

std::string steering(const std::string& inputs, const std::string& more = "", const std::string& by = "['x', 'z']") {
    return more +
           "'root_motion': 'xz', 'root_joint': 'hips', 'loop': true, 'trees': {'t': {'parameters': {'x': 0, 'z': 0}, " +
           "'states': {'s': {'play': 'move'}}, 'blends': {'move': {'directional': true, 'by': " + by + ", 'inputs': [" +
           inputs + "]}}}}";
}

struct Steered {
    Vec3 velocity;
    std::map<std::string, double> weights;
};

Steered steer(const PuppetBake& baked, Vec3 asked) {
    constexpr double kSeconds = 2000;  // so that a part of a stride does not count
    rbk_tree tree;
    EXPECT_EQ(rbk_tree_get(baked.asset(), 0, &tree), RBK_OK);
    Bytes memory(rbk_player_size(&tree));
    rbk_player* player = nullptr;
    rbk_player_create(&tree, memory.data(), memory.size(), &player);
    rbk_player_set_parameter(player, 0, narrow(asked.x));
    rbk_player_set_parameter(player, 1, narrow(asked.z));
    rbk_step step{sizeof(step)};
    rbk_player_advance(player, kSeconds, &step);
    Steered found{travel_of(step.motion) / kSeconds};
    rbk_playing playing[8];
    for (uint32_t i = 0, count = rbk_player_playing(player, playing, 8); i < count; ++i)
        found.weights[rbk_tree_name(&tree, RBK_CLIP, playing[i].clip)] += playing[i].weight;
    return found;
}

TEST(Directional, TravelsAtTheVelocityAskedInEveryDirection) {
    for (const char* markers : {"", kStriderMarkers}) {
        const PuppetBake baked(strider(), steering(kAllWays, markers));
        for (const double speed : {0.0, 0.3, 1.0, 1.67, 3.0, 6.0}) {
            for (int degrees = 0; degrees < 360; degrees += 15) {
                const Vec3 asked = rotate(axis_angle({0, 1, 0}, radians(degrees)), {0, 0, speed});
                const Steered found = steer(baked, asked);
                ASSERT_TRUE(near(found.velocity, asked, 1e-3 * speed + 1e-9)) << degrees;
                EXPECT_EQ(speed < 1.61 && found.weights.contains("idle"), found.weights.contains("idle"));
            }
        }
    }
}

TEST(Directional, AnInputPlaysAloneAtItsOwnVelocityOrAtItsAt) {
    const PuppetBake baked(strider(), steering(kAllWays));
    EXPECT_NEAR(steer(baked, {0.05, 0, 1.6}).weights["walk"], 1, 1e-5);
    EXPECT_NEAR(steer(baked, {0.6, 0, 0}).weights["idle"], 0.5, 1e-5);
    EXPECT_EQ(steer(baked, {}).weights["idle"], 1);
    const PuppetBake placed(strider(), steering("{'play': 'walk', 'at': [0, 1]}, {'play': 'run', 'speed': 0.5}"));
    EXPECT_NEAR(steer(placed, {0, 0, 1}).weights["walk"], 1, 1e-5);
    EXPECT_NEAR(length(steer(placed, {0, 0, 1}).velocity), 1, 1e-3);
    EXPECT_NEAR(steer(placed, {-0.1, 0, 2.1}).weights["run"], 1, 1e-5);
}

TEST(Directional, MovesAClipInPlaceAndGoesAsNearAsItCanWhereNoClipLeads) {
    const PuppetBake baked(strider(),
                           steering("{'play': 'idle'}, {'play': 'left'}, {'play': 'treadmill', 'at': [0, 2]}"));
    EXPECT_TRUE(near(steer(baked, {1, 0, 2}).velocity, {1, 0, 2}, 1e-4));
    EXPECT_TRUE(near(steer(baked, {-1, 0, 2}).velocity, {0, 0, 2}, 1e-4));
    EXPECT_TRUE(near(steer(baked, {-1, 0, -2}).velocity, {}, 1e-4));
}

TEST(Directional, SaysWhatIsWrongWithAnInput) {
    const std::pair<const char*, const char*> faults[] = {
        {"{'play': 'idle'}, {'play': 'treadmill'}, {'play': 'walk'}", "stands still, as 'idle' does"},
        {"{'play': 'idle'}", "no input moves"},
        {"{'play': 'walk'}, {'play': 'walk'}", "at the same 1.60 m/s"},
        {"{'play': 'left', 'at': [-1, 0]}", "travels at [1.20, 0.00]"},
        {"{'play': 'left', 'at': 1}", "two numbers"},
        {"{'play': 'move', 'at': [0, 1]}", "is a blend"},
        {"{'play': 'left', 'sync': false}", "'sync'"}};
    for (const auto& [inputs, words] : faults)
        EXPECT_TRUE(raised(PuppetBake(strider(), steering(inputs)).diagnostics, codes::kBadThreshold, {words}));
    EXPECT_TRUE(
        raised(PuppetBake(strider(), steering(kAllWays, "", "'x'")).diagnostics, codes::kBadValue, {"two parameters"}));
}

}  // namespace
}  // namespace rigbake::test
