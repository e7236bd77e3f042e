#include "formats/gltf/read.h"

namespace rigbake {

std::optional<Source> read_gltf(const Input&, Diagnostics&) { return std::nullopt; }

}  // namespace rigbake
