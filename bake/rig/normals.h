#pragma once

#include "bake/context.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Gives flat normals to each lit mesh of triangles that has none, which splits its vertices, and normal offsets to
/// each morph that has none. A note names what got them.
void complete_normals(Scene& rig, const Context& context, Diagnostics& diagnostics);

}  // namespace rigbake
