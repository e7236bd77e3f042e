#include "tests/bake/parts/outfit.h"

namespace rigbake::test {
namespace {

Scene armed_figure() {
    Scene rig = chain_rig(3, 1);
    paint_ramp(add_sleeve(rig, "Body", {0, 2, 0.1, 5, 8}), 0.99, 1.01);
    add_sleeve(rig, "Sword", {1, 1.8, 0.03, 2, 4}, 1);
    add_sleeve(rig, "Eye", {0.5, 0.52, 0.02, 2, 4}, 1);
    add_sleeve(rig, "Scenery", {5, 5.5, 0.03, 2, 4});
    return rig;
}

TEST(RagdollProps, APropCollidesAsPartOfTheBodyThatCarriesIt) {
    const Outfit outfit({armed_figure()}, R"({"ragdoll": true})");
    EXPECT_TRUE(quiet(outfit.found));
    EXPECT_EQ(names_of(outfit.asset.physics.bodies), (std::vector<std::string>{"j0", "j1"}));
    EXPECT_EQ(names_of(outfit.asset.physics.colliders), (std::vector<std::string>{"j0", "j1", "Sword"}));
}

TEST(RagdollProps, OneThatIsSkippedGetsNone) {
    for (const char* recipe : {R"({"ragdoll": {"skip": "Sword"}})", R"({"ragdoll": true, "skip_meshes": "Sword"})"})
        EXPECT_EQ(Outfit({armed_figure()}, recipe).asset.physics.colliders.size(), 2u) << recipe;
}

TEST(RagdollLegs, GetBodiesHoweverLargeTheRestIs) {
    Scene rig = chain_rig(2, 4);
    paint_ramp(add_sleeve(rig, "Body", {0, 8, 0.5, 3, 8}), 3.99, 4.01);
    rig.nodes.insert(rig.nodes.end(), {{"thigh", 0}, {"foot", 3, {{0, -0.5, 0}}}});
    rig.skins.push_back({"Leg", {4, 3}, {{.origin = {0, 0.5, 0}}, {}}});
    Mesh& leg = add_sleeve(rig, "Leg", {-1, 0, 0.05, 3, 8});
    paint_ramp(leg, -0.6, -0.4);
    leg.skin = 1;
    EXPECT_EQ(names_of(Outfit({rig}, R"({"ragdoll": true})").asset.physics.bodies),
              (std::vector<std::string>{"j0", "j1", "thigh", "foot"}));
}

}  // namespace
}  // namespace rigbake::test
