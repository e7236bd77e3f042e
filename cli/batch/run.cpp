#include "cli/batch/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "bake/rig/names.h"
#include "cli/asset/image_search.h"
#include "cli/asset/recipe.h"
#include "cli/system/hash.h"
#include "formats/base/codes/build.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

constexpr const char* kStateFolder = ".rigbake";

class WorkingDirectory {
public:
    explicit WorkingDirectory(const std::string& folder) { change_folder(folder.empty() ? "." : folder); }
    WorkingDirectory(const WorkingDirectory&) = delete;
    WorkingDirectory& operator=(const WorkingDirectory&) = delete;
    ~WorkingDirectory() {
        if (is_folder(before_)) change_folder(before_);
    }

    /// Where the process was.
    const std::string& before() const { return before_; }

private:
    std::string before_ = real_path(".");
};

Diagnostics seen_from_outside(const Diagnostics& found, const std::string& folder) {
    Diagnostics moved;
    for (Diagnostic each : found.all()) {
        if (!each.where.file.empty()) each.where.file = join_path(folder, each.where.file);
        moved.add(std::move(each));
    }
    return moved;
}

bool in_shard(const Job& job, const BuildRequest& request) {
    return request.shard_count == 1 ||
           std::stoul(content_hash(bytes_of(job.output)).substr(0, 8), nullptr, 16) % request.shard_count ==
               request.shard;
}

std::vector<AssetResult> update_shard(const Builder& builder, const BuildRequest& request) {
    std::vector<size_t> chosen;
    for (size_t job = 0; job < builder.plan.jobs.size(); ++job) {
        if (in_shard(builder.plan.jobs[job], request)) chosen.push_back(job);
    }
    std::vector<AssetResult> results(chosen.size());
    std::atomic<uint64_t> done = 0;
    builder.context.parallel_for(chosen.size(), [&](size_t i) {
        results[i] = update_asset(builder, chosen[i]);
        builder.context.progress(results[i].name, ++done, chosen.size());
    });
    return results;
}

void sweep_unfinished(const Plan& plan) {
    std::set<std::string> folders{kStateFolder};
    for (const Job& job : plan.jobs) folders.insert(folder_of(join_path(plan.output_folder, job.output)));
    for (const std::string& folder : folders) remove_abandoned_writes(folder);
}

// A fresh clone has no ledger, so a check cannot know who wrote these; it only points them out.
void warn_of_orphans(const Plan& plan, const Ledger& ledger, Diagnostics& diagnostics) {
    std::set<std::string> known;
    for (const Job& job : plan.jobs) known.insert(job.output);
    for (const std::string& output : ledger.outputs()) known.insert(output);
    if (!is_folder(plan.output_folder)) return;
    for (const std::string& file : list_files(plan.output_folder, diagnostics)) {
        const auto holds = [&](const Manifest::Layer& profile) { return file.starts_with(profile.name + "/"); };
        const bool of_profile = std::any_of(plan.manifest.profiles.begin(), plan.manifest.profiles.end(), holds);
        if (!has_extension(file, ".rbk") || known.contains(file) || of_profile) continue;
        diagnostics.warn(codes::kStaleOutput, {join_path(plan.output_folder, file)},
                         "no asset of the manifest makes this file; delete it if it is left over");
    }
}

const Manifest::Layer* find_profile(const Manifest& manifest, const std::string& name, Diagnostics& diagnostics) {
    for (const Manifest::Layer& profile : manifest.profiles) {
        if (profile.name == name) return &profile;
    }
    if (!name.empty()) {
        diagnostics.error(
            codes::kUnknownName, {manifest.file},
            fmt::format("there is no profile '{}'; {}", name, suggestion(name, names_of(manifest.profiles))));
    }
    return nullptr;
}

// `request` has its paths relative to the manifest's folder, which is the working directory.
std::optional<BuildResult> build_here(const Manifest& manifest, const BuildRequest& request, const Context& context,
                                      Diagnostics& diagnostics) {
    Plan plan{manifest, find_profile(manifest, request.profile, diagnostics), request.settings, request.output_folder};
    if (plan.output_folder.empty()) {
        plan.output_folder = written_path("", manifest.output_folder + (plan.profile ? "/" + plan.profile->name : ""));
    }
    // With a folder unlisted, its outputs would look stale.
    if (diagnostics.failed() || !find_jobs(plan, diagnostics)) return std::nullopt;

    const std::string owner = content_hash(bytes_of(manifest.file + '\0' + relative_path(plan.output_folder, "")));
    Ledger ledger(fmt::format("{}/ledger-{}", kStateFolder, owner.substr(0, 16)), request.mode == BuildMode::kWrite,
                  diagnostics);
    const Cache cache(request.cache.empty() ? join_path(kStateFolder, "cache") : request.cache);
    const Builder builder{plan, request.mode, cache, ledger, context, request.force};
    if (request.mode == BuildMode::kWrite && ledger.was_interrupted()) sweep_unfinished(plan);
    Diagnostics found;
    if (request.mode == BuildMode::kCheck) warn_of_orphans(plan, ledger, found);
    const bool is_whole = request.shard_count == 1;
    if (!is_whole && manifest.max_total_bytes) {
        found.note(codes::kBudgetNotJudged, {manifest.file},
                   "one shard cannot judge max_total_bytes; give the --json reports of all to `rigbake build --merge`");
    }
    diagnostics.merge(under_plan_policy(found, plan));

    // Removal comes first: where letter case does not count, a renamed asset's old output is also its new one.
    std::vector<AssetResult> removed = remove_stale_outputs(builder);
    BuildResult result{update_shard(builder, request), is_whole ? manifest.max_total_bytes : std::nullopt};
    result.assets.insert(result.assets.end(), removed.begin(), removed.end());
    if (request.mode == BuildMode::kWrite && request.cache_size) cache.prune(*request.cache_size);
    return result;
}

}  // namespace

std::optional<BuildResult> run_build(const BuildRequest& request, const Context& context, Diagnostics& diagnostics) {
    forget_image_listings();
    std::optional<Manifest> manifest = read_manifest(request.manifest, diagnostics);
    if (!manifest) return std::nullopt;
    const std::string folder = folder_of(request.manifest);
    manifest->file = request.manifest.substr(request.manifest.rfind('/') + 1);

    const WorkingDirectory inside(folder);
    const std::string way_back = relative_path(inside.before(), "");
    BuildRequest local = request;
    for (std::string* path : {&local.output_folder, &local.cache}) {
        if (!path->empty() && root_length(*path) == 0) *path = relative_path(join_path(way_back, *path), "");
    }
    rebase_paths(local.settings, way_back);

    Diagnostics found;
    std::optional<BuildResult> result = build_here(*manifest, local, context, found);
    diagnostics.merge(seen_from_outside(found, folder));
    if (!result) return std::nullopt;
    for (AssetResult& asset : result->assets) {
        asset.name = join_path(folder, asset.name);
        asset.output = join_path(folder, asset.output);
        asset.diagnostics = seen_from_outside(asset.diagnostics, folder);
    }
    return result;
}

}  // namespace rigbake
