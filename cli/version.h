#pragma once

#include <string_view>

namespace rigbake {

/// The release, as MAJOR.MINOR.PATCH.
std::string_view version();
/// A hash of the sources, and of the headers of the libraries whose results reach a file. It is the same on every
/// system.
std::string_view tool_identity();

}  // namespace rigbake
