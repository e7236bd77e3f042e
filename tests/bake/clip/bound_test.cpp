// The error bound, at random times, for random rigs and motion.
#include <cstdlib>

#include "formats/base/codes/clip.h"
#include "tests/bake/clip/played_rig.h"
#include "tests/bake/clip/random_rig.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

struct BoundCase {
    const char* name;
    RigShape shape;
    Motion motion;
    size_t keys;
    double tolerance = 1e-4;
};

void PrintTo(const BoundCase& each, std::ostream* out) { *out << each.name; }

constexpr RigShape kSkinned{.vertices = 60, .morphs = 3}, kStretched{.vertices = 60, .odd_scales = true};
constexpr BoundCase kBoundCases[] = {
    {"Smooth", kSkinned, Motion::kSmooth, 50},
    {"Fine", kSkinned, Motion::kSmooth, 20, 2e-5},
    {"Coarse", kSkinned, Motion::kSmooth, 50, 0.02},
    {"DeepChain", {.joints = 60, .longest_chain = 60}, Motion::kSmooth, 20},
    {"SeveralBlocks", {.joints = 300, .longest_chain = 8}, Motion::kSmooth, 6},
    {"ManyMorphs", {.joints = 2, .vertices = 12, .morphs = 300}, Motion::kSmooth, 8},
    {"ManyConstants", {.joints = 300, .longest_chain = 8}, Motion::kStill, 2},
    {"OneJoint", {.joints = 1}, Motion::kSmooth, 40},
    {"UnevenScale", kStretched, Motion::kSmooth, 30},
    {"Noise", kSkinned, Motion::kNoise, 20},
    {"Spins", kSkinned, Motion::kSpins, 40},
    {"HalfTurns", kSkinned, Motion::kHalfTurns, 20},
    {"ZeroAndNegativeScale", kStretched, Motion::kScales, 40},
    {"Steps", kSkinned, Motion::kSteps, 25},
    {"Splines", kSkinned, Motion::kSplines, 6},
    {"UnevenKeys", kSkinned, Motion::kUneven, 8},
    {"OneFrame", kSkinned, Motion::kSmooth, 1},
    {"TwoFrames", kSkinned, Motion::kNoise, 2},
};

class Bound : public testing::TestWithParam<BoundCase> {};

// RIGBAKE_SEEDS=100 makes a longer search of it.
TEST_P(Bound, HoldsAtRandomTimes) {
    const BoundCase& each = GetParam();
    const char* more = std::getenv("RIGBAKE_SEEDS");
    for (uint64_t seed = 1; seed <= (more ? std::strtoull(more, nullptr, 10) : 3); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        Scene rig = random_rig(random, each.shape);
        rig.clips.push_back(random_clip(random, rig, each.motion, each.keys));
        const PlayedRig played(rig, {each.tolerance});
        EXPECT_FALSE(played.diagnostics.has(codes::kBoundRaised)) << listed(played.diagnostics);
        const PlayedRig::Errors worst = played.worst_errors(random, 10 * each.keys);
        EXPECT_LE(worst.joints, each.tolerance);
        EXPECT_LE(worst.vertices, each.tolerance);
        EXPECT_LE(played.info().worst_error, each.tolerance);
        EXPECT_LE(std::max(worst.joints, worst.vertices), played.info().worst_error + 0.02 * each.tolerance);
    }
}

INSTANTIATE_TEST_SUITE_P(Clips, Bound, testing::ValuesIn(kBoundCases), testing::PrintToStringParamName());

}  // namespace
}  // namespace rigbake::test
