#include "cli/report/sarif.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/version.h"
#include "formats/json/document.h"

namespace rigbake {
namespace {

/// A relative path stays relative, so that code scanning can match it with a file of the repository.
std::string path_as_uri(std::string_view path) {
    while (path.starts_with("./")) path.remove_prefix(2);
    std::string uri = path.starts_with('/') ? "file://" : "";
    for (const char c : path) {
        const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                           std::string_view("/-._~").find(c) != std::string_view::npos;
        uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return uri;
}

/// In a SARIF message, square brackets open a link.
Value sarif_message(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        if (c == '[' || c == ']') escaped += '\\';
        escaped += c;
    }
    return Value::object({{"text", escaped}});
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
                          {"shortDescription", Value::object({{"text", summary}})},
                          {"fullDescription", Value::object({{"text", code.meaning}})},
                          {"help", Value::object({{"text", code.meaning}})}});
}

}  // namespace

std::string print_sarif(std::span<const Findings> assets) {
    std::vector<Code> raised;
    Value rules = Value::array(), results = Value::array();
    for (const Findings& asset : assets) {
        for (const Diagnostic& entry : asset.diagnostics.all()) {
            const auto rule = static_cast<size_t>(std::find(raised.begin(), raised.end(), entry.code) - raised.begin());
            if (rule == raised.size()) {
                raised.push_back(entry.code);
                rules.push(sarif_rule(entry.code));
            }
            results.push(Value::object({{"ruleId", entry.code.name},
                                        {"ruleIndex", rule},
                                        {"level", severity_name(entry.severity)},
                                        {"message", sarif_message(placed_message(entry))},
                                        {"locations", Value::array({sarif_location(entry.where, asset.name)})},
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
