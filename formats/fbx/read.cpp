#include "formats/fbx/read.h"

namespace rigbake {

std::optional<Scene> read_fbx(const Input&, Diagnostics&) { return std::nullopt; }

}  // namespace rigbake
