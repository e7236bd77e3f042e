#include "cli/commands/simulate.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/lint/stages.h"
#include "bake/simulate/pattern.h"
#include "bake/simulate/run.h"
#include "cli/asset/inputs.h"
#include "cli/options/misuse.h"
#include "cli/report/findings.h"
#include "cli/report/json.h"
#include "cli/system/disk.h"
#include "cli/system/output.h"
#include "formats/base/text.h"
#include "formats/json/document.h"

namespace rigbake {
namespace {

/// Of each run, in the text report; the JSON has the rest.
constexpr size_t kMostPrintedEvents = 40;

constexpr OutputKind kRecordingOutput{"a recording", R"({"step":*,"bodies":[*)"};

struct SimulateOptions {
    std::vector<std::string> scenarios;
    std::string record;
    FindingsFormat format = FindingsFormat::kText;
    std::optional<double> drop_metres, seconds;
    bool force = false;
};

void describe(Fields& fields, SimulateOptions& options) {
    fields.texts("scenario", options.scenarios, "A scenario file, or a folder of them")
        .short_flag('s')
        .shown_as("FILE");
    fields.text("record", options.record, "Write the run to this JSON file, for `preview --replay`").shown_as("FILE");
    describe_force(fields, options.force);
    fields.choice("format", options.format, "The form of the report on stdout", findings_format_names());
    fields.length("drop", options.drop_metres,
                  "Without a scenario, how far below the asset the floor is (default: 0.5m)", {0, 1e4});
    fields
        .number("duration", options.seconds, "Without a scenario, the seconds that it has to settle in (default: 20)",
                {1, simulate::kMostSeconds})
        .shown_as("SECONDS");
}

struct NamedRun {
    std::string name;
    std::optional<simulate::Scenario> scenario;
    simulate::Outcome outcome;
};

NamedRun read_run(const std::string& file) {
    NamedRun run{file};
    Diagnostics& diagnostics = run.outcome.diagnostics;
    const std::optional<Bytes> bytes = read_whole_file(file, diagnostics);
    const std::optional<Value> document = bytes ? parse_json(*bytes, file, diagnostics) : std::nullopt;
    if (document) run.scenario = simulate::read_scenario(*document, file, diagnostics);
    return run;
}

void play_runs(const LoadedAsset& loaded, const SimulateOptions& options, const Invocation& invocation,
               std::vector<NamedRun>& runs) {
    const rbk_asset& asset = loaded.opened.asset();
    const simulate::RunOptions how{invocation.inputs[0], !options.record.empty(), invocation.context.progress};
    // One after another, since Bullet keeps counters in globals.
    for (NamedRun& run : runs) {
        if (run.scenario) run.outcome = simulate::run_scenario(asset, std::move(*run.scenario), how);
    }
    if (options.scenarios.empty()) {
        simulate::DropOptions drop;
        drop = {options.drop_metres.value_or(drop.height_metres), options.seconds.value_or(drop.seconds)};
        runs.push_back({"drop", {}, simulate::run_drop(asset, drop, how)});
    }
    const auto judge = [&](Diagnostics& found) { found = apply_policy(found, loaded.recipe.settings.lint); };
    for (NamedRun& run : runs) {
        judge(run.outcome.diagnostics);
        for (simulate::Verdict& verdict : run.outcome.verdicts) judge(verdict.diagnostics);
    }
}

std::string facts_line(const Value& facts) {
    std::string line;
    for (const Member& fact : facts.members()) {
        if (fact.key == "points") continue;
        line += fmt::format("{}{} {}", line.empty() ? "" : ", ", fact.key, simulate::fact_text(fact.value));
    }
    return line;
}

void add_run_tables(const NamedRun& run, Report& report) {
    const simulate::Outcome& outcome = run.outcome;
    if (!outcome.ran) return;
    Table events{fmt::format("{}: {:g} s, {}", run.name, outcome.seconds, counted(outcome.event_count, "event")),
                 {">Time", "Event"}};
    for (const Value& event : outcome.events.items()) {
        if (events.rows.size() == kMostPrintedEvents) {
            events.rows.push_back(
                {"", fmt::format("and {} more; see --json", outcome.event_count - kMostPrintedEvents)});
            break;
        }
        events.rows.push_back({fmt::format("{:.2f} s", event["time"].number()), event["text"].text()});
    }
    if (events.rows.empty()) events.columns.clear();
    report.tables.push_back(std::move(events));

    Table answers{"", {">Time", "Query", "Subject", "Found"}}, verdicts{"", {"Result", "Expectation", "Found"}};
    for (const Value& answer : outcome.queries.items()) {
        answers.rows.push_back({fmt::format("{:.2f} s", answer["time"].number()), answer["name"].text(),
                                answer["subject"].text(), facts_line(answer["found"])});
    }
    for (const simulate::Verdict& verdict : outcome.verdicts) {
        verdicts.rows.push_back(
            {verdict.diagnostics.failed() ? "MISSED" : "met", verdict.name, facts_line(verdict.found)});
    }
    if (!answers.rows.empty()) report.tables.push_back(std::move(answers));
    if (!verdicts.rows.empty()) report.tables.push_back(std::move(verdicts));
}

Value run_json(const NamedRun& run) {
    const simulate::Outcome& outcome = run.outcome;
    Value verdicts = Value::array();
    for (const simulate::Verdict& verdict : outcome.verdicts) {
        verdicts.push(Value::object(
            {{"name", verdict.name}, {"passed", !verdict.diagnostics.failed()}, {"found", verdict.found}}));
    }
    return Value::object({{"name", run.name},
                          {"passed", outcome.ran && outcome.passed()},
                          {"duration", outcome.seconds},
                          {"expectations", verdicts},
                          {"queries", outcome.queries},
                          {"event_count", outcome.event_count},
                          {"events", outcome.events},
                          {"bodies", outcome.bodies}});
}

/// A case for the asset, one for each run, and one for each expectation.
std::vector<Findings> findings_of_runs(Findings asset, const std::vector<NamedRun>& runs) {
    std::vector<Findings> cases{std::move(asset)};
    for (const NamedRun& run : runs) {
        if (run.outcome.ran || run.outcome.diagnostics.failed()) cases.push_back({run.name, run.outcome.diagnostics});
        for (const simulate::Verdict& verdict : run.outcome.verdicts) {
            cases.push_back({fmt::format("{}: {}", run.name, verdict.name), verdict.diagnostics});
        }
    }
    return cases;
}

Report report_runs(Findings asset, const std::vector<NamedRun>& runs, FindingsFormat format) {
    Report report;
    const std::vector<Findings> cases = findings_of_runs(std::move(asset), runs);
    for (const Findings& each : cases) report.diagnostics.merge(each.diagnostics);
    report.json.set("passed", !report.diagnostics.failed());
    Value& list = report.json.set("runs", Value::array());
    size_t met = 0, expected = 0;
    for (const NamedRun& run : runs) {
        list.push(run_json(run));
        add_run_tables(run, report);
        expected += run.outcome.verdicts.size();
        for (const simulate::Verdict& verdict : run.outcome.verdicts) met += !verdict.diagnostics.failed();
    }
    if (expected > 0) report.add_line(fmt::format("{} of {} met.", met, counted(expected, "expectation")));
    if (format == FindingsFormat::kJson) {
        report.verbatim = format_json(report);
    } else if (format != FindingsFormat::kText) {
        report.verbatim = print_findings(cases, format, "simulate");
    }
    return report;
}

std::optional<std::string> misuse_of_simulate(const SimulateOptions& options, const Invocation& invocation,
                                              const std::vector<std::string>& scenarios) {
    if (std::string fault = format_misuse(invocation, options.format); !fault.empty()) return fault;
    if (std::string fault = settings_misuse(invocation); !fault.empty()) return fault;
    if (!options.scenarios.empty() && (options.drop_metres || options.seconds)) {
        return "--drop and --duration are for a run without a scenario; give the scenario a 'floor' or a 'duration'";
    }
    if (options.record.empty()) return std::nullopt;
    if (is_folder(options.record)) return fmt::format("'{}' is a folder; give --record a .json file", options.record);
    if (scenarios.size() > 1) return "--record holds one run; name one scenario";
    const auto is_recorded_over = [&](const std::string& file) { return same_file(file, options.record); };
    if (std::ranges::any_of(scenarios, is_recorded_over) || names_an_input(invocation, options.record) ||
        has_source_extension(options.record) || has_extension(options.record, ".rbk")) {
        return fmt::format(
            "--record would write a recording to '{}', which names an asset or a scenario; name a new "
            ".json file",
            options.record);
    }
    return std::nullopt;
}

Report run_simulate(const SimulateOptions& options, const Invocation& invocation) {
    Findings asset{invocation.inputs[0]};
    const std::vector<std::string> files = json_files(options.scenarios, asset.diagnostics);
    if (const std::optional<std::string> misuse = misuse_of_simulate(options, invocation, files))
        return usage_error(*misuse);
    std::vector<NamedRun> runs;
    runs.reserve(files.size() + 1);
    for (const std::string& file : files) runs.push_back(read_run(file));
    // A bake can be slow, so it does not come before the news that there is nothing to run.
    if (options.scenarios.empty() ||
        std::ranges::any_of(runs, [](const NamedRun& run) { return run.scenario.has_value(); })) {
        const auto loaded = load_asset(invocation.inputs, invocation.settings, invocation.context, asset.diagnostics);
        if (loaded && loaded->recipe.lists_input(options.record)) return usage_error(kOutputIsAnInput);
        if (!may_replace(options.record, kRecordingOutput, options.force, asset.diagnostics))
            return report_runs(std::move(asset), {}, options.format);
        if (loaded) play_runs(*loaded, options, invocation, runs);
    }
    // A run that misses is the one most worth watching, so it is recorded too.
    if (!runs.empty() && !runs[0].outcome.recording["frames"].items().empty()) {
        write_output(options.record, bytes_of(print_json(runs[0].outcome.recording) + '\n'), kRecordingOutput,
                     options.force, asset.diagnostics);
    }
    return report_runs(std::move(asset), runs, options.format);
}

}  // namespace

Command simulate_command() {
    return make_command(
        {.name = "simulate",
         .summary = "Run an asset's physics without a window, and check what happens",
         .details =
             "INPUT is an .rbk file, or sources or a recipe to bake in memory. A scenario is a JSON file of timed "
             "actions, queries and expectations. Without one, the asset is dropped on a floor, and must come to "
             "rest in one piece. The exit code is 1 if an expectation is missed.",
         .examples = {"rigbake simulate hero.glb --ragdoll --record fall.json",
                      "rigbake simulate level.rbk --scenario scenarios/ --format junit > physics.xml"},
         .inputs = "INPUT...",
         .takes_settings = true},
        run_simulate);
}

}  // namespace rigbake
