#include <fmt/format.h>

#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

Vec3 path_point_of(const Value& list) { return {list.items().at(0).number(), list[1].number(), list[2].number()}; }

Value path_truth(const std::string& name) {
    return json_of(read_text(source_path("tests/data/paths/" + name + ".truth.json")));
}

TEST(PathCommands, PositionsMatchQuadrature) {
    for (const std::string name : {"race_track", "far_from_origin", "cusp", "degree20", "tiny"}) {
        const Value truth = path_truth(name);
        const double length = truth["length"].number();
        std::string distances;
        for (const Value& share : truth["fractions"].items()) distances += fmt::format(",{}", share.number() * length);
        const Value found = run_rigbake({"sample", source_path("tests/data/paths/" + name + ".json"), "--path", name,
                                         "--distances", distances.substr(1), "--json"})
                                .json();
        ASSERT_EQ(found["positions"].items().size(), 33u);
        for (size_t i = 0; i < 33; ++i) {
            EXPECT_TRUE(near(path_point_of(found["positions"][i]), path_point_of(truth["positions"][i]),
                             1e-4 * std::min(length, 1.0)))
                << name;
        }
    }
}

TEST(PathCommands, DrawingsHaveTheirTrueLengthsInTheirOwnUnit) {
    const Scratch scratch;
    for (const auto& [name, unit] : {std::pair<std::string, double>{"inkscape_mm", 0.001},
                                     {"minified_arcs", 0.00025},
                                     {"illustrator_compact", 0.0254 / 96}}) {
        const Outcome baked =
            run_rigbake({"bake", source_path("tests/data/paths/" + name + ".svg"), "-o", scratch / "a.rbk"});
        EXPECT_EQ(baked.err, "");
        const Value found = run_rigbake({"inspect", scratch / "a.rbk", "--json"}).json(), truth = path_truth(name);
        for (const Value& expected : truth["paths"].items()) {
            double length = 0;
            for (const Value& path : found["paths"].items()) {
                const std::string& id = path["name"].text();
                if (id.substr(0, id.find('#')) == expected["name"].text()) length += path["length"].number();
            }
            EXPECT_NEAR(length / unit / expected["length"].number(), 1, 1e-7) << expected["name"].text();
        }
    }
}

TEST(PathCommands, SampleAnswersEachKindOfQuery) {
    const Scratch scratch;
    const std::string file =
        scratch.write("a.json", R"({"paths": [{"name": "p", "duration": 2, "segments": [[[0,0,0], [8,0,0]]]}]})");
    const auto sample = [&](std::vector<std::string> flags) {
        flags.insert(flags.begin(), {"sample", file, "--path", "p"});
        return run_rigbake(flags);
    };
    EXPECT_EQ(sample({"--times", "3.5", "--wrap", "ping_pong", "--json"}).json()["distances"].items().at(0).number(),
              2);
    EXPECT_NEAR(sample({"--closest", "3,1,1", "--json"}).json()["distances"].items().at(0).number(), 3, 1e-6);
    EXPECT_EQ(sample({"--spacing", "3m", "--json"}).json()["positions"].items().size(), 4u);
    EXPECT_EQ(sample({"--json"}).json()["rotations"].items().size(), 11u);
    EXPECT_TRUE(mentions(sample({"--parameters", "0.25", "--csv"}).out,
                         {"distance,parameter,x,y,z,tangent_x", "2.000000,0.250000,2.000000,0.000000"}));
    EXPECT_EQ(sample({"--count", "3", "--distances", "1"}).exit_code, 2);
    EXPECT_EQ(sample({"--spacing", "1e-9"}).exit_code, 1);
}

TEST(PathCommands, TheSamplesAreCleanAndBakeBesideACharacter) {
    const Scratch scratch;
    const std::string rail = source_path("samples/camera_rail.json"), patrol = source_path("samples/patrol.json");
    ASSERT_EQ(run_rigbake({"bake", source_path("samples/character.glb"), rail, patrol, "--no-clips", "--no-meshes",
                           "-o", scratch / "a.rbk"})
                  .exit_code,
              0);
    const Value found = run_rigbake({"inspect", scratch / "a.rbk", "--json"}).json();
    EXPECT_FALSE(found["joints"].items().empty());
    EXPECT_TRUE(found["paths"][1]["closed"].truth());
    EXPECT_EQ(found["paths"][1]["markers"][1]["name"].text(), "lookout");
    EXPECT_EQ(found["paths"][1]["bounds"]["high"][1].number(), 0);
}

}  // namespace
}  // namespace rigbake::test
