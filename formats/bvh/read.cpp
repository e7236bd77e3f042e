#include "formats/bvh/read.h"

namespace rigbake {

std::optional<Scene> read_bvh(const Input&, Diagnostics&) { return std::nullopt; }

}  // namespace rigbake
