#include "formats/base/codes/play.h"
#include "formats/rbk/convert.h"
#include "tests/bake/play/puppet.h"

namespace rigbake::test {
namespace {

constexpr Vec3 kUpAxis{0, 1, 0};

// Faces along its way round a circle of radius 2, a radian a second, starting at the origin towards +Z.
Vec3 on_the_circle(double seconds) { return {2 - 2 * std::cos(seconds), 0, 2 * std::sin(seconds)}; }

Scene circling_puppet() {
    Scene scene = puppet();
    Clip& clip = add_clip(scene, "circle", 1);
    add_moves(clip, kHips, 30, [](double t) {
        return on_the_circle(t) + Vec3{0, 1 + 0.05 * std::sin(2 * kPi * t), 0};
    });
    add_turns(clip, kHips, 30, [](double t) {
        return axis_angle(kUpAxis, t) * axis_angle({1, 0, 0}, 0.3 * std::sin(2 * kPi * t));
    });
    return scene;
}

rbk_motion motion_between(const PuppetBake& baked, const char* name, double from, double to,
                          rbk_wrap wrap = RBK_WRAP_CLAMP) {
    const rbk_clip clip = baked.clip(name);
    rbk_motion motion{};
    EXPECT_EQ(rbk_clip_root_motion(&clip, from, to, wrap, &motion), RBK_OK);
    return motion;
}

// The worst distance of a probe point from the source's, with the root motion put back, between frames too.
double recombined_error(const Scene& scene, const PuppetBake& baked) {
    const Clip& clip = scene.clips[0];
    double worst = 0;
    for (int i = 0; i <= 211; ++i) {
        const double seconds = clip.duration * i / 211;
        const rbk_motion motion = motion_between(baked, clip.name.c_str(), 0, seconds);
        const Affine place = to_affine({travel_of(motion), axis_angle(kUpAxis, motion.yaw)});
        const auto found = baked.model(baked.pose(clip.name.c_str(), seconds));
        const auto truth = model_pose(scene, evaluate_clip(scene, clip, seconds).joints);
        for (size_t joint = kHips; joint < truth.size(); ++joint) {
            for (size_t axis = 0; axis < 3; ++axis) {
                const Vec3 probe = Affine{}.axis(axis) * (0.03 / length(truth[joint].axis(axis)));
                worst = std::max(worst, distance(transform_point(place * found[joint], probe),
                                                 transform_point(truth[joint], probe)));
            }
        }
    }
    return worst;
}

TEST(PlayRootMotion, AnyTwoTimesGiveTheArcBetweenThemAcrossLoopEnds) {
    const PuppetBake baked(circling_puppet(), "'root_motion': 'xz,yaw', 'loop': true", true);
    EXPECT_FALSE(baked.diagnostics.has(codes::kLoopOpen));
    EXPECT_EQ(baked.info("circle").root_joint, kHips);
    for (const auto [from, to] :
         {std::array{0.1, 0.7}, {0.9, 1.2}, {0.5, 3.4}, {2.3, -1.6}, {1.0, 2.0}, {0.2, 1000.2}}) {
        const rbk_motion motion = motion_between(baked, "circle", from, to, RBK_WRAP_LOOP);
        EXPECT_NEAR(motion.yaw, to - from, 1e-6);
        EXPECT_TRUE(near(travel_of(motion), on_the_circle(to - from), 2e-6)) << from << " to " << to;
    }
    EXPECT_NEAR(motion_between(baked, "circle", 0.5, 7, RBK_WRAP_CLAMP).yaw, 0.5, 1e-6);
    EXPECT_NEAR(motion_between(baked, "circle", 0.5, 1.8, RBK_WRAP_PING_PONG).yaw, -0.3, 1e-6);
    EXPECT_TRUE(near(baked.model(baked.pose("circle", 0.25))[kHips].origin, {0, 1.05, 0}, 5e-4));
    const rbk_motion place{{1, 2, 3}, kPi / 2};
    rbk_matrix matrix;
    rbk_motion_matrix(&place, &matrix);
    EXPECT_TRUE(near(transform_point(from_runtime(matrix), {0, 0, 1}), {2, 2, 3}, 1e-6));
}

TEST(PlayRootMotion, OnlyTheChosenAxesLeaveThePose) {
    Scene scene = puppet();
    add_moves(add_clip(scene, "climb", 2), kHips, 4, [](double t) { return Vec3{t, 1 + 2 * t, 3 * t}; });
    for (const auto& [axes, taken] : {std::pair{"z", Vec3{0, 0, 6}}, {"xz", {2, 0, 6}}, {"Y, yaw", {0, 4, 0}}}) {
        const PuppetBake baked(scene, std::string("'root_motion': '") + axes + "'");
        EXPECT_TRUE(near(travel_of(motion_between(baked, "climb", 0, 2)), taken, 1e-6));
        EXPECT_TRUE(near(baked.model(baked.pose("climb", 2))[kHips].origin, Vec3{2, 5, 6} - taken, kPuppetSlack));
    }
    const PuppetBake in_place(scene, "'in_place': true");
    EXPECT_EQ(in_place.info("climb").root_joint, RBK_NONE);
    EXPECT_TRUE(near(in_place.model(in_place.pose("climb", 2))[kHips].origin, {0, 5, 0}, kPuppetSlack));
}

TEST(PlayRootMotion, PuttingItBackKeepsTheBound) {
    Scene turned = circling_puppet(), mirrored = turned, stepped = turned, cubic = puppet(), loose = turned;
    // An armature as Blender writes it, but away from the origin and not upright.
    turned.nodes[kArmature].rest = {{3, 0, -2}, axis_angle(normalised(Vec3{1, 0, 0.2}), 0.4), {0.5, 0.5, 0.5}};
    mirrored.nodes[kArmature].rest.scale = {-1, 1, 1};
    for (Track& track : stepped.clips[0].tracks) track.interpolation = Interpolation::kStep;
    add_clip(cubic, "swoop", 1).tracks = {{kHips,
                                           Property::kTranslation,
                                           Interpolation::kCubic,
                                           {0, 1},
                                           {0, 0, 0, 0, 1, 0, 3, 0, 0, 0, 1, 4, 1, 1, 2, 0, 0, 0}}};
    add_turns(cubic.clips[0], kHips, 2, [](double t) { return axis_angle(normalised(Vec3{0.3, 1, 0}), 5 * t); });
    // A foot that hangs from the armature, as an IK target does, has to travel with the body.
    loose.nodes[kRightFoot].parent = kArmature;
    add_moves(loose.clips[0], kRightFoot, 30, on_the_circle);
    for (const Scene* scene : {&turned, &mirrored, &stepped, &cubic, &loose}) {
        for (const char* recipe :
             {"'root_motion': 'xz'", "'root_motion': 'xyz,yaw'", "'root_motion': 'xz,yaw', 'root_steady': true"}) {
            const PuppetBake baked(*scene, recipe);
            EXPECT_GT(length(travel_of(motion_between(baked, scene->clips[0].name.c_str(), 0, 1))), 0.1);
            EXPECT_LE(recombined_error(*scene, baked), kPuppetSlack) << recipe;
        }
    }
}

TEST(PlayRootMotion, AJumpIsTakenAtATimeThatRoundsToItsKey) {
    Scene scene = puppet();
    // The key is a float32, and lies just after a sixth.
    add_clip(scene, "blink", 1).tracks = {
        {kHips, Property::kTranslation, Interpolation::kStep, {0, 1.0f / 6}, {0, 1, 0, 2, 1, 0}}};
    const PuppetBake baked(scene, "'root_motion': 'xz'");
    EXPECT_EQ(motion_between(baked, "blink", 0, 0.1666).translation[0], 0);
    EXPECT_EQ(motion_between(baked, "blink", 0, 1.0 / 6).translation[0], 2);
}

TEST(PlayRootMotion, SteadyLeavesTheSwayAndCentreDropsTheOffset) {
    Scene scene = puppet();
    add_moves(add_clip(scene, "walk", 1), kHips, 20, [](double t) {
        return Vec3{5 + 0.1 * std::sin(2 * kPi * t), 1, 2 * t - 7};
    });
    const PuppetBake baked(scene, "'root_motion': 'xz', 'root_steady': true, 'root_centre': true");
    EXPECT_TRUE(near(travel_of(motion_between(baked, "walk", 0, 0.25)), {0, 0, 0.5}, 1e-6));
    EXPECT_TRUE(near(baked.model(baked.pose("walk", 0.25))[kHips].origin, {0.1, 1, 0}, kPuppetSlack));
    const PuppetBake arc(circling_puppet(), "'root_motion': 'xz,yaw', 'root_steady': true");
    EXPECT_TRUE(near(travel_of(motion_between(arc, "circle", 0, 0.4)), on_the_circle(0.4), 1e-6));
}

TEST(PlayRootMotion, WholeTurnsAreKeptAndASomersaultIsNoTurn) {
    Scene scene = puppet();
    add_turns(add_clip(scene, "spin", 1), kHips, 12, [](double t) { return axis_angle(kUpAxis, -4 * kPi * t); });
    add_turns(add_clip(scene, "flip", 1), kHips, 12, [](double t) { return axis_angle({1, 0, 0}, 2 * kPi * t); });
    const PuppetBake baked(scene, "'root_motion': 'yaw'");
    EXPECT_NEAR(motion_between(baked, "spin", 0, 1).yaw, -4 * kPi, 1e-6);
    EXPECT_NEAR(motion_between(baked, "flip", 0, 0.75).yaw, 0, 1e-6);
}

TEST(PlayRootMotion, TheBodyIsFollowedAndNotATremblingRootOrAHand) {
    Scene scene = puppet();
    add_moves(add_clock_clip(scene, "walk", 1, 0, 1.5), kArmature, 2, [](double t) { return Vec3{0.002 * t, 0, 0}; });
    add_moves(add_clip(scene, "reach", 1), kHand, 1, [](double t) { return Vec3{t, 0, 0}; });
    const PuppetBake baked(scene, "'root_motion': 'xz'");
    EXPECT_EQ(baked.info("walk").root_joint, kHips);
    EXPECT_EQ(baked.info("reach").root_joint, RBK_NONE);
}

TEST(PlayRootMotion, TurningUnderAnUnevenScaleIsRefused) {
    Scene scene = circling_puppet();
    scene.nodes[kArmature].rest.scale = {1, 1, 2};
    EXPECT_TRUE(raised(PuppetBake(scene, "'root_motion': 'xz,yaw'").diagnostics, codes::kRootUnevenScale, {"hips"}));
    EXPECT_LE(recombined_error(scene, PuppetBake(scene, "'root_motion': 'xz'")), kPuppetSlack);
}

TEST(PlayLoops, AnOpenLoopIsMeasuredAndOnlyValidationWarns) {
    Scene scene = puppet();
    add_moves(add_clip(scene, "drift", 1), kHand, 10, [](double t) { return Vec3{0.5, 0.04 * t, 0}; });
    add_clip(scene, "grin", 1).tracks = {{0, Property::kWeight, Interpolation::kLinear, {0, 1}, {0, 0.5}}};
    const PuppetBake baked(scene, "'loop': true"), linted(scene, "'loop': true", true);
    EXPECT_TRUE(quiet(baked.diagnostics));
    EXPECT_EQ(baked.info("drift").wrap, RBK_WRAP_LOOP);
    EXPECT_NEAR(baked.info("drift").seam, 0.04, 1e-7);
    EXPECT_TRUE(raised(linted.diagnostics, codes::kLoopOpen, {"drift", "hand", "40.0 mm", "--close-loop"}));
    EXPECT_TRUE(raised(linted.diagnostics, codes::kLoopOpen, {"grin", "smile"}));
    EXPECT_FALSE(PuppetBake(scene, "", true).diagnostics.has(codes::kLoopOpen));
}

TEST(PlayLoops, ClosingSpreadsTheSeamAndBothEndsDecodeAlike) {
    Scene scene = circling_puppet();
    Clip& clip = scene.clips[0];
    add_moves(clip, kHand, 10, [](double t) { return Vec3{0.5, std::sin(kPi * t) + 0.04 * t, 0}; });
    add_turns(clip, kArm, 10, [](double t) { return axis_angle({0, 0, 1}, std::sin(kPi * t) + 0.2 * t); });
    clip.tracks.push_back({0, Property::kWeight, Interpolation::kCubic, {0.25, 0.75}, {9, 0, 0, 0, 0.4, 9}});
    clip.tracks.push_back({kLeftFoot, Property::kScale, Interpolation::kStep, {0, 0.3}, {1, 1, 1, 2, 2, 2}});
    const PuppetBake baked(scene, "'close_loop': true, 'root_motion': 'xz,yaw'", true);
    EXPECT_TRUE(raised(baked.diagnostics, codes::kLoopClosed, {"circle", "hand"}));
    EXPECT_FALSE(baked.diagnostics.has(codes::kLoopOpen));
    EXPECT_TRUE(baked.info("circle").closed);
    const auto start = baked.pose("circle", 0), end = baked.pose("circle", 1), middle = baked.pose("circle", 0.5);
    for (size_t joint = 0; joint < start.size(); ++joint)
        EXPECT_EQ(to_affine(from_runtime(start[joint])), to_affine(from_runtime(end[joint])));
    EXPECT_NEAR(middle[kHand].translation[1], 1, 3 * kPuppetSlack);
    EXPECT_LT(angle_between(to_quat(middle[kArm].rotation), axis_angle({0, 0, 1}, 1)), 1e-3);
    EXPECT_NEAR(middle[kLeftFoot].scale[0], 2, 0.01);
    const rbk_clip handle = baked.clip("circle");
    float smile = 0;
    rbk_clip_sample_morphs(&handle, 0.75, &smile, 1);
    EXPECT_NEAR(smile, 0.4 - 0.4 * 0.75, 0.01);
    EXPECT_TRUE(near(travel_of(motion_between(baked, "circle", 0, 1)), on_the_circle(1), 1e-6));
}

TEST(PlayLoops, ClosingWarnsWhenItTakesTravelAway) {
    const PuppetBake baked(circling_puppet(), "'close_loop': true");
    EXPECT_FALSE(quiet(baked.diagnostics));
    EXPECT_TRUE(raised(baked.diagnostics, codes::kLoopClosed, {"1.92 m", "--root-motion"}));
}

// Each foot stands for 0.6 s from its landing, then swings a metre on. The left lands at 0.2 s and the right at 0.7 s.
Scene stepping_puppet(double hips_speed) {
    Scene scene = puppet();
    Clip& clip = add_clip(scene, "walk", 1);
    add_moves(clip, kHips, 1, [&](double t) { return Vec3{0, 1, hips_speed * t}; });
    for (const uint32_t foot : {kLeftFoot, kRightFoot}) {
        add_moves(clip, foot, 60, [&](double t) {
            const double since = std::fmod(t + (foot == kLeftFoot ? 0.8 : 0.3), 1),
                         swing = std::max(0.0, since - 0.6) / 0.4;
            return Vec3{0, 0.1 * std::sin(kPi * swing) - 1, swing - since};
        });
    }
    add_moves(add_clip(scene, "idle", 1), kHand, 1, [](double t) { return Vec3{t, 0, 0}; });
    return scene;
}

TEST(PlayContacts, APopIsNotAStep) {
    Scene scene = puppet();
    add_moves(add_clip(scene, "pop", 1), kLeftFoot, 30, [](double t) { return Vec3{t == 0 ? 0.3 : 0, -1, 0}; });
    EXPECT_EQ(PuppetBake(scene, "'foot_markers': true").info("pop").event_count, 0u);
}

TEST(PlayContacts, LandingsAreFoundTravellingOrInPlace) {
    for (const double speed : {1.0, 0.0}) {
        const PuppetBake baked(stepping_puppet(speed), "'foot_markers': true, 'loop': true, 'root_motion': 'xz'");
        const rbk_clip clip = baked.clip("walk");
        StepLog log;
        log.run(1, [&](rbk_step* step) { return rbk_clip_step(&clip, 0, 1, RBK_WRAP_LOOP, step); });
        EXPECT_TRUE(same_times(log.times_of("LeftFoot"), {0.2}, 0.01));
        EXPECT_TRUE(same_times(log.times_of("RightFoot"), {0.7}, 0.01));
        EXPECT_EQ(baked.info("idle").event_count, 0u);
        EXPECT_TRUE(raised(baked.diagnostics, codes::kNoContacts, {"idle"}));
    }
    Scene nameless = stepping_puppet(1);
    nameless.nodes[kLeftFoot].name = "l";
    nameless.nodes[kRightFoot].name = "r";
    EXPECT_TRUE(raised(PuppetBake(nameless, "'foot_markers': true").diagnostics, codes::kNoContacts, {"--feet"}));
    EXPECT_EQ(PuppetBake(nameless, "'foot_markers': true, 'feet': ['l', 'r']").info("walk").event_count, 2u);
}

}  // namespace
}  // namespace rigbake::test
