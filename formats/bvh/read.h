#pragma once

#include "formats/base/file_source.h"
#include "formats/scene/scene.h"

namespace rigbake {

std::optional<Scene> read_bvh(const Input& input, Diagnostics& diagnostics);

}  // namespace rigbake
