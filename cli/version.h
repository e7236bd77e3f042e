#pragma once

#include <string_view>

namespace rigbake {

/// The release, as MAJOR.MINOR.PATCH.
std::string_view version();

}  // namespace rigbake
