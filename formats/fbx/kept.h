// Cameras, lights and user properties, and their curves.
#pragma once

#include "formats/fbx/rig.h"
#include "formats/fbx/timeline.h"

namespace rigbake::fbx {

/// Gives the scene's nodes their cameras, lights and extras. It needs the scene's unit.
void read_kept(const Document& document, const Rig& rig, Scene& scene);

/// Makes curves of the lenses, lights and custom properties that `take` animates. Blend shapes must have been read from
/// it already, since old files animate those as properties of the node.
void add_curves(const Document& document, const Rig& rig, const Scene& scene, Take& take, const Timeline& timeline,
                Clip& clip);

}  // namespace rigbake::fbx
