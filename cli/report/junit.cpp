#include "cli/report/junit.h"

#include <pugixml.hpp>
#include <sstream>

#include "cli/report/text.h"

namespace rigbake {
namespace {

/// XML cannot hold control characters, U+FFFE or U+FFFF, even as references.
std::string xml_safe(std::string_view text) {
    std::string safe = terminal_safe(text);
    for (const char* forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
        for (size_t at = 0; (at = safe.find(forbidden, at)) != std::string::npos;) safe.replace(at, 3, "\xEF\xBF\xBD");
    }
    return safe;
}

/// Many readers show only a case's first failure, so all of its errors go into one.
void add_test_case(pugi::xml_node suite, const Findings& asset, const std::string& suite_name) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = suite_name.c_str();
    test.append_attribute("name") = xml_safe(asset.name).c_str();
    std::string errors, others;
    pugi::xml_node failure;
    for (const Diagnostic& entry : asset.diagnostics.all()) {
        const bool is_error = entry.severity == Severity::kError;
        (is_error ? errors : others) += xml_safe(format_diagnostic(entry)) + "\n";
        if (!is_error || failure) continue;
        failure = test.append_child("failure");
        failure.append_attribute("type") = std::string(entry.code.name).c_str();
        failure.append_attribute("message") = xml_safe(placed_message(entry)).c_str();
    }
    if (failure) failure.text() = errors.c_str();
    if (!others.empty()) test.append_child("system-out").text() = others.c_str();
}

}  // namespace

std::string print_junit(std::span<const Findings> assets, const std::string& command) {
    const std::string name = xml_safe("rigbake " + command);
    size_t failures = 0;
    for (const Findings& asset : assets) failures += asset.diagnostics.failed();

    pugi::xml_document document;
    pugi::xml_node suites = document.append_child("testsuites");
    const pugi::xml_node suite = suites.append_child("testsuite");
    for (pugi::xml_node node : {suites, suite}) {
        node.append_attribute("name") = name.c_str();
        node.append_attribute("tests") = assets.size();
        node.append_attribute("failures") = failures;
        node.append_attribute("errors") = 0;
    }
    for (const Findings& asset : assets) add_test_case(suite, asset, name);
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

}  // namespace rigbake
