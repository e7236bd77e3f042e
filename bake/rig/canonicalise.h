#pragma once

#include <span>

#include "bake/rig/settings.h"
#include "formats/base/diagnostics.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Brings an imported scene into the form that every later stage takes (see `Scene`), and records in `source` the unit
/// and axes that it applied.
void canonicalise(Source& source, const InputSettings& settings, Diagnostics& diagnostics);

/// Depth first with siblings in their order, so that a joint's descendants follow it in one run.
void sort_parents_first(Scene& scene);
/// Rewrites every reference to a node, except those of the nodes themselves.
void renumber_nodes(Scene& scene, std::span<const uint32_t> new_index);

/// Warns if `canonicalise` had to guess the unit. That is of no account for a file whose clips are retargeted.
void report_unit_guess(const Source& source, Diagnostics& diagnostics);

/// Warns if the scene is a character of a size that suggests a wrong unit.
void check_size(const Source& source, Diagnostics& diagnostics);

}  // namespace rigbake
