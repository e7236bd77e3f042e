#pragma once

#include "formats/base/diagnostics.h"
#include "formats/base/value.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Reads the physics extensions into `source.physics`, once `source.scene` is whole. `document` holds the file's
/// "extensions" and "scenes", and its "nodes" with nothing but their own "extensions".
bool read_gltf_physics(const Value& document, const std::string& file, Source& source, Diagnostics& diagnostics);

}  // namespace rigbake
