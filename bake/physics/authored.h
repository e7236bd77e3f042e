// Physics that comes with an input file: the glTF extensions, and the names of nodes.
#pragma once

#include "bake/physics/draft.h"
#include "formats/scene/source.h"

namespace rigbake::physics {

/// Adds what `source` authors. Bodies follow the joints of `rig` that have their nodes' names. Returns, for each joint
/// of the source, whether its meshes exist only to collide.
std::vector<bool> add_authored(const Source& source, const RestScene& rig, const WorldSettings& settings, Draft& draft,
                               Diagnostics& diagnostics);

/// A primitive under a matrix, in the space that the matrix leads to. One that the matrix distorts, or that has two
/// radii, becomes a hull; a plane with edges becomes a mesh.
Collider scaled_collider(const SourceShape& shape, const Affine& matrix);

}  // namespace rigbake::physics
