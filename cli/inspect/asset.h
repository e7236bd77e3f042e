#pragma once

#include "cli/asset/inputs.h"
#include "cli/inspect/detail.h"
#include "cli/report/report.h"

namespace rigbake {

/// Adds what is inside a baked file to `report`. `name` stands for it in the text.
void inspect_asset(const OpenAsset& opened, const std::string& name, Detail detail, Report& report);

/// Where the bytes go: a list of objects with "tag", "count" and "bytes", the largest first.
Value chunk_sizes(const rbk_asset& asset);

}  // namespace rigbake
