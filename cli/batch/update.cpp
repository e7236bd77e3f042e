#include "cli/batch/update.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "bake/lint/stages.h"
#include "cli/asset/inputs.h"
#include "cli/asset/recipe.h"
#include "cli/batch/glob.h"
#include "cli/command.h"
#include "cli/system/hash.h"
#include "cli/system/output.h"
#include "formats/base/codes/build.h"
#include "formats/base/codes/run.h"
#include "formats/base/text.h"
#include "formats/json/document.h"

namespace rigbake {
namespace {

std::string changed_settings(const Value& before, const Value& now) {
    std::set<std::string> keys;
    for (const Value* recipe : {&before, &now}) {
        for (const Member& entry : recipe->members()) {
            if (print_json(before[entry.key]) != print_json(now[entry.key])) keys.insert(entry.key);
        }
    }
    return keys.empty() ? "" : "settings changed: " + quoted_list(std::vector(keys.begin(), keys.end()));
}

// Empty if the record still holds.
std::string why_out_of_date(std::optional<AssetRecord>& record, const Value& recipe, const std::string& tool) {
    if (!record) return "not built here before";
    if (record->tool != tool) return "rigbake changed";
    if (std::string reason = changed_settings(record->recipe, recipe); !reason.empty()) return reason;
    for (FileRecord& input : record->inputs) {
        if (!confirm_file(input))
            return fmt::format("'{}' {}", input.path, file_stamp(input.path) ? "changed" : "is gone");
    }
    if (record->diagnostics.failed() || confirm_file(record->output)) return "";
    return file_stamp(record->output.path) ? "the output was changed" : "the output is missing";
}

std::string cache_key(const std::string& tool, const Value& document, const Recipe& recipe) {
    std::string text = tool + print_json(document) + recipe.settings.name;
    for (const InputFile* input : source_files(recipe.settings)) text += input->file + file_state(input->file);
    return content_hash(bytes_of(text));
}

Outcome bake_afresh(const Recipe& recipe, const Context& shared) {
    Outcome outcome;
    DiskFiles files;
    try {
        Scene rig;
        outcome.bytes = bake_recipe(recipe, files, {shared.parallel_for}, outcome.diagnostics, &rig);
        if (outcome.bytes) outcome.beside = take_files_beside(rig);
    } catch (const std::exception& error) {
        report_exception(error, recipe.settings.name, outcome.diagnostics);
    }
    outcome.files = files.reads();
    return outcome;
}

// A ledger of release 0.1.0 has no names, and is judged by its inputs.
bool came_from_idle_glob(const AssetRecord& record, const Plan& plan) {
    return std::ranges::any_of(plan.idle_globs, [&](const std::string& glob) {
        const auto matches = [&](const FileRecord& input) { return glob_matches(glob, input.path); };
        return record.name.empty() ? std::ranges::any_of(record.inputs, matches) : glob_matches(glob, record.name);
    });
}

// The work on an asset that the ledger cannot vouch for.
struct Refresh {
    const Builder& builder;
    const Job& job;
    const Value& document;
    std::optional<AssetRecord> earlier;
    AssetResult& result;
    int64_t started = file_clock_now();

    std::optional<Outcome> find_or_bake(const Recipe& recipe) const {
        const std::string key = cache_key(builder.tool, document, recipe);
        std::optional<Outcome> outcome = builder.cache.find(key, result.diagnostics);
        result.status = outcome ? AssetStatus::kCached : AssetStatus::kBaked;
        if (outcome || builder.mode == BuildMode::kDryRun) return outcome;
        outcome = bake_afresh(recipe, builder.context);
        if (builder.mode == BuildMode::kWrite && is_repeatable(*outcome))
            builder.cache.store(key, *outcome, result.diagnostics);
        return outcome;
    }

    // A bad asset fails the same way next time; a full disk or a lack of memory need not.
    static bool is_repeatable(const Outcome& outcome) { return exit_code(outcome.diagnostics) <= 1; }

    void record(const Outcome& outcome, const std::string& found_state, const std::string& wanted_state) const {
        AssetRecord updated{is_repeatable(outcome) ? builder.tool : "",
                            document,
                            {},
                            {result.output, wanted_state},
                            {},
                            outcome.diagnostics,
                            job.name};
        for (const auto& [path, state] : outcome.files) updated.inputs.push_back(record_file(path, state, started));
        for (const auto& [name, image] : outcome.beside)
            updated.inputs.push_back({join_path(folder_of(result.output), name), content_hash(image)});
        if (earlier && found_state != wanted_state && is_ours(*earlier, found_state))
            updated.earlier_outputs = {found_state};
        builder.ledger.put(job.output, updated);
    }

    static bool is_ours(const AssetRecord& known, const std::string& state) {
        return state == known.output.state ||
               std::count(known.earlier_outputs.begin(), known.earlier_outputs.end(), state) > 0;
    }

    void run() const {
        const std::optional<Recipe> recipe = read_recipe(document, job.name, result.diagnostics);
        const std::optional<Outcome> outcome = recipe ? find_or_bake(*recipe) : std::nullopt;
        if (!outcome) return;
        result.diagnostics.merge(outcome->diagnostics);
        const std::string found = file_stamp(result.output) ? file_state(result.output) : "";
        const std::string wanted = outcome->bytes ? content_hash(*outcome->bytes) : "";
        record(*outcome, found, wanted);
        if (!outcome->bytes) return;
        result.bytes = outcome->bytes->size();
        if (builder.mode == BuildMode::kWrite &&
            !write_files_beside(result.output, outcome->beside, result.diagnostics))
            return;
        if (const std::string image = stale_file_beside(result.output, outcome->beside);
            builder.mode == BuildMode::kCheck && found == wanted && !image.empty()) {
            result.status = AssetStatus::kStale;
            result.diagnostics.error(codes::kStaleOutput, {image},
                                     "is missing or changed; run `rigbake build`, and commit the result");
        } else if (builder.mode == BuildMode::kCheck) {
            result.status = found == wanted ? AssetStatus::kUpToDate : AssetStatus::kStale;
            if (found == wanted) return;
            result.diagnostics.error(codes::kStaleOutput, {result.output},
                                     fmt::format("is {}; run `rigbake build`, and commit the result",
                                                 found.empty() ? "missing" : "out of date"));
        } else if (builder.mode == BuildMode::kWrite && found != wanted) {
            // Not even --force writes through a link to a source of this very asset.
            const auto is_output = [&](const auto& file) { return same_file(file.first, result.output); };
            if (std::ranges::none_of(outcome->files, is_output)) {
                write_output(result.output, *outcome->bytes, kBakedOutput, builder.force, result.diagnostics);
            } else {
                result.diagnostics.error(codes::kOutputClash, {result.output},
                                         "is a link to an input, which would be overwritten; remove the link");
            }
        }
    }
};

}  // namespace

AssetResult update_asset(const Builder& builder, size_t index) {
    const Job& job = builder.plan.jobs[index];
    AssetResult result{job.name, join_path(builder.plan.output_folder, job.output)};
    DiskFiles recipe_files;
    if (!check_output(builder.plan, index, result.diagnostics)) return result;
    const std::optional<Value> recipe = job_recipe(builder.plan, job, recipe_files, result.diagnostics);
    if (recipe && builder.mode == BuildMode::kList) result.recipe = *recipe;
    if (!recipe) return result;
    const auto judge = [&](const Diagnostics& found) {
        result.diagnostics = found.all().empty() ? found : apply_policy(found, lint_settings(*recipe));
    };
    // If a glob that matches nothing is denied, the old output must not give way to one that lacks those inputs.
    judge(job.diagnostics);
    if (result.diagnostics.failed() || builder.mode == BuildMode::kList) return result;
    if (recipe->contains("max_bytes")) result.budget = lint_settings(*recipe).max_bytes;

    std::optional<AssetRecord> record = builder.ledger.find(job.output);
    if (record) record->output.path = result.output;
    const std::optional<AssetRecord> as_read = record;
    result.reason = why_out_of_date(record, *recipe, builder.tool);
    if (record && as_read && result.reason.empty()) {
        result.status = AssetStatus::kUpToDate;
        result.diagnostics.merge(record->diagnostics);
        if (!result.diagnostics.failed()) result.bytes = file_stamp(result.output).value_or(FileStamp()).size;
        if (record->inputs != as_read->inputs || record->output != as_read->output)
            builder.ledger.put(job.output, *record);
    } else {
        Refresh{builder, job, *recipe, std::move(record), result}.run();
    }
    judge(result.diagnostics);
    if (result.diagnostics.failed() && result.status != AssetStatus::kStale) result.status = AssetStatus::kFailed;
    return result;
}

std::vector<AssetResult> remove_stale_outputs(const Builder& builder) {
    std::set<std::string_view> planned;
    for (const Job& job : builder.plan.jobs) planned.insert(job.output);
    std::vector<AssetResult> results;
    for (const std::string& output : builder.ledger.outputs()) {
        if (planned.contains(output)) continue;
        const std::string path = join_path(builder.plan.output_folder, output);
        const std::optional<AssetRecord> record = builder.ledger.find(output);
        if (record && came_from_idle_glob(*record, builder.plan)) continue;
        if (record && file_stamp(path) && Refresh::is_ours(*record, file_state(path))) {
            AssetResult& result =
                results.emplace_back(AssetResult{path, path, AssetStatus::kRemoved, "no longer in the manifest"});
            if (builder.mode == BuildMode::kCheck) {
                result.status = AssetStatus::kStale;
                result.diagnostics.error(codes::kStaleOutput, {path},
                                         "is no longer in the manifest; run `rigbake build` to remove it");
            } else if (builder.mode == BuildMode::kWrite && !remove_file(path)) {
                result.status = AssetStatus::kFailed;
                result.diagnostics.error(
                    codes::kCannotWrite, {path},
                    "is no longer in the manifest, and cannot be removed; check its folder's permissions");
                continue;
            }
        }
        builder.ledger.erase(output);
    }
    return results;
}

}  // namespace rigbake
