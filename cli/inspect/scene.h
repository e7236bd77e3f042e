#pragma once

#include "cli/inspect/detail.h"
#include "cli/report/report.h"
#include "rbk/core.h"

namespace rigbake {

/// Cameras, lights, curves, extras and copyright.
void inspect_scene(const rbk_asset& asset, Detail detail, Report& report);

}  // namespace rigbake
