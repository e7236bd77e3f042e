// A recorded simulation, for the page to replay.
#pragma once

#include <optional>

#include "formats/base/diagnostics.h"
#include "formats/base/value.h"
#include "rbk/core.h"

namespace rigbake {

/// Reads what `simulate --record` wrote, and checks that it fits `asset`. The result is `ReplayData` of page/data.js.
std::optional<Value> load_replay(const std::string& path, const rbk_asset& asset, Diagnostics& diagnostics);

}  // namespace rigbake
