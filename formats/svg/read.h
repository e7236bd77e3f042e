#pragma once

#include "formats/base/file_source.h"
#include "formats/scene/source.h"

namespace rigbake {

/// Every visible shape as paths, in the user units of the outermost viewBox, with y down.
std::optional<Source> read_svg(const Input& input, Diagnostics& diagnostics);

}  // namespace rigbake
