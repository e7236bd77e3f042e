// What exporters do to names and normals.
#include "bake/rig/names.h"
#include "bake/rig/normals.h"
#include "bake/rig/takes.h"
#include "formats/scene/levels.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

using Spellings = std::vector<std::string>;
using Partners = std::vector<uint32_t>;

Partners loosely(const Spellings& wanted, const Spellings& offered) {
    return pair_by_name(wanted, offered, bare_joint_name);
}

TEST(LooseNames, BindAcrossPunctuationNumbersAndNormalForms) {
    EXPECT_EQ(loosely({"thigh.L", "Bip01 Head", "rig:Hips"}, {"rig_Hips", "thighL", "Bip01_Head"}),
              (Partners{1, 2, 0}));
    EXPECT_EQ(loosely({"Spine", "Spine1", "Spine2"}, {"Spine2_4", "Spine_2", "Spine1_3"}), (Partners{1, 2, 0}));
    EXPECT_EQ(loosely({"spine_01_7", "spine_02_8"}, {"spine_02", "spine_01"}), (Partners{1, 0}));
    EXPECT_EQ(loosely({"a_1", "b_2", "c_3"}, {"c_7", "b_8", "a_9"}), (Partners{2, 1, 0}));
    EXPECT_EQ(loosely({"T\u00EAte", "\u30AC"}, {"\u30AB\u3099", "Te\u0302te"}), (Partners{1, 0}));
}

TEST(LooseNames, DoubtPairsNothing) {
    EXPECT_EQ(loosely({"Spine"}, {"Spine_01", "Spine_02"}), Partners{kNone});
    EXPECT_EQ(loosely({"Bone.001"}, {"Bone.002"}), Partners{kNone});
    EXPECT_EQ(loosely({"tail_1", "tail_2"}, {"tail_1", "tail_3"}), (Partners{0, kNone}));
}

Spellings tidied(const std::string& file, const Spellings& names) {
    Scene scene{.file = file, .nodes = {{"Hero"}}};
    for (const std::string& name : names) scene.clips.push_back({name});
    tidy_clip_names(scene);
    return names_of(scene.clips);
}

TEST(TidyNames, LeaveWhatTheArtistWrote) {
    EXPECT_EQ(tidied("a.fbx", {"Armature|Idle", "Hero|Hero|Walk|Base Layer", "hero@Run", "Jump.001"}),
              (Spellings{"Idle", "Walk", "Run", "Jump.001"}));
    EXPECT_EQ(tidied("art/Roll.fbx", {"CINEMA_4D_Main", "Hero|HeroAction.001", "Hero|mixamo.com|Layer0"}),
              (Spellings{"Roll", "Roll_2", "Roll_3"}));
    EXPECT_EQ(tidied("hero@Jump.fbx", {"jump_v3"}), Spellings{"Jump"});
    EXPECT_EQ(tidied("a.fbx", {"Hero|Idle", "Cape|Idle"}), (Spellings{"Hero|Idle", "Cape|Idle"}));
}

TEST(AuthoredLevels, SiblingsAreLevelsByName) {
    Scene scene{.nodes = {{"Rock_LOD1"}, {"Rock_LOD0"}, {"Moss", 0}, {"Tree_LOD0"}}};
    for (uint32_t node = 0; node < 4; ++node) scene.meshes.push_back({.node = node});
    Diagnostics found;
    assign_levels_by_name(scene, found);
    const std::pair<int, int> expected[] = {{1, kLastLevel}, {0, 0}, {1, kLastLevel}, {0, kLastLevel}};
    for (size_t i = 0; i < 4; ++i) {
        EXPECT_EQ((std::pair<int, int>(scene.meshes[i].first_level, scene.meshes[i].last_level)), expected[i]) << i;
    }
}

// Two triangles on the edge from vertex 0 to vertex 1, facing +Z and +Y.
Scene folded_sheet() {
    return {.nodes = {{"sheet"}},
            .meshes = {{.indices = {0, 1, 2, 0, 3, 1}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}}};
}

TEST(MadeNormals, AreFlatAndTheirCopiesKeepTheirMorphs) {
    Scene scene = folded_sheet();
    Mesh& mesh = scene.meshes[0];
    mesh.targets = {{0, {1}, {{1, 0, 0}}}};
    Diagnostics found;
    complete_normals(scene, {}, found);
    ASSERT_EQ(mesh.positions.size(), 6u);
    for (size_t corner = 0; corner < 6; ++corner) {
        EXPECT_TRUE(near(widen(mesh.normals[mesh.indices[corner]]), corner < 3 ? Vec3{0, 0, 1} : Vec3{0, 1, 0}, 1e-7));
    }
    ASSERT_EQ(mesh.targets[0].vertices.size(), 2u);
    for (const uint32_t vertex : mesh.targets[0].vertices) EXPECT_EQ(mesh.positions[vertex], (Vec3f{1, 0, 0}));
    EXPECT_TRUE(mesh.targets[0].normals.empty());
}

TEST(MadeNormals, AMorphTurnsThoseOfVerticesThatItDoesNotMove) {
    Scene scene = folded_sheet();
    Mesh& mesh = scene.meshes[0];
    mesh.indices.resize(3);
    mesh.normals.assign(4, {0, 0, 1});
    mesh.targets = {{0, {2}, {{0, -1, 1}}}};
    Diagnostics found;
    complete_normals(scene, {}, found);
    ASSERT_EQ(mesh.targets[0].vertices, (Partners{0, 1, 2}));
    for (const Vec3f turn : mesh.targets[0].normals) EXPECT_TRUE(near(widen(turn), {0, -1, -1}, 1e-6));
    EXPECT_EQ(mesh.targets[0].normals.size(), 3u);
}

}  // namespace
}  // namespace rigbake::test
