#pragma once

#include "formats/base/file_source.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Reads a .gltf or .glb file, compressed or not. Every node is kept, in the file's order, whichever scene it is in;
/// keys and weights are as authored. Nothing is returned without an error.
std::optional<Source> read_gltf(const Input& input, Diagnostics& diagnostics);

}  // namespace rigbake
