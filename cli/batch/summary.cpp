#include "cli/batch/summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/report/json.h"
#include "formats/base/codes/lint.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// In the order of `AssetStatus`.
constexpr std::string_view kStatusWords[] = {"up to date", "from the cache", "baked", "stale", "failed", "removed"};
constexpr std::string_view kDryRunWords[] = {"up to date", "to take from the cache", "to bake", "stale", "failed",
                                             "to remove"};
// A longer table would push the diagnostics off the screen; --explain and the JSON list every asset.
constexpr size_t kMostRows = 25;

std::string_view status_word(AssetStatus status, const SummaryOptions& options) {
    return (options.dry_run ? kDryRunWords : kStatusWords)[static_cast<size_t>(status)];
}

std::optional<uint64_t> earlier_size(const AssetResult& result, const SummaryOptions& options) {
    if (!options.baseline || !options.baseline->contains(result.output)) return std::nullopt;
    return options.baseline->at(result.output);
}

std::string size_change(uint64_t before, uint64_t now) {
    if (before == now) return "none";
    const std::string amount = (now > before ? "+" : "-") + format_bytes(std::max(before, now) - std::min(before, now));
    return before == 0 ? amount : fmt::format("{} ({:+.1f}%)", amount, 100 * (static_cast<double>(now) / before - 1));
}

std::string budget_share(uint64_t bytes, uint64_t budget) {
    return fmt::format("{:.0f}% of {}", 100.0 * bytes / std::max<uint64_t>(budget, 1), format_bytes(budget));
}

Table asset_table(std::span<const AssetResult> results, const SummaryOptions& options, size_t& left_out) {
    const bool budgets =
        std::any_of(results.begin(), results.end(), [](const AssetResult& each) { return each.budget.has_value(); });
    Table table{"", {"output", "status", ">size"}};
    if (budgets) table.columns.emplace_back(">budget");
    if (options.baseline) table.columns.emplace_back(">change");
    if (options.explain) table.columns.emplace_back("why");
    for (const AssetResult& result : results) {
        const std::optional<uint64_t> before = earlier_size(result, options);
        if (result.status == AssetStatus::kUpToDate && (!options.baseline || before == result.bytes)) continue;
        if (table.rows.size() >= kMostRows && !options.explain && result.status != AssetStatus::kFailed) {
            ++left_out;
            continue;
        }
        const bool sized = result.bytes > 0;
        std::vector<std::string>& row = table.rows.emplace_back();
        row = {result.output, std::string(status_word(result.status, options)),
               sized ? format_bytes(result.bytes) : ""};
        if (budgets) row.push_back(sized && result.budget ? budget_share(result.bytes, *result.budget) : "");
        if (options.baseline) row.push_back(!sized ? "" : before ? size_change(*before, result.bytes) : "new");
        if (options.explain) row.push_back(result.reason);
    }
    return table;
}

Value asset_json(const AssetResult& result, const SummaryOptions& options) {
    Value json = Value::object({{"name", result.name},
                                {"output", result.output},
                                {"status", kStatusKeys[static_cast<size_t>(result.status)]},
                                {"reason", result.reason},
                                {"bytes", result.bytes},
                                {"diagnostics", diagnostics_json(result.diagnostics)}});
    if (result.budget) json.append("max_bytes", *result.budget);
    if (const std::optional<uint64_t> before = earlier_size(result, options)) json.append("baseline_bytes", *before);
    return json;
}

// Adds the totals to the JSON, and returns them as a line.
std::string add_totals(std::span<const AssetResult> results, const SummaryOptions& options, Report& report) {
    size_t counts[std::size(kStatusKeys)] = {};
    uint64_t bytes = 0;
    for (const AssetResult& result : results) {
        ++counts[static_cast<size_t>(result.status)];
        bytes += result.bytes;
    }
    std::string line = counted(results.size() - counts[static_cast<size_t>(AssetStatus::kRemoved)], "asset");
    for (size_t i = 0, shown = 0; i < std::size(counts); ++i) {
        report.json.set(kStatusKeys[i], counts[i]);
        if (counts[i] > 0)
            line += fmt::format("{} {} {}", shown++ ? "," : ":", counts[i],
                                status_word(static_cast<AssetStatus>(i), options));
    }
    report.json.set("bytes", bytes);
    if (options.dry_run) return line;
    line += "; " + format_bytes(bytes);
    if (options.total_budget) line += ", " + budget_share(bytes, *options.total_budget);
    if (options.total_budget && bytes > *options.total_budget) {
        report.diagnostics.error(
            codes::kOverBudget, {options.manifest, "max_total_bytes"},
            fmt::format("the outputs hold {} bytes, and the budget is {}; raise tolerances or leave assets out", bytes,
                        *options.total_budget));
    }
    if (options.baseline) {
        uint64_t before = 0;
        for (const auto& entry : *options.baseline) before += entry.second;
        report.json.set("baseline_bytes", before);
        line += "; change from the baseline: " + size_change(before, bytes);
    }
    return line;
}

}  // namespace

void summarise(std::span<const AssetResult> results, const SummaryOptions& options, FindingsFormat format,
               Report& report) {
    const std::string totals = add_totals(results, options, report);
    if (format == FindingsFormat::kText) {
        size_t left_out = 0;
        if (Table table = asset_table(results, options, left_out); !table.rows.empty())
            report.tables.push_back(std::move(table));
        if (left_out > 0) report.add_line(fmt::format("... and {} more", left_out));
        report.add_line(totals);
    } else if (format == FindingsFormat::kJson) {
        Value& assets = report.json.set("assets", Value::array());
        for (const AssetResult& result : results) assets.push(asset_json(result, options));
    } else {
        std::vector<Findings> findings;
        if (!report.diagnostics.all().empty()) findings.push_back({options.manifest, report.diagnostics});
        for (const AssetResult& result : results) findings.push_back({result.name, result.diagnostics});
        report.verbatim = print_findings(findings, format, "build");
    }
    for (const AssetResult& result : results) report.diagnostics.merge(result.diagnostics);
    if (format == FindingsFormat::kJson)
        report.verbatim = format_json({std::move(report.json), {}, {}, report.diagnostics});
}

}  // namespace rigbake
