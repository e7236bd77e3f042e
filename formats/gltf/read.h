#pragma once

#include "formats/base/file_source.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Reads a .gltf or .glb file.
std::optional<Source> read_gltf(const Input& input, Diagnostics& diagnostics);

}  // namespace rigbake
