#pragma once

#include "formats/scene/scene.h"

namespace rigbake {

/// Joins the vertices that are equal in everything, and sorts triangles and vertices so that neighbours follow one
/// another. Vertices that nothing draws are dropped.
void weld_and_order(Mesh& mesh);

}  // namespace rigbake
