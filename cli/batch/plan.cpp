#include "cli/batch/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/lint/stages.h"
#include "cli/asset/recipe.h"
#include "cli/batch/glob.h"
#include "cli/system/disk.h"
#include "formats/base/codes/build.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

bool any_glob_matches(const std::vector<std::string>& globs, const std::string& path) {
    return std::any_of(globs.begin(), globs.end(),
                       [&](const std::string& glob) { return glob_matches(written_path("", glob), path); });
}

const std::string& input_path(const Value& input) { return input.is_text() ? input.text() : input["file"].text(); }

// The source's own path, so that equal names in different folders stay apart.
std::string default_output(std::string_view source) {
    while (source.starts_with("../") || root_length(source) > 0) source.remove_prefix(source.find('/') + 1);
    return with_extension(std::string(source), ".rbk");
}

struct JobFinder {
    Plan& plan;
    Diagnostics& unlisted;
    GlobExpander expander;

    std::vector<std::string> matching(const std::string& written, const Manifest::Entry& entry,
                                      Diagnostics& diagnostics) {
        const std::string glob = written_path("", written);
        std::vector<std::string> files = expander.expand(glob, unlisted);
        std::erase_if(files, [&](const std::string& file) {
            const bool is_input =
                (has_source_extension(file) || has_extension(file, ".json")) && file != plan.manifest.file;
            return file != glob && !is_input;
        });
        const bool idle = files.empty();
        if (idle) plan.idle_globs.push_back(glob);
        std::erase_if(files, [&](const std::string& file) { return any_glob_matches(entry.except, file); });
        if (files.empty()) {
            diagnostics.warn(codes::kNoMatch, {plan.manifest.file, "", entry.line},
                             fmt::format("'{}' matches no source or recipe file; correct or remove it{}", written,
                                         idle ? " (outputs that it made are kept until it leaves the manifest)" : ""));
        }
        return files;
    }

    void add_each(const Manifest::Entry& entry, Diagnostics& diagnostics) {
        std::set<std::string> seen;
        for (const std::string& glob : entry.each) {
            const std::string folder = fixed_folder(written_path("", glob));
            for (const std::string& file : matching(glob, entry, diagnostics)) {
                if (!seen.insert(file).second) continue;
                const std::string below = file.substr(folder.empty() ? 0 : folder.size() + 1);
                plan.jobs.push_back({entry.output.empty()
                                         ? default_output(file)
                                         : written_path("", entry.output + "/" + default_output(below)),
                                     file, &entry});
            }
        }
    }

    void add_one(const Manifest::Entry& entry, Diagnostics& diagnostics) {
        Diagnostics own;
        Value inputs = Value::array();
        std::set<std::string> seen;
        const Value written = as_list(entry.inputs);
        for (const Value& input : written.items()) {
            for (const std::string& file : matching(input_path(input), entry, own)) {
                if (!seen.insert(file).second) continue;
                Value& added = inputs.push(input);
                (added.is_text() ? added : added.member("file")) = file;
            }
        }
        if (inputs.items().empty() && !written.items().empty()) return diagnostics.merge(own);
        const std::string name = inputs.items().empty() ? plan.manifest.file : input_path(inputs.items()[0]);
        plan.jobs.push_back(
            {entry.output.empty() ? default_output(name) : written_path("", entry.output), name, &entry, inputs, own});
    }
};

void match_overrides(Plan& plan, Diagnostics& diagnostics) {
    if (plan.manifest.overrides.empty()) return;
    std::vector<std::string> paths;
    for (const Job& job : plan.jobs) paths.insert(paths.end(), {job.name, job.output});
    const PathIndex index(std::move(paths));
    for (size_t i = 0; i < plan.manifest.overrides.size(); ++i) {
        const Manifest::Override& change = plan.manifest.overrides[i];
        bool matches = false;
        for (const std::string& glob : change.match) {
            for (const size_t place : index.matching(written_path("", glob))) {
                std::vector<const Manifest::Override*>& listed = plan.jobs[place / 2].overrides;
                if (listed.empty() || listed.back() != &change) listed.push_back(&change);
                matches = true;
            }
        }
        if (matches) continue;
        diagnostics.warn(codes::kNoMatch, {plan.manifest.file, fmt::format("overrides[{}]", i)},
                         fmt::format("no asset's first input or output matches {}; correct or remove it",
                                     quoted_list(change.match)));
    }
}

}  // namespace

LintSettings lint_settings(const Value& recipe) {
    LintSettings settings;
    Fields fields;
    describe(fields, settings);
    Diagnostics already_checked;
    for (const Field& field : fields.all()) {
        if (recipe.contains(field.key)) field.read(recipe[field.key], {std::string(), "", already_checked});
    }
    return settings;
}

Diagnostics under_plan_policy(const Diagnostics& found, const Plan& plan, const Manifest::Entry* entry) {
    if (found.all().empty()) return found;
    Value recipe = plan.manifest.defaults.settings;
    if (entry) overlay_recipe(recipe, entry->settings);
    if (plan.profile) overlay_recipe(recipe, plan.profile->settings);
    overlay_recipe(recipe, plan.flags);
    return apply_policy(found, lint_settings(recipe));
}

bool find_jobs(Plan& plan, Diagnostics& diagnostics) {
    Diagnostics of_manifest;
    JobFinder finder{plan, of_manifest};
    for (const Manifest::Entry& entry : plan.manifest.assets) {
        Diagnostics found;
        entry.each.empty() ? finder.add_one(entry, found) : finder.add_each(entry, found);
        diagnostics.merge(under_plan_policy(found, plan, &entry));
    }
    // Without regard to case, so that outputs which would clash on Windows or macOS are neighbours.
    std::stable_sort(plan.jobs.begin(), plan.jobs.end(),
                     [](const Job& a, const Job& b) { return lower_case(a.output) < lower_case(b.output); });
    match_overrides(plan, of_manifest);
    diagnostics.merge(under_plan_policy(of_manifest, plan));
    return !of_manifest.failed();
}

std::optional<Value> job_recipe(const Plan& plan, const Job& job, FileSource& files, Diagnostics& diagnostics) {
    const Value inputs = job.inputs.is_null() ? Value::array({job.name}) : job.inputs;
    const bool starts_with_path = inputs[size_t{0}].is_text();
    std::optional<Value> own = recipe_document(std::span(&job.name, starts_with_path ? 1 : 0), files, diagnostics);
    if (!own) return std::nullopt;
    for (size_t i = starts_with_path ? 1 : 0; i < inputs.items().size(); ++i) own->member("inputs").push(inputs[i]);
    own->erase("output");

    Value recipe = Value::object({{"allow_read", "."}});
    overlay_recipe(recipe, plan.manifest.defaults.settings);
    overlay_recipe(recipe, *own);
    overlay_recipe(recipe, job.entry->settings);
    if (plan.profile) overlay_recipe(recipe, plan.profile->settings);
    for (const Manifest::Override* change : job.overrides) {
        if (change->profile.empty() || (plan.profile && change->profile == plan.profile->name))
            overlay_recipe(recipe, change->settings);
    }
    overlay_recipe(recipe, plan.flags);
    return recipe;
}

bool check_output(const Plan& plan, size_t index, Diagnostics& diagnostics) {
    const Job& job = plan.jobs[index];
    const Location where{plan.manifest.file, "", job.entry->line};
    if (root_length(job.output) > 0 || job.output.starts_with("../") || !has_extension(job.output, ".rbk")) {
        return diagnostics.error(
            codes::kBadValue, where,
            fmt::format("the output '{}' must end in .rbk and lie inside the output folder; correct it", job.output));
    }
    for (const size_t other : {index - 1, index + 1}) {
        if (other >= plan.jobs.size() || !equal_ignoring_case(plan.jobs[other].output, job.output)) continue;
        return diagnostics.error(
            codes::kOutputClash, where,
            fmt::format("'{}' and '{}' would both be written to '{}'; give one an \"output\" of its own, or list it "
                        "under \"except\"",
                        plan.jobs[std::min(index, other)].name, plan.jobs[std::max(index, other)].name, job.output));
    }
    return true;
}

}  // namespace rigbake
