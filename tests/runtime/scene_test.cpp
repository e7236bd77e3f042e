#include <gtest/gtest.h>

#include <cmath>

#include "rbk.h"
#include "tests/runtime/fixture.h"

namespace rigbake::test {
namespace {

float curve_at(const rbk_asset* asset, const char* name, double seconds) {
    float value = NAN;
    rbk_curve_sample(asset, rbk_find(asset, RBK_CURVE, name), 0, seconds, &value);
    return value;
}

TEST(KeptScene, CamerasAndLightsAreAsAuthored) {
    const Fixture file("scene");
    rbk_camera camera{sizeof(camera)};
    ASSERT_EQ(rbk_camera_describe(file.asset(), rbk_find(file.asset(), RBK_CAMERA, "Lens"), &camera), RBK_OK);
    EXPECT_STREQ(rbk_name(file.asset(), RBK_JOINT, camera.joint), "Eye");
    EXPECT_EQ((std::vector{camera.yfov, camera.aspect_ratio, camera.znear, camera.zfar, camera.aim[3]}),
              (std::vector{0.5f, 1.5f, 0.125f, 0.0f, 1.0f}));
    ASSERT_EQ(rbk_camera_describe(file.asset(), rbk_find(file.asset(), RBK_CAMERA, "Map"), &camera), RBK_OK);
    EXPECT_EQ(camera.projection, RBK_ORTHOGRAPHIC);
    EXPECT_EQ(camera.half_height, 3);
    rbk_light light{sizeof(light)};
    ASSERT_EQ(rbk_light_describe(file.asset(), 0, &light), RBK_OK);
    EXPECT_EQ(light.type, RBK_LIGHT_SPOT);
    EXPECT_EQ((std::vector{light.colour[2], light.intensity, light.range, light.inner_angle, light.outer_angle}),
              (std::vector{0.25f, 40.0f, 12.0f, 0.25f, 0.5f}));
    EXPECT_EQ(rbk_light_describe(file.asset(), 1, &light), RBK_ERROR_NOT_FOUND);
}

TEST(KeptScene, ExtrasAreFoundByTheirOwner) {
    const Fixture file("scene"), plain("skeleton");
    EXPECT_STREQ(rbk_extras(file.asset(), RBK_MESH, rbk_mesh_find(file.asset(), "Left", 0)), R"({"surface":"wood"})");
    EXPECT_STREQ(rbk_extras(file.asset(), RBK_CLIP, 0), R"({"take":7})");
    EXPECT_STREQ(rbk_extras(file.asset(), RBK_DOCUMENT, RBK_DOCUMENT_SCENE), R"({"weather":"rain"})");
    EXPECT_EQ(rbk_extras(file.asset(), RBK_MESH, rbk_mesh_find(file.asset(), "Face", 0)), nullptr);
    EXPECT_STREQ(rbk_copyright(file.asset()), "The rigbake authors");
    EXPECT_STREQ(rbk_copyright(plain.asset()), "");
    EXPECT_EQ(rbk_extras(plain.asset(), RBK_JOINT, 0), nullptr);
}

TEST(KeptScene, CurvesFollowTheirLinesStepsAndSplines) {
    const Fixture file("scene");
    EXPECT_EQ(curve_at(file.asset(), "smile", 1.5), 0.75);
    EXPECT_EQ(curve_at(file.asset(), "yfov", 99), 0.25);
    EXPECT_EQ(curve_at(file.asset(), "intensity", 0.999), 40);
    EXPECT_EQ(curve_at(file.asset(), "intensity", 1), 0);
    for (int i = 0; i <= 200; ++i) {
        const double t = i / 200.0;
        ASSERT_NEAR(curve_at(file.asset(), "speed", t), 4 * t * t * (3 - 2 * t), 0.004);
    }
    float value = 0;
    EXPECT_EQ(rbk_curve_sample(file.asset(), 0, 1, 0, &value), RBK_ERROR_NOT_FOUND);
}

TEST(KeptScene, ACurveDrivesEveryMorphOfItsNameAndIsNoMorphItself) {
    const Fixture file("scene");
    ASSERT_EQ(rbk_count(file.asset(), RBK_MORPH), 2u);
    rbk_clip clip;
    ASSERT_EQ(rbk_clip_get(file.asset(), 0, &clip), RBK_OK);
    float weights[2];
    rbk_clip_sample_morphs(&clip, 1.5, weights, 2);
    EXPECT_NEAR(weights[0], 0.75, 1e-3);
    EXPECT_NEAR(weights[1], 0.75, 1e-3);
}

TEST(KeptScene, ACameraIsSteadyAtItsNarrowestView) {
    const Fixture file("scene");
    rbk_clip clip;
    ASSERT_EQ(rbk_clip_get(file.asset(), 0, &clip), RBK_OK);
    for (int key = 0; key <= 20; ++key) {
        const double t = key / 10.0, yaw = 0.6 * std::sin(2 * t), pitch = 0.1 * std::sin(5 * t);
        rbk_transform local;
        rbk_clip_sample_joint(&clip, t, rbk_find(file.asset(), RBK_JOINT, "Eye"), &local);
        const double x = local.rotation[0], y = local.rotation[1], z = local.rotation[2], w = local.rotation[3];
        const double miss =
            std::hypot(2 * (x * z + w * y) - std::sin(yaw) * std::cos(pitch), 2 * (y * z - w * x) + std::sin(pitch));
        EXPECT_LT(miss * 540 / std::tan(0.125 / 2), 0.3) << t;
    }
}

}  // namespace
}  // namespace rigbake::test
