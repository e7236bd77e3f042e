#pragma once

#include "bake/motion/settings.h"
#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Cuts, renames and filters the rig's clips.
void select_clips(Scene& rig, const ClipSelection& selection, Diagnostics& diagnostics);

/// The clips that a setting names. A name that fits none is an error; a wildcard may fit none, since shared settings
/// apply to many assets.
std::vector<uint32_t> require_clips(const Scene& rig, const std::string& pattern, std::string_view setting,
                                    Diagnostics& diagnostics);

}  // namespace rigbake
