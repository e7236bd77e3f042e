// The command and its refusals. The page itself is tested in a browser, by run.py.
#include <filesystem>

#include "cli/preview/page.h"
#include "formats/base/codes/preview.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

constexpr std::string_view kOneBall =
    R"({"physics": {"bodies": {"ball": {"shape": "sphere", "radius": 1, "mass": 1}}}})";

TEST(Preview, DataCannotEndItsElementOrBeTakenForAMark) {
    const PageParts parts{.html = "{{style}}|{{data}}|{{script}}.", .style = "S", .script = "J", .runtime = "foo"};
    Diagnostics found;
    const std::string page =
        assemble_page(parts, Value::object({{"title", "</script><!--{{script}}"}}), found).value_or("");
    ASSERT_TRUE(page.starts_with("S|") && page.ends_with("|J.")) << page;
    EXPECT_EQ(page.find('<'), std::string::npos);
    EXPECT_EQ(json_of(page.substr(2, page.size() - 5))["title"].text(), "</script><!--{{script}}");
}

TEST(Preview, ABuildWithoutWebAssemblySaysWhatToInstall) {
    PageParts parts = embedded_page_parts();
    parts.runtime = {};
    Diagnostics found;
    EXPECT_FALSE(assemble_page(parts, Value::object(), found));
    EXPECT_TRUE(raised(found, codes::kNoPreview, {"clang", "lld"}));
}

TEST(Preview, WritesTheSamePageWhateverTheThreadsOrFolder) {
    const Scratch one, other;
    for (const auto& [folder, jobs] : {std::pair{&one, "1"}, {&other, "3"}}) {
        const std::string input = folder->write("a.gltf", read_text(source_path("tests/data/cases/clean.gltf")));
        const Outcome ran = run_rigbake({"preview", input, "-o", *folder / "a.html", "--jobs", jobs, "--json"});
        ASSERT_EQ(ran.exit_code, 0) << ran.err;
        EXPECT_EQ(ran.json()["bytes"].number(), static_cast<double>(read_file(*folder / "a.html").size()));
    }
    EXPECT_TRUE(read_file(one / "a.html") == read_file(other / "a.html"));
}

TEST(Preview, RefusesAMisuseAndNamesTheCure) {
    const Scratch folder;
    folder.write("ball.json", kOneBall);
    folder.write("run.html", "{}");
    ASSERT_EQ(run_rigbake({"bake", "ball.json", "-o", "ball.rbk"}, folder.path()).exit_code, 0);
    const std::pair<std::vector<std::string>, std::string_view> misuses[] = {
        {{"preview", "ball.json"}, "add -o FILE.html"},
        {{"preview", "ball.json", "-o", "ball.rbk"}, "'ball.html'"},
        {{"preview", "ball.json", "--replay", "run.html", "-o", "run.html"}, "also an input"},
        {{"preview", "ball.rbk", "--tolerance", "1mm", "-o", "a.html"}, "give settings with its source"}};
    for (const auto& [arguments, cure] : misuses) {
        const Outcome ran = run_rigbake(arguments, folder.path());
        EXPECT_EQ(ran.exit_code, 2) << cure;
        EXPECT_TRUE(mentions(ran.err, {cure}));
    }
    EXPECT_EQ(read_text(folder / "run.html"), "{}");
}

TEST(Preview, RefusesARecordingThatDoesNotFitAndWritesNothing) {
    const Scratch folder;
    folder.write("ball.json", kOneBall);
    const auto replay = [&](const std::string& input, const std::string& recording) {
        folder.write("run.json", recording);
        return run_rigbake({"preview", input, "--replay", "run.json", "-o", "a.html"}, folder.path());
    };
    const std::string timed = R"({"step": 0.02, "frames": [[0, 0, 0, 0, 0, 0, 1]], )";
    const std::string whole = timed + R"("bodies": ["ball"])";
    const std::pair<std::string, std::string_view> faults[] = {
        {"[]", "expected a time above zero"},
        {R"({"step": 0.02, "frames": []})", "at least one frame"},
        {timed + R"("bodies": []})", "has 0 bodies and the asset 1"},
        {timed + R"("bodies": ["crate"]})", "has 'crate' where the asset has 'ball'"},
        {R"({"step": 1, "bodies": ["ball"], "frames": [[0, 0, 0]]})", "expected 7 numbers, not 3"},
        {R"({"step": 1, "bodies": ["ball"], "frames": [[0, 0, 1e300, 0, 0, 0, 1]]})", "finite"},
        {whole + R"(, "poses": [[], []]})", "expected 1 pose"},
        {whole + R"(, "floor": "low"})", "expected a height"},
        {whole + R"(, "events": [{"time": 0}]})", "events[0]"},
        {whole + R"(, "events": [{"time": 0, "text": "", "broken": "rope"}]})", "no constraint 'rope'"}};
    for (const auto& [recording, words] : faults) {
        const Outcome ran = replay("ball.json", recording);
        EXPECT_EQ(ran.exit_code, 1) << recording;
        EXPECT_TRUE(mentions(ran.err, {"run.json", words, "[bad_replay]"}));
    }
    EXPECT_TRUE(mentions(replay(source_path("samples/patrol.json"), whole + "}").err, {"no physics", "[bad_replay]"}));
    EXPECT_FALSE(std::filesystem::exists(folder / "a.html"));
    EXPECT_EQ(replay("ball.json", whole + "}").exit_code, 0);
}

}  // namespace
}  // namespace rigbake::test
