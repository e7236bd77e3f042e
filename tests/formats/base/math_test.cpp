#include "formats/base/math.h"

#include "formats/base/trig.h"
#include "tests/support/expect.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

TEST(Trig, AgreesWithTheCLibrary) {
    Random random(1);
    for (int i = 0; i < 20000; ++i) {
        const double angle = random.uniform(-1000, 1000), unit = random.uniform(-1, 1), other = random.uniform(-1, 1);
        ASSERT_NEAR(trig::sin(angle), std::sin(angle), 1e-15);
        ASSERT_NEAR(trig::cos(angle), std::cos(angle), 1e-15);
        ASSERT_NEAR(trig::atan2(unit, other), std::atan2(unit, other), 2e-15);
        ASSERT_NEAR(trig::asin(unit), std::asin(unit), 2e-15);
        ASSERT_NEAR(trig::acos(unit), std::acos(unit), 2e-15);
        ASSERT_NEAR(trig::exp(angle / 2) / std::exp(angle / 2), 1, 1e-15);
        ASSERT_NEAR(trig::log(std::abs(angle)), std::log(std::abs(angle)), 2e-15);
    }
    EXPECT_EQ(trig::pow(0, 0.7), 0);
    EXPECT_EQ(trig::acos(1.0001), 0);
}

TEST(Math, SlerpTurnsEvenlyTheShortWay) {
    const Quat turned = slerp({}, axis_angle({0, 0, 1}, radians(200)), 0.25);
    EXPECT_TRUE(near(rotation_vector(turned), {0, 0, radians(-40)}, 1e-14));
}

TEST(Math, DecomposeAndInverseUndoAnyTransform) {
    Random random(2);
    for (int i = 0; i < 500; ++i) {
        Transform transform{random.point(), random.rotation(), random.point(3)};
        if (i % 5 == 0) transform.scale[i % 3] = 0;
        const Affine matrix = to_affine(transform);
        const Vec3 point = random.point();
        ASSERT_TRUE(near(transform_point(to_affine(decompose(matrix)), point), transform_point(matrix, point), 1e-12));
        const std::optional<Affine> undo = inverse(matrix);
        ASSERT_EQ(undo.has_value(), i % 5 != 0);
        if (undo) {
            ASSERT_TRUE(near(transform_point(*undo * matrix, point), point, 1e-9));
        }
    }
}

TEST(Math, PrincipalAxesAreEigenvectorsLargestFirst) {
    const Quat turn = Random(3).rotation();
    const Affine matrix = to_affine({{}, turn, {2, 7, -1}}) * to_affine({{}, conjugate(turn)});
    const PrincipalAxes axes = principal_axes(matrix);
    EXPECT_TRUE(near(axes.values, {7, 2, -1}, 1e-12));
    EXPECT_NEAR(std::abs(dot(rotate(axes.rotation, {1, 0, 0}), rotate(turn, {0, 1, 0}))), 1, 1e-12);
}

}  // namespace
}  // namespace rigbake::test
