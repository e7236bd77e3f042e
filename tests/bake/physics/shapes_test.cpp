// Hulls, fits, mass properties and overlaps, against closed forms and brute force.
#include <algorithm>

#include "bake/physics/fit.h"
#include "bake/physics/hull.h"
#include "bake/physics/mass.h"
#include "tests/bake/physics/support.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

using physics::Shape;

Rigid random_frame(Random& random, double reach = 3) {
    const Quat rotation = random.rotation();
    return {rotation, random.point(reach)};
}

Shape fitted(const TriangleMesh& mesh, ShapeKind kind, uint32_t hull_vertices = 64) {
    return physics::fit_shape(welded(mesh), kind, hull_vertices).value().shape;
}

Vec3 sorted_axes(Vec3 v) {
    std::array numbers{v.x, v.y, v.z};
    std::sort(numbers.begin(), numbers.end());
    return {numbers[0], numbers[1], numbers[2]};
}

Vec3 inertia_for_unit_mass(const physics::Solid& solid) {
    return physics::principal_inertia(solid).values / solid.volume;
}

TEST(PhysicsMass, CubeAndOctahedronHaveTheirTextbookInertia) {
    EXPECT_TRUE(
        near(inertia_for_unit_mass(physics::solid_of(box_mesh({1, 1, 1}, {100, 0, 0}))), Vec3{1, 1, 1} / 6, 1e-12));
    const std::vector<Vec3> points{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const physics::Solid octahedron = physics::solid_of(physics::convex_hull(points).value());
    EXPECT_NEAR(octahedron.volume, 4.0 / 3, 1e-12);
    EXPECT_TRUE(near(inertia_for_unit_mass(octahedron), {0.2, 0.2, 0.2}, 1e-12));
}

TEST(PhysicsMass, RoundPrimitivesMatchASumOfDiscs) {
    for (const ShapeKind kind : {ShapeKind::kSphere, ShapeKind::kCapsule, ShapeKind::kCylinder}) {
        const double r = 0.25, h = kind == ShapeKind::kSphere ? 0 : 0.5, dy = 1e-5;
        double volume = 0, axial = 0, across = 0;
        for (int i = 0; i < 75'000; ++i) {
            const double y = (i + 0.5) * dy, over = std::max(0.0, y - h);
            const double squared = over > 0 && kind == ShapeKind::kCylinder ? 0 : std::max(0.0, r * r - over * over);
            const double discs = 2 * kPi * squared * dy;
            volume += discs, axial += discs * squared / 2, across += discs * (squared / 4 + y * y);
        }
        const physics::Solid solid = physics::solid_of(Shape{.kind = kind, .radius = r, .half_height = h});
        EXPECT_NEAR(solid.volume, volume, 1e-9);
        EXPECT_TRUE(near(physics::principal_inertia(solid).values, {across, axial, across}, 1e-9));
    }
}

TEST(PhysicsMass, TwoHalvesMakeTheWholeInAnyFrame) {
    Random random(1);
    for (int round = 0; round < 20; ++round) {
        const Rigid frame = random_frame(random);
        const auto part = [&](double width, double x) {
            return physics::placed(physics::solid_of(Shape{.half = {width / 2, 1, 2}}), frame * Rigid{{}, {x, 0, 0}});
        };
        const physics::Solid whole = physics::joined(part(0.25, -0.375), part(0.75, 0.125));
        EXPECT_TRUE(near(whole.centre, frame.position, 1e-12));
        EXPECT_TRUE(near(sorted_axes(inertia_for_unit_mass(whole)), Vec3{5, 17, 20} / 12, 1e-12));
        const Vec3 longest = rotate(physics::principal_inertia(whole).rotation, {1, 0, 0});
        EXPECT_NEAR(std::abs(dot(longest, rotate(frame.rotation, {0, 0, 1}))), 1, 1e-12);
    }
}

TEST(PhysicsHull, IsClosedFacesOutwardsAndHoldsEveryPoint) {
    Random random(2);
    for (int round = 0; round < 30; ++round) {
        // Points on a coarse grid have many coplanar faces.
        std::vector<Vec3> points(200);
        for (Vec3& point : points)
            point =
                round % 2 ? random.point() : Vec3{1.0 * random.below(4), 1.0 * random.below(4), 1.0 * random.below(4)};
        const Shape hull{.kind = ShapeKind::kHull, .mesh = physics::convex_hull(points).value()};
        EXPECT_TRUE(is_closed(hull.mesh));
        EXPECT_EQ(hull.mesh.triangles.size(), 2 * hull.mesh.vertices.size() - 4);
        for (const Vec3 point : points) ASSERT_GT(physics::depth_inside(hull, point), -1e-12);
    }
}

TEST(PhysicsHull, KeepsToItsVertexLimitAndReportsWhatSticksOut) {
    const TriangleMesh ball = capsule_mesh(1, 0);
    double previous = HUGE_VAL;
    for (const uint32_t limit : {4, 8, 16, 64, 200}) {
        const Shape hull = fitted(ball, ShapeKind::kHull, limit);
        EXPECT_LE(hull.mesh.vertices.size(), limit);
        EXPECT_GE(hull.mesh.vertices.size(), limit * 3 / 4);
        double worst = 0;
        for (const Vec3 vertex : ball.vertices) {
            double nearest = HUGE_VAL;
            for (const auto& [a, b, c] : hull.mesh.triangles) {
                const auto& v = hull.mesh.vertices;
                nearest = std::min(nearest, distance(vertex, closest_on_triangle(vertex, v[a], v[b], v[c])));
            }
            worst = std::max(worst, nearest);
        }
        EXPECT_NEAR(hull.uncovered, worst, 1e-6);
        EXPECT_LT(worst, previous);
        previous = worst;
    }
    EXPECT_LT(previous, 0.03);
}

TEST(PhysicsFit, RecoversPrimitivesAtAnyAngle) {
    Random random(3);
    const TriangleMesh tin = lathe_mesh({{0, -0.1, 0}, {0.4, -0.1, 0}, {0.4, 0.1, 0}, {0, 0.1, 0}}, 24);
    for (int round = 0; round < 3; ++round) {
        const Rigid frame = random_frame(random);
        const auto fit = [&](const TriangleMesh& mesh, ShapeKind expected) {
            Shape shape = fitted(transformed(mesh, matrix_of(frame)), round == 0 ? ShapeKind::kAuto : expected);
            EXPECT_EQ(shape.kind, expected);
            EXPECT_TRUE(near(shape.frame.position, frame.position, 2e-3));
            EXPECT_EQ(shape.uncovered, 0);
            return shape;
        };
        // A square section has no principal axes to go by.
        EXPECT_TRUE(near(sorted_axes(fit(box_mesh({1, 1, 3}), ShapeKind::kBox).half), {0.5, 0.5, 1.5}, 1e-5));
        EXPECT_NEAR(fit(capsule_mesh(0.7, 0, 16), ShapeKind::kSphere).radius, 0.7, 1e-3);
        const Shape capsule = fit(capsule_mesh(0.3, 0.5, 16), ShapeKind::kCapsule),
                    cylinder = fit(tin, ShapeKind::kCylinder);
        EXPECT_TRUE(near({capsule.radius, capsule.half_height, 0}, {0.3, 0.5, 0}, 2e-3));
        EXPECT_TRUE(near({cylinder.radius, cylinder.half_height, 0}, {0.4, 0.1, 0}, 1e-3));
    }
}

TEST(PhysicsFit, ReportsHowFarItStandsOffTheMesh) {
    EXPECT_NEAR(fitted(box_mesh({2, 2, 2}), ShapeKind::kSphere).bulge, std::sqrt(3) - 1, 1e-5);
    EXPECT_NEAR(fitted(capsule_mesh(1, 0), ShapeKind::kBox).bulge, std::sqrt(3) - 1, 0.02);
    // The middle of the lid over the hole.
    const Shape lid = fitted(torus_mesh(1, 0.3), ShapeKind::kAuto, 1024);
    EXPECT_NEAR(lid.bulge, std::hypot(1, 0.3) - 0.3, 0.05);
    EXPECT_EQ(fitted(box_mesh({1, 2, 3}), ShapeKind::kHull).bulge, 0);
}

TEST(PhysicsGeometry, WeldingClosesSeamsAndDropsCollapsedTriangles) {
    const TriangleMesh ball = welded(capsule_mesh(1, 0, 8));
    EXPECT_EQ(ball.vertices.size(), 15 * 8 + 2u);
    EXPECT_TRUE(is_closed(ball));
    TriangleMesh open = ball;
    open.triangles.pop_back();
    EXPECT_FALSE(is_closed(open));
}

TEST(PhysicsGeometry, SegmentDistanceMatchesASearch) {
    Random random(4);
    for (int round = 0; round < 200; ++round) {
        const Vec3 a0 = random.point(), a1 = random.point(), b0 = random.point();
        const Vec3 b1 = round % 4 == 0 ? b0 + (a1 - a0) : round % 4 == 1 ? b0 : random.point();
        double least = HUGE_VAL;
        for (int i = 0; i <= 2000; ++i) {
            const Vec3 point = lerp(a0, a1, i / 2000.0);
            least = std::min(least, distance(point, closest_on_segment(point, b0, b1)));
        }
        ASSERT_NEAR(distance_between_segments(a0, a1, b0, b1), least, 1e-3);
    }
}

// The most that any of the 15 candidate axes separates two boxes by; negative if they overlap.
double box_separation(const Shape& a, const Shape& b) {
    const Affine first = matrix_of(a.frame), second = matrix_of(b.frame);
    double most = -HUGE_VAL;
    for (size_t i = 0; i < 9; ++i) {
        for (const Vec3 axis :
             {first.axis(i / 3), second.axis(i % 3), normalised(cross(first.axis(i / 3), second.axis(i % 3)))}) {
            double gap = std::abs(dot(axis, first.origin - second.origin));
            for (size_t k = 0; k < 3; ++k)
                gap -= a.half[k] * std::abs(dot(axis, first.axis(k))) + b.half[k] * std::abs(dot(axis, second.axis(k)));
            most = std::max(most, gap);
        }
    }
    return most;
}

TEST(PhysicsOverlap, AgreesWithSeparatingAxesAndWithDistances) {
    Random random(5);
    int overlaps = 0;
    for (int round = 0; round < 3000; ++round) {
        Shape a{.frame = random_frame(random, 1), .half = random.point(0.4) + Vec3{0.5, 0.5, 0.5}};
        Shape b{.frame = random_frame(random, 1), .half = random.point(0.4) + Vec3{0.5, 0.5, 0.5}};
        if (round % 3 == 0) a.frame.rotation = b.frame.rotation = {};
        if (round % 5 == 0) b.half = {100, 0.5, 100};
        const double gap = box_separation(a, b);
        if (std::abs(gap) > 1e-4) {
            ASSERT_EQ(physics::penetrates(a, b, 0), gap < 0) << round;
        }
        const Shape ball{.kind = ShapeKind::kSphere, .frame = a.frame, .radius = 0.5};
        const double depth = physics::depth_inside(b, inverted(b.frame) * a.frame.position) + 0.5;
        if (std::abs(depth - 0.01) > 1e-3) {
            ASSERT_EQ(physics::penetrates(ball, b, 0.01), depth > 0.01) << round;
        }
        overlaps += gap < 0;
    }
    EXPECT_GT(overlaps, 500);
    EXPECT_LT(overlaps, 2500);
}

}  // namespace
}  // namespace rigbake::test
