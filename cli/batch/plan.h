// From a manifest to a list of assets. The working directory is the manifest's folder.
#pragma once

#include "bake/lint/settings.h"
#include "cli/batch/manifest.h"
#include "formats/base/file_source.h"

namespace rigbake {

/// One asset. It is small, since a project may have tens of thousands; its recipe is put together when it is needed.
struct Job {
    std::string output;  ///< Within the output folder.
    std::string name;    ///< Its first input, or else the manifest.
    const Manifest::Entry* entry = nullptr;
    Value inputs;                                      ///< With globs expanded. Null if `name` is the only one.
    Diagnostics diagnostics;                           ///< Of those globs.
    std::vector<const Manifest::Override*> overrides;  ///< Those that match, in order.
};

struct Plan {
    const Manifest& manifest;
    const Manifest::Layer* profile = nullptr;
    Value flags;  ///< Settings from the command line, which win over all others.
    std::string output_folder;
    std::vector<Job> jobs;                ///< Sorted by output.
    std::vector<std::string> idle_globs;  ///< They match nothing, perhaps since a drive is not mounted.
};

/// Fills in the jobs and the idle globs. Returns false if a folder cannot be listed.
bool find_jobs(Plan& plan, Diagnostics& diagnostics);

/// The policy and the budgets among a recipe's checked keys.
LintSettings lint_settings(const Value& recipe);
/// `found` after the --strict, --allow and --deny that hold for the whole manifest, or for one entry of it.
Diagnostics under_plan_policy(const Diagnostics& found, const Plan& plan, const Manifest::Entry* entry = nullptr);

/// Layers from the bottom: defaults, a recipe file, the entry, the profile, overrides, flags.
std::optional<Value> job_recipe(const Plan& plan, const Job& job, FileSource& files, Diagnostics& diagnostics);

/// Adds an error if the job's output is not an .rbk file inside the output folder, or is also another job's.
bool check_output(const Plan& plan, size_t job, Diagnostics& diagnostics);

}  // namespace rigbake
