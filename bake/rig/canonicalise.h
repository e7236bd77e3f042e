#pragma once

#include "bake/rig/settings.h"
#include "formats/base/diagnostics.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Brings an imported scene into the form that every later stage takes (see `Scene`), and records in `source` the unit
/// and axes that it applied.
void canonicalise(Source& source, const InputSettings& settings, Diagnostics& diagnostics);

/// Depth first with siblings in their order, so that a joint's descendants follow it in one run.
void sort_parents_first(Scene& scene);

/// Warns if the scene is a character of a size that suggests a wrong unit.
void check_size(const Source& source, Diagnostics& diagnostics);

}  // namespace rigbake
