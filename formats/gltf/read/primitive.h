#pragma once

#include "formats/gltf/read/file.h"

namespace rigbake::gltf {

/// One primitive of a mesh, not yet placed on a node: it has no skin, and its targets count morphs from zero.
/// `place` names the mesh. Nothing is returned after an error, or after a warning that the primitive is empty.
std::optional<Mesh> read_primitive(File& file, size_t mesh, size_t primitive, std::string place);

}  // namespace rigbake::gltf
