#include "bake/rig/sampling.h"

#include <gtest/gtest.h>

#include "tests/support/expect.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

// One joint that turns about Z at `speed` radians a second, with keys at uneven times; every other key is negated.
Scene steady_turn(double speed) {
    Track track{0, Property::kRotation, Interpolation::kLinear, {0, 0.001, 0.25, 0.5, 1.5, 2}};
    double size = 2;
    for (const double time : track.times) {
        const Quat q = axis_angle({0, 0, 1}, speed * time) * (size = -size);
        track.values.insert(track.values.end(), {q.x, q.y, q.z, q.w});
    }
    return {.nodes = {{"a"}}, .clips = {{.duration = 2, .tracks = {track}}}};
}

TEST(Sampling, EveryPlayerFollowsASteadyTurnInAnyOrderOfTimes) {
    for (const double speed : {1e-6, 0.5, 3.14}) {
        const Scene rig = steady_turn(speed);
        SourcePlayer player(rig, rig.clips[0]);
        const JointCurves curves(rig, rig.clips[0]);
        Random random(3);
        for (int i = 0; i < 200; ++i) {
            const double seconds = i < 100 ? i * 0.025 - 0.25 : random.uniform(-0.5, 2.5);
            const Side side = i % 3 == 0 ? Side::kBefore : Side::kAfter;
            const double angle = speed * std::clamp(seconds, 0.0, 2.0);
            for (const Transform& found : {player.at(seconds, side).joints[0], curves.local(0, seconds, side),
                                           evaluate_clip(rig, rig.clips[0], seconds, side).joints[0]}) {
                ASSERT_TRUE(near(to_affine(found).x, {std::cos(angle), std::sin(angle), 0}, 1e-11)) << seconds;
            }
        }
    }
}

TEST(Sampling, APlayerTakesTheLaterKeyOfAJumpAndHoldsSteps) {
    Track track{0, Property::kWeight, Interpolation::kLinear, {0, 1, 1, 2}, {0, 1, 5, 7}};
    const auto play = [&] {
        TrackPlayer player(track);
        std::vector<double> values;
        for (const double seconds : {0.5, 1.0, 1.5, 2.0, 3.0, 0.5, -1.0}) values.push_back(player.at(seconds)[0]);
        return values;
    };
    EXPECT_EQ(play(), (std::vector<double>{0.5, 5, 6, 7, 7, 0.5, 0}));
    track.interpolation = Interpolation::kStep;
    EXPECT_EQ(play(), (std::vector<double>{0, 5, 5, 7, 7, 0, 0}));
}

TEST(Sampling, TheUsualRateIsOneWithAFrameAtEveryKey) {
    const auto rate_of = [](const std::vector<double>& times, double start) {
        return usual_rate(0, [&](double rate) { return on_frames(times, start, rate, 0.01); });
    };
    EXPECT_EQ(rate_of({0, 1 / 24.0, 7 / 24.0}, 0), 24);
    EXPECT_EQ(rate_of({0, 0.31, 0.35, 0.43}, 0.31), 25);
    EXPECT_EQ(rate_of({0, 0.0123, 0.777}, 0), 0);
}

TEST(Sampling, AWalkGoesBackToRestBetweenClips) {
    Scene rig = steady_turn(1);
    rig.clips.push_back({.duration = 1});
    std::vector<Moment> moments = frame_moments(rig, 0, 4);
    moments.push_back({1, 0.5});
    std::vector<double> angles;
    for_each_moment(rig, moments, [&](const Moment&, const ModelPose& pose) {
        angles.push_back(std::round(10 * std::atan2(pose.model[0].x.y, pose.model[0].x.x)));
    });
    EXPECT_EQ(angles, (std::vector<double>{0, 5, 10, 15, 20, 0}));
}

}  // namespace
}  // namespace rigbake::test
