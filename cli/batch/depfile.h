#pragma once

#include <span>
#include <string>

#include "formats/base/diagnostics.h"

namespace rigbake {

/// Writes a Makefile rule that says `output` depends on `inputs`, in the form that Make, Ninja and CMake all read.
/// A name with a line break or a tab has no such form, and is an error.
bool write_depfile(const std::string& depfile, const std::string& output, std::span<const std::string> inputs,
                   Diagnostics& diagnostics);

}  // namespace rigbake
