#pragma once

#include <span>

#include "bake/rig/settings.h"
#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// On request, drops the joints that move nothing, except those that the names or wildcards in `needed` fit.
void prune_joints(Scene& rig, const PruneSettings& settings, std::span<const std::string> needed,
                  Diagnostics& diagnostics);

/// Also marks every ancestor of a marked joint.
void mark_ancestors(const Scene& rig, std::vector<bool>& marked);

}  // namespace rigbake
