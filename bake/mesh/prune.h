#pragma once

#include <vector>

#include "bake/mesh/settings.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Whether each joint is one that `keep_joints` names.
std::vector<bool> joints_kept_by_name(const Scene& rig, const MeshSettings& settings);

/// Also marks every ancestor of a marked joint.
void mark_ancestors(const Scene& rig, std::vector<bool>& marked);

}  // namespace rigbake
