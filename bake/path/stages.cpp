#include "bake/path/stages.h"

namespace rigbake {

BakedPaths bake_paths(std::span<const Source>, const PathSettings&, double, const Context&, Diagnostics&) { return {}; }

}  // namespace rigbake
