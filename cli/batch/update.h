// Brings one asset up to date with the least work: by the ledger, then the cache, then a bake.
#pragma once

#include "bake/context.h"
#include "cli/batch/cache.h"
#include "cli/batch/ledger.h"
#include "cli/batch/plan.h"
#include "cli/version.h"

namespace rigbake {

enum class BuildMode : uint8_t {
    kWrite,
    kDryRun,  ///< Says what would be done, and bakes nothing.
    kCheck,   ///< Finds the right bytes, and compares the output with them.
    kList,    ///< Gives each asset's recipe, and reads no source.
};

enum class AssetStatus : uint8_t { kUpToDate, kCached, kBaked, kStale, kFailed, kRemoved };

struct AssetResult {
    std::string name, output;
    AssetStatus status = AssetStatus::kFailed;
    std::string reason;  ///< Why it was not up to date; empty if nothing has changed.
    uint64_t bytes = 0;
    std::optional<uint64_t> budget;
    Diagnostics diagnostics;
    Value recipe;  ///< Only for `BuildMode::kList`. Its paths are relative to the manifest's folder.
};

struct Builder {
    const Plan& plan;
    BuildMode mode;
    const Cache& cache;
    Ledger& ledger;
    const Context& context;
    bool force = false;
    std::string tool{tool_identity()};
};

/// Any number of threads may update different jobs at once.
AssetResult update_asset(const Builder& builder, size_t job);

/// Deletes the outputs that earlier builds wrote and the plan no longer has, unless someone has changed them since
/// or their pattern matches nothing. In the other modes it only reports them.
std::vector<AssetResult> remove_stale_outputs(const Builder& builder);

}  // namespace rigbake
