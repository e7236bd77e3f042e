#include "formats/base/code.h"

#include "all_codes.h"

namespace rigbake {

std::span<const Code> all_codes() { return kAllCodes; }

}  // namespace rigbake
