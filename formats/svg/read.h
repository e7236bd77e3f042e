#pragma once

#include "formats/base/file_source.h"
#include "formats/scene/source.h"

namespace rigbake {

std::optional<Source> read_svg(const Input& input, Diagnostics& diagnostics);

}  // namespace rigbake
