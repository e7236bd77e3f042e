// Keeps the catalogue of codes and the manual in step.
#include <set>

#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

TEST(Codes, TheManualPageIsCurrent) {
    EXPECT_TRUE(run_rigbake({"validate", "--list-codes"}).out == read_text(source_path("docs/diagnostics.md")))
        << "run: build/rigbake validate --list-codes > docs/diagnostics.md";
}

TEST(Codes, EachIsDistinctAndExplained) {
    std::set<std::string_view> names;
    for (const Code& code : all_codes()) {
        EXPECT_TRUE(names.insert(code.name).second) << code.name;
        EXPECT_EQ(code.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_"), std::string::npos) << code.name;
        EXPECT_TRUE(code.meaning.ends_with('.')) << code.name;
    }
    EXPECT_EQ(run_rigbake({"validate", "--list-codes", "--json"}).json()["codes"].items().size(), names.size());
}

TEST(Codes, QuietHidesNotesButNotErrors) {
    const Scratch folder;
    const std::string late = source_path("tests/data/cases/starts_late.gltf");
    const std::string blocked = folder.write("file", "") + "/a.rbk";
    EXPECT_TRUE(mentions(run_rigbake({"bake", late, "-o", blocked}).err, {"[starts_late]", "[cannot_write]"}));
    const Outcome hushed = run_rigbake({"bake", late, "-o", blocked, "--quiet"});
    EXPECT_TRUE(mentions(hushed.err, {"[cannot_write]"}));
    EXPECT_FALSE(mentions(hushed.err, {"note:"}));
}

}  // namespace
}  // namespace rigbake::test
