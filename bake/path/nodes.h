// Paths laid out in an art tool, as nodes of a scene.
#pragma once

#include "bake/path/settings.h"
#include "bake/path/spline.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Adds the paths that `from_children`, `from_motion` and `from_lines` ask for, in model space. The scenes must be
/// canonical.
void add_node_paths(std::span<const Source> sources, const PathSettings& settings, std::vector<Spline>& splines,
                    Diagnostics& diagnostics);

}  // namespace rigbake
