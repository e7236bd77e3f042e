#pragma once

#include "cli/report/report.h"
#include "formats/scene/scene.h"
#include "rbk/core.h"

namespace rigbake {

/// Sets "roles" and "missing_roles". A baked file has no `rig`, and its roles are found from its joints alone.
void inspect_roles(const rbk_asset& asset, const Scene& rig, Report& report);

/// Sets "retargeted", if any clip was: how faithful each is to its source.
void report_retargeting(const Scene& rig, Report& report);

}  // namespace rigbake
