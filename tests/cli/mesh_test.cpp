// Meshes through the whole tool: their flags, reports and bounds.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/random.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

Vec3 json_point(const Value& list) { return {list[size_t{0}].number(), list[1].number(), list[2].number()}; }

Value bake_and_inspect_meshes(const std::string& source, const std::string& baked,
                              std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"bake", source_path(source), "-o", baked});
    const Outcome outcome = run_rigbake(flags);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    return run_rigbake({"inspect", baked, "--json"}).json();
}

// The box of the vertices at the clip's ends and at random times in it.
Box sampled_vertex_box(const std::string& baked, const Value& clip, const std::string& level, int time_count) {
    Random random(1);
    std::string times = "--times=0,1000";
    for (int i = 0; i < time_count; ++i) times += "," + std::to_string(random.uniform(0, clip["duration"].number()));
    const Value sampled =
        run_rigbake({"sample", baked, "--clip", clip["name"].text(), times, "--vertices", "--level", level, "--json"})
            .json();
    Box box;
    for (const Value& pose : sampled["vertices"].items()) {
        for (const Value& vertex : pose.items()) box.add(json_point(vertex));
    }
    return box;
}

TEST(MeshCommands, BoundsHoldEveryVertexAtEveryTimeAndLittleMore) {
    const Scratch scratch;
    const std::string baked = scratch / "a.rbk";
    for (const std::string name :
         {"cases/big_rotation_steps", "cases/cubic_spline", "cases/step_tracks", "cases/sparse_morphs",
          "cases/keys_off_grid", "cases/mirrored_and_stretched", "cases/saved_in_pose_with_prop", "mesh/tail"}) {
        const Value info = bake_and_inspect_meshes("tests/data/" + name + ".gltf", baked, {"--levels", "20cm"});
        ASSERT_EQ(info["bounds"].items().size(), 2u) << name;
        const Box bounds{json_point(info["bounds"][1]["low"]), json_point(info["bounds"][1]["high"])};
        for (const std::string level : {"0", "1"}) {
            const Box found = sampled_vertex_box(baked, info["clips"][size_t{0}], level, 150);
            ASSERT_FALSE(found.empty());
            EXPECT_EQ(min(found.low, bounds.low), bounds.low) << name;
            EXPECT_EQ(max(found.high, bounds.high), bounds.high) << name;
            if (level == "1") continue;
            EXPECT_LT(length(bounds.size()), 1.35 * length(found.size())) << name;
        }
    }
}

TEST(MeshCommands, ABakedFileIsCheckedForIntersectionsLikeItsSource) {
    const Scratch scratch;
    const std::string baked = scratch / "a.rbk";
    bake_and_inspect_meshes("samples/character.glb", baked);
    EXPECT_EQ(run_rigbake({"validate", baked}).err, "");
    for (const std::string& file : {source_path("samples/character.glb"), baked}) {
        EXPECT_TRUE(mentions(run_rigbake({"validate", file, "--check-intersections"}).err,
                             {"self_intersection", "clip 'run'", "shin_", "thigh_"}));
    }
}

TEST(MeshCommands, InspectDescribesWhatWasBaked) {
    const Scratch scratch;
    const Value info =
        bake_and_inspect_meshes("tests/data/mesh/tail.gltf", scratch / "a.rbk",
                                {"--palette-size", "12", "--levels", "1mm,5cm", "--max-influences", "3"});
    const auto is_tail = [](const Value& mesh) { return mesh["name"].text() == "Tail"; };
    const auto tail = std::find_if(info["meshes"].items().begin(), info["meshes"].items().end(), is_tail);
    ASSERT_NE(tail, info["meshes"].items().end());
    EXPECT_EQ((*tail)["primitives"].number(), 120);
    EXPECT_EQ((*tail)["draws"].number(), 2);
    EXPECT_EQ((*tail)["influences"].number(), 3);
    EXPECT_EQ((*tail)["limited_vertices"].number(), 16);
    EXPECT_EQ((*tail)["material"].text(), "Fur");
    EXPECT_EQ((*tail)["morphs"], Value::array({"bulge"}));
    EXPECT_EQ((*tail)["attributes"]["colour"].text(), "unorm8");
    EXPECT_EQ(info["images"][size_t{0}]["mime_type"].text(), "image/png");
    EXPECT_LT(info["levels"][2]["triangles"].number(), 120);
    EXPECT_TRUE(
        mentions(run_rigbake({"inspect", scratch / "a.rbk"}).out, {"Aerial", "Levels of detail", "RMS", "brown"}));
}

TEST(MeshCommands, NoMeshesLeavesOutAllThatBelongsToThem) {
    const Scratch scratch;
    const Value info = bake_and_inspect_meshes("tests/data/mesh/tail.gltf", scratch / "a.rbk", {"--no-meshes"});
    for (const char* list : {"meshes", "levels", "bounds", "materials", "images"})
        EXPECT_EQ(info[list], Value::array()) << list;
}

TEST(MeshCommands, SampleSkinsByEitherMethod) {
    const Scratch scratch;
    bake_and_inspect_meshes("tests/data/mesh/tail.gltf", scratch / "a.rbk");
    const auto sample = [&](const char* method) {
        return run_rigbake({"sample", scratch / "a.rbk", "--clip", "curl", "--times=0,1", "--vertices", "--skinning",
                            method, "--json"})
            .json()["vertices"];
    };
    const Value linear = sample("linear"), dual = sample("dual");
    ASSERT_EQ(linear[1].items().size(), 67u);
    double apart[2] = {};
    for (size_t time = 0; time < 2; ++time) {
        for (size_t i = 0; i < 67; ++i)
            apart[time] = std::max(apart[time], distance(json_point(linear[time][i]), json_point(dual[time][i])));
    }
    EXPECT_LT(apart[0], 1e-5);
    EXPECT_GT(apart[1], 0.005);
}

}  // namespace
}  // namespace rigbake::test
