#include "tests/bake/play/puppet.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

Scene mixer_puppet() {
    Scene scene = puppet();
    add_clock_clip(scene, "a", 1, 0, 1);
    add_clock_clip(scene, "b", 2, 1, 6);
    add_clock_clip(scene, "c", 1, -1);
    add_clock_clip(scene, "extra", 1, 0.25);
    add_clip(scene, "still", 0);
    return scene;
}

const PuppetBake& mixer_bake() {
    static const PuppetBake kBaked(mixer_puppet(),
                                   R"('root_motion': 'xz', 'masks': {'half': {'arm': 0.5}}, 'per_clip': {
        'a': {'events': {'start': 0, 'hit': 0.3, 'end': 1}}, 'b': {'events': {'late': 0.5}},
        'still': {'events': {'posed': 0}}, 'extra': {'additive_base': 'c', 'additive_time': 0.25}})");
    return kBaked;
}

struct MixerRun : StepLog {
    MixerRun() { EXPECT_EQ(rbk_mixer_create(mixer_bake().asset(), memory.data(), memory.size(), &mixer), RBK_OK); }

    void play(const char* name, rbk_wrap wrap = RBK_WRAP_CLAMP, double fade = 0, rbk_ease ease = RBK_EASE_LINEAR) {
        const rbk_clip clip = mixer_bake().clip(name);
        ASSERT_EQ(rbk_mixer_play(mixer, &clip, wrap, fade, ease), RBK_OK);
    }
    void advance(double seconds, int steps = 1) {
        for (int i = 0; i < steps; ++i)
            run(seconds / steps, [&](rbk_step* step) { return rbk_mixer_advance(mixer, seconds / steps, step); });
    }
    PuppetPose pose() {
        PuppetPose result;
        const rbk_pose_buffers buffers = result.buffers();
        EXPECT_EQ(rbk_mixer_sample(mixer, &buffers), RBK_OK);
        return result;
    }

    Bytes memory = Bytes(rbk_mixer_size(mixer_bake().asset()), 0xFF);
    rbk_mixer* mixer = nullptr;
};

TEST(PlayMixer, TheClockFollowsWrapSpeedPauseAndSeek) {
    MixerRun run;
    EXPECT_EQ(run.pose().x(), 0.5);
    EXPECT_EQ(rbk_mixer_seek(run.mixer, 0), RBK_ERROR_NOT_FOUND);
    for (const auto& [wrap, expected] :
         {std::pair{RBK_WRAP_CLAMP, 2.0}, {RBK_WRAP_LOOP, 0.5}, {RBK_WRAP_PING_PONG, 1.5}}) {
        run.play("b", wrap);
        run.advance(2.5);
        EXPECT_NEAR(run.pose().clock(), expected, kPuppetSlack);
        rbk_playing playing;
        ASSERT_EQ(rbk_mixer_playing(run.mixer, &playing, 1), 1u);
        EXPECT_EQ(playing.seconds, expected);
        EXPECT_EQ(playing.finished, wrap == RBK_WRAP_CLAMP);
    }
    run.play("b");
    run.advance(9);
    run.place = {};
    ASSERT_EQ(rbk_mixer_set_speed(run.mixer, -2), RBK_OK);
    run.advance(0.25);
    EXPECT_NEAR(run.pose().clock(), 1.5, kPuppetSlack);
    rbk_mixer_pause(run.mixer, 1);
    run.advance(5);
    EXPECT_NEAR(run.pose().clock(), 1.5, kPuppetSlack);
    rbk_mixer_pause(run.mixer, 0);
    ASSERT_EQ(rbk_mixer_seek(run.mixer, 0.4), RBK_OK);
    run.advance(0.1);
    EXPECT_NEAR(run.pose().clock(), 0.2, kPuppetSlack);
    EXPECT_NEAR(run.place.translation[2], -3 * (0.5 + 0.2), 1e-6);
    for (const double bad : {-1.0, double{NAN}, HUGE_VAL})
        EXPECT_EQ(rbk_mixer_advance(run.mixer, bad, nullptr), RBK_ERROR_ARGUMENT);
}

TEST(PlayMixer, FadesFollowTheirCurvesAndTravelTheirIntegrals) {
    struct Curve {
        rbk_ease ease;
        double at_a_quarter, mean;
    };
    for (const Curve curve : {Curve{RBK_EASE_LINEAR, 0.25, 0.5},
                              {RBK_EASE_SMOOTH, 5.0 / 32, 0.5},
                              {RBK_EASE_IN, 1.0 / 16, 1.0 / 3},
                              {RBK_EASE_OUT, 7.0 / 16, 2.0 / 3}}) {
        for (const int steps : {1, 7}) {
            MixerRun run;
            run.play("a", RBK_WRAP_LOOP);
            run.play("b", RBK_WRAP_LOOP, 0.8, curve.ease);
            run.advance(0.2, steps);
            EXPECT_NEAR(run.pose().x(), curve.at_a_quarter, kPuppetSlack);
            EXPECT_NEAR(run.pose().smile, curve.at_a_quarter, 0.01);
            run.advance(1.3, steps);
            // From 1 m/s to 3 m/s over 0.8 s, and then 0.7 s more.
            EXPECT_NEAR(run.place.translation[2], 0.8 * (1 + 2 * curve.mean) + 0.7 * 3, 1e-6);
            EXPECT_EQ(rbk_mixer_playing(run.mixer, nullptr, 0), 1u);
        }
    }
}

TEST(PlayMixer, OneLongStepFollowsAClipThatStopsDuringAFade) {
    MixerRun run;
    run.play("a");
    run.play("c", RBK_WRAP_LOOP, 2);
    run.advance(3);
    // The first second at 1 m/s, while the weight falls from 1 to a half.
    EXPECT_NEAR(run.place.translation[2], 0.75, 1e-3);
}

TEST(PlayMixer, InterruptedFadesNeverJumpHoweverMany) {
    MixerRun run;
    Random random(5);
    run.play("a", RBK_WRAP_LOOP);
    double expected = 0;
    for (int i = 0; i < 60; ++i) {
        const PuppetPose before = run.pose();
        const uint32_t choice = random.below(4);
        if (choice == 3) {
            rbk_mixer_stop(run.mixer, 1, RBK_EASE_LINEAR);
        } else {
            run.play(std::array{"b", "c", "extra"}[choice], RBK_WRAP_LOOP, 1);
        }
        EXPECT_NEAR(run.pose().x(), before.x(), 2e-6);
        EXPECT_NEAR(run.pose().clock(), before.clock(), 2e-6);
        EXPECT_NEAR(run.pose().smile, before.smile, 2e-6);
        const double seconds = random.uniform(0, 0.15);
        run.advance(seconds);
        // The rest pose has the hand at 0.5, and the additive clip is 1.25 beyond its base.
        expected += (std::array{1.0, -1.0, 1.75, 0.5}[choice] - expected) * seconds;
        ASSERT_NEAR(run.pose().x(), expected, 2 * kPuppetSlack) << i;
    }
}

// Small skeletons are mixed on the stack, and large ones in the mixer's own memory.
TEST(PlayMixer, SamplingOverwritesStaleBuffersAtAnySizeOfSkeleton) {
    for (const uint32_t joints : {6, 300}) {
        Scene scene = mixer_puppet();
        while (scene.nodes.size() < joints)
            scene.nodes.push_back({"spare" + std::to_string(scene.nodes.size()), kHips});
        const PuppetBake baked(scene, "");
        Bytes memory(rbk_mixer_size(baked.asset()));
        rbk_mixer* mixer = nullptr;
        ASSERT_EQ(rbk_mixer_create(baked.asset(), memory.data(), memory.size(), &mixer), RBK_OK);
        // From the rest pose at 0.5, each clip fades half way in. The third fade ends, which hides the rest pose.
        for (const auto& [name, seconds, expected] :
             {std::tuple{"b", 0.5, 0.75}, {"c", 0.5, -0.125}, {"a", 1.0, 0.0}, {"b", 0.5, 0.5}, {"c", 0.5, -0.25}}) {
            const rbk_clip clip = baked.clip(name);
            rbk_mixer_play(mixer, &clip, RBK_WRAP_LOOP, 1, RBK_EASE_LINEAR);
            rbk_mixer_advance(mixer, seconds, nullptr);
            std::vector<rbk_transform> pose(joints, {{NAN}, {NAN}, {NAN}});
            const rbk_pose_buffers buffers{pose.data(), nullptr, joints, 0};
            ASSERT_EQ(rbk_mixer_sample(mixer, &buffers), RBK_OK);
            EXPECT_NEAR(pose[kHand].translation[0], expected, kPuppetSlack) << joints << name;
            EXPECT_NEAR(pose.back().rotation[3] + pose.back().scale[0], 2, 1e-6);
        }
    }
}

TEST(PlayMixer, ACopyOfItsBytesIsASnapshot) {
    MixerRun run;
    for (int i = 0; i < 12; ++i) {
        run.play(i % 2 ? "b" : "c", RBK_WRAP_LOOP, 1);
        run.advance(0.1);
    }
    MixerRun copy;
    std::copy(run.memory.begin(), run.memory.end(), copy.memory.begin());
    const double then = run.pose().x();
    std::fill(run.memory.begin(), run.memory.end(), 0);
    EXPECT_EQ(copy.pose().x(), then);
}

TEST(PlayMixer, EachEventFiresOnceWhateverTheStep) {
    // Steps of 0.1 s land on the events themselves, give or take rounding.
    for (const int steps : {1, 2, 32, 64, 999}) {
        MixerRun loop, bounce, once, back;
        loop.play("a", RBK_WRAP_LOOP);
        bounce.play("a", RBK_WRAP_PING_PONG);
        once.play("a");
        back.play("a", RBK_WRAP_LOOP);
        rbk_mixer_seek(back.mixer, 0.6);
        rbk_mixer_set_speed(back.mixer, -0.5);
        for (MixerRun* run : {&loop, &bounce, &once, &back}) run->advance(3.2, steps);
        EXPECT_TRUE(same_times(loop.times_of("hit"), {0.3, 1.3, 2.3}));
        EXPECT_TRUE(same_times(loop.times_of("start"), {0, 1, 2, 3}));
        EXPECT_TRUE(same_times(bounce.times_of("hit"), {0.3, 1.7, 2.3}));
        EXPECT_TRUE(same_times(bounce.times_of("start"), {0, 2}));
        EXPECT_TRUE(same_times(bounce.times_of("end"), {1, 3}));
        EXPECT_TRUE(same_times(once.times_of("start"), {0}));
        EXPECT_TRUE(same_times(once.times_of("end"), {1}));
        EXPECT_TRUE(same_times(back.times_of("hit"), {0.6, 2.6}));
        for (size_t i = 1; i < loop.events.size(); ++i)
            EXPECT_LE(loop.events[i - 1].after, loop.events[i].after + 1e-9);
    }
}

TEST(PlayMixer, AFadingClipFiresOnlyWhileItShows) {
    for (const int steps : {1, 50}) {
        MixerRun run;
        run.play("a", RBK_WRAP_LOOP);
        run.play("b", RBK_WRAP_CLAMP, 0.6);
        run.advance(3, steps);
        EXPECT_TRUE(same_times(run.times_of("hit"), {0.3}));
        EXPECT_TRUE(same_times(run.times_of("late"), {0.5}));
        run.play("still", RBK_WRAP_LOOP);
        run.advance(1, steps);
        EXPECT_TRUE(same_times(run.times_of("posed"), {3}));
    }
}

TEST(PlayMixer, AFullBufferKeepsTheEarliestAndCountsTheRest) {
    const rbk_clip clip = mixer_bake().clip("a");
    rbk_event events[2];
    rbk_step step{sizeof(step), 2, events};
    ASSERT_EQ(rbk_clip_step(&clip, 0.1, 1e6 + 0.1, RBK_WRAP_LOOP, &step), RBK_OK);
    EXPECT_EQ(step.event_count, 2u);
    EXPECT_EQ(step.events_missed, 3'000'000u - 2);
    EXPECT_STREQ(events[0].name, "hit");
    EXPECT_NEAR(events[1].after, 0.9, 1e-9);
}

TEST(PlayMixer, LayersReplaceOrAddThroughAMask) {
    MixerRun under, over;
    under.play("b");
    under.advance(1);
    const float* half = rbk_mask_weights(mixer_bake().asset(), 0);
    for (const auto& [name, x] : {std::pair{"c", 1 + 0.4 * (-1 - 1)}, {"extra", 1 + 0.4 * 1.25}}) {
        over.play(name);
        PuppetPose pose = under.pose();
        const rbk_pose_buffers buffers = pose.buffers();
        ASSERT_EQ(rbk_mixer_layer(over.mixer, 0.8f, half, &buffers), RBK_OK);
        EXPECT_NEAR(pose.x(), x, 2 * kPuppetSlack);
        EXPECT_NEAR(pose.smile, x, 0.01);
        EXPECT_NEAR(pose.clock(), x < 1 ? 0.6 : 1 - 0.4 * 0.25, 2 * kPuppetSlack);
    }
}

TEST(PlayMixer, ClipsOfAnotherFileBindOnlyToTheSameSkeleton) {
    Scene same = puppet();
    add_clock_clip(same, "guest", 1, 7);
    Scene other = same;
    other.nodes[kHand].name = "claw";
    const PuppetBake library(same, ""), stranger(other, "");
    MixerRun run;
    rbk_clip clip = stranger.clip("guest");
    EXPECT_EQ(rbk_mixer_play(run.mixer, &clip, RBK_WRAP_LOOP, 0, RBK_EASE_SMOOTH), RBK_ERROR_SKELETON);
    EXPECT_EQ(rbk_clip_bind(mixer_bake().asset(), stranger.asset(), 0, &clip), RBK_ERROR_SKELETON);
    ASSERT_EQ(rbk_clip_bind(mixer_bake().asset(), library.asset(), 0, &clip), RBK_OK);
    ASSERT_EQ(rbk_mixer_play(run.mixer, &clip, RBK_WRAP_LOOP, 0, RBK_EASE_SMOOTH), RBK_OK);
    EXPECT_NEAR(run.pose().x(), 7, kPuppetSlack);
    run.play("a", RBK_WRAP_LOOP, 0.5);
    run.advance(0.4);
    EXPECT_TRUE(rbk_mixer_uses(run.mixer, library.asset()));
    run.advance(0.2);
    EXPECT_FALSE(rbk_mixer_uses(run.mixer, library.asset()));
}

}  // namespace
}  // namespace rigbake::test
