#include <algorithm>
#include <cstring>

#include "bake/clip/error_curve.h"
#include "formats/base/codes/clip.h"
#include "formats/base/codes/input.h"
#include "tests/bake/clip/played_rig.h"
#include "tests/bake/clip/random_rig.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

Scene rig_in_motion(const RigShape& shape, Motion motion, size_t keys, uint64_t seed = 7) {
    Random random(seed);
    Scene rig = random_rig(random, shape);
    rig.clips.push_back(random_clip(random, rig, motion, keys));
    return rig;
}

/// One joint that moves along x.
Scene slider(const std::vector<double>& times, const std::vector<double>& places,
             Interpolation mode = Interpolation::kLinear) {
    Track track{0, Property::kTranslation, mode, times};
    for (const double x : places) track.values.insert(track.values.end(), {x, 0, 0});
    return {.file = "slider.glb",
            .nodes = {{"slider"}},
            .clips = {{.name = "slide", .duration = times.back(), .tracks = {track}}}};
}

double slider_at(const PlayedRig& played, double seconds) { return played.pose(seconds)[0].translation[0]; }

bool same_pose_bits(const std::vector<rbk_transform>& a, const std::vector<rbk_transform>& b) {
    return std::memcmp(a.data(), b.data(), a.size() * sizeof(rbk_transform)) == 0;
}

TEST(Compress, TheBytesDoNotDependOnTheOrderOfTasks) {
    Scene rig = rig_in_motion({.vertices = 40, .morphs = 2}, Motion::kSmooth, 100);
    rig.clips.push_back(rig_in_motion({.vertices = 40, .morphs = 2}, Motion::kSpins, 30).clips[0]);
    const Context backwards{[](size_t count, const std::function<void(size_t)>& task) {
        while (count > 0) task(--count);
    }};
    EXPECT_EQ(PlayedRig(rig).bytes, PlayedRig(rig, {}, backwards).bytes);
}

TEST(Compress, ALongClipIsSplitIntoManyTasksAndReportsProgress) {
    size_t most_tasks = 0;
    std::vector<double> shares;
    const Context context{[&](size_t count, const std::function<void(size_t)>& task) {
                              most_tasks = std::max(most_tasks, count);
                              for (size_t i = 0; i < count; ++i) task(i);
                          },
                          [&](std::string_view, uint64_t done, uint64_t total) {
                              shares.push_back(static_cast<double>(done) / static_cast<double>(total));
                          }};
    const PlayedRig played(rig_in_motion({.joints = 2}, Motion::kSmooth, 1501), {}, context);
    EXPECT_EQ(most_tasks, 100u);
    ASSERT_GT(shares.size(), 100u);
    EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
    EXPECT_EQ(shares.back(), 1);
}

TEST(Compress, TracksAtRestCostNothingAndConstantOnesLittle) {
    Scene rig = rig_in_motion({}, Motion::kStill, 100);
    rig.clips.push_back({.name = "rest", .duration = 2});
    rig.clips.push_back(rig.clips[1]);
    const Quat q = rig.nodes[3].rest.rotation;
    rig.clips[2].tracks.push_back(
        {3, Property::kRotation, Interpolation::kStep, {0, 1}, {q.x, q.y, q.z, q.w, -q.x, -q.y, -q.z, -q.w}});
    const PlayedRig played(rig);
    EXPECT_LE(played.info(0).byte_count, 52 + 12 * (10 + 3 * 6));
    EXPECT_EQ(played.info(1).byte_count, 40u);
    EXPECT_EQ(played.info(2).byte_count, 40u);
    EXPECT_TRUE(same_pose_bits(played.pose(1, 2), {rbk_rest_pose(&played.asset), rbk_rest_pose(&played.asset) + 12}));
}

TEST(Compress, ALooserBoundTakesFewerBytes) {
    const Scene rig = rig_in_motion({.vertices = 100}, Motion::kSmooth, 90);
    const PlayedRig vertices(rig), joints(rig, {1e-4, ErrorAt::kJoints}), loose(rig, {1e-3, ErrorAt::kJoints});
    EXPECT_LT(vertices.info().byte_count, vertices.info().raw_byte_count / 10);
    EXPECT_LT(joints.info().byte_count, vertices.info().byte_count);
    EXPECT_LT(loose.info().byte_count, joints.info().byte_count);
    Random random(1);
    const PlayedRig::Errors errors = joints.worst_errors(random, 200);
    EXPECT_LE(errors.joints, 1e-4);
    EXPECT_GT(errors.vertices, 1e-4);
}

TEST(Compress, TheStoredWorstErrorIsFoundAtItsTime) {
    const PlayedRig played(rig_in_motion({.vertices = 300, .morphs = 2}, Motion::kSmooth, 14));
    const rbk_clip_info info = played.info();
    const PlayedRig::Errors there = played.errors_at(info.worst_seconds);
    EXPECT_NEAR(std::max(there.joints, there.vertices), info.worst_error, 1e-6);
    EXPECT_LT(info.worst_joint, 12u);
    EXPECT_EQ(info.frame_count, 14u);
    EXPECT_EQ(info.raw_byte_count, 14u * (12 * 40 + 2 * 4));
    EXPECT_EQ(info.bound, 1e-4f);
}

TEST(Compress, AClosedClipHasTheSameBitsAtBothEnds) {
    Scene rig = rig_in_motion({}, Motion::kSmooth, 40);
    rig.clips[0].closed = true;
    EXPECT_FALSE(PlayedRig(rig).info().closed) << "ends that differ cannot be played as one";
    for (Track& track : rig.clips[0].tracks) {
        const auto width = static_cast<ptrdiff_t>(component_count(track.property));
        std::copy_n(track.values.begin(), width, track.values.end() - width);
    }
    const PlayedRig played(rig);
    EXPECT_TRUE(played.info().closed);
    EXPECT_TRUE(same_pose_bits(played.pose(0), played.pose(rig.clips[0].duration)));
    EXPECT_LE(played.errors_at(rig.clips[0].duration).joints, 1e-4);
}

TEST(Compress, AStepIsReachedByATimeThatRoundsToItsKey) {
    const double key = 0.1f;  // just above 0.1
    const PlayedRig played(slider({0, key, 0.5}, {1, 2, 3}, Interpolation::kStep));
    EXPECT_NEAR(slider_at(played, std::nextafter(0.1f, 0.0f)), 1, 1e-4);
    EXPECT_NEAR(slider_at(played, 0.1), 2, 1e-4);
    EXPECT_NEAR(slider_at(played, key), 2, 1e-4);
    EXPECT_NEAR(slider_at(played, 0.4999), 2, 1e-4);
    EXPECT_NEAR(slider_at(played, 0.5), 3, 1e-4);
    const rbk_clip clip = played.clip();
    ASSERT_EQ(played.info().frame_count, 5u);
    EXPECT_EQ(rbk_clip_frame_time(&clip, 1), key);
    EXPECT_EQ(rbk_clip_frame_time(&clip, 2), key);
    EXPECT_EQ(rbk_clip_frame_time(&clip, 99), 0.5);
}

TEST(Compress, AJumpAtATimeThatFloat32LacksKeepsThatTime) {
    const PlayedRig played(slider({0, 0.7, 0.7, 1}, {0, 0.7, 5, 5.3}));
    EXPECT_NEAR(slider_at(played, 0.6999), 0.6999, 1e-4);
    EXPECT_NEAR(slider_at(played, 0.7), 5, 1e-4);
    EXPECT_NEAR(slider_at(played, 0.85), 5.15, 1e-4);
}

TEST(Compress, LateTimesInALongClipAreExact) {
    std::vector<double> times, places;
    for (int key = 0; key <= 40; ++key)
        times.push_back(key < 2 ? key * 3000.0 : 3000 + key / 30.0), places.push_back(key % 2);
    const PlayedRig played(slider(times, places));
    EXPECT_NEAR(slider_at(played, 3000 + 20.25 / 30), 0.25, 1e-4);
}

TEST(Compress, ARootThatTravelsFarKeepsTheBound) {
    Scene rig = rig_in_motion({.joints = 5}, Motion::kSmooth, 60);
    for (size_t key = 0; key < 60; ++key) rig.clips[0].tracks[0].values[3 * key] += static_cast<double>(key);
    const PlayedRig played(rig);
    Random random(1);
    EXPECT_TRUE(played.diagnostics.all().empty()) << listed(played.diagnostics);
    EXPECT_LE(played.worst_errors(random, 500).joints, 1e-4);
}

TEST(Compress, WhereFloat32CannotHoldTheToleranceTheBoundRisesWithANote) {
    Scene far = rig_in_motion({}, Motion::kSmooth, 40);
    for (size_t key = 0; key < 40; ++key) far.clips[0].tracks[0].values[3 * key] += 5000;
    const auto check = [](const PlayedRig& played, double most) {
        Random random(1);
        EXPECT_TRUE(raised(played.diagnostics, codes::kBoundRaised, {"clip0", "--tolerance"}));
        EXPECT_TRUE(quiet(played.diagnostics));
        EXPECT_LE(played.worst_errors(random, 400).joints, played.info().bound);
        EXPECT_LT(played.info().bound, most);
    };
    check(PlayedRig(far), 0.01);
    check(PlayedRig(rig_in_motion({}, Motion::kSmooth, 40), {1e-12}), 1e-5);
}

// Rounding is a large share of the error here, and differs at every time.
TEST(Compress, AtTheLimitOfFloat32NoTimePassesTheReportedError) {
    for (uint64_t seed = 1; seed <= 3; ++seed) {
        Random random(seed);
        Scene rig = random_rig(random, {.joints = 8, .longest_chain = 8});
        rig.clips.push_back(random_clip(random, rig, Motion::kSmooth, 6));
        const PlayedRig played(rig, {1e-12});
        EXPECT_LE(played.worst_errors(random, 1000).joints, played.info().worst_error) << seed;
        EXPECT_LE(played.info().worst_error, played.info().bound) << seed;
    }
}

TEST(Compress, RoundingCountsAlsoWhereARigIsFarAwayForAMoment) {
    for (const double metres : {60, 1000, 10000}) {
        Scene rig = rig_in_motion({.joints = 5}, Motion::kSmooth, 200);
        Track& root = rig.clips[0].tracks[0];
        for (const size_t key : {101, 102}) root.values[3 * key] += metres;
        const PlayedRig played(rig);
        Random random(1);
        double worst = 0;
        for (int i = 0; i < 1000; ++i)
            worst = std::max(worst, played.errors_at(random.uniform(root.times[100], root.times[103])).joints);
        EXPECT_LE(worst, played.info().worst_error) << metres;
        EXPECT_LE(played.info().worst_error, played.info().bound) << metres;
    }
}

TEST(Compress, ResamplingReportsItsCostApart) {
    // At two frames a second the peak of 1 m falls between frames at 0 and 2/3 m.
    const Scene rig = slider({0, 0.25, 1}, {0, 1, 0});
    const PlayedRig played(rig, {.rate = 2});
    EXPECT_TRUE(raised(played.diagnostics, codes::kResampled, {"slide", "0.250 s", "--rate"}));
    EXPECT_NEAR(played.info().resampling_error, 2.0 / 3, 1e-6);
    EXPECT_EQ(played.info().frame_count, 3u);
    EXPECT_NEAR(slider_at(played, 0.25), 1.0 / 3, 1e-4);
    EXPECT_TRUE(PlayedRig(rig, {.rate = 8}).diagnostics.all().empty());
}

TEST(Compress, WhatCannotBeStoredIsRefused) {
    const auto refusal = [](const Scene& rig, const CodecSettings& settings) {
        Diagnostics diagnostics;
        compress_clips(rig, {&settings, 1}, {}, diagnostics);
        return diagnostics;
    };
    EXPECT_TRUE(raised(refusal(slider({0, 80'000}, {0, 1}), {.rate = 10'000}), codes::kOverLimit, {"slide", "frames"}));
    Scene huge = rig_in_motion({}, Motion::kSmooth, 3);
    for (Node& node : huge.nodes) node.rest.scale = {1e15, 1e15, 1e15};
    EXPECT_TRUE(raised(refusal(huge, {}), codes::kOverLimit, {"clip0", "float32"}));
}

TEST(Compress, EveryBackEndAndOneJointAloneGiveTheSameBits) {
    for (const Motion motion : {Motion::kSmooth, Motion::kNoise, Motion::kScales, Motion::kStill}) {
        PlayedRig played(rig_in_motion({.joints = motion == Motion::kSmooth ? 280u : 27u}, motion, 18));
        const std::vector<rbk_transform> expected = played.pose(0.31);
        for (rbk_backend backend = 0; rbk_set_backend(&played.asset, backend) == RBK_OK; ++backend) {
            const rbk_clip clip = played.clip();
            std::vector<rbk_transform> alone(expected.size());
            for (uint32_t joint = 0; joint < alone.size(); ++joint)
                rbk_clip_sample_joint(&clip, 0.31, joint, &alone[joint]);
            EXPECT_TRUE(same_pose_bits(played.pose(0.31), expected)) << backend;
            EXPECT_TRUE(same_pose_bits(alone, expected)) << backend;
        }
    }
}

// Each track's keys are moved to times of its own.
Scene rig_with_scattered_keys(uint32_t joints, Motion motion) {
    Scene rig = rig_in_motion({.joints = joints, .vertices = 30, .morphs = 2}, motion, 10);
    Random random(5);
    for (Track& track : rig.clips[0].tracks) {
        const double pace = random.uniform(0.5, 1);
        for (double& time : track.times) time = narrow(time * pace);
    }
    return rig;
}

TEST(Compress, KeysAtTheirOwnTimesCostNoMoreThanTheyNumber) {
    for (const Motion motion : {Motion::kSmooth, Motion::kNoise, Motion::kScales, Motion::kSteps, Motion::kSplines}) {
        const PlayedRig played(rig_with_scattered_keys(80, motion));
        size_t keys = 0;
        for (const Track& track : played.rig.clips[0].tracks) keys += track.times.size();
        EXPECT_LT(played.info().byte_count, 70 * keys);
        Random random(1);
        const PlayedRig::Errors worst = played.worst_errors(random, 100);
        EXPECT_LE(std::max(worst.joints, worst.vertices), played.info().worst_error);
        EXPECT_LE(played.info().worst_error, 2e-5) << "frames would use the whole tolerance";
        const rbk_clip clip = played.clip();
        std::vector<rbk_transform> alone(80);
        for (uint32_t joint = 0; joint < alone.size(); ++joint)
            rbk_clip_sample_joint(&clip, 0.11, joint, &alone[joint]);
        EXPECT_TRUE(same_pose_bits(alone, played.pose(0.11)));
    }
}

TEST(Compress, ADamagedListOfKeyedTracksIsRefused) {
    const PlayedRig played(rig_with_scattered_keys(80, Motion::kSmooth));
    const auto list = static_cast<size_t>(played.clip().private_.pointers[0] - played.bytes.data());
    // The count; and the first track's joint, property, interpolation, keys and offset.
    for (const size_t byte : {3, 5, 6, 7, 11, 12}) {
        Bytes damaged = played.bytes;
        damaged[list + byte] ^= 64;
        rbk_asset asset;
        EXPECT_EQ(rbk_open(damaged.data(), damaged.size(), 0, &asset), RBK_ERROR_DAMAGED) << byte;
    }
}

TEST(ErrorCurve, MatchesABruteForceMeasureAtEveryVertex) {
    const PlayedRig played(rig_in_motion({.vertices = 2000, .morphs = 2, .odd_scales = true}, Motion::kSmooth, 40),
                           {1e-3, ErrorAt::kJoints});
    const ErrorMeter meter(played.rig, ErrorAt::kVertices);
    const std::vector<ErrorSample> curve = error_over_time(meter, played.rig.clips[0], played.asset, played.clip(), 20);
    ASSERT_EQ(curve.size(), 20u);
    for (const ErrorSample& sample : curve) {
        const PlayedRig::Errors errors = played.errors_at(sample.seconds);
        EXPECT_NEAR(sample.metres, std::max(errors.joints, errors.vertices), 1e-9);
    }
}

}  // namespace
}  // namespace rigbake::test
