#pragma once

#include <string>

#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"

namespace rigbake {

/// Checks what every later stage relies on: limits, indices, array sizes, a hierarchy without cycles, finite numbers
/// and keys in order. Importers leave these faults to it, so that each is worded once. Reports all that it finds.
bool check_scene(const Scene& scene, Diagnostics& diagnostics);

/// "'Arm'", or "#3" for a node without a name.
std::string node_label(const Scene& scene, uint32_t node);
/// "translation", "rotation", "scale" or "weight".
std::string_view property_name(Property property);

}  // namespace rigbake
