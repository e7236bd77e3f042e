#include "tests/cli/batch/project.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

TEST(Budgets, TrianglesAndDrawsAreThoseOfTheBaseMesh) {
    const Project project(R"({"assets": [{"inputs": "a.gltf", "max_triangles": 20, "max_draws": 1}]})");
    project.write("a.gltf", read_text(source_path("tests/data/cases/six_influences.gltf")));
    const Value full = run_rigbake({"inspect", project / "a.gltf", "--json"}).json()["levels"][size_t{0}];
    const std::string triangles = std::to_string(static_cast<int>(full["triangles"].number()));
    EXPECT_TRUE(mentions(project.build().err, {triangles + " triangles", "max_triangles", "[over_budget]"}));
    EXPECT_TRUE(succeeded(project.build({"--max-triangles", triangles})));
    EXPECT_TRUE(succeeded(project.build({"--simplify", "20tris"})));
    EXPECT_TRUE(
        mentions(project.build({"--simplify", "20tris", "--max-error", "1mm"}).err, {"ask less of --simplify"}));
    EXPECT_TRUE(mentions(run_rigbake({"validate", project / "baked/a.rbk", "--max-draws", "0"}).err, {"max_draws"}));
}

TEST(Budgets, ATextureIsJudgedAsItIsBaked) {
    const std::string source = source_path("samples/character.glb");
    EXPECT_TRUE(mentions(run_rigbake({"inspect", source, "--no-clips", "--max-texture-size", "4"}).err,
                         {"image 0", "max_texture_size", "[over_budget]"}));
    EXPECT_TRUE(
        succeeded(run_rigbake({"inspect", source, "--no-clips", "--max-texture-size", "4", "--texture-size", "4"})));
}

}  // namespace
}  // namespace rigbake::test
