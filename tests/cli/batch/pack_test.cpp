#include "tests/cli/batch/project.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

TEST(Pack, EveryCommandReadsAPackedFileAsItDoesThePlainOne) {
    const Project project(R"({"assets": [{"inputs": "a.gltf", "output": "plain/a.rbk"},
                                         {"inputs": "a.gltf", "output": "packed/a.rbk", "pack": true}]})");
    project.write("a.gltf", read_text(source_path("tests/data/cases/clean.gltf")));
    ASSERT_TRUE(succeeded(project.build({"--ragdoll"})));
    const std::string plain = project / "baked/plain", packed = project / "baked/packed";
    const size_t size = read_file(packed + "/a.rbk").size(), plain_size = read_file(plain + "/a.rbk").size();
    EXPECT_LT(size, plain_size);
    for (const std::vector<std::string>& command : {std::vector<std::string>{"sample", "a.rbk", "--vertices", "--json"},
                                                    {"validate", "a.rbk"},
                                                    {"simulate", "a.rbk", "--duration", "1"},
                                                    {"diff", "a.rbk", "../plain/a.rbk"},
                                                    {"export", "a.rbk", "-o", "a.glb"},
                                                    {"preview", "a.rbk", "-o", "a.html"}}) {
        const std::string expected = run_rigbake(command, plain).out;
        EXPECT_FALSE(expected.empty()) << command[0];
        EXPECT_EQ(run_rigbake(command, packed).out, expected) << command[0];
    }
    EXPECT_TRUE(read_file(packed + "/a.glb") == read_file(plain + "/a.glb"));
    const Value inspected = run_rigbake({"inspect", "a.rbk", "--json"}, packed).json();
    EXPECT_EQ(inspected["bytes"].number(), size);
    EXPECT_EQ(inspected["unpacked_bytes"].number(), plain_size);
    EXPECT_TRUE(succeeded(run_rigbake({"validate", "a.rbk", "--max-bytes", std::to_string(size)}, packed)));

    project.write("cut.rbk", read_text(packed + "/a.rbk").substr(0, size - 9));
    EXPECT_TRUE(mentions(run_rigbake({"inspect", project / "cut.rbk"}).err, {"truncated", "[bad_baked_file]"}));
}

}  // namespace
}  // namespace rigbake::test
