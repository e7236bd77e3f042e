#include "bake/motion/merge.h"
#include "bake/rig/rest.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/rig.h"
#include "tests/bake/retarget/dancer.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

constexpr Vec3 kLeft{1, 0, 0}, kUp{0, 1, 0}, kAhead{0, 0, 1};

struct Performer {
    Scene rig;
    Diagnostics found;

    Affine at(std::string_view joint, double seconds) const {
        return model_pose(rig, evaluate_clip(rig, rig.clips.at(0), seconds).joints)[joint_named(rig, joint)];
    }
    Vec3 bone(std::string_view from, std::string_view to, double seconds) const {
        return normalised(at(to, seconds).origin - at(from, seconds).origin);
    }
    /// Since the rest pose, in model space.
    Quat turn(std::string_view joint, double seconds) const {
        return decompose(at(joint, seconds)).rotation *
               conjugate(decompose(rest_model(rig)[joint_named(rig, joint)]).rotation);
    }
};

Performer perform(Scene target, const Scene& source, RetargetMode mode = RetargetMode::kAuto) {
    Performer result{std::move(target)};
    RetargetMemo memo;
    merge_clips(result.rig, source, mode, memo, {}, result.found);
    return result;
}

Scene dancing(const Choreography& dance, int frame_rate = 30) {
    Scene source = make_dancer({.file = "dance.bvh"});
    add_dance(source, dance, frame_rate);
    return source;
}

// Down and up again, with the feet exactly still.
const Choreography kSquat = [](double share, const auto& joint) {
    const double angle = 0.55 - 0.4 * std::cos(2 * kPi * share);
    joint("hips").translation.y = 0.1 + 0.9 * std::cos(angle);
    for (const std::string side : {"_l", "_r"}) {
        joint("thigh" + side).rotation = joint("foot" + side).rotation = axis_angle(kLeft, -angle);
        joint("calf" + side).rotation = axis_angle(kLeft, 2 * angle);
    }
};

const Choreography kGesture = [](double share, const auto& joint) {
    joint("upperarm_l").rotation = axis_angle(normalised(Vec3{1, -1, 1}), share);
    joint("forearm_l").rotation = axis_angle(kUp, -1.5 * share);
    joint("hand_l").rotation = axis_angle(kLeft, share);
    joint("index1_l").rotation = joint("index2_l").rotation = axis_angle(kAhead, -share);
    joint("head").rotation = axis_angle(kUp, share);
};

const DancerBuild kStocky{.size = 0.6,
                          .thigh = 0.3,
                          .shin = 0.42,
                          .ankle = 0.2,
                          .hip_width = 0.2,
                          .arm_drop = 0.8,
                          .spine = 6,
                          .odd_axes = true,
                          .twist_bones = true};

void expect_same_gesture(const Performer& result, const Performer& source) {
    for (const double seconds : {0.0, 0.5, 1.0}) {
        for (const auto& [from, to] : {std::pair("upperarm_l", "forearm_l"),
                                       {"forearm_l", "hand_l"},
                                       {"index1_l", "index2_l"},
                                       {"index2_l", "index3_l"},
                                       {"ring1_l", "ring2_l"}}) {
            EXPECT_TRUE(near(result.bone(from, to, seconds), source.bone(from, to, seconds), 1e-6)) << from;
        }
    }
}

void expect_feet_planted(const Performer& result, double slack_metres) {
    for (int frame = 0; frame <= 30; ++frame) {
        const std::vector<Affine> model =
            model_pose(result.rig, evaluate_clip(result.rig, result.rig.clips.at(0), frame / 30.0).joints);
        EXPECT_TRUE(near(result.at("foot_l", frame / 30.0).origin, result.at("foot_l", 0).origin, slack_metres));
        for (const Vec3 sole : deform_mesh(result.rig, result.rig.meshes[0], model, {}))
            EXPECT_NEAR(sole.y, 0, slack_metres);
    }
}

TEST(Retarget, MatchesArmsFingersAndHeadAcrossPosesAndAxes) {
    const Performer source{dancing(kGesture)}, result = perform(make_dancer(kStocky), source.rig);
    EXPECT_TRUE(raised(result.found, codes::kRetargeted, {"roles", "0.48"}));
    expect_same_gesture(result, source);
    EXPECT_LT(angle_between(result.turn("head", 1), axis_angle(kUp, 1)), 1e-6);
    // The twist bone is half way to the wrist.
    EXPECT_NEAR(angle_between(result.turn("forearm_l", 1), result.turn("forearm_twist_l", 1)), 0.5, 1e-6);
    EXPECT_NEAR(angle_between(result.turn("hand_l", 1), result.turn("forearm_twist_l", 1)), 0.5, 1e-6);
}

TEST(Retarget, SharesABendOutAlongALongerSpine) {
    const Performer result = perform(make_dancer(kStocky), dancing([](double share, const auto& joint) {
                                         for (const char* name : {"spine1", "spine2", "spine3"})
                                             joint(name).rotation = axis_angle(kLeft, 0.3 * share);
                                     }));
    // The middles of the source's bones are at 1, 3 and 5 fifths of the way to the chest's, and the target's at odd
    // elevenths.
    for (int i = 1; i <= 6; ++i) {
        const double share = (2 * i - 1) / 11.0;
        EXPECT_NEAR(rotation_vector(result.turn("spine" + std::to_string(i), 1)).x,
                    std::min(1.5 * share, 0.15 + 0.75 * share), 1e-6);
    }
}

TEST(Retarget, KeepsFeetPlantedAndLoopsClosedWithoutJitter) {
    Scene target = make_dancer(kStocky);
    give_soles(target);
    const Performer result = perform(target, dancing(kSquat, 120));
    expect_feet_planted(result, 0.001);
    EXPECT_LT(result.rig.clips[0].retargeted.value_or(RetargetFit{1}).slide_metres, 0.001);
    EXPECT_TRUE(near(result.at("calf_l", 1).origin, result.at("calf_l", 0).origin, 1e-9));
    // The third difference of the source's thigh is 0.4 (2 pi / 120)^3 at most.
    const auto thigh = [&](int frame) { return result.bone("thigh_l", "calf_l", frame / 120.0); };
    for (int frame = 3; frame <= 120; ++frame) {
        const Vec3 jerk = thigh(frame) - thigh(frame - 1) * 3 + thigh(frame - 2) * 3 - thigh(frame - 3);
        EXPECT_LT(length(jerk), 3 * 0.4 * std::pow(2 * kPi / 120, 3)) << frame;
    }
}

TEST(Retarget, KeepsNoisyToesOutOfTheFloor) {
    Scene target = make_dancer(kStocky);
    give_soles(target);
    const Performer result = perform(target, dancing([](double share, const auto& joint) {
                                         joint("ball_l").rotation = axis_angle(kLeft, 0.5 * std::sin(10 * kPi * share));
                                     }));
    for (int frame = 0; frame <= 30; ++frame) EXPECT_GT(rotate(result.turn("ball_l", frame / 30.0), kAhead).y, -1e-6);
}

TEST(Retarget, HoldsUnderAnUnevenScale) {
    Scene target = make_dancer({.odd_axes = true});
    target.nodes[0].rest.scale = {1.3, 0.7, 1.1};
    give_soles(target);
    expect_feet_planted(perform(target, dancing(kSquat)), 0.004);
    const Performer source{dancing(kGesture)}, result = perform(target, source.rig);
    EXPECT_TRUE(near(result.bone("forearm_l", "hand_l", 1), source.bone("forearm_l", "hand_l", 1), 1e-6));
}

TEST(Retarget, CarriesAFootThatIsNotTheShinsChild) {
    Scene target = make_dancer({.thigh = 0.3, .loose_feet = true});
    give_soles(target);
    const Performer result = perform(target, dancing(kSquat));
    expect_feet_planted(result, 0.002);
    EXPECT_NEAR(distance(result.at("calf_l", 0.5).origin, result.at("foot_l", 0.5).origin), 0.45, 1e-9);
}

TEST(Retarget, ScalesTravelAndTurnsItTheWayTheTargetFaces) {
    Scene target = make_dancer({.size = 2});
    target.nodes[0].rest.rotation = axis_angle(kUp, kPi);
    const Performer result =
        perform(target, dancing([](double share, const auto& joint) { joint("root").translation.z = 3 * share; }));
    EXPECT_TRUE(near(result.at("hips", 1).origin - result.at("hips", 0).origin, {0, 0, -6}, 1e-3));
}

TEST(Retarget, LearnsASourceThatWasSavedInMidStride) {
    Performer source{dancing(kSquat)};
    source.rig.nodes[joint_named(source.rig, "thigh_l")].rest.rotation = axis_angle(kLeft, -1);
    source.rig.nodes[joint_named(source.rig, "head")].rest.rotation = axis_angle(kUp, 1);
    Scene target = make_dancer(kStocky);
    give_soles(target);
    const Performer result = perform(target, source.rig);
    expect_feet_planted(result, 0.002);
    EXPECT_LT(angle_between(result.turn("head", 0.5), {}), 1e-6);
}

TEST(Retarget, ActsOnlyWhereTheSkeletonsDiffer) {
    Scene posed = dancing(kGesture);
    posed.nodes[joint_named(posed, "thigh_l")].rest.rotation = axis_angle(kLeft, -1);
    EXPECT_FALSE(perform(make_dancer(), posed).found.has(codes::kRetargeted));
    EXPECT_TRUE(perform(make_dancer({.odd_axes = true}), posed).found.has(codes::kRetargeted));
    EXPECT_TRUE(perform(make_dancer({.shin = 0.5}), posed).found.has(codes::kRetargeted));
    EXPECT_FALSE(perform(make_dancer({.shin = 0.5}), posed, RetargetMode::kNever).found.has(codes::kRetargeted));

    const Performer source{dancing(kSquat)}, forced = perform(make_dancer(), source.rig, RetargetMode::kAlways);
    EXPECT_TRUE(forced.found.has(codes::kRetargeted));
    EXPECT_TRUE(near(forced.at("calf_r", 0.3).origin, source.at("calf_r", 0.3).origin, 1e-4));
}

Scene worm(double size, Quat axes) {
    const Vec3 link = rotate(conjugate(axes), {0, 0, size});
    return {.file = "worm", .nodes = {{"a", kNone, {{0, size, 0}, axes}}, {"b", 0, {link}}, {"c", 1, {link}}}};
}

TEST(Retarget, GivesOtherCreaturesTurnsAndScaledTravel) {
    Scene source = worm(1, {});
    add_dance(source, [](double share, const auto& joint) {
        joint("a").translation.x = share;
        joint("b").rotation = axis_angle(kUp, share);
    });
    const Performer result = perform(worm(3, axis_angle(kLeft, 2)), source);
    EXPECT_TRUE(raised(result.found, codes::kRetargeted, {"names"}));
    EXPECT_TRUE(near(result.at("c", 1).origin, Vec3{1 + std::sin(1), 1, 1 + std::cos(1)} * 3, 1e-9));
}

TEST(Retarget, NamesTheRolesThatAreMissing) {
    Scene target = make_dancer(kStocky), source = dancing(kGesture);
    for (Node& node : target.nodes) node.name = "my" + std::to_string(node.name.size()) + node.name;
    Scene one_arm = target;
    for (Node& node : one_arm.nodes) {
        if (node.name.ends_with("_r") && node.name.find("arm") != std::string::npos) node.role = "none";
        if (node.name.ends_with("hand_r")) node.role = "none";
    }
    EXPECT_TRUE(raised(perform(one_arm, source).found, codes::kRoleMissing, {"'right_upper_arm'", "--roles"}));
    target.nodes.resize(target.nodes.size() - 4);
    EXPECT_TRUE(raised(perform(target, source, RetargetMode::kAlways).found, codes::kNothingBound,
                       {"'right_foot'", "--roles"}));
}

TEST(Retarget, PlaysTheSampleCaptureOnTheCharacter) {
    const Scratch scratch;
    const Outcome outcome = run_rigbake(
        {"bake", source_path("samples/character.glb"), source_path("samples/capture.bvh"), "--no-meshes", "--cut",
         "half=capture:0-60", "--only-clips", "half", "--strict", "--json", "-o", scratch / "a.rbk"});
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    const Value fit = outcome.json()["retargeted"][0];
    EXPECT_EQ(fit["clip"].text(), "half");
    EXPECT_LT(fit["foot_slide"].number(1), 0.01);
    EXPECT_LT(fit["limb_angle"].number(1), radians(30));
}

}  // namespace
}  // namespace rigbake::test
