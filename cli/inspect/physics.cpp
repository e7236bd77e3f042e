#include "cli/inspect/physics.h"

namespace rigbake {

void inspect_physics(const rbk_asset&, Detail, Report&) {}

}  // namespace rigbake
