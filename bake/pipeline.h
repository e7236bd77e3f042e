// The order of the stages.
#pragma once

#include "bake/context.h"
#include "formats/scene/source.h"

namespace rigbake {

struct Settings;

/// The first stages alone: makes every source canonical, then gathers the selected clips in the one that gives the
/// skeleton, and returns it. That is the first source with nodes. Null after an error.
Scene* assemble_rig(std::vector<Source>& sources, const Settings& settings, Diagnostics& diagnostics);

/// The bytes of the .rbk file, or nothing after an error. `sources` has an element for each of `settings.inputs`.
/// If `rig` is given, it receives the scene that the clips were compressed from.
std::optional<Bytes> bake(std::vector<Source> sources, const Settings& settings, const Context& context,
                          Diagnostics& diagnostics, Scene* rig = nullptr);

}  // namespace rigbake
