#pragma once

#include "formats/base/file_source.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Reads a binary or ASCII FBX file.
std::optional<Scene> read_fbx(const Input& input, Diagnostics& diagnostics);

}  // namespace rigbake
