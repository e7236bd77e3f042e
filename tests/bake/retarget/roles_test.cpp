#include <fmt/format.h>

#include "bake/rig/anatomy.h"
#include "bake/rig/bind_pose.h"
#include "bake/rig/humanoid.h"
#include "tests/bake/retarget/dancer.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

TEST(JointWords, ReadsTheCommonFamilies) {
    using enum BodyWord;
    const std::tuple<const char*, BodyWord, int> names[] = {{"mixamorig:LeftUpLeg", kUpperLeg, 0},
                                                            {"DEF-upper_arm.R", kUpperArm, 1},
                                                            {"Bip001_Thigh_L_0290", kUpperLeg, 0},
                                                            {"Bip01 R Finger12", kIndex, 1},
                                                            {"LoArm_L", kLowerArm, 0},
                                                            {"Lefthand", kHand, 0},
                                                            {"rfemur", kUpperLeg, 1},
                                                            {"lowerneck", kNeck, -1},
                                                            {"ring_01_l", kRing, 0},
                                                            {"LeftInHandIndex", kPalm, 0},
                                                            {"leftThumbMetacarpal", kThumb, 0},
                                                            {"Armature_Hip", kHips, -1},
                                                            {"CC_Base_R_Calf", kLowerLeg, 1},
                                                            {"Spine_Mid", kSpine, -1},
                                                            {"左ひじ", kLowerArm, 0}};
    for (const auto& [name, part, side] : names) {
        EXPECT_EQ(read_joint_name(name).part, part) << name;
        EXPECT_EQ(read_joint_name(name).side, side) << name;
    }
    EXPECT_TRUE(read_joint_name("kneeIK.l").control);
    EXPECT_TRUE(read_joint_name("LeftForeArmRoll").twist);
    EXPECT_TRUE(read_joint_name("Bip01HeadNub").tip);
}

TEST(Roles, ShapeAloneFindsWhatNamesDo) {
    Scene dancer = make_dancer({.arm_drop = 0.8, .odd_axes = true});
    const Humanoid named = find_humanoid(RestScene(dancer));
    EXPECT_EQ(named.chest, joint_named(dancer, "spine3"));
    EXPECT_EQ(named.sides[1].fingers[kLittleFinger], joint_named(dancer, "pinky1_r"));
    EXPECT_EQ(std::ranges::count(named.joints(), kNone), 0);

    const std::vector<uint32_t> twins = mirror_twins(dancer), on_the_ground = feet(dancer);
    for (size_t joint = 0; joint < dancer.nodes.size(); ++joint) dancer.nodes[joint].name = "n" + std::to_string(joint);
    dancer.nodes[0].rest.rotation = axis_angle({0, 1, 0}, kPi / 2);
    EXPECT_EQ(find_humanoid(RestScene(dancer)).joints(), named.joints());
    EXPECT_EQ(mirror_twins(dancer), twins);
    EXPECT_EQ(feet(dancer), on_the_ground);
}

TEST(Roles, FingersAreNumberedFromZeroOrFromOne) {
    for (int first = 0; first < 2; ++first) {
        Scene dancer = make_dancer();
        const BodySide named = find_humanoid(RestScene(dancer)).sides[0];
        for (size_t finger = 0; finger < kFingers; ++finger) {
            for (uint32_t bone = 0; bone < 3; ++bone)
                dancer.nodes[named.fingers[finger] + bone].name = fmt::format("finger{}-{}.L", finger + first, bone);
        }
        EXPECT_EQ(find_humanoid(RestScene(dancer)).sides[0].fingers, named.fingers) << first;
    }
}

TEST(Roles, ACreatureOnFourLegsIsNoHumanoid) {
    Scene dancer = make_dancer({.arm_drop = kPi / 2});
    for (const char* name : {"spine1", "upperarm_l", "upperarm_r"})
        dancer.nodes[joint_named(dancer, name)].rest.rotation = axis_angle({1, 0, 0}, name[0] == 's' ? 1.5 : -1.5);
    EXPECT_FALSE(find_humanoid(RestScene(dancer)).understood());
}

TEST(Roles, NamelessLimbsThatSprawlAreNotLegs) {
    Scene dancer = make_dancer();
    dancer.nodes[joint_named(dancer, "thigh_l")].rest.rotation = axis_angle({0, 0, 1}, 1);
    dancer.nodes[joint_named(dancer, "thigh_r")].rest.rotation = axis_angle({0, 0, 1}, -1);
    EXPECT_TRUE(find_humanoid(RestScene(dancer)).understood());
    for (Node& node : dancer.nodes) node.name.clear();
    EXPECT_FALSE(find_humanoid(RestScene(dancer)).understood());
}

TEST(BindPose, IsFoundInAnyUnitUnderASavedPose) {
    Scene dancer = make_dancer({.odd_axes = true});
    give_soles(dancer);
    const uint32_t knee = joint_named(dancer, "calf_l");
    const Transform bound = dancer.nodes[knee].rest;
    for (Affine& matrix : dancer.skins[0].inverse_bind)
        matrix = matrix * to_affine({{3, 0, 1}, axis_angle({1, 0, 0}, kPi / 2), {0.01, 0.01, 0.01}});
    dancer.nodes[knee].rest.rotation = {};
    EXPECT_LT(angle_between(bind_pose(dancer)[knee].rotation, bound.rotation), 1e-9);
    EXPECT_TRUE(near(bind_pose(dancer)[knee].translation, bound.translation, 1e-9));
}

TEST(Roles, InspectShowsThemAndASettingCorrectsThem) {
    const std::string capture = source_path("samples/capture.bvh");
    const auto inspect = [&](const char* roles) {
        return run_rigbake({"inspect", capture, "--json", "--no-clips", "--roles", roles});
    };
    const Value roles = inspect("head=neck").json()["roles"];
    EXPECT_EQ(roles["left_lower_leg"].text(), "LeftLeg");
    EXPECT_EQ(roles["head"].text(), "Neck");
    EXPECT_FALSE(inspect("none=*Toe*").json()["roles"].contains("left_toes"));
    EXPECT_TRUE(mentions(inspect("left_hands=LeftHand").err, {"did you mean 'left_hand'"}));
    EXPECT_TRUE(mentions(inspect("left_hand=LeftHnd").err, {"did you mean 'LeftHand'"}));
}

TEST(Roles, AVrmMapOverridesNames) {
    const Scratch scratch;
    for (
        const std::string map :
        {R"("VRM": {"meta": {}, "humanoid": {"humanBones": [{"bone": "leftFoot", "node": 1}, {"bone": "head", "node": 9}]}})",
         R"("VRMC_vrm": {"meta": {}, "humanoid": {"humanBones": {"leftFoot": {"node": 1}, "head": {"node": 9}}}})"}) {
        const std::string file = scratch.write("a.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
            "nodes": [{"name": "LeftFoot", "children": [1]}, {"name": "a"}], "extensions": {)" +
                                                             map + "}}");
        const Outcome outcome = run_rigbake({"inspect", file, "--json"});
        EXPECT_EQ(outcome.json()["roles"]["left_foot"].text(), "a");
        EXPECT_TRUE(mentions(outcome.err, {"humanoid bone 'head'", "not 'meta'"}));
    }
}

}  // namespace
}  // namespace rigbake::test
