#pragma once

#include "formats/base/file_source.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Reads a BVH file: its joints in order of appearance, End Sites included, and one clip named after the file.
/// The scene has no unit. Nothing is returned without an error.
std::optional<Scene> read_bvh(const Input& input, Diagnostics& diagnostics);

}  // namespace rigbake
