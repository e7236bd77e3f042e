#include "formats/gltf/physics.h"

namespace rigbake {

bool read_gltf_physics(const Value&, const std::string&, Source&, Diagnostics&) { return true; }

}  // namespace rigbake
