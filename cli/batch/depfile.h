#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/system/output.h"

namespace rigbake {

extern const OutputKind kDepfileOutput;

/// A Makefile rule that says `output` depends on `inputs`, in the form that Make, Ninja and CMake all read. It warns of
/// a name that one of them will misread. A name with a line break or a tab has no form at all, and is an error.
std::optional<std::string> depfile_text(const std::string& depfile, const std::string& output,
                                        std::span<const std::string> inputs, Diagnostics& diagnostics);

}  // namespace rigbake
