#include "formats/json/paths.h"

#include "formats/base/codes/input.h"
#include "formats/base/codes/path.h"
#include "formats/json/document.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/random.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

Diagnostics path_faults(const std::string& members) {
    Diagnostics diagnostics;
    const auto source = read_paths(json_of(R"({"paths": [{"name": "p", )" + members + "}]}"), "a.json", diagnostics);
    EXPECT_NE(source.has_value(), diagnostics.failed());
    return diagnostics;
}

std::string segment_of_degree(size_t degree) {
    std::string points = "[0, 0]";
    for (size_t i = 0; i < degree; ++i) points += ", [1, 2]";
    return R"("segments": [[)" + points + "]]";
}

TEST(JsonPaths, AreToldFromRecipes) {
    EXPECT_TRUE(is_paths_document(json_of(R"({"paths": []})")));
    EXPECT_FALSE(is_paths_document(json_of(R"({"inputs": [], "paths": []})")));
    EXPECT_FALSE(is_paths_document(json_of("[]")));
}

TEST(JsonPaths, KeepTheirPointsLinesAndStyle) {
    Diagnostics diagnostics;
    const auto source =
        read_paths(json_of("{\"paths\": [{\"easing\": [0.1, -1, 0.9, 2], \"segments\": [\n[[1, 2], [3, 4]]]}]}"),
                   "a.json", diagnostics);
    const SourcePath& path = source.value().paths.at(0);
    EXPECT_EQ(path.name, "path_0");
    EXPECT_EQ(path.space, PathSpace::kDrawingYUp);
    EXPECT_EQ(path.segments[0].points[1], (Vec3{3, 4, 0}));
    EXPECT_EQ(path.segments[0].line, 2u);
    EXPECT_EQ(path.style.easing, (std::array{0.1, -1.0, 0.9, 2.0}));
    EXPECT_TRUE(quiet(path_faults(segment_of_degree(32))));
}

TEST(JsonPaths, FaultsNameThePathAndSegment) {
    for (const std::string number : {"null", "\"NaN\"", "1e300"}) {
        EXPECT_TRUE(raised(path_faults(R"("segments": [[[0,0], [1,1]], [[1,1], [2, )" + number + "]]]"),
                           codes::kNotFinite, {"path 'p', segment 1", "y of point 1"}));
    }
    EXPECT_TRUE(raised(path_faults(segment_of_degree(33)), codes::kOverLimit, {"segment 0", "32"}));
    EXPECT_TRUE(raised(path_faults(segment_of_degree(0)), codes::kEmptyPath, {"segment 0"}));
    EXPECT_TRUE(raised(path_faults(R"("segments": [])"), codes::kEmptyPath, {"path 'p'"}));
    EXPECT_TRUE(raised(path_faults(R"("waypoints": [[0, 0]])"), codes::kEmptyPath));
    EXPECT_TRUE(raised(path_faults(R"("waypoints": [[0, 0], [1, 1, 1]])"), codes::kBadValue, {"point 1"}));
    EXPECT_TRUE(raised(path_faults(R"("segments": [[0, 0], [1, 1]])"), codes::kBadValue, {"segment 0"}));
    EXPECT_TRUE(raised(path_faults(segment_of_degree(1) + R"(, "waypoints": [])"), codes::kBadValue, {"both"}));
    EXPECT_TRUE(
        raised(path_faults(segment_of_degree(1) + R"(, "easing": [2, 0, 1, 1])"), codes::kBadValue, {"easing"}));
    EXPECT_TRUE(raised(path_faults(segment_of_degree(1) + R"(, "close": true)"), codes::kUnknownKey, {"'closed'"}));
}

TEST(JsonPaths, DamageGivesPathsOrAnError) {
    Random random(2);
    const Bytes whole = read_file(source_path("samples/camera_rail.json"));
    int read = 0;
    for (int i = 0; i < 3000; ++i) {
        Diagnostics diagnostics;
        const auto document = parse_json(random.damaged(whole), "a.json", diagnostics);
        const bool ok = document && read_paths(*document, "a.json", diagnostics);
        ASSERT_NE(ok, diagnostics.failed());
        read += ok;
    }
    EXPECT_GT(read, 0);
}

}  // namespace
}  // namespace rigbake::test
