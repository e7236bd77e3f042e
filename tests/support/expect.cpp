#include "tests/support/expect.h"

#include <fmt/format.h>

#include "tests/support/raised_codes.h"

namespace rigbake::test {

std::string listed(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& each : diagnostics.all()) {
        text += fmt::format("\n{}:{}: {} [{}] {}: {}", each.where.file, each.where.line, severity_name(each.severity),
                            each.code.name, each.where.place, each.message);
    }
    return text;
}

testing::AssertionResult raised(const Diagnostics& diagnostics, Code code,
                                std::initializer_list<std::string_view> words) {
    for (const Diagnostic& each : diagnostics.all()) {
        if (each.code == code && mentions(each.where.place + ": " + each.message, words)) {
            record_raised(code.name);
            return testing::AssertionSuccess() << listed(diagnostics);
        }
    }
    return testing::AssertionFailure() << "no such " << code.name << " among:" << listed(diagnostics);
}

testing::AssertionResult quiet(const Diagnostics& diagnostics) {
    for (const Diagnostic& each : diagnostics.all()) {
        if (each.severity != Severity::kNote) return testing::AssertionFailure() << listed(diagnostics);
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult near(Vec3 found, Vec3 expected, double tolerance) {
    if (distance(found, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << fmt::format("({}, {}, {}) is {} from ({}, {}, {})", found.x, found.y, found.z,
                                                      distance(found, expected), expected.x, expected.y, expected.z);
}

testing::AssertionResult mentions(std::string_view text, std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) {
        if (text.find(word) == std::string_view::npos) {
            return testing::AssertionFailure() << "no '" << word << "' in:\n" << text;
        }
    }
    return testing::AssertionSuccess();
}

}  // namespace rigbake::test
