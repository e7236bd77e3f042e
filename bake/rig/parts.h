// Puts one character together from several files. All scenes are canonical, and the rig stays so.
#pragma once

#include <set>
#include <span>

#include "bake/rig/assembly.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Adds the part's meshes, on the rig's joints of the same names, and any joints and morphs of its own.
void add_part(Scene& rig, Source part, const AssemblySettings& settings, Diagnostics& diagnostics);

/// `props` has an element for each socket that names a file.
void add_sockets(Scene& rig, std::span<const Socket> sockets, std::span<Source> props, Diagnostics& diagnostics);

/// For each mesh, whether one of `names` fits it or its node. A name that fits none is an error.
std::vector<bool> named_meshes(const Scene& rig, std::span<const NameRef> names, Diagnostics& diagnostics);

std::vector<bool> images_in_use(const Scene& rig);
/// Removes the images that no material uses any more. One that was never used stays.
void erase_orphan_images(Scene& rig, std::vector<bool> was_used);

/// Removes the meshes that are not `kept`, with the materials and images that they alone used.
void erase_meshes(Scene& rig, const std::vector<bool>& kept);

/// Meshes by node and name.
using SkippedMeshes = std::set<std::pair<uint32_t, std::string>>;
/// Applies `skip_meshes` and `only_meshes`. Joints and morphs stay, so that clips bind as before. Rigid meshes are only
/// hidden, since colliders may be made of them; `drop_skipped_meshes` then removes them, with what they alone used.
SkippedMeshes skip_meshes(Scene& rig, const AssemblySettings& settings, Diagnostics& diagnostics);
void drop_skipped_meshes(Scene& rig, const SkippedMeshes& skipped);

/// Says what is left out of a later input that has no clips. `gives_a_path` is whether a setting draws one from it.
void report_clipless_input(const Source& later, bool gives_a_path, Diagnostics& diagnostics);

}  // namespace rigbake
