#include "cli/version.h"

namespace rigbake {

std::string_view version() { return RIGBAKE_VERSION; }

}  // namespace rigbake
