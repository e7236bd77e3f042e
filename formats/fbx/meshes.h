#pragma once

#include "formats/base/file_source.h"
#include "formats/fbx/rig.h"
#include "formats/fbx/shapes.h"

namespace rigbake::fbx {

/// Adds every instance of every mesh to the scene, with its skin, morphs and materials. Returns what drives the morphs.
std::vector<MorphDriver> read_meshes(const Document& document, const Input& input, const Rig& rig, Scene& scene);

}  // namespace rigbake::fbx
