#pragma once

#include "bake/context.h"
#include "bake/crowd/settings.h"
#include "formats/rbk/crowd.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// On request, makes the crowd texture and measures its error by playing `playable`, a file that holds the meshes and
/// the rig's clips.
BakedCrowd bake_crowd(const rbk_asset& playable, const Scene& rig, const CrowdSettings& settings,
                      const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
