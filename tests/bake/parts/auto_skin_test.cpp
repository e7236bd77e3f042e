#include "formats/base/codes/parts.h"
#include "formats/base/codes/run.h"
#include "formats/base/euler.h"
#include "tests/bake/parts/outfit.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

constexpr const char* kWeighAll = R"({"auto_skin": "*"})";

Scene bare_arm(const Sleeve& sleeve = {-0.2, 2.2, 0.2, 49, 12}) {
    Scene rig = chain_rig(3, 1);
    add_sleeve(rig, "Arm", sleeve);
    return rig;
}

void expect_same_weights(const Outfit& a, const Outfit& b, double tolerance) {
    for (size_t vertex = 0; vertex < a.mesh("Arm").positions.size(); ++vertex)
        ASSERT_NEAR(a.weight("Arm", vertex, "j1"), b.weight("Arm", vertex, "j1"), tolerance) << vertex;
}

// Along a tube of radius r, w'' = 4 (w - p) / r², so a weight falls as exp(-2y / r) / 2 past its joint's end.
TEST(AutoSkin, HeatOnATubeHasItsClosedForm) {
    const Outfit outfit({bare_arm({-0.2, 2.2, 0.2, 97, 24})}, kWeighAll);
    EXPECT_TRUE(quiet(outfit.found));
    EXPECT_TRUE(raised(outfit.found, codes::kWeightsFound, {"'Arm'", "heat"}));
    for (size_t ring = 48; ring <= 56; ++ring) {
        const double past = 0.025 * static_cast<double>(ring - 48), lower = outfit.weight("Arm", ring * 24, "j0");
        EXPECT_NEAR(lower, std::exp(-2 * past / 0.2) / 2, 0.005) << ring;
        EXPECT_NEAR(outfit.weight("Arm", ring * 24, "j1"), 1 - lower, 1e-4) << ring;
    }
}

TEST(AutoSkin, WindingRepeatsAndSeamsChangeNothing) {
    const Outfit clean({bare_arm()}, kWeighAll);
    Random random(3);
    for (const double share : {0.05, 0.5, 1.0}) {
        Scene rig = bare_arm();
        Mesh& mesh = rig.meshes[0];
        for (size_t i = 0, count = mesh.indices.size(); i < count; i += 3) {
            if (random.uniform() < share) std::swap(mesh.indices[i], mesh.indices[i + 1]);
            const uint32_t a = mesh.indices[i], b = mesh.indices[i + 1], c = mesh.indices[i + 2];
            if (i % 7 == 0) mesh.indices.insert(mesh.indices.end(), {b, a, c, a, a, b});
            mesh.indices[i] = static_cast<uint32_t>(mesh.positions.size());
            mesh.positions.push_back(narrow(widen(mesh.positions[a]) + random.point(1e-6)));
            mesh.normals.push_back(mesh.normals[a]);
        }
        expect_same_weights(clean, Outfit({rig}, kWeighAll), 1e-4);
    }
}

TEST(AutoSkin, TheOrderOfTasksChangesNoBit) {
    const Context backwards{[](size_t count, const std::function<void(size_t)>& task) {
        while (count-- > 0) task(count);
    }};
    expect_same_weights(Outfit({bare_arm()}, kWeighAll), Outfit({bare_arm()}, kWeighAll, backwards), 0);
}

TEST(AutoSkin, FindsThePoseThatTheMeshStandsOn) {
    const Outfit plain({bare_arm()}, kWeighAll);
    Scene posed = bare_arm(), rebound = bare_arm(), skinless = bare_arm();
    posed.nodes[1].rest.rotation = posed.nodes[0].rest.rotation = from_euler({0, 0, 60});
    rebound.skins[0].inverse_bind = {
        to_affine({{}, from_euler({0, 0, 90})}), {.origin = {1, 0, 0}}, {.origin = {2, 0, 0}}};
    skinless.skins.clear();
    for (const Scene& rig : {posed, rebound, skinless}) expect_same_weights(plain, Outfit({rig}, kWeighAll), 1e-5);
}

TEST(AutoSkin, AMirroredNodeKeepsItsPlaceAndItsFront) {
    Scene rig = bare_arm({-0.6, 0.6, 0.2, 9, 4});
    rig.nodes[3].rest = {{0, 1, 0}, {}, {-1, 2, 1}};
    const Outfit outfit({rig}, kWeighAll);
    const std::vector<Vec3> points = outfit.posed("Arm");
    const Mesh& mesh = outfit.mesh("Arm");
    EXPECT_TRUE(near(points[0], {-0.2, -0.2, 0}, 1e-6));
    EXPECT_TRUE(near(widen(mesh.normals[0]), {-1, 0, 0}, 1e-6));
    const Vec3 a = points[mesh.indices[0]], b = points[mesh.indices[1]], c = points[mesh.indices[2]];
    EXPECT_LT(cross(b - a, c - a).x, 0);
}

TEST(AutoSkin, ControlsAndRootsOnTheGroundGetNoWeight) {
    Scene rig = bare_arm({0.8, 2.2, 0.2, 15, 8});
    rig.nodes.push_back({"elbowIK.l", 1, {{0.19, 0.5, 0}}});
    rig.skins.clear();
    const Outfit outfit({rig}, kWeighAll);
    EXPECT_EQ(outfit.rig.skins.at(0).joints, (std::vector{outfit.joint("j1"), outfit.joint("j2")}));
}

TEST(AutoSkin, AnOuterLayerAndItsButtonsMoveWithTheInnerOne) {
    Scene rig = bare_arm();
    add_sleeve(rig, "Band", {0.8, 1.2, 0.21, 9, 12});
    add_sleeve(rig, "Button", {1.09, 1.11, 0.005, 2, 4});
    rig.nodes.back().rest.translation = {0.22, 0, 0};
    const Outfit outfit({rig}, kWeighAll);
    EXPECT_TRUE(quiet(outfit.found));
    EXPECT_NEAR(outfit.weight("Band", size_t{4} * 12, "j1"), 0.5, 0.02);
    EXPECT_NEAR(outfit.weight("Button", 0, "j1"), outfit.weight("Band", size_t{6} * 12, "j1"), 0.02);
}

// The body's weights are a straight ramp, which has no bend, so the filling continues it exactly.
TEST(AutoSkin, AGarmentTakesTheBodysWeightsAndFillsTheGaps) {
    Scene rig = chain_rig(3, 1);
    paint_ramp(add_sleeve(rig, "Lower", {0, 0.75, 0.2, 16, 12}), 0, 2);
    paint_ramp(add_sleeve(rig, "Upper", {1.25, 2, 0.2, 16, 12}), 0, 2);
    Mesh& shirt = add_sleeve(rig, "Shirt", {0.25, 1.75, 0.3, 31, 12});
    const std::vector<Vec3f> places = shirt.positions;
    const Outfit outfit({rig}, R"({"auto_skin": "Shirt", "only_meshes": "Shirt"})");
    EXPECT_TRUE(raised(outfit.found, codes::kWeightsFound, {"'Shirt'", "underneath"}));
    for (size_t vertex = 0; vertex < places.size(); ++vertex)
        ASSERT_NEAR(outfit.weight("Shirt", vertex, "j1"), places[vertex].y / 2, 1e-4) << vertex;
}

TEST(AutoSkin, ALimbBesideTheBodyIsHeatedAndKeepsTheSeamShut) {
    Scene rig = chain_rig(3, 1);
    paint_ramp(add_sleeve(rig, "Body", {0, 1, 0.2, 5, 12}), 0.75, 1.75);
    add_sleeve(rig, "Arm", {1, 2.5, 0.2, 31, 12});
    const Outfit outfit({rig}, kWeighAll);
    EXPECT_NEAR(outfit.weight("Arm", 0, "j1"), 0.25, 1e-6);
    EXPECT_GT(outfit.weight("Arm", size_t{30} * 12, "j2"), 0.99);
}

TEST(AutoSkin, SaysWhatItCouldNotWeigh) {
    Scene rig = bare_arm(), alone{.metres_per_unit = 1}, painted = bare_arm(), flat = bare_arm();
    add_sleeve(rig, "Stray", {9, 9.5, 0.1, 2, 4}).topology = Topology::kPoints;
    add_sleeve(alone, "Arm");
    paint_ramp(painted.meshes[0], 0, 1);
    flat.nodes[3].rest.scale.x = 0;
    const Outfit strayed({rig}, kWeighAll);
    EXPECT_TRUE(raised(strayed.found, codes::kCannotWeigh, {"'Stray_mesh'", "6.50 m", "'j2'"}));
    EXPECT_EQ(strayed.weight("Stray", 0, "j2"), 1);
    EXPECT_TRUE(raised(Outfit({alone}, kWeighAll).found, codes::kCannotWeigh, {"no skeleton"}));
    EXPECT_TRUE(raised(Outfit({flat}, kWeighAll).found, codes::kCannotWeigh, {"scaled to nothing"}));
    EXPECT_TRUE(raised(Outfit({painted}, kWeighAll).found, codes::kNotApplied, {"have weights"}));
}

}  // namespace
}  // namespace rigbake::test
