#include "tests/cli/batch/project.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

TEST(BuildParts, PartsAndPropsAreFoundBesideTheRecipeAndWatched) {
    const Project project(R"({"assets": [{"inputs": "art/hero.json", "output": "hero.rbk"}]})");
    const std::string model = read_text(source_path("tests/data/cases/clean.gltf"));
    for (const char* name : {"art/body.gltf", "art/coat.gltf", "art/pet.gltf"}) project.write(name, model);
    project.write("art/hero.json", R"({"inputs": "body.gltf", "parts": ["coat.gltf"], "clips": false,
        "sockets": {"perch": {"parent": "Hand", "file": {"file": "pet.gltf", "scale": 0.1}}}})");
    const auto only = [&](const char* field) { return project.built({}, field).begin()->second; };
    EXPECT_EQ(only("status"), "baked");
    project.write("art/coat.gltf", model + " ");
    EXPECT_EQ(only("reason"), "'art/coat.gltf' changed");
    project.write("art/pet.gltf", model + " ");
    EXPECT_EQ(only("reason"), "'art/pet.gltf' changed");
    project.write("art/pet.gltf", model);
    EXPECT_EQ(only("status"), "cached");

    const Outcome baked =
        run_rigbake({"bake", "art/hero.json", "-o", "a.rbk", "--depfile", "a.d", "--json"}, project.path());
    EXPECT_EQ(baked.json()["meshes"].items().size(), 3u);
    EXPECT_TRUE(mentions(read_text(project / "a.d"), {"art/coat.gltf", "art/pet.gltf"}));
}

}  // namespace
}  // namespace rigbake::test
