#pragma once

#include <span>

#include "bake/motion/settings.h"
#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Cuts, renames and filters the rig's clips. A name or pattern that fits no clip is an error.
void select_clips(Scene& rig, const ClipSelection& selection, Diagnostics& diagnostics);

/// Whether a clip's name is `pattern` or matches it as a wildcard.
bool clip_matches(std::string_view pattern, const Clip& clip);
/// Adds an error, and returns false, if a setting names clips that the rig does not have. A wildcard may fit none,
/// since shared settings apply to many assets.
bool require_clip(const Scene& rig, const std::string& pattern, std::string_view setting, Diagnostics& diagnostics);

}  // namespace rigbake
