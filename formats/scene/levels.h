// Levels of detail that an artist made.
#pragma once

#include <span>

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Nodes that stand for one thing, the finest first. Each level is its node and all below it.
using LevelGroup = std::vector<uint32_t>;

/// The nodes that descend from a root, parents first.
std::vector<uint32_t> parents_first(const Scene& scene);
/// Sets the levels at which each mesh is drawn. A group's last node also serves every coarser level.
void assign_levels(Scene& scene, std::span<const LevelGroup> groups);
/// The 2 of "Rock_LOD2".
std::optional<uint32_t> level_in_name(std::string_view name);
/// In a scene without levels, makes a group of siblings that are named NAME_LOD0, NAME_LOD1 and so on, as Unity does.
void assign_levels_by_name(Scene& scene, Diagnostics& diagnostics);

}  // namespace rigbake
