#pragma once

#include <span>

#include "bake/context.h"
#include "bake/path/settings.h"
#include "formats/rbk/path.h"
#include "formats/scene/source.h"

namespace rigbake {

BakedPaths bake_paths(std::span<const Source> sources, const PathSettings& settings, double tolerance_metres,
                      const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
