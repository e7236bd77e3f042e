#include <bit>

#include "bake/rig/sampling.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/scene.h"
#include "tests/formats/fbx/writer.h"

namespace rigbake::test {
namespace {

// One node whose x follows a curve, through a take from 0 to `stop`.
class Slider {
public:
    explicit Slider(const std::vector<FbxKey>& keys, const std::string& records = "", double stop = 4,
                    FbxWriter file = {}) {
        const int node = file.model("a");
        file.animate(file.take("slide", 0, stop), node, "Lcl Translation", "X", keys, records);
        read = read_every_form(file);
    }

    double operator()(double seconds, Side side = Side::kAfter) const {
        return evaluate_clip(read.scene, read.scene.clips.at(0), seconds, side).joints[0].translation.x;
    }

    FbxRead read;
};

// The middle of a segment one second long, from its ends and their slopes.
double hermite_middle(double from, double out, double in, double to) { return (from + to) / 2 + (out - in) / 8; }

Transform first_joint_at(const FbxWriter& file, double seconds) {
    const Scene scene = read_every_form(file).scene;
    return evaluate_clip(scene, scene.clips.at(0), seconds).joints[0];
}

TEST(FbxCurves, StepsJumpAtTheirKeysEvenBetweenFrames) {
    const Slider x(
        {{0, 1, kFbxStep}, {1, 2, kFbxStep}, {1.51, 3, kFbxStep}, {2, 3, kFbxStepToNext}, {3, 7, kFbxStep}, {4, 9}});
    EXPECT_EQ(x(1, Side::kBefore), 1);
    EXPECT_EQ(x(1), 2);
    EXPECT_EQ(x(1.5099), 2);
    EXPECT_EQ(x(1.5101), 3);
    EXPECT_EQ(x(1.9999), 3);
    EXPECT_EQ(x(2.0001), 7);
    EXPECT_EQ(x(3.9999), 7);
    EXPECT_EQ(x(4), 9);
}

TEST(FbxCurves, AStepHasItsKeysValueAtItsFrameHoweverTheTimeIsRounded) {
    for (const uint32_t step : {kFbxStep, kFbxStepToNext}) {
        std::vector<FbxKey> keys;
        for (int frame = 0; frame <= 25; ++frame) keys.push_back({frame / 30.0, static_cast<double>(frame), step});
        const Slider x(keys, "", 25 / 30.0);
        for (int frame = 0; frame <= 25; ++frame) {
            EXPECT_EQ(x(frame / 30.0), frame);
            EXPECT_EQ(x(narrow(frame / 30.0)), frame);
            EXPECT_EQ(x(frame / 30.0 + 1e-5), step == kFbxStep ? frame : std::min(frame + 1, 25));
        }
    }
}

TEST(FbxCurves, AKeyBetweenTwoStepsAwayFromItLastsAnInstant) {
    for (const double seconds : {0.5, 0.51}) {
        const Slider x({{0, 0, kFbxStep}, {seconds, 2, kFbxStepToNext}, {1, 0}}, "", 1);
        EXPECT_EQ(x(seconds - 1e-5), 0);
        EXPECT_EQ(x(seconds), 2);
        EXPECT_EQ(x(seconds + 1e-5), 0);
    }
}

TEST(FbxCurves, AKeyBetweenFramesIsKeptAndOneThatJustMissesAFrameIsNot) {
    const Slider x({{0, 0}, {0.51, 8}, {1.000002, 0}}, "", 2);
    EXPECT_NEAR(x(0.51), 8, 1e-7);
    EXPECT_EQ(x.read.scene.clips.at(0).tracks.at(0).times.size(), 62u);
}

TEST(FbxCurves, UserTangentsAreUsedAsStoredInOldAndNewText) {
    for (const int version : {7100, 7400}) {
        const Slider x({{0, 0, kFbxUser, {3, -1.5f}}, {1, 2, kFbxUser}}, "", 1, {.version = version});
        EXPECT_NEAR(x(0.5), hermite_middle(0, 3, -1.5, 2), 1e-12);
    }
}

TEST(FbxCurves, WeightedTangentsBendTime) {
    const auto lengths = std::bit_cast<float>(2000u << 16 | 6000u);
    const Slider x({{0, 0, kFbxUser | 0x3000000, {5, 0, lengths}}, {2, 8}}, "", 2);
    // Control points (0, 0), (1.2, 6), (1.6, 8) and (2, 8), half way along.
    EXPECT_NEAR(x(1.3), 6.25, 1e-9);
}

TEST(FbxCurves, AutomaticTangentsComeFromTheNeighbours) {
    // The secants are 4 for one second and 1 for two.
    const auto middle = [](uint32_t flags, float bias = 0) {
        return Slider({{0, 0, flags, {0, -bias}}, {1, 4, flags, {bias}}, {3, 6, flags}})(0.5);
    };
    EXPECT_NEAR(middle(kFbxAuto | 0x2000), hermite_middle(0, 4, 2, 4), 1e-12);
    EXPECT_NEAR(middle(kFbxAuto), hermite_middle(0, 4, 2.5, 4), 1e-12);
    EXPECT_NEAR(middle(kFbxAuto, 50), hermite_middle(0, 4, 1.75, 4), 1e-12);
    EXPECT_NEAR(middle(kFbxAuto, -100), hermite_middle(0, 4, 4, 4), 1e-12);
    EXPECT_NEAR(middle(kFbxAuto, 700), hermite_middle(0, 4, 2.5 - 7 * 1.5 - 160, 4), 1e-9);
}

TEST(FbxCurves, ClampedTangentsDoNotOvershoot) {
    const auto middle = [](uint32_t clamp, double last) {
        const uint32_t flags = kFbxAuto | 0x2000 | clamp;
        return Slider({{0, 0, flags}, {1, 8, flags}, {2, last, flags}})(0.5);
    };
    EXPECT_NEAR(middle(0x1000, 8), hermite_middle(0, 8, 0, 8), 1e-12);
    EXPECT_NEAR(middle(0x4000, 8.5), hermite_middle(0, 0, 1.5, 8), 1e-12);
    EXPECT_NEAR(middle(0x4000, 6), hermite_middle(0, 0, 0, 8), 1e-12);
}

TEST(FbxCurves, TcbKeysFollowKochanekAndBartels) {
    const Slider x({{0, 0, kFbxTcb}, {1, 4, kFbxTcb, {0.5f, 0.25f, -0.5f}}, {2, 6, kFbxTcb}});
    EXPECT_NEAR(x(0.5), hermite_middle(0, 4, 0.25 * (0.5 * 0.75 * 4 + 1.5 * 1.25 * 2), 4), 1e-12);
    EXPECT_NEAR(x(1.5), hermite_middle(4, 0.25 * (0.5 * 1.25 * 4 + 1.5 * 0.75 * 2), 2, 6), 1e-12);
}

TEST(FbxCurves, ExtrapolationRunsBothWays) {
    struct Case {
        std::string type, repetition;
        double at_0_8, at_1_8, at_3_2, at_4_2;
    };
    const Case cases[] = {{"C", "-1", 10, 10, 20, 20}, {"R", "-1", 18, 18, 12, 12}, {"M", "-1", 18, 12, 18, 12},
                          {"A", "-1", -2, 8, 22, 32},  {"K", "-1", -2, 8, 22, 32},  {"R", "1", 10, 18, 12, 20},
                          {"M", "1", 20, 12, 18, 10},  {"A", "1", 0, 8, 22, 30},    {"R", "0", 10, 10, 20, 20}};
    for (const Case& one : cases) {
        std::string records;
        for (const char* end : {"Pre", "Post"}) {
            records.append(end).append("-Extrapolation: {\nType: ").append(one.type);
            records.append("\nRepetition: ").append(one.repetition).append("\n}\n");
        }
        SCOPED_TRACE(records);
        const Slider x({{2, 10}, {3, 20}}, records, 5);
        EXPECT_TRUE(near({x(0.8), x(1.8), x(3.2)}, {one.at_0_8, one.at_1_8, one.at_3_2}, 1e-9));
        EXPECT_NEAR(x(4.2), one.at_4_2, 1e-9);
    }
}

TEST(FbxCurves, ARepetitionJumpsButAClipEndsOnItsLastKey) {
    const std::string repeat = "Post-Extrapolation: { Type: R\nRepetition: -1 }";
    const Slider x({{0, 0}, {1, 6}}, repeat);
    EXPECT_EQ(x(2, Side::kBefore), 6);
    EXPECT_EQ(x(2), 0);
    EXPECT_EQ(Slider({{0, 0}, {1, 6}}, repeat, 1)(1), 6);
}

TEST(FbxCurves, BadKeysAreNamed) {
    EXPECT_TRUE(raised(Slider({{0, 0}, {1, NAN}}).read.diagnostics, codes::kNotFinite,
                       {"clip 'slide'", "joint 'a'", "Lcl Translation key 1"}));
    EXPECT_TRUE(
        raised(Slider({{0, 0, kFbxUser, {INFINITY}}, {1, 1}}).read.diagnostics, codes::kNotFinite, {"tangent"}));
    EXPECT_TRUE(raised(Slider({{1, 0}, {0, 1}}).read.diagnostics, codes::kKeyOrder));
}

TEST(FbxTakes, EachIsAClipOverItsOwnRangeWithOnlyWhatMoves) {
    FbxWriter file;
    file.settings = fbx_row("TimeMode", "11");
    const int node = file.model("a", fbx_row("Lcl Translation", "1,2,3") + fbx_row("Lcl Scaling", "0.1,1,1"));
    const int layer = file.take("late", 1, 1.999997);
    file.animate(layer, node, "Lcl Translation", "X", {{0, 0}, {4, 40}}, "", fbx_row("d|Y", "7"));
    file.animate(layer, node, "Lcl Scaling", "X", {{0, 0.1f}, {4, 0.1f}});
    file.animate(layer, node, "Visibility", "Visibility", {{0, 0}, {4, 1}});
    file.take("empty", 0, 0.5);
    const auto [scene, diagnostics] = read_every_form(file);
    ASSERT_EQ(scene.clips.size(), 2u);
    EXPECT_EQ(scene.clips[0].duration, 1);
    EXPECT_EQ(scene.clips[0].frame_rate, 24);
    EXPECT_EQ(scene.clips[0].tracks.size(), 1u);
    EXPECT_TRUE(near(first_joint_at(file, 0.5).translation, {15, 7, 3}, 1e-9));
    EXPECT_EQ(scene.clips[1].name, "empty");
    EXPECT_TRUE(scene.clips[1].tracks.empty());
    EXPECT_TRUE(quiet(diagnostics));
    EXPECT_TRUE(raised(diagnostics, codes::kUnsupportedFeature, {"'Visibility'"}));
}

TEST(FbxTakes, AMissingRangeComesFromTheListOfTakesOrTheKeys) {
    EXPECT_EQ(Slider({{1, 0}, {4, 1}}, "", 0).read.scene.clips.at(0).duration, 3);
    const FbxWriter listed_take{.ending = "Takes: { Take: \"slide\" { LocalTime: 0,92372316000 } }"};
    EXPECT_EQ(Slider({{1, 0}, {4, 1}}, "", 0, listed_take).read.scene.clips.at(0).duration, 2);
}

TEST(FbxTakes, NewTicksAndCustomRatesAreRead) {
    const Slider x({{0, 0}, {2, 4}}, "", 2,
                   {.second = 141'120'000,
                    .header = "FBXHeaderVersion: 1004\nOtherFlags: { TCDefinition: 0 }",
                    .settings = fbx_row("TimeMode", "14") + fbx_row("CustomFrameRate", "12.5")});
    EXPECT_EQ(x.read.scene.clips.at(0).frame_rate, 12.5);
    EXPECT_NEAR(x(1.5), 3, 1e-9);
}

TEST(FbxTakes, ARangeMayEndBetweenFrames) {
    const Slider x({{0, 0}, {2, 2}}, "", 1.01);
    EXPECT_NEAR(x.read.scene.clips.at(0).duration, 1.01, 1e-9);
    EXPECT_NEAR(x(1.01), 1.01, 1e-7);
}

TEST(FbxTakes, SparseAnglesAreFollowedBetweenFrames) {
    FbxWriter file;
    const int node = file.model("a"), layer = file.take("swing", 0, 0.2);
    const int angles = file.animate(layer, node, "Lcl Rotation", "Y", {{0, 0}, {0.2, 90}});
    file.connect(file.last_id, angles, "d|Z");
    for (const double seconds : {0.004, 0.05, 0.11, 0.19}) {
        const double cosine = std::cos(seconds / 0.4 * kPi), sine = std::sin(seconds / 0.4 * kPi);
        EXPECT_TRUE(near(to_affine(first_joint_at(file, seconds)).x, {cosine * cosine, cosine * sine, -sine}, 5e-6));
    }
}

TEST(FbxTakes, AnAngleThatWrapsInOneFrameGoesTheShortWay) {
    FbxWriter file;
    const int node = file.model("a"), layer = file.take("turn", 0, 2);
    file.animate(layer, node, "Lcl Rotation", "Z", {{0, 0}, {1, 179}, {31 / 30.0, -179}, {2, 0}});
    EXPECT_TRUE(near(to_affine(first_joint_at(file, 30.5 / 30)).x, {-1, 0, 0}, 1e-3));
}

TEST(FbxTakes, AnglesAreInterpolatedBeforeTheyBecomeRotations) {
    FbxWriter file;
    const int node = file.model("a"), layer = file.take("spin", 0, 1);
    file.animate(layer, node, "Lcl Rotation", "Z", {{0, 0}, {1, 720}});
    file.animate(layer, node, "RotationPivot", "X", {{0, 0}, {1, 10}});
    // Two fifths of a turn about (2, 0, 0).
    const Vec3 turned{std::cos(0.8 * kPi), std::sin(0.8 * kPi), 0};
    EXPECT_TRUE(near(transform_point(to_affine(first_joint_at(file, 0.2)), {3, 0, 0}), Vec3{2, 0, 0} + turned, 1e-9));
}

// x is `below` on the base layer, and `axis` is `above` on a second layer with `rows`.
Transform layered(const std::string& property, double below, const std::string& axis, double above,
                  const std::string& rows) {
    FbxWriter file;
    const int node = file.model("a");
    file.animate(file.take("t", 0, 1), node, property, "X", {{0, below}});
    file.animate(file.layer(rows), node, property, axis, {{0, above}});
    return first_joint_at(file, 0);
}

TEST(FbxLayers, AddReplaceAndBlendByWeight) {
    const std::string half = fbx_row("Weight", "50"), blend = half + fbx_row("BlendMode", "2");
    const std::string multiply = fbx_row("ScaleAccumulationMode", "0");
    EXPECT_EQ(layered("Lcl Translation", 2, "X", 8, half).translation.x, 6);
    EXPECT_EQ(layered("Lcl Translation", 2, "X", 8, half + fbx_row("BlendMode", "1")).translation.x, 8);
    EXPECT_EQ(layered("Lcl Translation", 2, "X", 8, blend).translation.x, 5);
    EXPECT_EQ(layered("Lcl Translation", 2, "X", 8, fbx_row("Mute", "1")).translation.x, 2);
    EXPECT_EQ(layered("Lcl Scaling", 4, "X", 9, half).scale.x, 8.5);
    EXPECT_NEAR(layered("Lcl Scaling", 4, "X", 9, half + multiply).scale.x, 12, 1e-12);
    EXPECT_NEAR(layered("Lcl Scaling", 4, "X", -9, blend + multiply).scale.x, -6, 1e-12);
}

TEST(FbxLayers, RotationsCombineWholeOrByAngle) {
    const auto x_axis = [](double about_z, const std::string& rows) {
        return rotate(layered("Lcl Rotation", 90, "Z", about_z, rows).rotation, {1, 0, 0});
    };
    const std::string half = fbx_row("Weight", "50");
    EXPECT_TRUE(near(x_axis(120, half), {0.5, 0, std::sqrt(0.75)}, 1e-9));
    EXPECT_TRUE(near(x_axis(180, half + fbx_row("RotationAccumulationMode", "1")), {0, 1, 0}, 1e-9));
    // Half way between quarter turns about x and z is the quaternion (1, 0, 1, 2), normalised.
    EXPECT_TRUE(near(x_axis(90, half + fbx_row("BlendMode", "2")), Vec3{2, 2, 1} / 3, 1e-9));
}

TEST(FbxLayers, AWeightCanBeAnimated) {
    FbxWriter file;
    const int node = file.model("a", fbx_row("Lcl Translation", "1,0,0")), base = file.take("t", 0, 1);
    const int top = file.layer("");
    file.animate(top, node, "Lcl Translation", "X", {{0, 10}});
    file.animate(base, top, "Weight", "Weight", {{0, 0}, {1, 100}});
    EXPECT_NEAR(first_joint_at(file, 0.3).translation.x, 4, 1e-9);
    EXPECT_TRUE(read_every_form(file).diagnostics.all().empty());
}

}  // namespace
}  // namespace rigbake::test
