// Keeps the catalogue of codes, the manual and the tests in step.
#include <cctype>
#include <set>

#include "cli/system/disk.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

std::string text_of_folder(std::string_view relative) {
    Diagnostics found;
    std::string text;
    const std::string folder = source_path(relative);
    for (const std::string& name : list_files(folder, found)) {
        const bool is_code = has_extension(name, ".cpp") || has_extension(name, ".h") || has_extension(name, ".py");
        if (is_code) text += read_text(join_path(folder, name));
    }
    return text;
}

/// "codes::kName" for the code that `definitions` gives this name.
std::string constant_of(const std::string& definitions, std::string_view name) {
    for (size_t at = 0; (at = definitions.find("constexpr Code k", at)) != std::string::npos; ++at) {
        const size_t start = definitions.find('k', at), quote = definitions.find('"', at) + 1;
        if (definitions.compare(quote, definitions.find('"', quote) - quote, name) != 0) continue;
        return "codes::" + definitions.substr(start, definitions.find('{', at) - start);
    }
    return "no definition of " + std::string(name);
}

bool has_whole_word(const std::string& text, const std::string& word) {
    for (size_t at = 0; (at = text.find(word, at)) != std::string::npos; ++at) {
        if (!std::isalnum(static_cast<unsigned char>(text[at + word.size()]))) return true;
    }
    return false;
}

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

TEST(Codes, EachIsNamedByATest) {
    const std::string definitions = text_of_folder("formats/base/codes"), tests = text_of_folder("tests");
    std::string untested;
    for (const Code& code : all_codes()) {
        const std::string name(code.name);
        const bool named = has_whole_word(tests, constant_of(definitions, name)) ||
                           tests.find('"' + name + '"') != std::string::npos ||
                           tests.find('[' + name + ']') != std::string::npos;
        if (!named) untested += " " + name;
    }
    EXPECT_EQ(untested, "");
}

}  // namespace
}  // namespace rigbake::test
