// The manual is true: its commands run, its generated parts are current and its links lead somewhere.
#include <filesystem>

#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> manual_pages() {
    std::vector<std::string> pages{"README.md"};
    for (const auto& entry : fs::recursive_directory_iterator(source_path("docs"))) {
        if (entry.path().extension() == ".md")
            pages.push_back(entry.path().lexically_relative(source_path("")).string());
    }
    std::sort(pages.begin(), pages.end());
    return pages;
}

std::vector<std::string> parts_between(const std::string& text, const std::string& open, const std::string& close) {
    std::vector<std::string> parts;
    for (size_t at = 0; (at = text.find(open, at)) != std::string::npos;) {
        at += open.size();
        parts.push_back(text.substr(at, text.find(close, at) - at));
    }
    return parts;
}

class ManualPage : public testing::TestWithParam<std::string> {};

TEST_P(ManualPage, HasCommandsThatRunAndLinksThatLeadSomewhere) {
    const fs::path page = source_path(GetParam());
    const std::string text = read_text(page.string());
    for (const std::string& link : parts_between(text, "](", ")")) {
        if (link.starts_with("http") || link.starts_with('#')) continue;
        EXPECT_TRUE(fs::exists(page.parent_path() / link.substr(0, link.find('#')))) << link;
    }
    std::string script;
    for (const std::string& block : parts_between(text, "\n```sh\n", "\n```")) script += block + '\n';
    if (script.empty()) return;
    const Scratch folder;
    fs::copy(source_path("samples"), folder / "samples", fs::copy_options::recursive);
    const Outcome ran = run_program({"bash", "-exc", "PATH=$0:$PATH\n" + script, build_path("")}, folder.path());
    EXPECT_EQ(ran.exit_code, 0) << ran.err;
}

std::string page_test_name(const testing::TestParamInfo<std::string>& page) {
    std::string name = page.param;
    std::replace_if(
        name.begin(), name.end(), [](char letter) { return !std::isalnum(letter); }, '_');
    return name;
}

INSTANTIATE_TEST_SUITE_P(Manual, ManualPage, testing::ValuesIn(manual_pages()), page_test_name);

TEST(Manual, GeneratedFilesAreCurrent) {
    for (const auto& [what, file] : {std::pair{"markdown", "docs/commands.md"},
                                     {"recipe-schema", "docs/recipe.schema.json"},
                                     {"manifest-schema", "docs/manifest.schema.json"}}) {
        EXPECT_TRUE(run_rigbake({"generate", what}).out == read_text(source_path(file))) << file << ": run `make docs`";
    }
}

// The exit code of an independent validator.
int judged_by_schema(const std::string& schema, const std::string& document) {
    return run_program({"/usr/bin/python3", "-m", "jsonschema", "-i", document, source_path("docs/" + schema)})
        .exit_code;
}

TEST(Manual, SchemasAgreeWithTheTool) {
    if (run_program({"sh", "-c", "/usr/bin/python3 -c 'import jsonschema'"}).exit_code != 0) GTEST_SKIP();
    EXPECT_EQ(judged_by_schema("manifest.schema.json", source_path("samples/rigbake.json")), 0);
    EXPECT_EQ(judged_by_schema("recipe.schema.json", source_path("samples/character.json")), 0);
    EXPECT_EQ(judged_by_schema("recipe.schema.json", source_path("samples/platformer.json")), 0);

    const Scratch folder;
    folder.write("a.gltf", read_text(source_path("tests/data/cases/clean.gltf")));
    for (const auto& [keys, valid] : {std::pair{R"("per_clip": {"wave": {"tolerance": "1mm"}})", true},
                                      {R"("per_clip": {"wave": {"scale": 1}})", false},
                                      {R"("tolerance": "fine")", false},
                                      {R"("up": "x")", false}}) {
        const std::string recipe =
            folder.write("r.json", std::string(R"({"inputs": [{"file": "a.gltf"}], )") + keys + "}");
        EXPECT_EQ(judged_by_schema("recipe.schema.json", recipe) == 0, valid) << keys;
        EXPECT_EQ(run_rigbake({"bake", recipe, "-o", folder / "r.rbk"}).exit_code == 0, valid) << keys;
    }
}

TEST(Manual, BashCompletesCommandsFlagsAndChoices) {
    const auto completed = [](const std::string& words, int index) {
        return run_program({"bash", "-c",
                            run_rigbake({"generate", "bash"}).out + "COMP_WORDS=(" + words +
                                "); COMP_CWORD=" + std::to_string(index) + "; _rigbake; echo \"${COMPREPLY[*]}\""})
            .out;
    };
    EXPECT_EQ(completed("rigbake b", 1), "bake build\n");
    EXPECT_EQ(completed("rigbake bake --dep", 2), "--depfile\n");
    EXPECT_EQ(completed("rigbake bake --up ''", 3), "y z\n");
}

}  // namespace
}  // namespace rigbake::test
