// Rays, casts and overlaps, against distances worked out by hand.
#include "tests/bake/physics/running.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

using bullet::Hit;
using bullet::Probe;
using simulate::vector_of;

/// Along X, every shape spans a metre: the box from 1.5 to 2.5, and each of the others two metres further.
constexpr const char* kRowOfShapes = R"("layers": {"odd": {"only": ["odd"]}}, "bodies": {
    "can": {"shape": "cylinder", "radius": 0.5, "height": 2, "position": [8, 0, 0], "layer": "odd"},
    "ball": {"shape": "sphere", "radius": 0.5, "position": [4, 0, 0], "layer": "odd", "mass": 1},
    "box": {"shape": "box", "size": [1, 2, 2], "position": [2, 0, 0]},
    "zone": {"shape": "capsule", "radius": 0.5, "height": 3, "position": [6, 0, 0], "trigger": true},
    "wedge": {"shape": "hull", "points": [[9.5, -1, -2], [9.5, -1, 2], [9.5, 3, 0], [10.5, 0, 0]]},
    "sheet": {"shape": "mesh", "points": [[11.5, -1, -2], [11.5, -1, 2], [11.5, 3, 0]], "triangles": [[0, 1, 2]]},
    "end": {"shape": "plane", "position": [13.5, 0, 0], "rotation": [0, 0, 90]}})";
constexpr const char* kNamesInRow[] = {"box", "ball", "zone", "can", "wedge", "sheet", "end"};

const Probe kProbes[] = {{RBK_SHAPE_SPHERE, bullet::kOrigin, {}, 0.25f},
                         {RBK_SHAPE_BOX, bullet::kOrigin, {0.25f, 0.1f, 0.2f}},
                         {RBK_SHAPE_CAPSULE, {{0, 0, 0.70710678f, 0.70710678f}, {}}, {}, 0.1f, 0.15f}};

/// `reach` is how far the front of what was cast lies ahead of its centre.
void expect_the_whole_row(const Running& scene, const Hit* hits, double reach) {
    for (int i = 0; i < 7; ++i) {
        SCOPED_TRACE(kNamesInRow[i]);
        EXPECT_EQ(hits[i].body, scene[kNamesInRow[i]]);
        EXPECT_NEAR(hits[i].distance, 1.5 + 2 * i - reach, 0.002);
        EXPECT_NEAR(hits[i].point.x, 1.5 + 2 * i, 0.002);
        EXPECT_TRUE(near(vec3_of(hits[i].normal), {-1, 0, 0}, 0.01));
    }
}

TEST(Queries, ARayFindsEveryShapeInOrderHoweverLongItIs) {
    const Running scene(kRowOfShapes);
    for (const float reach : {20.0f, 1e3f, 1e6f, 1e12f}) {
        Hit hits[8];
        ASSERT_EQ(scene.world.ray({}, {reach, 0, 0}, hits, 8), 7u) << reach;
        expect_the_whole_row(scene, hits, 0);
    }
    EXPECT_EQ(scene.world.ray({}, {1.49f, 0, 0}, nullptr, 0), 0u);
}

TEST(Queries, EachProbeIsCastAgainstEveryShape) {
    const Running scene(kRowOfShapes);
    for (const Probe& probe : kProbes) {
        for (const float reach : {20.0f, 1e6f}) {
            SCOPED_TRACE(fmt::format("shape {} over {} m", probe.shape, reach));
            Hit hits[8];
            ASSERT_EQ(scene.world.cast(probe, {reach, 0, 0}, hits, 8), 7u);
            expect_the_whole_row(scene, hits, 0.25);
        }
        EXPECT_EQ(scene.world.cast(probe, {1.24f, 0, 0}, nullptr, 0), 0u);
    }
}

TEST(Queries, EachProbeOverlapsEveryShapeByItsDepth) {
    const Running scene(kRowOfShapes);
    for (Probe probe : kProbes) {
        for (int i = 0; i < 7; ++i) {
            SCOPED_TRACE(fmt::format("shape {} on {}", probe.shape, kNamesInRow[i]));
            Hit hit;
            probe.placement.position[0] = 1.24f + 2 * i;
            EXPECT_EQ(scene.world.overlap(probe, &hit, 1), 0u);
            probe.placement.position[0] = 1.3f + 2 * i;
            ASSERT_EQ(scene.world.overlap(probe, &hit, 1), 1u);
            EXPECT_EQ(hit.body, scene[kNamesInRow[i]]);
            EXPECT_NEAR(hit.distance, -0.05, 0.002);
            EXPECT_NEAR(hit.point.x, 1.5 + 2 * i, 0.002);
            EXPECT_TRUE(near(vec3_of(hit.normal), {-1, 0, 0}, 0.02));
        }
    }
}

TEST(Queries, ASmallBufferGetsTheNearestAndTheFullCount) {
    const Running scene(kRowOfShapes);
    Hit hits[3];
    hits[2].distance = -7;
    EXPECT_EQ(scene.world.ray({}, {20, 0, 0}, hits, 2), 7u);
    EXPECT_TRUE(hits[0].body == scene["box"] && hits[1].body == scene["ball"]);
    EXPECT_EQ(scene.world.overlap({RBK_SHAPE_SPHERE, placed_at({4.2, 0, 0}), {}, 2}, hits, 2), 3u);
    EXPECT_TRUE(hits[0].body == scene["ball"] && hits[1].body == scene["zone"]);
    EXPECT_EQ(hits[2].distance, -7);
}

TEST(Queries, LayersTriggersAndOneBodyCanBeLeftOut) {
    for (const bool by_default : {true, false}) {
        const Running scene(fmt::format(R"("queries_hit_triggers": {}, {})", by_default, kRowOfShapes));
        const uint32_t zone = by_default;
        for (const auto& [filter, count] : {std::pair{bullet::Filter{}, 6 + zone},
                                            {{.layers = 2}, 2},
                                            {{.layers = 1}, 4 + zone},
                                            {{.triggers = true}, 7},
                                            {{.triggers = false}, 6},
                                            {{.except = scene["box"]}, 5 + zone}}) {
            EXPECT_EQ(scene.world.ray({}, {20, 0, 0}, nullptr, 0, filter), count);
            EXPECT_EQ(scene.world.cast(kProbes[0], {20, 0, 0}, nullptr, 0, filter), count);
            EXPECT_EQ(scene.world.overlap({RBK_SHAPE_BOX, bullet::kOrigin, {14, 5, 5}}, nullptr, 0, filter), count);
        }
    }
}

TEST(Queries, FromInsideARayMissesAndACastHitsOnlyIfItHeadsDeeper) {
    const Running scene(kRowOfShapes);
    for (const int i : {0, 1, 2, 3, 4, 6}) {
        const float x = 1.9f + 2 * i;
        EXPECT_EQ(scene.world.ray({x, 0, 0}, {x - 0.9f, 0, 0}, nullptr, 0), 0u) << kNamesInRow[i];
        EXPECT_EQ(scene.world.ray({x - 0.3f, 0, 0}, {x + 0.9f, 0, 0}, nullptr, 0), 0u) << kNamesInRow[i];
        const Probe probe{RBK_SHAPE_SPHERE, placed_at({x - 0.5, 0, 0}), {}, 0.25f};
        Hit hit{.distance = 9};
        EXPECT_EQ(scene.world.cast(probe, {x - 1, 0, 0}, &hit, 1), 0u) << kNamesInRow[i];
        EXPECT_EQ(scene.world.cast(probe, {x, 0, 0}, &hit, 1), 1u) << kNamesInRow[i];
        EXPECT_EQ(hit.distance, 0) << kNamesInRow[i];
    }
}

TEST(Queries, RaysAndSphereCastsMatchTheClosedFormForASphere) {
    const Running scene(R"("bodies": {"ball": {"shape": "sphere", "radius": 1, "position": [3, 2, 1]}})");
    Random random(9);
    for (int trial = 0; trial < 300; ++trial) {
        const Vec3 centre{3, 2, 1}, from = centre + normalised(random.point()) * 6;
        const Vec3 heading = normalised(centre + random.point(1.2) - from);
        const double radius = trial % 2 ? 0.3 : 0, along = dot(centre - from, heading),
                     aside = std::sqrt(36 - along * along);
        if (std::abs(aside - 1 - radius) < 0.05) continue;
        const bullet::Vector to = vector_of(from + heading * 12);
        Hit hit;
        const uint32_t count = radius > 0 ? scene.world.cast({RBK_SHAPE_SPHERE, placed_at(from), {}, 0.3f}, to, &hit, 1)
                                          : scene.world.ray(vector_of(from), to, &hit, 1);
        ASSERT_EQ(count, aside < 1 + radius ? 1u : 0u) << trial;
        if (count == 0) continue;
        const double expected = along - std::sqrt((1 + radius) * (1 + radius) - aside * aside);
        EXPECT_NEAR(hit.distance, expected, 0.004) << trial;
        EXPECT_TRUE(near(vec3_of(hit.normal), normalised(from + heading * expected - centre), 0.005)) << trial;
    }
}

TEST(Queries, FindABodyWhereItIsNow) {
    Running scene(R"("bodies": {"ball": {"shape": "sphere", "radius": 0.5, "mass": 1}})");
    scene.run(50);
    EXPECT_EQ(scene.world.ray({-5, -5.4f, 0}, {5, -5.4f, 0}, nullptr, 0), 1u);
    scene.world.teleport(0, placed_at({40, 0, 0}));
    EXPECT_EQ(scene.world.overlap({RBK_SHAPE_SPHERE, placed_at({40, 0, 0}), {}, 0.1f}, nullptr, 0), 1u);
    EXPECT_EQ(scene.world.ray({NAN, 0, 0}, {50, 0, 0}, nullptr, 0), 0u);
    EXPECT_EQ(scene.world.overlap({RBK_SHAPE_SPHERE, placed_at({40, 0, 0}), {}, -1}, nullptr, 0), 0u);
}

}  // namespace
}  // namespace rigbake::test
