#include "cli/report/sarif.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/system/hash.h"
#include "cli/system/paths.h"
#include "cli/version.h"
#include "formats/json/document.h"

namespace rigbake {
namespace {

/// A relative path stays relative, so that code scanning can match it with a file of the repository.
std::string path_as_uri(std::string_view path) {
    while (path.starts_with("./")) path.remove_prefix(2);
    // "/a" is file:///a, "//server/a" is file://server/a, and "C:/a" is file:///C:/a.
    const size_t root = root_length(path);
    std::string uri = std::array{"", "file://", "file:", "file:///"}[root] + std::string(path.substr(0, root));
    path.remove_prefix(root);
    for (const char c : path) {
        const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                           std::string_view("/-._~").find(c) != std::string_view::npos;
        uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return uri;
}

/// Braces are doubled, as they would mark a placeholder (SARIF 3.11.5). Brackets stand as they are, but for "](",
/// which would make a link of a user's name (3.11.6).
Value sarif_message(std::string_view text) {
    std::string escaped;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '{' || text[i] == '}') escaped += text[i];
        if (text.substr(i, 2) == "](") escaped += '\\';
        escaped += text[i];
    }
    return Value::object({{"text", escaped}});
}

/// What makes a finding the same one in the next run: its asset, code, place and the names in its message. Lines and
/// measured figures move with every edit, so they play no part.
std::string finding_identity(const Diagnostic& entry, const std::string& asset) {
    std::string text = fmt::format("{}\n{}\n{}\n{}\n", path_as_uri(asset), path_as_uri(entry.where.file),
                                   entry.code.name, entry.where.place);
    bool quoted = false;
    for (size_t i = 0; i < entry.message.size(); ++i) {
        if (entry.message[i] == '\'') quoted = !quoted && (i == 0 || entry.message[i - 1] == ' ');
        if (quoted) text += entry.message[i];
    }
    return content_hash(bytes_of(text)).substr(0, 16);
}

Value sarif_location(const Location& where, const std::string& asset) {
    // Code scanning shows no result without a region, so one in a binary file is put on line 1.
    const Value physical = Value::object(
        {{"artifactLocation", Value::object({{"uri", path_as_uri(where.file.empty() ? asset : where.file)}})},
         {"region", Value::object({{"startLine", std::max(where.line, 1u)}})}});
    Value location = Value::object({{"physicalLocation", physical}});
    if (!where.place.empty()) location.set("logicalLocations", Value::array({Value::object({{"name", where.place}})}));
    return location;
}

Value sarif_rule(Code code) {
    const std::string_view summary = code.meaning.substr(0, code.meaning.find(". "));
    return Value::object({{"id", code.name},
                          {"shortDescription", sarif_message(summary)},
                          {"fullDescription", sarif_message(code.meaning)},
                          {"help", sarif_message(code.meaning)}});
}

}  // namespace

std::string print_sarif(std::span<const Findings> assets) {
    std::vector<Code> raised;
    std::map<std::string, size_t> alike;
    Value rules = Value::array(), results = Value::array();
    for (const Findings& asset : assets) {
        for (const Diagnostic& entry : asset.diagnostics.all()) {
            const auto rule = static_cast<size_t>(std::find(raised.begin(), raised.end(), entry.code) - raised.begin());
            if (rule == raised.size()) {
                raised.push_back(entry.code);
                rules.push(sarif_rule(entry.code));
            }
            // GitHub reads only this key, and would otherwise hash line 1 for every finding in a binary file.
            const std::string identity = finding_identity(entry, asset.name);
            const Value prints =
                Value::object({{"primaryLocationLineHash", fmt::format("{}:{}", identity, ++alike[identity])}});
            results.push(Value::object({{"ruleId", entry.code.name},
                                        {"ruleIndex", rule},
                                        {"level", severity_name(entry.severity)},
                                        {"message", sarif_message(placed_message(entry))},
                                        {"locations", Value::array({sarif_location(entry.where, asset.name)})},
                                        {"partialFingerprints", prints},
                                        {"occurrenceCount", entry.count}}));
        }
    }
    const Value driver = Value::object({{"name", "rigbake"}, {"version", version()}, {"rules", rules}});
    const Value run = Value::object({{"tool", Value::object({{"driver", driver}})}, {"results", results}});
    const Value log = Value::object({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                     {"version", "2.1.0"},
                                     {"runs", Value::array({run})}});
    return print_json(log, 2) + "\n";
}

}  // namespace rigbake
