#include "bake/rig/sampling.h"
#include "formats/base/codes/fbx.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/scene.h"
#include "formats/base/euler.h"
#include "tests/formats/fbx/writer.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

Affine last_node_at_rest(const FbxWriter& file) {
    const Scene scene = read_every_form(file).scene;
    return model_pose(scene, rest_pose(scene).joints).at(scene.nodes.size() - 1);
}

Affine lone_node(const std::string& rows, const std::string& model_template = "") {
    FbxWriter file;
    file.model_template = model_template;
    file.model("a", rows);
    return last_node_at_rest(file);
}

TEST(FbxTransform, UnitsAndAxesAreReportedAndNotApplied) {
    FbxWriter file;
    file.settings = fbx_row("UnitScaleFactor", "2.54") + fbx_row("UpAxis", "2") + fbx_row("FrontAxis", "1") +
                    fbx_row("FrontAxisSign", "-1");
    file.model("a", fbx_row("Lcl Translation", "1,2,3"));
    const auto [scene, diagnostics] = read_every_form(file);
    EXPECT_TRUE(quiet(diagnostics));
    EXPECT_DOUBLE_EQ(scene.metres_per_unit.value_or(0), 0.0254);
    EXPECT_TRUE(near(transform_point(scene.axes, scene.nodes.at(0).rest.translation), {1, 3, -2}, 0));

    file.settings = fbx_row("UnitScaleFactor", "0") + fbx_row("UpAxis", "0");
    const FbxRead unusable = read_every_form(file);
    EXPECT_TRUE(raised(unusable.diagnostics, codes::kMalformed, {"--scale"}));
    EXPECT_TRUE(raised(unusable.diagnostics, codes::kMalformed, {"--up"}));
}

TEST(FbxTransform, PivotsAndOffsetsApplyInOrder) {
    const Affine m = lone_node(fbx_row("Lcl Translation", "100,0,0") + fbx_row("RotationOffset", "0,10,0") +
                               fbx_row("RotationPivot", "1,0,0") + fbx_row("PreRotation", "90,0,0") +
                               fbx_row("Lcl Rotation", "0,0,90") + fbx_row("PostRotation", "0,90,0") +
                               fbx_row("ScalingOffset", "0,0,5") + fbx_row("ScalingPivot", "0,1,0") +
                               fbx_row("Lcl Scaling", "2,3,4"));
    // Scaled: (2, 4, 9). From the pivot: (1, 4, 9). Turned back about y, then about z and x: (-9, 4, 1), (-4, -9, 1),
    // (-4, -1, -9).
    EXPECT_TRUE(near(transform_point(m, {1, 2, 1}), {97, 9, -9}, 1e-12));
}

TEST(FbxTransform, EveryRotationOrderAppliesItsFirstLetterFirst) {
    const char* orders[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    for (size_t order = 0; order < 6; ++order) {
        Vec3 p{1, 2, 3};
        for (const char axis : std::string_view(orders[order])) {
            p = axis == 'x' ? Vec3{p.x, -p.z, p.y} : axis == 'y' ? Vec3{p.z, p.y, -p.x} : Vec3{-p.y, p.x, p.z};
        }
        const Affine m =
            lone_node(fbx_row("Lcl Rotation", "90,90,90") + fbx_row("RotationOrder", std::to_string(order)));
        EXPECT_TRUE(near(transform_point(m, {1, 2, 3}), p, 1e-12)) << orders[order];
    }
}

TEST(FbxTransform, EulerAnglesSurviveARoundTripEvenAtGimbalLock) {
    Random random(4);
    for (uint32_t i = 0; i < 600; ++i) {
        const auto order = static_cast<RotationOrder>(i % 6);
        Vec3 angles = random.point(180);
        if (i >= 300) angles[random.below(3)] = random.below(2) == 0 ? 90 : -90;
        const Quat q = from_euler(angles, order);
        EXPECT_LT(angle_between(from_euler(to_euler(q, order), order), q), 1e-7);
    }
}

TEST(FbxTransform, InactiveRotationDropsPreRotationAndOrder) {
    const std::string rows =
        fbx_row("PreRotation", "0,0,90") + fbx_row("Lcl Rotation", "90,90,0") + fbx_row("RotationOrder", "5");
    const std::string inactive = fbx_row("RotationActive", "0");
    EXPECT_TRUE(near(lone_node(rows, inactive).x, {0, 0, -1}, 1e-12));
    EXPECT_TRUE(near(lone_node(rows + fbx_row("RotationSpaceForLimitOnly", "1")).x, {0, 0, -1}, 1e-12));
    EXPECT_TRUE(near(lone_node(rows + fbx_row("RotationActive", "1"), inactive).x, {-1, 0, 0}, 1e-12));
}

TEST(FbxTransform, InheritTypesTakeTheParentsScaleInTheirOwnWays) {
    const Vec3 x_axes[] = {{0, 20, 0}, {0, 30, 0}, {0, 10, 0}};
    for (size_t type = 0; type < 3; ++type) {
        FbxWriter file;
        const int top = file.model("top", fbx_row("Lcl Scaling", "10,10,10"));
        const int parent = file.model("parent", fbx_row("Lcl Scaling", "2,3,4") + fbx_row("InheritType", "0"), top);
        file.model("child",
                   fbx_row("InheritType", std::to_string(type)) + fbx_row("Lcl Translation", "1,1,1") +
                       fbx_row("Lcl Rotation", "0,0,90"),
                   parent);
        const Affine m = last_node_at_rest(file);
        EXPECT_TRUE(near(m.origin, {20, 30, 40}, 1e-9)) << type;
        EXPECT_TRUE(near(m.x, x_axes[type], 1e-9)) << type;
        EXPECT_TRUE(quiet(read_every_form(file).diagnostics));
    }
}

TEST(FbxTransform, CompensationFollowsAnAnimatedScaleAndKeepsMirrors) {
    FbxWriter file;
    const int parent = file.model("parent");
    file.model("child", fbx_row("InheritType", "2") + fbx_row("Lcl Scaling", "1,-1,1"), parent);
    file.animate(file.take("grow", 0, 1), parent, "Lcl Scaling", "Y", {{0, 1}, {1, 3}});
    const Scene scene = read_every_form(file).scene;
    EXPECT_TRUE(near(evaluate_clip(scene, scene.clips.at(0), 0.5).joints[1].scale, {1, -0.5, 1}, 1e-12));
}

FbxWriter stretched_arm() {
    FbxWriter file;
    const int parent = file.model("parent", fbx_row("Lcl Scaling", "2,1,1"));
    const int child = file.model("child", fbx_row("InheritType", "2") + fbx_row("Lcl Rotation", "0,0,45"), parent);
    file.model("tip", fbx_row("Lcl Translation", "10,0,0"), child);
    file.mesh(child, "0,0,0,100,0,0,0,0,1", "0,1,-3");
    return file;
}

TEST(FbxTransform, AHelperJointHoldsShearExactly) {
    const auto [scene, diagnostics] = read_every_form(stretched_arm());
    ASSERT_EQ(scene.nodes.size(), 4u);
    EXPECT_EQ(scene.nodes[1].parent, 3u);
    const Affine child = fbx_world(scene, rest_pose(scene).joints)[1];
    EXPECT_TRUE(near(child.x, Vec3{1, 1, 0} * std::sqrt(0.5), 1e-9));
    EXPECT_TRUE(near(child.y, Vec3{-1, 1, 0} * std::sqrt(0.5), 1e-9));
    EXPECT_TRUE(quiet(diagnostics));
}

TEST(FbxTransform, ShearBelowAScaleThatCollapsesKeepsPositionsAndIsReported) {
    FbxWriter file = stretched_arm();
    file.animate(file.take("vanish", 0, 1), 1, "Lcl Scaling", "Z", {{0, 1}, {1, 0}});
    EXPECT_TRUE(near(last_node_at_rest(file).origin, Vec3{1, 1, 0} * std::sqrt(50), 1e-9));
    const Diagnostics said = read_every_form(file).diagnostics;
    EXPECT_TRUE(raised(said, codes::kSheared, {"'child'", "its skin moves by up to"}));
}

TEST(FbxTransform, OnlyObjectLinksMakeTheHierarchy) {
    FbxWriter file;
    const int hand = file.object("Model", "rig:Hand &quot;L&quot;", "LimbNode", "");
    const int arm = file.model("Arm"), camera = file.model("Camera");
    file.connect(hand, camera, "LookAtProperty");
    file.connect(hand, arm);
    file.object("Model", "Producer Top", "Camera", "");
    const Scene scene = read_every_form(file).scene;
    ASSERT_EQ(scene.nodes.size(), 3u);
    EXPECT_EQ(scene.nodes[1].name, "rig:Hand \"L\"");
    EXPECT_EQ(scene.nodes.at(scene.nodes[1].parent).name, "Arm");

    file.connect(arm, hand);
    EXPECT_TRUE(raised(read_every_form(file).diagnostics, codes::kBadHierarchy, {"own ancestor"}));
}

}  // namespace
}  // namespace rigbake::test
