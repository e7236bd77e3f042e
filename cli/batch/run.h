// One build, from the manifest to the outputs.
#pragma once

#include "cli/batch/summary.h"

namespace rigbake {

/// Paths are relative to the working directory, as are those in the result.
struct BuildRequest {
    std::string manifest;
    std::string profile;
    std::string output_folder;  ///< Empty for the manifest's.
    std::string cache;          ///< Empty for the one beside the manifest.
    std::optional<uint64_t> cache_size;
    uint32_t shard = 0, shard_count = 1;
    BuildMode mode = BuildMode::kWrite;
    Value settings;
    bool force = false;
};

struct BuildResult {
    std::vector<AssetResult> assets;
    std::optional<uint64_t> total_budget;  ///< A shard has none.
};

/// Nothing if the manifest is unusable. While it runs, the process works in the manifest's folder, so that cache keys
/// hold no path of this checkout.
std::optional<BuildResult> run_build(const BuildRequest& request, const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
