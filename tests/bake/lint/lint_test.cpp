// Each check is shown a rig with one fault of a known size, and the innocent things that look like that fault.
#include <cmath>

#include "bake/lint/skeleton_outline.h"
#include "bake/lint/stages.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/lint.h"
#include "formats/base/fields.h"
#include "formats/scene/evaluate.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

enum FigureJoint : uint32_t { kFigureHips, kChest, kFigureArm, kFigureHand, kThigh, kShin, kFoot, kBody, kHelper };
constexpr uint32_t kVerticesPerBone = 20;

/// Half a stick figure, 1.5 m tall, with a ring of vertices round each bone.
Scene figure() {
    Scene rig{.file = "figure.glb"};
    rig.nodes = {{"hips", kNone, {{0, 1, 0}}},
                 {"chest", kFigureHips, {{0, 0.4, 0}}},
                 {"arm", kChest, {{0.2, 0.1, 0}}},
                 {"hand", kFigureArm, {{0.5, 0, 0}}},
                 {"thigh", kFigureHips, {{0.1, -0.1, 0}}},
                 {"shin", kThigh, {{0, -0.4, 0}}},
                 {"foot", kShin, {{0, -0.5, 0}}},
                 {"body"},
                 {"helper"}};
    const std::vector<Affine> model = model_pose(rig, rest_pose(rig).joints);
    Skin& skin = rig.skins.emplace_back();
    Mesh& mesh = rig.meshes.emplace_back(Mesh{.name = "body", .node = kBody, .skin = 0, .influences_per_vertex = 2});
    for (uint32_t joint = kFigureHips; joint <= kFoot; ++joint) {
        skin.joints.push_back(joint);
        skin.inverse_bind.push_back({.origin = -model[joint].origin});
        for (uint32_t i = 0; i < kVerticesPerBone; ++i) {
            mesh.positions.push_back(narrow(model[joint].origin + Vec3{std::cos(i), 0, std::sin(i)} * 0.05));
            mesh.influences.insert(mesh.influences.end(), {{joint, 1}, {9999, 0}});
        }
    }
    return rig;
}

Diagnostics linted(const Scene& rig) {
    Diagnostics found;
    lint_rig(rig, true, {}, {}, found);
    return found;
}

/// One second at 30 fps in which `joint` turns to `angle(frame)` degrees.
Scene turning(uint32_t joint, double (*angle)(int)) {
    Scene rig = figure();
    Track track{joint, Property::kRotation};
    for (int frame = 0; frame <= 30; ++frame) {
        const Quat q = axis_angle({0, 0, 1}, radians(angle(frame))) * (frame % 2 ? -1.0 : 1.0);
        track.times.push_back(frame / 30.0);
        track.values.insert(track.values.end(), {q.x, q.y, q.z, q.w});
    }
    rig.clips.push_back({.name = "act", .duration = 1, .tracks = {track}});
    return rig;
}

Scene with_track(Track track) {
    Scene rig = figure();
    rig.clips.push_back({.name = "act", .duration = 1, .tracks = {std::move(track)}});
    return rig;
}

double jump_at_half(int frame) { return frame + (frame >= 15 ? 59.0 : 0.0); }

TEST(Pops, AJumpIsPlacedAndMeasured) {
    EXPECT_TRUE(
        raised(linted(turning(kFigureArm, jump_at_half)), codes::kPop, {"'act'", "'arm'", "0.500 s", "60 degrees"}));
}

TEST(Pops, OneBadKeyIsOnePop) {
    const Diagnostics found = linted(turning(kFigureArm, [](int frame) { return frame == 6 ? 45.0 : frame; }));
    EXPECT_TRUE(raised(found, codes::kPop, {"0.200 s", "40 degrees in one frame, then snaps back;"}));
    const Diagnostics longer =
        linted(turning(kFigureArm, [](int frame) { return frame >= 6 && frame < 9 ? 40.0 : 0.0; }));
    EXPECT_TRUE(raised(longer, codes::kPop, {"0.200 s", "snaps back;"}));
}

TEST(Pops, LesserOnesAreListedWithTheWorst) {
    const Diagnostics found = linted(turning(kFigureArm, [](int frame) {
        return frame == 3 ? 40.0 : frame >= 24 ? 90.0 : 0.0;
    }));
    ASSERT_EQ(found.all().size(), 1u);
    EXPECT_TRUE(raised(found, codes::kPop, {"0.800 s", "90 degrees", "lesser pops at 0.100 s"}));
}

TEST(Pops, AReferencePoseInTheFirstFrameIsNamedAsSuch) {
    EXPECT_TRUE(raised(linted(turning(kFigureArm, [](int frame) { return frame ? 80.0 : 0.0; })), codes::kPop,
                       {"first frame"}));
}

TEST(Pops, FastButContinuousMotionIsQuiet) {
    EXPECT_TRUE(quiet(linted(turning(kFigureArm, [](int frame) { return frame * 100.0; }))));
    EXPECT_TRUE(quiet(linted(turning(kFigureArm, [](int frame) { return 60 * std::tanh(frame - 14.5); }))));
}

TEST(Pops, SnappyActionThatPausesBetweenMovesIsQuiet) {
    EXPECT_TRUE(quiet(linted(turning(kFigureArm, [](int frame) {
        return frame < 10 ? 0.0 : frame < 12 ? 20.0 : 65.0;
    }))));
}

TEST(Pops, AFlipIsFoundInTheMidstOfFastMotion) {
    const Scene rig = turning(kFigureArm, [](int frame) { return frame * 20.0 + (frame >= 15 ? 150 : 0); });
    EXPECT_TRUE(raised(linted(rig), codes::kPop, {"170 degrees"}));
}

TEST(Pops, SteppedKeysAndJointsThatMoveNothingAreQuiet) {
    Scene stepped = turning(kFigureArm, jump_at_half);
    stepped.clips[0].tracks[0].interpolation = Interpolation::kStep;
    EXPECT_TRUE(quiet(linted(stepped)));
    Scene helper = turning(kHelper, jump_at_half);
    EXPECT_TRUE(quiet(linted(helper)));
    helper.meshes.clear();
    EXPECT_TRUE(raised(linted(helper), codes::kPop, {"'helper'"}));
}

TEST(Pops, ATeleportIsFoundButNotAMoveBetweenSparseKeys) {
    Track track{kFigureHips, Property::kTranslation, {}, {0, 0.5, 0.5, 1}, {0, 1, 0, 0, 1, 0, 0, 1, 2, 0, 1, 2}};
    EXPECT_TRUE(raised(linted(with_track(track)), codes::kPop, {"'hips'", "moves 2"}));
    track.times[2] = 0.7;
    EXPECT_TRUE(quiet(linted(with_track(track))));
}

/// One second at 30 fps, with every component at `value(frame)`.
Track keyed_each_frame(uint32_t target, Property property, double (*value)(int)) {
    Track track{target, property};
    for (int frame = 0; frame <= 30; ++frame) {
        track.times.push_back(frame / 30.0);
        track.values.insert(track.values.end(), component_count(property), value(frame));
    }
    return track;
}

TEST(Pops, AJumpInScaleIsFoundButNotGrowthOrHiding) {
    const auto scaled = [](double (*value)(int)) {
        return linted(with_track(keyed_each_frame(kFigureArm, Property::kScale, value)));
    };
    EXPECT_TRUE(raised(scaled([](int frame) { return frame == 12 ? 0.6 : 1.0; }), codes::kPop,
                       {"'arm'", "0.400 s", "scale changes by 40%", "snaps back"}));
    EXPECT_TRUE(quiet(scaled([](int frame) { return std::pow(1.5, frame - 30); })));
    EXPECT_TRUE(quiet(scaled([](int frame) { return frame < 12 ? 1.0 : 0.0; })));
    EXPECT_TRUE(quiet(scaled([](int frame) { return frame < 12 ? 0.001 : 1.0; })));
}

TEST(Pops, AJumpInAMorphIsFoundButNotABlinkOrAHandover) {
    const auto morphed = [](double (*smile)(int), double (*frown)(int)) {
        Scene rig = with_track(keyed_each_frame(0, Property::kWeight, smile));
        rig.morphs = {{"smile", kBody}, {"frown", kBody}};
        rig.clips[0].tracks.push_back(keyed_each_frame(1, Property::kWeight, frown));
        return linted(rig);
    };
    const auto still = [](int /*frame*/) { return 0.0; };
    const auto sudden = [](int frame) { return frame < 9 ? 0.0 : 0.9; };
    EXPECT_TRUE(raised(morphed(sudden, still), codes::kPop, {"morph 'smile'", "0.300 s", "changes by 0.90"}));
    EXPECT_TRUE(quiet(morphed([](int frame) { return std::max(0.0, 1 - std::abs(frame - 9) / 2.0); }, still)));
    EXPECT_TRUE(quiet(morphed(sudden, [](int frame) { return frame < 9 ? 1.0 : 0.0; })));
}

Scene with_weight(uint32_t owner, Influence added) {
    Scene rig = figure();
    Influence* vertex = &rig.meshes[0].influences[size_t{2} * owner * kVerticesPerBone];
    vertex[0].weight -= added.weight;
    vertex[1] = added;
    return rig;
}

TEST(StrayWeights, AFootVertexOnTheHandIsFoundHoweverHeavy) {
    for (const float weight : {0.01f, 0.5f, 1.0f}) {
        // The vertex is at (0.15, 0, 0) and the hand at (0.7, 1.5, 0).
        EXPECT_TRUE(raised(linted(with_weight(kFoot, {kFigureHand, weight})), codes::kStrayWeight,
                           {"mesh 'body', vertex 120", "'hand' pulls on 1 vertex", "1.60 m"}));
    }
}

TEST(StrayWeights, NeighboursAndWeightsTooLightToSeeAreQuiet) {
    EXPECT_TRUE(quiet(linted(with_weight(kFoot, {kThigh, 0.2f}))));
    EXPECT_TRUE(quiet(linted(with_weight(kFoot, {kFigureHand, 0.0001f}))));
}

TEST(StrayWeights, ALongPropHeldByOneJointIsQuiet) {
    Scene rig = figure();
    for (int i = 0; i < 30; ++i) {
        rig.meshes[0].positions.push_back(narrow(lerp({0.7, 1.5, 0}, {0.15, 0, 0}, i / 29.0)));
        rig.meshes[0].influences.insert(rig.meshes[0].influences.end(), {{kFigureHand, 1}, {0, 0}});
    }
    EXPECT_TRUE(quiet(linted(rig)));
}

/// Adds a copy of the body whose vertices are stored in centimetres, about another origin.
Scene with_coat() {
    Scene rig = figure();
    rig.skins.push_back(rig.skins[0]);
    Mesh& coat = rig.meshes.emplace_back(Mesh(rig.meshes[0]));
    coat.name = "coat";
    coat.skin = 1;
    for (Vec3f& point : coat.positions) point = narrow((widen(point) - Vec3{3, 0, 0}) * 100);
    for (Affine& bind : rig.skins[1].inverse_bind) bind = bind * to_affine({{3, 0, 0}, {}, {0.01, 0.01, 0.01}});
    return rig;
}

TEST(BindPoses, SkinsInSpacesOfTheirOwnAndAFileSavedInAPoseAreQuiet) {
    Scene rig = with_coat();
    rig.nodes[kFigureArm].rest.rotation = axis_angle({0, 0, 1}, 1);
    rig.nodes[kFigureHips].rest.translation = {5, 0.5, 0};
    EXPECT_TRUE(quiet(linted(rig)));
}

TEST(BindPoses, TwoSkinsThatDisagreeAreNamed) {
    Scene rig = with_coat();
    rig.skins[1].inverse_bind[kFigureHand].origin.y += 0.03;
    EXPECT_TRUE(raised(linted(rig), codes::kBindPoseMismatch, {"'hand'", "'body'", "'coat'", "30.0 mm"}));
}

TEST(BindPoses, AJointMovedAfterBindingIsFoundUnlessClipsSlideIt) {
    Scene rig = with_track({kFigureHand, Property::kTranslation, {}, {0}, {0.7, 0, 0}});
    rig.nodes[kFigureHand].rest.translation.x = 0.7;
    EXPECT_TRUE(raised(linted(rig), codes::kBindPoseMismatch, {"'hand'", "200 mm"}));
    rig.clips[0].tracks[0].values[0] = 0.5;
    EXPECT_TRUE(quiet(linted(rig)));
}

TEST(Scales, UnevenScaleIsFoundAtRestAndInClips) {
    Scene rig = with_track({kFigureArm, Property::kScale, {}, {0, 0.5, 1}, {1, 1, 1, 1, 2, 1, 1, 1, 1}});
    rig.nodes[kFoot].rest.scale = {1, 1, 1.5};
    const Diagnostics found = linted(rig);
    EXPECT_TRUE(raised(found, codes::kNonUniformScale, {"'foot'", "1, 1, 1.5"}));
    EXPECT_TRUE(raised(found, codes::kNonUniformScale, {"'act'", "'arm'", "0.500 s", "1, 2, 1"}));
}

TEST(Scales, MirrorsHidingAndStretchedPropsAreQuiet) {
    Scene rig = with_track({kFigureArm, Property::kScale, {}, {0, 0.5, 1}, {2, 2, 2, 0, 1e-9, 0, 1, 1.001, 1}});
    rig.nodes[kFoot].rest.scale = {-1, 1, 1};
    rig.nodes[kHelper].rest.scale = {1, 5, 1};
    rig.meshes.push_back({.node = kHelper, .positions = {{0, 0, 0}}});
    EXPECT_TRUE(quiet(linted(rig)));
}

Diagnostics against_figure(const Scene& rig) {
    const SkeletonOutline reference = outline_of(figure());
    Diagnostics found;
    compare_skeletons(outline_of(rig), reference, found);
    return found;
}

TEST(ReferenceSkeleton, PoseNamespaceAndOtherNodesDoNotMatter) {
    Scene rig = figure();
    for (Node& node : rig.nodes) node.name = "mixamorig:" + node.name;
    rig.nodes[kHelper].name = "camera";
    rig.nodes[kFigureArm].rest.rotation = axis_angle({0, 1, 0}, 1);
    rig.nodes[kFigureHips].rest.translation = {4, 0, 0};
    EXPECT_TRUE(quiet(against_figure(rig)));
    rig.meshes.clear();
    rig.skins.clear();
    EXPECT_TRUE(quiet(against_figure(rig)));
    rig.nodes[kHelper].parent = kFigureHand;
    EXPECT_TRUE(raised(against_figure(rig), codes::kSkeletonDiffers, {"has 1 joint", "'camera'"}));
}

TEST(ReferenceSkeleton, EachKindOfDifferenceIsReportedOnce) {
    Scene rig = figure();
    rig.nodes[kFigureArm].name = "limb";
    rig.nodes[kThigh].parent = kChest;
    rig.nodes[kFoot].rest.translation.y = -0.6;
    const Diagnostics found = against_figure(rig);
    EXPECT_EQ(found.all().size(), 4u) << listed(found);
    EXPECT_TRUE(raised(found, codes::kSkeletonDiffers, {"lacks 1 joint of figure.glb: 'arm'"}));
    EXPECT_TRUE(raised(found, codes::kSkeletonDiffers, {"has 1 joint", "'limb'"}));
    EXPECT_TRUE(raised(found, codes::kSkeletonDiffers, {"'thigh'", "from 'chest', but from 'hips'"}));
    EXPECT_TRUE(raised(found, codes::kSkeletonDiffers, {"'foot' is 600 mm from its parent, not 500 mm"}));
}

/// The severities that remain of a note, a warning and an error, as their initials.
std::string judged(const LintSettings& settings) {
    Diagnostics found;
    found.note(codes::kFileCase, {}, "a");
    found.warn(codes::kPop, {}, "b");
    found.error(codes::kTruncated, {}, "c");
    const Diagnostics result = apply_policy(found, settings);
    std::string initials;
    for (const Diagnostic& entry : result.all()) initials += severity_name(entry.severity)[0];
    return initials;
}

TEST(Policy, DenyBeatsAllowWhichBeatsStrictAndErrorsStay) {
    EXPECT_EQ(judged({}), "nwe");
    EXPECT_EQ(judged({.strict = true}), "nee");
    EXPECT_EQ(judged({.strict = true, .allow = {"pop"}}), "ne");
    EXPECT_EQ(judged({.deny = {"file_case"}}), "ewe");
    EXPECT_EQ(judged({.allow = {"pop"}, .deny = {"pop"}}), "nee");
    EXPECT_EQ(judged({.allow = {"file_case", "pop", "truncated"}}), "e");
}

TEST(Policy, CodesAreReadLooselyAndAnUnknownOneGetsASuggestion) {
    const std::string file = "recipe.json";
    LintSettings settings;
    Diagnostics found;
    EXPECT_TRUE(read_fields(Value::object({{"allow", "pop, Stray-Weight"}}), {file, "", found}, settings));
    EXPECT_EQ(settings.allow, (std::vector<std::string>{"pop", "stray_weight"}));
    EXPECT_FALSE(
        read_fields(Value::object({{"deny", Value::array({"pop", "stray_wieght"})}}), {file, "", found}, settings));
    EXPECT_TRUE(raised(found, codes::kBadValue, {"deny[1]", "did you mean 'stray_weight'"}));
}

}  // namespace
}  // namespace rigbake::test
