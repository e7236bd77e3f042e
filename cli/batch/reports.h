// Reads what `build --json` printed: as a baseline for sizes, or as the shards of one build.
#pragma once

#include "cli/batch/run.h"

namespace rigbake {

std::optional<Baseline> read_baseline(const std::string& file, Diagnostics& diagnostics);

/// The result that the whole build would have had. `paths` are reports or folders of them, and must hold each shard of
/// the request's profile once. Of the project, only the manifest is read.
std::optional<BuildResult> merge_shards(const BuildRequest& request, std::span<const std::string> paths,
                                        Diagnostics& diagnostics);

}  // namespace rigbake
