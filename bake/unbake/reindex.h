#pragma once

#include "formats/scene/scene.h"

namespace rigbake {

/// Drops the vertices that no index names, and puts the others in the order of their first use.
void keep_drawn_vertices(Mesh& mesh);

}  // namespace rigbake
