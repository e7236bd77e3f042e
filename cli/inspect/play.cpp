#include "cli/inspect/play.h"

namespace rigbake {

void inspect_play(const rbk_asset&, Detail, Report&) {}

}  // namespace rigbake
