#include "formats/svg/read.h"

namespace rigbake {

std::optional<Source> read_svg(const Input&, Diagnostics&) { return std::nullopt; }

}  // namespace rigbake
