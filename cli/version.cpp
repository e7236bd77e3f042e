#include "cli/version.h"

#include "identity.h"

namespace rigbake {

std::string_view version() { return RIGBAKE_VERSION; }
std::string_view tool_identity() { return RIGBAKE_VERSION "-" RIGBAKE_IDENTITY; }

}  // namespace rigbake
