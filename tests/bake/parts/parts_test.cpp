#include "formats/base/codes/parts.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/rig.h"
#include "formats/base/euler.h"
#include "tests/bake/parts/outfit.h"

namespace rigbake::test {
namespace {

constexpr Sleeve kCuff{1.5, 2, 0.2, 2, 4};
constexpr const char* kOnePart = R"({"parts": "part.glb"})";

// The clip bends j1, at a height of 1, so that (x, 1 + y) goes to (-y, 1 + x).
Scene bending_body() {
    Scene body = chain_rig(3, 1);
    paint_ramp(add_sleeve(body, "Body", {0, 2, 0.1, 3, 4}), 0.9, 1.1);
    body.clips.push_back(bending_clip(1));
    return body;
}

// Its first vertex is at (0.2, 1.5, 0), and follows j1.
Scene cuff_part(const std::string& name = "Cuff") {
    Scene part = chain_rig(3, 1, "part.glb");
    paint_ramp(add_sleeve(part, name, kCuff), 0, 1);
    return part;
}
constexpr Vec3 kBentCuff{-0.5, 1.2, 0};

Scene wand_prop() {
    Scene prop{.file = "wand.glb", .metres_per_unit = 1};
    add_sleeve(prop, "Wand", {0, 0.5, 0.01, 2, 4});
    return prop;
}

// Gives the joints other axes or units, and leaves each where it stands.
void restate_joints(Scene& scene, const Affine& old_from_new) {
    const std::vector<Affine> model = rest_model(scene);
    for (uint32_t joint = 0; joint < 3; ++joint) {
        const Affine above = joint == 0 ? Affine{} : model[joint - 1] * old_from_new;
        scene.nodes[joint].rest = decompose(inverse(above).value() * model[joint] * old_from_new);
        scene.skins[0].inverse_bind[joint] = inverse(model[joint] * old_from_new).value();
    }
}

TEST(Parts, FollowTheJointsOfTheSameNames) {
    Scene part = cuff_part();
    for (uint32_t joint = 0; joint < 3; ++joint) part.nodes[joint].name.insert(0, "shirt:");
    part.nodes.push_back({"Armature.001"});
    part.nodes[0].parent = 4;
    const Outfit outfit({bending_body(), part}, kOnePart);
    EXPECT_TRUE(outfit.found.all().empty()) << listed(outfit.found);
    EXPECT_EQ(names_of(outfit.rig.nodes), (std::vector<std::string>{"j0", "j1", "j2", "Body", "Cuff"}));
    EXPECT_TRUE(near(outfit.posed("Cuff")[0], kBentCuff, 1e-6));
}

TEST(Parts, FitWhateverTheirFilesAxesUnitsAndPose) {
    Scene turned = cuff_part(), in_centimetres = cuff_part(), posed = cuff_part();
    restate_joints(turned, to_affine({{}, from_euler({90, 0, 90})}));
    restate_joints(in_centimetres, to_affine({{}, {}, {0.01, 0.01, 0.01}}));
    posed.nodes[1].rest.rotation = from_euler({40, 0, 0});
    for (const Scene& part : {turned, in_centimetres, posed}) {
        const Outfit outfit({bending_body(), part}, kOnePart);
        EXPECT_TRUE(quiet(outfit.found));
        EXPECT_TRUE(near(outfit.posed("Cuff")[0], kBentCuff, 1e-6));
    }
}

TEST(Parts, BringJointsMorphsAndTracksOfTheirOwn) {
    Scene body = bending_body(), part = chain_rig(2, 1, "part.glb");
    body.morphs.push_back({"fat", 3});
    part.nodes.push_back({"tassel", 0, {{1, 0, 0}}});
    add_sleeve(part, "Body", kCuff, 2).targets.push_back({0, {0}, {{0.1f, 0, 0}}});
    part.morphs.push_back({"fat", 3, 1});
    part.clips = {bending_clip(2), bending_clip(1)};
    part.clips[1].name = "other";
    const Outfit outfit({body, part}, kOnePart);
    EXPECT_EQ(names_of(outfit.rig.nodes), (std::vector<std::string>{"j0", "j1", "j2", "tassel", "Body_2", "Body"}));
    EXPECT_EQ(names_of(outfit.rig.morphs), (std::vector<std::string>{"fat", "Body_2/fat"}));
    EXPECT_TRUE(near(outfit.posed("Body_2")[0], {1 - 1.5, 0.3, 0}, 1e-6));
    EXPECT_TRUE(raised(outfit.found, codes::kRepeatedName, {"'Body_2'"}));
    EXPECT_TRUE(raised(outfit.found, codes::kLeftOut, {"'other'"}));
}

TEST(Parts, ShareImagesWhichGoWithTheLastMeshThatUsesThem) {
    Scene body = bending_body(), part = cuff_part();
    body.images = {{.name = "skin", .bytes = {1}}, {.name = "atlas", .bytes = {2}}};
    part.images = {body.images[1]};
    body.materials = {{.name = "skin", .base_colour_texture = {0}, .normal_texture = {1}}};
    part.materials = {{.name = "cloth", .base_colour_texture = {0}}};
    body.meshes[0].material = part.meshes[0].material = 0;
    const Outfit both({body, part}, kOnePart);
    EXPECT_EQ(both.rig.images.size(), 2u);
    EXPECT_EQ(both.rig.materials.at(both.mesh("Cuff").material).base_colour_texture.image, 1u);
    const Outfit cuff({body, part}, R"({"parts": "part.glb", "only_meshes": "Cuff_mesh"})");
    EXPECT_EQ(names_of(cuff.rig.images), std::vector<std::string>{"atlas"});
    EXPECT_EQ(cuff.rig.materials.at(cuff.mesh("Cuff").material).base_colour_texture.image, 0u);
    EXPECT_EQ(names_of(cuff.rig.nodes), names_of(both.rig.nodes));
}

TEST(Parts, SayWhatDoesNotFit) {
    Scene stranger = cuff_part();
    for (uint32_t joint = 0; joint < 3; ++joint) stranger.nodes[joint].name += "x";
    EXPECT_TRUE(raised(Outfit({bending_body(), stranger}, kOnePart).found, codes::kNothingBound, {"'j0x'"}));
    EXPECT_TRUE(raised(Outfit({bending_body(), cuff_part()}, R"({"parts": {"file": "a", "scale": 2}})").found,
                       codes::kPartMisfit, {"1.00 m"}));
    EXPECT_TRUE(raised(Outfit({bending_body(), wand_prop()}, kOnePart).found, codes::kLoosePart, {"'Wand'"}));
    EXPECT_TRUE(raised(Outfit({bending_body(), chain_rig(3, 1)}, kOnePart).found, codes::kLeftOut, {"no mesh"}));
    EXPECT_TRUE(raised(Outfit({cuff_part()}, kOnePart).found, codes::kBadValue, {"need a skeleton"}));
    EXPECT_TRUE(raised(Outfit({bending_body()}, R"({"skip_meshes": "Bodi"})").found, codes::kUnknownName, {"'Body'"}));
}

TEST(Parts, ALaterInputWithoutClipsIsNamed) {
    EXPECT_TRUE(raised(Outfit({bending_body(), wand_prop()}, "{}").found, codes::kLeftOut, {"'Wand'", "--parts"}));
    EXPECT_TRUE(raised(Outfit({bending_body(), chain_rig(1, 1)}, "{}").found, codes::kLeftOut, {"'j0'", "nothing"}));
}

TEST(Parts, ASkippedMeshStillCollides) {
    Scene crate = wand_prop();
    add_sleeve(crate, "UCX_Wand_01", kCuff);
    add_sleeve(crate, "Spare", kCuff);
    const Outfit outfit({crate}, R"({"only_meshes": "Wand"})");
    EXPECT_TRUE(outfit.found.all().empty()) << listed(outfit.found);
    EXPECT_EQ(outfit.rig.meshes.size(), 1u);
    EXPECT_EQ(outfit.asset.physics.colliders.size(), 1u);
}

TEST(Sockets, HoldAPropAtItsTrueSizeAndSurvivePruning) {
    Scene body = bending_body();
    restate_joints(body, to_affine({{}, {}, {0.01, 0.01, 0.01}}));
    const Outfit outfit({body, wand_prop()}, R"({"prune_joints": true, "sockets": {
        "grip": {"parent": "j1", "position": [0, 0.5, 0.25], "rotation": [90, 0, 0], "file": "wand.glb"},
        "tip": {"parent": "grip", "position": [0, 0.5, 0]}}})");
    EXPECT_TRUE(quiet(outfit.found));
    EXPECT_TRUE(near(rest_model(outfit.rig).at(outfit.joint("tip")).origin, {0, 1.5, 0.75}, 1e-9));
    EXPECT_TRUE(near(outfit.posed("Wand")[4], {-0.5, 1.01, 0.75}, 1e-6));
}

TEST(Sockets, NeedAParentAndANewName) {
    const auto faults = [](const char* socket) {
        return Outfit({bending_body()}, std::string(R"({"sockets": {)") + socket + "}}").found;
    };
    EXPECT_TRUE(raised(faults(R"("hat": {"parent": "j9"})"), codes::kUnknownName, {"'j9'"}));
    EXPECT_TRUE(raised(faults(R"("j2": {"parent": "j1"})"), codes::kBadValue, {"'j2'"}));
    EXPECT_TRUE(faults(R"("hat": {})").failed());
}

}  // namespace
}  // namespace rigbake::test
