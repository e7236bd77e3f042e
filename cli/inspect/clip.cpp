#include "cli/inspect/clip.h"

namespace rigbake {

void inspect_clips(const rbk_asset&, Detail, Report&) {}

}  // namespace rigbake
