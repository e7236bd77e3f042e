#include "cli/report/findings.h"

#include <pugixml.hpp>
#include <set>

#include "formats/base/codes/input.h"
#include "formats/base/codes/lint.h"
#include "tests/support/expect.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

/// A failed asset whose names are awkward in every format, one with a warning, and a clean one.
std::string awkward_report(FindingsFormat format) {
    std::vector<Findings> assets{{"./a b,c:50%.bvh"}, {"/art/<b>&.glb"}, {"clean.glb"}};
    assets[0].diagnostics.error(codes::kTruncated, {assets[0].name, "joint ']]>\x01\xFF'", 7}, "100%\n::error::cut");
    assets[0].diagnostics.note(codes::kPop, {}, "no file");
    assets[1].diagnostics.warn(codes::kPop, {assets[1].name, "first"}, "it pops");
    assets[1].diagnostics.warn(codes::kPop, {assets[1].name, "second"}, "it pops");
    return print_findings(assets, format, "validate");
}

TEST(Findings, TextNamesTheFailuresAndTotals) {
    EXPECT_EQ(awkward_report(FindingsFormat::kText),
              "failed: ./a b,c:50%.bvh (1 error, 0 warnings)\n2 of 3 passed: 1 error, 1 warning\n");
}

TEST(Findings, JsonListsThemByAssetAndAllTogether) {
    const Value report = json_of(awkward_report(FindingsFormat::kJson));
    EXPECT_EQ(report["diagnostics"].items().size(), 3u);
    EXPECT_EQ(report["assets"][size_t{0}]["passed"], Value(false));
    EXPECT_EQ(report["assets"][1]["passed"], Value(true));
    EXPECT_EQ(report["assets"][1]["diagnostics"][size_t{0}]["count"].number(), 2);
}

TEST(Findings, SarifHasARuleForEachCodeAndAUriForEachFile) {
    const Value log = json_of(awkward_report(FindingsFormat::kSarif));
    EXPECT_EQ(log["version"].text(), "2.1.0");
    const Value& run = log["runs"][size_t{0}];
    const Value& rules = run["tool"]["driver"]["rules"];
    EXPECT_EQ(rules.items().size(), 2u);
    std::string summary;
    for (const Value& result : run["results"].items()) {
        EXPECT_EQ(rules[static_cast<size_t>(result["ruleIndex"].number())]["id"], result["ruleId"]);
        const Value& place = result["locations"][size_t{0}]["physicalLocation"];
        summary += result["level"].text() + " " + place["artifactLocation"]["uri"].text() + " " +
                   std::to_string(static_cast<int>(place["region"]["startLine"].number())) + "\n";
    }
    EXPECT_EQ(summary,
              "error a%20b%2Cc%3A50%25.bvh 7\nnote a%20b%2Cc%3A50%25.bvh 1\nwarning file:///art/%3Cb%3E%26.glb 1\n");
    EXPECT_TRUE(mentions(run["results"][size_t{0}]["message"]["text"].text(), {"']]>"}));
}

Value sarif_results(const std::vector<Diagnostic>& entries) {
    Findings asset{"a.glb"};
    for (const Diagnostic& entry : entries) asset.diagnostics.add(entry);
    return json_of(print_findings({&asset, 1}, FindingsFormat::kSarif, "validate"))["runs"][size_t{0}]["results"];
}

TEST(Findings, SarifMessagesHoldNoPlaceholderAndNoLink) {
    const Value results = sarif_results({{Severity::kError, codes::kPop, {"a.glb"}, "'{0}' at a[1] and [b](2)"}});
    EXPECT_EQ(results[size_t{0}]["message"]["text"].text(), "'{{0}}' at a[1] and [b\\](2)");
}

TEST(Findings, ASarifFingerprintOutlivesOtherFindingsAndNewFigures) {
    const auto pop = [](const char* place, uint32_t line, const char* message) {
        return Diagnostic{Severity::kWarning, codes::kPop, {"a.glb", place, line}, message};
    };
    const Value before = sarif_results({pop("walk", 1, "'arm' jumps 3 mm"), pop("walk", 2, "'leg' jumps 4 mm"),
                                        pop("run", 3, "'leg' jumps 5 mm"), pop("run", 4, "'leg' jumps 6 mm")});
    std::set<std::string> prints;
    for (const Value& result : before.items())
        prints.insert(result["partialFingerprints"]["primaryLocationLineHash"].text());
    EXPECT_EQ(prints.size(), 4u);
    EXPECT_EQ(sarif_results({pop("walk", 9, "'leg' jumps 1.2 m")})[size_t{0}]["partialFingerprints"],
              before[1]["partialFingerprints"]);
}

TEST(Findings, JunitHasACaseForEachAsset) {
    const std::string text = awkward_report(FindingsFormat::kJunit);
    EXPECT_EQ(text.find_first_of("\x01\xFF"), std::string::npos);
    EXPECT_EQ(text.find("&#0"), std::string::npos);
    pugi::xml_document document;
    ASSERT_TRUE(document.load_string(text.c_str())) << text;
    const pugi::xml_node suite = document.child("testsuites").child("testsuite");
    EXPECT_EQ(suite.attribute("tests").as_int(), 3);
    EXPECT_EQ(suite.attribute("failures").as_int(), 1);
    EXPECT_STREQ(suite.first_child().child("failure").attribute("type").value(), "truncated");
    const pugi::xml_node warned = suite.find_child_by_attribute("name", "/art/<b>&.glb");
    EXPECT_FALSE(warned.child("failure"));
    EXPECT_TRUE(mentions(warned.child_value("system-out"), {"it pops", "[pop]"}));
    EXPECT_FALSE(suite.last_child().first_child());
}

TEST(Findings, NamesCannotBreakOutOfAGithubAnnotation) {
    EXPECT_TRUE(mentions(
        awkward_report(FindingsFormat::kGithub),
        {"::error file=a b%2Cc%3A50%25.bvh,line=7,title=truncated::joint ']]>\\x01ÿ': 100%25\\x0a::error::cut\n",
         "\n::notice file=a b%2Cc%3A50%25.bvh,title=pop::no file\n",
         "\n::warning file=/art/<b>&.glb,title=pop::first: it pops (and 1 more like it)\n"}));
}

}  // namespace
}  // namespace rigbake::test
