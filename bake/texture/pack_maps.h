#pragma once

#include "bake/context.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Clears every `Material::loose`, and drops the images that are then no longer used.
void pack_loose_maps(Scene& rig, const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
