#include "bake/motion/two_bones.h"

#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

constexpr TwoBones kStraightLeg{{0, 1, 0}, {0, 0.5, 0}, {0, 0, 0}, {1, 0, 0}};

TwoBones reached(const TwoBones& limb, Vec3 target) {
    const LimbTurns turns = reach_for(limb, target);
    const Vec3 knee = limb.hip + rotate(turns.upper, limb.knee - limb.hip);
    return {limb.hip, knee, knee + rotate(turns.lower, limb.ankle - limb.knee), rotate(turns.upper, limb.hinge)};
}

TEST(TwoBones, BendsTheKneeForwardsToReach) {
    const TwoBones bent = reached(kStraightLeg, {0, 0.4, 0});
    EXPECT_TRUE(near(bent.knee, {0, 0.7, 0.4}, 1e-12));
    EXPECT_TRUE(near(reached(bent, {0.2, 0.3, -0.3}).ankle, {0.2, 0.3, -0.3}, 1e-12));
}

TEST(TwoBones, StraightensTowardsWhatIsOutOfReach) {
    EXPECT_TRUE(near(reached(reached(kStraightLeg, {0, 0.4, 0}), {0, 1, 5}).ankle, {0, 1, 1}, 1e-9));
}

TEST(TwoBones, LeavesALimbThatIsThere) {
    for (const double knee_z : {0.01, -0.01, 0.3}) {
        const TwoBones limb{{0, 1, 0}, {0, 0.5, knee_z}, {0, 0, 0}, {1, 0, 0}};
        EXPECT_TRUE(near(reached(limb, limb.ankle).knee, limb.knee, 1e-7)) << knee_z;
    }
}

}  // namespace
}  // namespace rigbake::test
