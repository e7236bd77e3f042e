#include "formats/scene/evaluate.h"
#include "tests/formats/fbx/writer.h"

namespace rigbake::test {
namespace {

TEST(FbxKept, ACameraLooksDownXThroughItsFilmAndZooms) {
    FbxWriter file;
    const int lens =
        file.object("NodeAttribute", "Lens", "Camera",
                    fbx_row("ApertureMode", "3") + fbx_row("GateFit", "2") + fbx_row("FocalLength", "50") +
                        fbx_row("FilmWidth", "2") + fbx_row("AspectWidth", "200") + fbx_row("AspectHeight", "100"));
    file.connect(lens, file.model("Eye"));
    file.animate(file.take("zoom", 0, 1), lens, "FocalLength", "FocalLength", {{0, 50}, {1, 12.7}});
    const Scene scene = read_every_form(file).scene;
    const Camera camera = scene.nodes[0].camera.value_or(Camera{});
    // The gate is two inches wide, and so one inch high.
    EXPECT_NEAR(camera.yfov, 2 * std::atan(12.7 / 50), 1e-12);
    EXPECT_EQ(camera.aspect_ratio, 2);
    EXPECT_TRUE(near(rotate(camera.aim, {0, 0, -1}), {1, 0, 0}, 1e-12));
    EXPECT_TRUE(near(rotate(camera.aim, {0, 1, 0}), {0, 1, 0}, 1e-12));
    EXPECT_NEAR(evaluate_track(scene.clips.at(0).curves.at(0).track, 1)[0], kPi / 2, 1e-6);
}

TEST(FbxKept, ASpotShinesDownY) {
    FbxWriter file;
    file.connect(file.object("NodeAttribute", "Key", "Light",
                             fbx_row("LightType", "2") + fbx_row("Intensity", "250") + fbx_row("OuterAngle", "90")),
                 file.model("Lamp"));
    const Light light = read_every_form(file).scene.nodes[0].light.value_or(Light{});
    EXPECT_EQ(light.type, LightType::kSpot);
    EXPECT_EQ(light.intensity, 2.5);
    EXPECT_DOUBLE_EQ(light.outer_angle, kPi / 4);
    EXPECT_TRUE(near(rotate(light.aim, {0, 0, -1}), {0, -1, 0}, 1e-12));
}

TEST(FbxKept, UserPropertiesBecomeExtrasAndCurves) {
    FbxWriter file;
    const int node = file.model("Door", R"(P: "locked", "Bool", "", "A+U", 1
        P: "open", "Number", "", "A+U", 0.5, 0, 1
        P: "tint", "Vector", "", "A+U", 1, 2, 3
        P: "key", "KString", "", "U", "gold"
        P: "lockInfluenceWeights", "Bool", "", "A+U", 0
        )");
    const int layer = file.take("use", 0, 1);
    file.animate(layer, node, "open", "open", {{0, 0}, {1, 1}});
    file.animate(layer, node, "tint", "Y", {{0, 2}, {1, 4}});
    file.animate(layer, node, "lockInfluenceWeights", "X", {{0, 0}, {1, 0}});
    const Scene scene = read_every_form(file).scene;
    EXPECT_EQ(scene.nodes[0].extras, R"({"key":"gold","locked":true,"open":0.5,"tint":[1,2,3]})");
    const std::vector<NamedCurve>& curves = scene.clips.at(0).curves;
    ASSERT_EQ(curves.size(), 4u);
    EXPECT_EQ(curves[0].rest, 0.5);
    EXPECT_EQ(curves[2].name, "tint/1");
    EXPECT_NEAR(evaluate_track(curves[2].track, 0.25)[0], 2.5, 1e-6);
}

}  // namespace
}  // namespace rigbake::test
