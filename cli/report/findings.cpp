#include "cli/report/findings.h"

#include <fmt/format.h>

#include "cli/report/github.h"
#include "cli/report/json.h"
#include "cli/report/junit.h"
#include "cli/report/sarif.h"
#include "cli/report/text.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

/// Counts entries, as they are printed, and not the repeats folded into them.
std::string tally_text(std::span<const Findings> assets) {
    uint64_t errors = 0, warnings = 0;
    for (const Findings& asset : assets) {
        for (const Diagnostic& entry : asset.diagnostics.all()) {
            errors += entry.severity == Severity::kError;
            warnings += entry.severity == Severity::kWarning;
        }
    }
    return counted(errors, "error") + ", " + counted(warnings, "warning");
}

std::string findings_summary(std::span<const Findings> assets) {
    std::string text;
    size_t failed = 0;
    for (const Findings& asset : assets) {
        if (!asset.diagnostics.failed()) continue;
        ++failed;
        text += fmt::format("failed: {} ({})\n", terminal_safe(asset.name), tally_text({&asset, 1}));
    }
    return text + fmt::format("{} of {} passed: {}\n", assets.size() - failed, assets.size(), tally_text(assets));
}

std::string findings_as_json(std::span<const Findings> assets) {
    Report report;
    report.json.set("assets", findings_json(assets));
    for (const Findings& asset : assets) report.diagnostics.merge(asset.diagnostics);
    return format_json(std::move(report));
}

}  // namespace

std::vector<std::string> findings_format_names() { return {"text", "json", "sarif", "junit", "github"}; }

std::string print_findings(std::span<const Findings> assets, FindingsFormat format, const std::string& command) {
    switch (format) {
        case FindingsFormat::kJson: return findings_as_json(assets);
        case FindingsFormat::kSarif: return print_sarif(assets);
        case FindingsFormat::kJunit: return print_junit(assets, command);
        case FindingsFormat::kGithub: return print_github(assets) + findings_summary(assets);
        case FindingsFormat::kText: break;
    }
    return findings_summary(assets);
}

Value findings_json(std::span<const Findings> assets) {
    Value list = Value::array();
    for (const Findings& asset : assets) {
        list.push(Value::object({{"name", asset.name},
                                 {"passed", !asset.diagnostics.failed()},
                                 {"diagnostics", diagnostics_json(asset.diagnostics)}}));
    }
    return list;
}

std::string placed_message(const Diagnostic& diagnostic) {
    std::string text = diagnostic.where.place.empty() ? "" : diagnostic.where.place + ": ";
    text += diagnostic.message;
    if (diagnostic.count > 1) text += fmt::format(" (and {} more like it)", diagnostic.count - 1);
    return terminal_safe(text);
}

}  // namespace rigbake
