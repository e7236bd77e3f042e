#pragma once

#include "cli/inspect/detail.h"
#include "cli/report/report.h"
#include "rbk/play.h"

namespace rigbake {

/// Sets the lists "playback", "masks" and "trees".
void inspect_play(const rbk_asset& asset, Detail detail, Report& report);

/// {"translation": [x, y, z], "yaw": radians}
Value motion_json(const rbk_motion& motion);
std::vector<std::string> tree_part_names(const rbk_tree& tree, rbk_kind kind);

}  // namespace rigbake
