#pragma once

#include <span>

#include "bake/context.h"
#include "bake/path/settings.h"
#include "formats/rbk/path.h"
#include "formats/scene/source.h"

namespace rigbake {

/// The paths of every input in order, then those taken from nodes. The scenes must be canonical and hold all their
/// clips. Each table holds `tolerance_metres`, or 1e-4 of its path's length if that is less.
BakedPaths bake_paths(std::span<const Source> sources, const PathSettings& settings, double tolerance_metres,
                      const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
