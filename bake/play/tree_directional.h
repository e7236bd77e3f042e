// Sorts the inputs of a directional blend on to spokes, one for each direction in which they travel.
#pragma once

#include "bake/play/tree_blends.h"

namespace rigbake {

/// One for each input, in the order of the file. `inputs` are what they play. Empty after an error.
std::vector<Gait> find_gaits(const TreeBlend& blend, std::span<const Playable> inputs, const TreeSources& sources,
                             Diagnostics& diagnostics);

}  // namespace rigbake
