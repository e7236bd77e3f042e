#include "cli/commands/build.h"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

#include "cli/batch/reports.h"
#include "cli/options/misuse.h"
#include "cli/report/text.h"
#include "cli/system/log.h"
#include "cli/system/output.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// A look costs one `stat` a file. It needs no help from the file system, so it also works on network drives.
constexpr auto kWatchPause = std::chrono::milliseconds(400);

struct BuildOptions {
    BuildRequest request;
    std::string baseline;
    std::vector<std::string> merge;
    FindingsFormat format = FindingsFormat::kText;
    bool explain = false, dry_run = false, check = false, watch = false;
};

bool read_shard(const Value& value, const Cursor& at, BuildRequest& request) {
    const std::string& text = value.text();
    const size_t slash = text.find('/');
    const double index = parse_number(text.substr(0, slash)).value_or(0);
    const double count = slash == std::string::npos ? 0 : parse_number(text.substr(slash + 1)).value_or(0);
    if (index < 1 || index > count || count > 1e6 || index != std::floor(index) || count != std::floor(count)) {
        return at.expected(value, "I/N with I from 1 to N, such as 2/4");
    }
    request.shard = static_cast<uint32_t>(index) - 1;
    request.shard_count = static_cast<uint32_t>(count);
    return true;
}

void describe(Fields& fields, BuildOptions& options) {
    BuildRequest& request = options.request;
    fields.text("profile", request.profile, "The manifest's profile to build");
    fields.text("output_folder", request.output_folder, "Where the outputs go, in place of the manifest's folder")
        .short_flag('o')
        .shown_as("FOLDER");
    fields
        .text("cache", request.cache,
              "The cache's folder, which builds may share (default: $RIGBAKE_CACHE, or else .rigbake/cache beside the "
              "manifest)")
        .shown_as("FOLDER");
    fields.size("cache_size", request.cache_size, "Afterwards prune the cache to this size, least recently used first");
    fields
        .custom("shard", "Build only part I of N; an asset stays in its part as others come and go",
                Value::object({{"type", "string"}}),
                [&request](const Value& value, const Cursor& at) { return read_shard(value, at, request); })
        .shown_as("I/N");
    fields
        .texts("merge", options.merge, "Build nothing, and judge the whole from a folder of the shards' --json reports")
        .shown_as("PATH");
    describe_force(fields, request.force);
    fields.boolean("explain", options.explain, "Say why each asset was rebuilt");
    fields.boolean("dry_run", options.dry_run, "Say what would be done, and do nothing");
    fields.boolean("check", options.check, "Write nothing, and fail if an output is missing or out of date");
    fields.boolean("watch", options.watch, "Keep running, and build again whenever something changes");
    fields.choice("format", options.format, "The form of the report", findings_format_names());
    fields.text("baseline", options.baseline, "An earlier --json report to compare sizes with").shown_as("FILE");
}

[[noreturn]] void watch(const BuildRequest& request, const SummaryOptions& summary, const Invocation& invocation) {
    std::string last_said = "nothing yet";
    for (;; std::this_thread::sleep_for(kWatchPause)) {
        Report report;
        const std::optional<BuildResult> built = run_build(request, invocation.context, report.diagnostics);
        bool worked = false;
        if (built) {
            summarise(built->assets, summary, FindingsFormat::kText, report);
            for (const AssetResult& asset : built->assets)
                worked = worked || (asset.status != AssetStatus::kFailed && !asset.reason.empty());
        }
        std::string said;
        for (const Diagnostic& each : report.diagnostics.all()) said += format_diagnostic(each);
        clear_progress_bar();
        if (!worked && said == last_said) continue;
        last_said = said;
        log_diagnostics(report.diagnostics);
        if (!invocation.quiet)
            std::fputs((format_tables(report.tables) + "Watching for changes; Ctrl-C stops.\n").c_str(), stdout);
        std::fflush(stdout);
    }
}

Report run_build_command(const BuildOptions& options, const Invocation& invocation) {
    if (std::string fault = format_misuse(invocation, options.format); !fault.empty())
        return usage_error(std::move(fault));
    const FindingsFormat format = invocation.json ? FindingsFormat::kJson : options.format;
    if (options.dry_run + options.check + options.watch > 1)
        return usage_error("give only one of --dry-run, --check and --watch");
    if (!options.merge.empty() && (options.dry_run || options.check || options.watch ||
                                   options.request.shard_count > 1 || !invocation.settings.members().empty()))
        return usage_error("--merge builds nothing; give settings, --shard and --check to the shards");
    if (options.watch && format != FindingsFormat::kText) return usage_error("--watch reports only as text");

    BuildRequest request = options.request;
    const std::string named = invocation.inputs.empty() ? "" : invocation.inputs[0];
    request.manifest = is_folder(named) ? join_path(named, kManifestName) : named;
    if (is_folder(named) && !file_stamp(request.manifest)) {
        return usage_error(
            fmt::format("there is no '{}'; name a manifest, or write one with `rigbake init`", request.manifest));
    }
    if (request.cache.empty()) request.cache = environment_variable("RIGBAKE_CACHE").value_or("");
    request.mode = options.check ? BuildMode::kCheck : options.dry_run ? BuildMode::kDryRun : BuildMode::kWrite;
    request.settings = invocation.settings;

    Report report;
    SummaryOptions summary{options.explain, options.dry_run, {}, {}, request.manifest};
    if (!options.baseline.empty()) summary.baseline = read_baseline(options.baseline, report.diagnostics);
    if (report.diagnostics.failed()) return report;
    if (options.watch) watch(request, summary, invocation);
    const std::optional<BuildResult> built = options.merge.empty()
                                                 ? run_build(request, invocation.context, report.diagnostics)
                                                 : merge_shards(request, options.merge, report.diagnostics);
    if (built) summary.total_budget = built->total_budget;
    if (built && options.merge.empty() && !options.dry_run) {
        report.json.set("shard", fmt::format("{}/{}", request.shard + 1, request.shard_count));
        report.json.set("profile", request.profile);
    }
    if (built || format != FindingsFormat::kText)
        summarise(built ? std::span(built->assets) : std::span<const AssetResult>(), summary, format, report);
    return report;
}

}  // namespace

Command build_command() {
    return make_command(
        {.name = "build",
         .summary = "Bake the assets of a manifest, in parallel, and only those that changed",
         .details = "MANIFEST is a JSON file, or a folder that holds rigbake.json; by default the working "
                    "directory. One bad asset does not stop the rest. Settings given as flags win over the manifest's.",
         .examples = {"rigbake build", "rigbake build art --profile mobile --explain",
                      "rigbake build --check --format github"},
         .inputs = "[MANIFEST]",
         .least_inputs = 0,
         .most_inputs = 1,
         .takes_settings = true},
        run_build_command);
}

}  // namespace rigbake
