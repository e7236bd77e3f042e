#pragma once

#include "cli/inspect/detail.h"
#include "cli/report/report.h"
#include "rbk/core.h"

namespace rigbake {

void inspect_materials(const rbk_asset& asset, Detail detail, Report& report);

}  // namespace rigbake
