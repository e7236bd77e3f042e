#include "bake/motion/mirror.h"
#include "bake/rig/names.h"
#include "bake/rig/sampling.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/play.h"
#include "tests/bake/motion/walker.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

Scene walking(Gait gait = {}) {
    Scene scene = walker();
    add_walk(scene, gait);
    return scene;
}

std::vector<std::pair<std::string, double>> events_of(const Edited& edited) {
    std::vector<std::pair<std::string, double>> found;
    for (const auto* list :
         {&edited.get().asset.play.motions.at(0).events, &edited.get().asset.play.motions.at(0).markers}) {
        for (const ClipEvent& event : *list) found.emplace_back(event.name, std::round(event.seconds * 1e6) / 1e6);
    }
    return found;
}
using NamedTimes = std::vector<std::pair<std::string, double>>;

// A second of random keys of one kind on every joint.
Scene flailing(Scene scene, Interpolation kind, Random& random) {
    Clip& clip = scene.clips.emplace_back(Clip{"flail", scene.file, 1});
    for (uint32_t joint = 0; joint < scene.nodes.size(); ++joint) {
        for (const Property property : {Property::kTranslation, Property::kRotation}) {
            Track& track = clip.tracks.emplace_back(Track{joint, property, kind, {0.1, 0.35, 0.8, 1}});
            track.values.resize(4 * component_count(property) * (kind == Interpolation::kCubic ? 3 : 1));
            for (double& value : track.values) value = random.uniform(-1, 1);
        }
    }
    clip.tracks.push_back({0, Property::kWeight, Interpolation::kLinear, {0, 1}, {0, 1}});
    return scene;
}

constexpr Interpolation kKeyKinds[] = {Interpolation::kLinear, Interpolation::kStep, Interpolation::kCubic};

TEST(ClipCuts, OneLineDropsTheFirstFrameOfEveryClip) {
    Scene scene = walking({.laps = 2});
    add_walk(scene).name = "stroll";
    const Edited edited(scene, "'cut': {'*': '1-', '*_end': '*:0.5s-'}");
    EXPECT_EQ(names_of(edited.get().rig.clips), (std::vector<std::string>{"walk", "walk_end", "stroll", "stroll_end"}));
    EXPECT_NEAR(edited.clip(0).duration, 59 / 30.0, 1e-12);
    EXPECT_NEAR(edited.clip(3).duration, 0.5, 1e-12);
    EXPECT_NEAR(edited.at(kPelvis, 0).origin.z, 1 / 30.0, 1e-12);
    EXPECT_TRUE(raised(Edited(scene, "'cut': {'run': '6-15'}").diagnostics, codes::kUnknownName, {"run"}));
}

TEST(ClipCuts, TheOnlyClipNeedNotBeNamedAndPerClipCutsToo) {
    const Edited named(walking(), "'cut': {'left': '-15', 'right': '15-'}");
    EXPECT_EQ(names_of(named.get().rig.clips), (std::vector<std::string>{"left", "right"}));
    EXPECT_NEAR(named.clip(0).duration, 0.5, 1e-12);
    EXPECT_NEAR(Edited(walking(), "'per_clip': {'w*': {'cut': '6-15'}}").clip().duration, 0.3, 1e-12);
    EXPECT_TRUE(raised(Edited(walking(), "'cut': {'a': '31-'}").diagnostics, codes::kBadValue, {"frames 0 to 30"}));
}

TEST(ClipEvents, FramesCountAtTheClipsRateAndFollowTheEdits) {
    const std::string typed = "'events': {'hit': '6f'}, 'markers': {'foot_l': [0, '0.5s']}";
    EXPECT_EQ(events_of({walking(), typed}), (NamedTimes{{"hit", 0.2}, {"foot_l", 0}, {"foot_l", 0.5}}));
    EXPECT_EQ(events_of({walking(), typed + ", 'mirror': true, 'reverse': true, 'speed': 2"}),
              (NamedTimes{{"hit", 0.4}, {"foot_r", 0.25}, {"foot_r", 0.5}}));
    EXPECT_TRUE(raised(Edited(walking(), "'events': {'hit': '31f'}").diagnostics, codes::kOutsideClip, {"walk"}));
    EXPECT_TRUE(raised(Edited(walking(), "'events': {'hit': 'soon'}").diagnostics, codes::kBadValue, {"12f"}));
}

TEST(ClipTiming, ReverseAndSpeedAreExactForEveryKindOfKey) {
    Random random(1);
    for (const Interpolation kind : kKeyKinds) {
        const Scene scene = flailing(walker(), kind, random);
        const Edited edited(scene, "'reverse': true, 'speed': 4");
        EXPECT_EQ(edited.clip().duration, 0.25);
        for (const double t : {0.03, 0.2, 0.5, 0.77, 0.93})
            EXPECT_TRUE(near(edited.at(kLeftToes, (1 - t) / 4).origin, joint_at(scene, kLeftToes, t).origin, 1e-9))
                << t;
    }
    EXPECT_TRUE(raised(Edited(walking({.laps = 90}), "'speed': 0.001").diagnostics, codes::kOverLimit, {"24 hours"}));
}

// Gives each joint other axes, and leaves it where it stands.
Scene with_random_axes(Scene scene, Random& random) {
    std::vector<Affine> model = model_pose(scene, rest_pose(scene).joints);
    for (uint32_t joint = 0; joint < model.size(); ++joint) {
        const Quat turn = from_rotation_vector({random.uniform(-2, 2), random.uniform(-2, 2), random.uniform(-2, 2)});
        model[joint] = to_affine({model[joint].origin, turn, {joint >= kRightThigh ? -1.0 : 1.0, 1, 1}});
        const uint32_t parent = scene.nodes[joint].parent;
        scene.nodes[joint].rest =
            decompose(inverse(parent == kNone ? Affine{} : model[parent]).value_or(Affine{}) * model[joint]);
    }
    return scene;
}

TEST(ClipMirror, TheSkinIsReflectedWhateverTheJointsAxes) {
    Random random(2);
    const Vec3 flip{-1, 1, 1};
    for (const Interpolation kind : kKeyKinds) {
        const Scene scene = flailing(with_random_axes(walker(), random), kind, random);
        const std::vector<Affine> rest = model_pose(scene, rest_pose(scene).joints);
        const Edited edited(scene, "'mirror': true");
        EXPECT_TRUE(quiet(edited.diagnostics));
        const auto skinned = [&](const Scene& played, uint32_t joint, Vec3 point, double t) {
            return transform_point(joint_at(played, joint, t) * inverse(rest[joint]).value_or(Affine{}), point);
        };
        for (const auto [joint, twin] :
             {std::array{kSkull, kSkull}, {kLeftToes, kRightToes}, {kRightShin, kLeftShin}}) {
            const Vec3 point{0.3, 0.2, 0.7};
            EXPECT_TRUE(near(skinned(edited.get().rig, joint, point, 0.6),
                             scaled(skinned(scene, twin, scaled(point, flip), 0.6), flip), 1e-9));
        }
        EXPECT_EQ(evaluate_clip(edited.get().rig, edited.clip(), 1).weights, (std::vector<double>{0, 1}));
    }
}

TEST(ClipMirror, OnlyWholeWordsChangeSidesAndARigWithoutSidesIsTold) {
    for (const auto [name, other] : {std::array{"foot_l", "foot_r"},
                                     {"eyeBlinkLeft", "eyeBlinkRight"},
                                     {"LHand", "RHand"},
                                     {"shin.R.001", "shin.L.001"},
                                     {"左足", "右足"},
                                     {"Land", "Land"},
                                     {"ROLL", "ROLL"},
                                     {"bright", "bright"},
                                     {"leftover", "leftover"},
                                     {"stepL", "stepR"}}) {
        EXPECT_EQ(mirrored_name(name), other);
    }
    Scene worm = walking();
    worm.nodes.resize(kLeftThigh);
    worm.clips[0].tracks.resize(2);
    EXPECT_TRUE(raised(Edited(worm, "'mirror': true").diagnostics, codes::kClipEdited, {"--joint-names"}));
}

TEST(ClipPlacing, AWalkIsTurnedForwardAndPutOnTheGround) {
    const Edited edited(walking({.height = -0.3, .heading = 2}), "'face_forward': true, 'on_ground': true");
    EXPECT_TRUE(raised(edited.diagnostics, codes::kClipEdited, {"-114.6 degrees"}));
    EXPECT_TRUE(raised(edited.diagnostics, codes::kClipEdited, {"raised by 300 mm"}));
    for (const double t : {0.0, 0.4, 0.9})
        EXPECT_TRUE(near(edited.at(kRightToes, t).origin, joint_at(walking(), kRightToes, t).origin, 1e-6));
}

TEST(ClipPlacing, AStrafeGoesOnSideways) {
    Scene scene = walking({.heading = 1});
    const Quat sideways = axis_angle({0, 1, 0}, 1 - kPi / 2 + 0.1);
    std::vector<double>& turns = scene.clips[0].tracks[1].values;
    for (size_t i = 0; i < turns.size(); ++i)
        turns[i] = std::array{sideways.x, sideways.y, sideways.z, sideways.w}[i % 4];
    EXPECT_TRUE(near(Edited(scene, "'face_forward': true").at(kPelvis, 1).origin, {1, 0.88, 0}, 1e-6));
}

TEST(ClipLoops, OneStrideIsFoundInAWalkThatBeginsByStanding) {
    Scene scene = walking({.laps = 3.5});
    scene.clips[0].duration += 1;
    for (Track& track : scene.clips[0].tracks) {
        for (double& seconds : track.times) seconds += 1;
    }
    const Edited edited(scene, "'find_loop': '0-', 'root_motion': 'xz', 'events': {'still': 0.1}", true);
    EXPECT_NEAR(edited.clip().duration, 1, 1e-9);
    EXPECT_TRUE(edited.clip().loops);
    EXPECT_TRUE(quiet(edited.diagnostics));
    EXPECT_TRUE(raised(edited.diagnostics, codes::kClipEdited, {"loops best from", "leaves out 1 event"}));
    EXPECT_TRUE(raised(Edited(scene, "'find_loop': '3-5'").diagnostics, codes::kBadValue, {"0.25 to 600 s"}));
}

TEST(ClipLoops, ALargeRepairIsAWarningAndRootMotionThatGoesNowhereANote) {
    const std::string recipe = "'close_loop': true, 'root_motion': 'xz'";
    const Edited half(walking({.laps = 1.5}), recipe), whole(walking(), recipe);
    EXPECT_FALSE(quiet(half.diagnostics));
    EXPECT_TRUE(raised(half.diagnostics, codes::kLoopClosed, {"--find-loop"}));
    EXPECT_TRUE(whole.diagnostics.all().empty());
    EXPECT_TRUE(raised(Edited(walking({.travel = 0}), recipe).diagnostics, codes::kNoTravel, {"walk"}));
    EXPECT_TRUE(Edited(walking({.travel = 0}), "'in_place': true").diagnostics.all().empty());
}

}  // namespace
}  // namespace rigbake::test
