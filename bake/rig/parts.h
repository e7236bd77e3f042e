// Puts one character together from several files. All scenes are canonical, and the rig stays so.
#pragma once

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
/// Applies `skip_meshes` and `only_meshes`. Joints and morphs stay, so that clips bind as before.
void choose_meshes(Scene& rig, const AssemblySettings& settings, Diagnostics& diagnostics);

/// Says what is left out of a later input that has no clips. `gives_a_path` is whether a setting draws one from it.
void report_clipless_input(const Source& later, bool gives_a_path, Diagnostics& diagnostics);

}  // namespace rigbake
