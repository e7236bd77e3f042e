#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

Outcome check_layers(const std::string& root) {
    return run_program({"cmake", "-DROOT=" + root, "-P", source_path("tests/layering.cmake")});
}

TEST(Layering, EveryIncludeFollowsTheDependencyRule) {
    const Outcome checked = check_layers(source_path(""));
    EXPECT_EQ(checked.exit_code, 0) << checked.err;
}

TEST(Layering, AnIncludeAgainstTheRuleIsCaught) {
    const Scratch tree;
    tree.write("bake/a.cpp", "#include \"formats/fbx/read.h\"\n#include <thread>\n#include \"formats/base/math.h\"\n");
    tree.write("formats/bvh/b.cpp", "#include \"formats/gltf/read.h\"\n");
    tree.write("formats/runtime/c.cpp", "#include <vector>\n");
    const Outcome checked = check_layers(tree.path());
    EXPECT_NE(checked.exit_code, 0);
    EXPECT_TRUE(mentions(checked.err, {"formats/fbx/read.h", "thread", "formats/gltf/read.h", "vector"}));
    EXPECT_FALSE(mentions(checked.err, {"math.h"}));
}

}  // namespace
}  // namespace rigbake::test
