#include "cli/inspect/path.h"

namespace rigbake {

void inspect_paths(const rbk_asset&, Detail, Report&) {}

}  // namespace rigbake
