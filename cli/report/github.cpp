#include "cli/report/github.h"

#include <fmt/format.h>

#include "cli/report/text.h"

namespace rigbake {
namespace {

/// Percent-encodes the characters in `special`, which would end a message or a property.
std::string workflow_escaped(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char c : text) {
        const bool plain = special.find(c) == std::string_view::npos;
        escaped += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return escaped;
}

}  // namespace

std::string print_github(std::span<const Findings> assets) {
    std::string text;
    for (const Findings& asset : assets) {
        for (const Diagnostic& entry : asset.diagnostics.all()) {
            std::string_view file = entry.where.file.empty() ? asset.name : entry.where.file;
            while (file.starts_with("./")) file.remove_prefix(2);
            text += fmt::format("::{} file={},{}title={}::{}\n",
                                entry.severity == Severity::kNote ? "notice" : severity_name(entry.severity),
                                workflow_escaped(terminal_safe(file), "%:,"),
                                entry.where.line > 0 ? fmt::format("line={},", entry.where.line) : "", entry.code.name,
                                workflow_escaped(placed_message(entry), "%"));
        }
    }
    return text;
}

}  // namespace rigbake
