#pragma once

#include "formats/fbx/rig.h"
#include "formats/fbx/shapes.h"

namespace rigbake::fbx {

/// Sets the rest pose of the scene's nodes, and adds a clip for each take. The meshes must be in the scene already.
void read_clips(const Document& document, const Rig& rig, std::span<const MorphDriver> drivers, Scene& scene);

}  // namespace rigbake::fbx
