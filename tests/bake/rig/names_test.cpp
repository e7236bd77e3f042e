#include "bake/rig/names.h"

#include "formats/base/codes/input.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

using Indices = std::vector<uint32_t>;
using Texts = std::vector<std::string>;

TEST(Names, TheFirstReadingThatFitsIsTaken) {
    const Texts known{"a*", "ab", "rig:ab", "rig:LeftFoot", "mixamorig_RightFoot", "Armature|Walk", "walk"};
    EXPECT_EQ(find_names("a*", known), Indices{0});
    EXPECT_EQ(find_names("ab", known), Indices{1});
    EXPECT_EQ(find_names("a?", known), (Indices{0, 1}));
    EXPECT_EQ(find_names("Left*", known), Indices{3});
    EXPECT_EQ(find_names("RightFoot", known), Indices{4});
    EXPECT_EQ(find_names("Walk", known), Indices{5});
    EXPECT_EQ(find_names("leftfoot", known), Indices{3});
    EXPECT_EQ(find_names("other:ab", known), Indices{1});
    EXPECT_EQ(find_names("other:LeftFoot", known), Indices{});
    EXPECT_EQ(find_names("left*", known), Indices{});
}

TEST(Names, OneNameIsNeededAndTheNearestIsSuggested) {
    const Texts known{"mixamorig:Hips", "a:Head", "b:Head"};
    Diagnostics found;
    EXPECT_EQ(resolve_name({"Hi*"}, known, "joint", found), 0u);
    EXPECT_TRUE(quiet(found));
    EXPECT_FALSE(resolve_name({"Head"}, known, "joint", found));
    EXPECT_TRUE(raised(found, codes::kBadValue, {"'a:Head' and 'b:Head'", "give one"}));
    EXPECT_FALSE(resolve_name({"Hipz"}, known, "joint", found));
    EXPECT_TRUE(raised(found, codes::kUnknownName, {"no joint 'Hipz'", "did you mean 'Hips'?"}));
}

TEST(Names, AStarInANewNameIsWhatTheOldOneStoodFor) {
    EXPECT_EQ(renamed({"Armature|*", "*"}, "Armature|Walk|Layer"), "Walk|Layer");
    EXPECT_EQ(renamed({"?_*_*", "*.*"}, "x_arm_l_2"), "arm.l_2");
    EXPECT_EQ(renamed({"Left*", "*_l"}, "rig:LeftArm"), "Arm_l");
    EXPECT_EQ(renamed({"walk", "a*"}, "walk"), "a*");
    EXPECT_EQ(renamed({"walk*", "go"}, "walk_2"), "go");
}

TEST(Names, PairsGoByTheWholeNameAndThenByAnUnambiguousBareOne) {
    const Texts wanted{"x:Hips", "Hips", "x:Head", "Arm", "Arm"}, offered{"Arm", "Hips", "a:head", "b:head", "y:hips"};
    EXPECT_EQ(pair_by_name(wanted, offered), (Indices{kNone, 1, kNone, 0, kNone}));
    EXPECT_EQ(pair_by_name(wanted, offered, bare_joint_name), (Indices{4, 1, kNone, 0, kNone}));
}

// Bakes the sample with a namespace on every joint and clip.
Bytes baked_with_namespaces(const std::string& keys) {
    const Scratch folder;
    folder.write("a.glb", read_text(source_path("samples/character.glb")));
    folder.write("a.json", R"({"inputs": ["a.glb"], "joint_names": {"*": "rig:*"}, "clip_names": {"*": "take|*"},
        "meshes": false, "tolerance": "1cm", "error_at": "joints", "prune_joints": true, )" +
                               keys + "}");
    const Outcome done = run_rigbake({"bake", "a.json", "-o", "a.rbk"}, folder.path());
    EXPECT_EQ(done.exit_code, 0) << done.err;
    return read_file(folder / "a.rbk");
}

TEST(Names, EverySettingTakesWildcardsAndNamesWithoutANamespace) {
    EXPECT_EQ(baked_with_namespaces(R"("only_clips": "wal*", "keep_joints": "ear_?",
                  "per_clip": {"walk": {"root_motion": "xz", "root_joint": "hips", "foot_markers": true,
                                        "feet": "foot*", "additive_base": "walk"}},
                  "masks": {"arms": {"shoulder_*": 1}}, "trees": {"t": {"states": {"s": {"play": "walk"}}}},
                  "path_from_children": "hips", "per_path": {"hips": {"closed": true}},
                  "physics": {"bodies": {"face": {"shape": "box"}}})"),
              baked_with_namespaces(R"("only_clips": "take|walk", "keep_joints": ["rig:ear_l", "rig:ear_r"],
                  "per_clip": {"take|walk": {"root_motion": "xz", "root_joint": "rig:hips", "foot_markers": true,
                                             "feet": ["rig:foot_l", "rig:foot_r"], "additive_base": "take|walk"}},
                  "masks": {"arms": {"rig:shoulder_l": 1, "rig:shoulder_r": 1}},
                  "trees": {"t": {"states": {"s": {"play": "take|walk"}}}},
                  "path_from_children": "rig:hips", "per_path": {"rig:hips": {"closed": true}},
                  "physics": {"bodies": {"rig:face": {"shape": "box"}}})"));
}

}  // namespace
}  // namespace rigbake::test
