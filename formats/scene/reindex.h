#pragma once

#include "formats/scene/scene.h"

namespace rigbake {

/// Leaves only these vertices, in this order. They must include all that the indices name.
void keep_vertices(Mesh& mesh, const std::vector<uint32_t>& kept);
/// Drops the vertices that no index names, and puts the others in the order of their first use.
void keep_drawn_vertices(Mesh& mesh);

}  // namespace rigbake
