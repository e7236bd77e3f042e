#include "cli/inspect/mesh.h"

namespace rigbake {

void inspect_meshes(const rbk_asset&, Detail, Report&) {}

}  // namespace rigbake
