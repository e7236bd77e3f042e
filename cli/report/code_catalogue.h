#pragma once

#include <string>

#include "formats/base/value.h"

namespace rigbake {

/// Every diagnostic code by name, as a list of objects with "code" and "meaning".
Value code_catalogue_json();
/// The same as the Markdown of docs/diagnostics.md.
std::string code_catalogue_page();

}  // namespace rigbake
