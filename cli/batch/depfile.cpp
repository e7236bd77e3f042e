#include "cli/batch/depfile.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/build.h"
#include "formats/base/codes/run.h"

namespace rigbake {
namespace {

/// Ninja 1.11 ends a name at each of these, and has no escape for them.
constexpr const char* kLostOnNinja = "'\"`&;|<>^*?";

bool holds_any(const std::string& path, const char* letters) {
    return path.find_first_of(letters) != std::string::npos;
}

std::string escaped_for_make(const std::string& path, bool is_target) {
    std::string text;
    size_t backslashes = 0;
    for (const char letter : path) {
        // Backslashes are literal, unless they come before a character that needs one. Make unquotes ';' twice.
        if (letter == ' ' || letter == '#' || letter == ':' || (letter == '|' && !is_target))
            text.append(backslashes + 1, '\\');
        if (letter == ';') text.append(3 * backslashes + 3, '\\');
        if (letter == '$') text += '$';
        text += letter;
        backslashes = letter == '\\' ? backslashes + 1 : 0;
    }
    return text;
}

// So that Make goes on when a file is deleted. With '=' or '|' there is no such rule that Ninja also accepts. With '%'
// it is a pattern rule, which counts only if it has a recipe, however empty.
std::string rule_for_deleted(const std::string& input) {
    if (holds_any(input, "=|")) return "";
    return escaped_for_make(input, true) + (holds_any(input, "%") ? ":\n\t\n" : ":\n");
}

void warn_if_misread(const std::string& path, bool is_target, Diagnostics& diagnostics) {
    const auto warn = [&](char letter, const char* effect) {
        diagnostics.warn(codes::kDepfileName, {path},
                         fmt::format("a depfile cannot hold the {} in this name, so {}; rename it", letter, effect));
    };
    if (const size_t at = path.find_first_of(kLostOnNinja); at != std::string::npos)
        warn(path[at], "Ninja 1.11 will bake the asset in every build");
    if (const size_t at = path.find_first_of("=%"); is_target && at != std::string::npos)
        warn(path[at], "Make will not see the asset's inputs change");
    if (path.ends_with('\\') || (path.ends_with(')') && holds_any(path, "(")))
        warn(path.back(), "Make will look for another file");
}

// One rule, and then only rules without prerequisites.
bool is_depfile(std::string_view text, const std::string& /*path*/) {
    const std::string_view rule = text.substr(0, text.find('\n'));
    if (!(rule.find(": ") != std::string_view::npos || rule.ends_with(':')) ||
        rule.find('\0') != std::string_view::npos)
        return false;
    text.remove_prefix(std::min(rule.size() + 1, text.size()));
    for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
        if (const std::string_view line = text.substr(0, end); !line.empty() && line != "\t" && !line.ends_with(':'))
            return false;
    }
    return true;
}

}  // namespace

const OutputKind kDepfileOutput{"a depfile", "", is_depfile};

std::optional<std::string> depfile_text(const std::string& depfile, const std::string& output,
                                        std::span<const std::string> inputs, Diagnostics& diagnostics) {
    // Make takes "out: a=1.bin" for a variable, but not once another word leads. "$^" is a word that stands for nothing
    // here, and that Ninja skips.
    std::vector<std::string> ordered(inputs.begin(), inputs.end());
    std::stable_partition(ordered.begin(), ordered.end(),
                          [](const std::string& input) { return !holds_any(input, "="); });
    std::string rule = escaped_for_make(output, true) + ":", other_rules;
    if (!ordered.empty() && holds_any(ordered[0], "=")) rule += " $^";
    warn_if_misread(output, true, diagnostics);
    for (const std::string& input : ordered) {
        rule += " " + escaped_for_make(input, false);
        other_rules += rule_for_deleted(input);
        warn_if_misread(input, false, diagnostics);
    }
    if (!holds_any(rule, "\r\n\t")) return rule + "\n" + other_rules;
    diagnostics.error(codes::kCannotWrite, {depfile},
                      "a depfile cannot name a file with a line break or a tab in its path; rename the file");
    return std::nullopt;
}

}  // namespace rigbake
