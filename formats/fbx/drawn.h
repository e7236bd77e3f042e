#pragma once

#include "formats/fbx/rig.h"

namespace rigbake::fbx {

/// Marks the scene's meshes that are hidden, and gives those in a LodGroup their levels.
void mark_undrawn(const Document& document, const Rig& rig, Scene& scene);

}  // namespace rigbake::fbx
