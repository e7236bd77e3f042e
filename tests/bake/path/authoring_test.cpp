// The ways to author a path, and what is said about a bad one.
#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/codes/path.h"
#include "formats/scene/evaluate.h"
#include "tests/bake/path/support.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

const std::string kTenMetres = R"("segments": [[[0,0,0], [4,0,0]], [[4,0,0], [10,0,0]]], )";

// The pyramid of Barry and Goldman, which defines the spline.
Vec3 catmull_rom(const std::array<Vec3, 4>& p, double share) {
    double knots[4] = {};
    for (size_t i = 1; i < 4; ++i) knots[i] = knots[i - 1] + std::sqrt(distance(p[i - 1], p[i]));
    const double t = knots[1] + share * (knots[2] - knots[1]);
    const auto blend = [&](Vec3 a, Vec3 b, size_t from, size_t to) {
        return lerp(a, b, (t - knots[from]) / (knots[to] - knots[from]));
    };
    const Vec3 a = blend(p[0], p[1], 0, 1), b = blend(p[1], p[2], 1, 2), c = blend(p[2], p[3], 2, 3);
    return blend(blend(a, b, 0, 2), blend(b, c, 1, 3), 1, 2);
}

TEST(PathAuthoring, WaypointsGiveTheCentripetalSpline) {
    const std::array<Vec3, 4> p{{{0, 0, 0}, {9, 1, 0}, {9.5, 1, 1}, {2, 4, 7}}};
    const Rails open = bake_members(R"("waypoints": [[0,0,0], [9,1,0], [9,1,0], [9.5,1,1], [2,4,7]])");
    const Rails loop = bake_members(R"("closed": true, "waypoints": [[0,0,0], [9,1,0], [9.5,1,1], [2,4,7], [0,0,0]])");
    EXPECT_EQ(loop.info().segment_count, 4u);
    for (const double share : {0.0, 0.3, 0.8, 1.0}) {
        EXPECT_TRUE(near(vector_of(open.at(2 + share, RBK_PATH_BY_PARAMETER).position), catmull_rom(p, share), 1e-5));
        EXPECT_TRUE(near(vector_of(loop.at(3 + share, RBK_PATH_BY_PARAMETER).position),
                         catmull_rom({p[2], p[3], p[0], p[1]}, share), 1e-5));
    }
}

TEST(PathAuthoring, EasingFollowsTheCssCurve) {
    const Rails rails = bake_members(kTenMetres + R"("duration": 4, "easing": "ease-in")");
    // cubic-bezier(0.42, 0, 1, 1) passes through (0.6575, 0.5) at its own middle.
    EXPECT_NEAR(rails.at(4 * 0.6575, RBK_PATH_BY_TIME).distance, 5, 1e-6);
    EXPECT_EQ(rails.at(4, RBK_PATH_BY_TIME).distance, 10);
    EXPECT_NEAR(bake_members(kTenMetres + R"("duration": 4)").at(1, RBK_PATH_BY_TIME).position[0], 2.5, 1e-6);
    EXPECT_NEAR(bake_members(kTenMetres + R"("closed": false)").at(3, RBK_PATH_BY_TIME).distance, 3, 1e-9);
}

TEST(PathAuthoring, MarkersAreSortedByDistance) {
    const Rails rails =
        bake_members(kTenMetres + R"("markers": [{"name": "c", "fraction": 0.9}, {"name": "b", "parameter": 1.5},
                                                                 {"name": "a", "distance": "50cm"}])");
    for (const auto& [index, expected] : {std::pair{0u, 0.5}, {1u, 7.0}, {2u, 9.0}}) {
        const char* name = nullptr;
        double distance = 0;
        ASSERT_EQ(rbk_path_marker(rails.path(), index, &name, &distance), RBK_OK);
        EXPECT_EQ(name, std::string(1, "abc"[index]));
        EXPECT_NEAR(distance, expected, 1e-6);
    }
}

TEST(PathAuthoring, StoresAPolyline) {
    const Rails rails = bake_members(kTenMetres + R"("polyline": {"spacing": 3})");
    ASSERT_EQ(rails.info().polyline_count, 5u);
    EXPECT_TRUE(near(vector_of(rails.info().polyline + 9), {9, 0, 0}, 1e-5));
    EXPECT_EQ(vector_of(rails.info().polyline + 12), (Vec3{10, 0, 0}));
}

TEST(PathAuthoring, DrawingsLieInTheChosenPlaneAndUnit) {
    Source drawing = source_of_text(R"(<svg><line x2="3" y2="4"/></svg>)");
    drawing.metres_per_unit = 2;
    EXPECT_EQ(bake_sources({drawing}).position(99), (Vec3{6, 0, 8}));
    EXPECT_EQ(bake_sources({drawing}, R"({"path_plane": "xy"})").position(99), (Vec3{6, -8, 0}));
    EXPECT_EQ(bake_sources({drawing}, R"({"per_path": {"line_0": {"plane": "zy"}}})").position(99), (Vec3{0, -8, 6}));
    EXPECT_EQ(bake_members(R"("segments": [[[0,0], [3,4]]])").position(99), (Vec3{3, 4, 0}));
}

TEST(PathAuthoring, NamesWhatIsWrong) {
    const auto fault = [](const std::string& members) { return bake_members(members).diagnostics; };
    EXPECT_TRUE(raised(fault(R"("segments": [[[0,0], [4,0]], [[4,0.5], [9,0]]])"), codes::kPathGap,
                       {"path 'p', segment 1", "500"}));
    EXPECT_TRUE(raised(fault(kTenMetres + R"("closed": true)"), codes::kPathGap, {"segment 1", "closing segment"}));
    EXPECT_TRUE(raised(fault(R"("segments": [[[1,1], [1,1]]])"), codes::kEmptyPath, {"path 'p'"}));
    EXPECT_TRUE(raised(fault(R"("closed": true, "waypoints": [[1,1], [1,1]])"), codes::kEmptyPath));
    for (const char* members : {R"("tilt": [1, 2])", R"("up": [0, 0, 0])", R"("easing": "ease")", R"("polyline": {})",
                                R"("markers": [{"name": "m"}])", R"("markers": [{"name": "m", "distance": 11}])",
                                R"("markers": [{"name": "m", "parameter": 2.5}])"}) {
        EXPECT_TRUE(raised(fault(kTenMetres + members), codes::kBadValue, {"path 'p'"})) << members;
    }
    EXPECT_TRUE(raised(fault(R"("closed": true, "waypoints": [[0,0], [4,0], [0,4]], "tilt": [0, 5, 5, 9])"),
                       codes::kBadValue, {"seam"}));
    EXPECT_TRUE(raised(fault(kTenMetres + R"("polyline": {"spacing": 1e-9})"), codes::kOverLimit));
    EXPECT_TRUE(raised(bake_sources({fixture_source("helix")}, R"({"per_path": {"helx": {}}})").diagnostics,
                       codes::kUnknownName, {"'helix'"}));
}

TEST(PathAuthoring, WarnsOfWhatItRepairs) {
    const Rails welded = bake_members(R"("segments": [[[0,0], [4,0]], [[4.00002,0], [9,0]]])");
    EXPECT_TRUE(raised(welded.diagnostics, codes::kPathGap, {"moved"}));
    EXPECT_NEAR(welded.info().length, 9, 1e-9);
    const Rails twice = bake_sources({fixture_source("helix"), fixture_source("helix")});
    EXPECT_TRUE(raised(twice.diagnostics, codes::kPathRenamed));
    EXPECT_EQ(twice.baked.paths[1].name, "helix_2");
}

TEST(PathAuthoring, LintFindsCuspsAndKinksAndNothingElse) {
    const auto lint = [](const char* name) {
        return bake_sources({fixture_source(name)}, "{}", 1e-4, true).diagnostics;
    };
    EXPECT_TRUE(raised(lint("cusp"), codes::kPathCusp, {"segment 0", "0.333"}));
    EXPECT_TRUE(raised(lint("sharp_corner"), codes::kPathKink, {"segment 1", "90.0"}));
    EXPECT_TRUE(raised(lint("sharp_corner"), codes::kPathCusp, {"segment 2"}));
    for (const char* name : {"camera_rail", "race_track", "helix", "zero_length_segment", "tiny"})
        EXPECT_TRUE(quiet(lint(name))) << name;
}

Source rail_with_children(const std::vector<std::pair<std::string, Vec3>>& children) {
    Source source;
    source.scene.nodes.push_back({"rail", kNone, {.translation = {0, 5, 0}, .scale = {2, 2, 2}}});
    for (const auto& [name, place] : children) source.scene.nodes.push_back({name, 0, {place}});
    return source;
}

TEST(PathFromNodes, ChildrenAreControlPointsInTheOrderOfTheirNumbers) {
    const Source source =
        rail_with_children({{"p10", {4, 0, 0}}, {"p", {0, 0, 0}}, {"p9", {4, 0, 4}}, {"p.002", {0, 0, 4}}});
    const Rails cubic = bake_sources({source}, R"({"path_from_children": "rail"})");
    EXPECT_TRUE(near(vector_of(cubic.at(0.5, RBK_PATH_BY_PARAMETER).position), {4, 5, 6}, 1e-6));
    const auto with = [&](const std::string& options) {
        return bake_sources({source}, R"({"path_from_children": "r*", "per_path": {"rail": )" + options + "}}");
    };
    EXPECT_NEAR(with(R"({"degree": 1, "closed": true})").info().length, 32, 1e-9);
    EXPECT_TRUE(near(vector_of(with(R"({"waypoints": true})").at(2, RBK_PATH_BY_PARAMETER).position), {8, 5, 8}, 1e-6));
    EXPECT_TRUE(raised(with(R"({"degree": 2})").diagnostics, codes::kBadValue, {"4 children"}));
    EXPECT_TRUE(raised(bake_sources({source}, R"({"path_from_children": "p9"})").diagnostics, codes::kEmptyPath));
    EXPECT_TRUE(raised(bake_sources({source}, R"({"path_from_children": "rial"})").diagnostics, codes::kUnknownName,
                       {"'rail'"}));
    const Source named = rail_with_children({{"start", {0, 0, 0}}, {"end", {1, 0, 0}}});
    EXPECT_EQ(bake_sources({named}, R"({"path_from_children": "rail"})").position(0), (Vec3{0, 5, 0}));
}

TEST(PathFromNodes, MotionIsFittedInModelSpace) {
    // The parent makes one turn in four keys, which takes its child round a circle of radius 6.
    Source source = rail_with_children({{"camera", {3, 0, 0}}});
    Track spin{0, Property::kRotation};
    for (int key = 0; key <= 4; ++key) {
        spin.times.push_back(key);
        spin.values.insert(spin.values.end(), {0, std::sin(key * kPi / 4), 0, std::cos(key * kPi / 4)});
    }
    source.scene.clips = {{.name = "still", .duration = 1}, {.name = "orbit", .duration = 4, .tracks = {spin}}};
    const Rails rails = bake_sources({source}, R"({"path_from_motion": "camera"})", 1e-4, true);
    EXPECT_TRUE(quiet(rails.diagnostics));
    EXPECT_EQ(rails.baked.paths[0].name, "camera");
    EXPECT_TRUE(rails.info().closed);
    EXPECT_EQ(rails.info().duration, 4);
    EXPECT_LE(rails.info().segment_count, 16u);
    EXPECT_NEAR(rails.info().length, 12 * kPi, 0.005);
    for (int i = 0; i < 380; ++i) ASSERT_NEAR(distance(rails.position(i / 10.0), {0, 5, 0}), 6, 0.001);
    const auto with_clip = [&](const std::string& clip) {
        return bake_sources({source},
                            R"({"path_from_motion": "camera", "per_path": {"camera": {"clip": ")" + clip + R"("}}})")
            .diagnostics;
    };
    EXPECT_TRUE(raised(with_clip("still"), codes::kEmptyPath, {"does not move"}));
    EXPECT_TRUE(raised(with_clip("orbt"), codes::kUnknownName, {"'orbit'"}));
}

TEST(PathFromNodes, AShakyMotionIsFittedWithinItsAllowance) {
    Random random(8);
    for (const double shake : {0.0, 0.0003, 0.002, 0.05}) {
        Source source = rail_with_children({});
        Track track{0, Property::kTranslation};
        for (int key = 0; key <= 300; ++key) {
            const Vec3 place = Vec3{std::sin(key / 40.0), std::cos(key / 23.0), key / 150.0} + random.point(shake);
            track.times.push_back(key / 30.0);
            track.values.insert(track.values.end(), {place.x, place.y, place.z});
        }
        source.scene.clips = {{.name = "capture", .duration = 10, .tracks = {track}}};
        const Rails rails = bake_sources({source}, R"({"path_from_motion": "rail"})");
        for (int i = 0; i <= 2100; ++i) {
            const auto place = evaluate_track(track, i / 210.0);
            rbk_path_point nearest;
            rbk_path_closest(rails.path(), place.data(), &nearest);
            ASSERT_TRUE(near(vector_of(nearest.position), vector_of(place.data()), 0.001)) << shake << " " << i;
        }
    }
}

TEST(PathFromNodes, MotionKeepsItsCornersAndEachClipGivesAPath) {
    Source source = rail_with_children({});
    const Track walk{
        0, Property::kTranslation, Interpolation::kLinear, {0, 1, 2, 3}, {0, 0, 0, 3, 0, 0, 3, 0, 0, 3, 0, 4}};
    Track hop = walk;
    hop.interpolation = Interpolation::kStep;
    source.scene.clips = {{.name = "walk", .duration = 3, .tracks = {walk}},
                          {.name = "hop", .duration = 3, .tracks = {hop}}};
    const Rails rails =
        bake_sources({source}, R"({"path_from_motion": "rail", "per_path": {"rail/walk": {"duration": 9}}})");
    ASSERT_EQ(rails.baked.paths.size(), 2u);
    EXPECT_EQ(rails.baked.paths[1].name, "rail/hop");
    EXPECT_EQ(rails.info().duration, 9);
    EXPECT_NEAR(rails.info().length, 7, 1e-6);
    EXPECT_TRUE(near(rails.position(3), {3, 0, 0}, 1e-4));
    EXPECT_TRUE(raised(rails.diagnostics, codes::kPathGap, {"jumps at 1.000 s", "'hop'"}));
}

TEST(PathFromNodes, KeptTimingFollowsTheNodeThroughPausesJumpsAndReturns) {
    Source source = rail_with_children({});
    Track frames{0, Property::kTranslation};
    for (int key = 0; key <= 96; ++key) {
        const double turn = std::pow(std::min(key, 40) / 24.0, 2) + std::sin(std::max(key - 60, 0) / 9.0);
        frames.times.push_back(key / 24.0);
        frames.values.insert(frames.values.end(), {3 * std::cos(turn), turn, 3 * std::sin(turn)});
    }
    const Track eased{0,
                      Property::kTranslation,
                      Interpolation::kCubic,
                      {0, 4},
                      {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0}};
    const Track hop{0, Property::kTranslation, Interpolation::kStep, {0, 1.001, 3.001}, {0, 0, 0, 1, 0, 0, 1, 2, 0}};
    for (const Track& track : {frames, eased, hop}) {
        source.scene.clips = {{.name = "move", .duration = 4, .tracks = {track}}};
        const Rails rails = bake_sources({source}, R"({"path_from_motion": "rail", "path_timing": true})", 1e-4, true);
        for (int i = 0; i <= 1000; ++i) {
            ASSERT_TRUE(near(vector_of(rails.at(i / 250.0, RBK_PATH_BY_TIME).position),
                             vector_of(evaluate_track(track, i / 250.0).data()), 0.001))
                << track.times.size() << " keys, step " << i;
        }
        for (const Diagnostic& each : rails.diagnostics.all())
            EXPECT_TRUE(each.severity == Severity::kNote || each.code == codes::kPathGap) << each.message;
        EXPECT_EQ(bake_sources({source}, R"({"path_from_motion": "rail"})").info().timing_count, 0u);
    }
    EXPECT_TRUE(raised(bake_sources({source}, R"({"path_timing": true})").diagnostics, codes::kBadValue));
}

TEST(PathFromNodes, ALineMeshGivesASmoothPathWithItsCorners) {
    Source source = rail_with_children({});
    EXPECT_TRUE(raised(bake_sources({source}, R"({"path_from_lines": "rail"})").diagnostics, codes::kEmptyPath));
    // A ring whose lines share no vertices and come in no order, and then a bent line.
    Mesh mesh{.topology = Topology::kLines};
    const auto on_ring = [](int i) {
        return narrow(Vec3{2 * std::cos(i % 24 * kPi / 12), 0, 2 * std::sin(i % 24 * kPi / 12)});
    };
    for (int i = 0; i < 24; ++i) mesh.positions.insert(mesh.positions.end(), {on_ring(i * 5), on_ring(i * 5 + 1)});
    mesh.positions.insert(mesh.positions.end(), {{0, 1, 0}, {3, 1, 0}, {3, 1, 4}, {3, 1, 0}});
    for (uint32_t i = 0; i < mesh.positions.size(); ++i) mesh.indices.push_back(i);
    source.scene.meshes = {mesh};
    const Rails rails = bake_sources({source}, R"({"path_from_lines": "rail"})", 1e-4, true);
    ASSERT_EQ(rails.baked.paths.size(), 2u);
    // The node doubles every length.
    EXPECT_NEAR(rails.info().length, 2 * 7, 1e-6);
    EXPECT_TRUE(raised(rails.diagnostics, codes::kPathKink, {"1 corner", "90"}));
    EXPECT_TRUE(quiet(rails.diagnostics));
    EXPECT_EQ(rails.baked.paths[1].name, "rail#2");
    EXPECT_EQ(rails.baked.paths[1].header.flags, rbk::layout::kPathClosed);
    EXPECT_NEAR(rails.baked.paths[1].header.length, 2 * 4 * kPi, 1e-3);
    const Rails straight = bake_sources({source}, R"({"path_from_lines": "rail", "per_path": {"*": {"corner": 0}}})");
    EXPECT_NEAR(straight.baked.paths[1].header.length, 2 * 96 * std::sin(kPi / 24), 1e-5);
}

}  // namespace
}  // namespace rigbake::test
