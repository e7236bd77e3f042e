// Mistakes that several commands refuse alike. Each check gives the message for `usage_error`, or "" if all is well.
#pragma once

#include "cli/command.h"
#include "cli/report/findings.h"

namespace rigbake {

inline constexpr const char* kOutputIsAnInput = "the output is also an input; give it another name";

/// Whether `path` is on the command line as an input. For those of a recipe, see `Recipe::lists_input`.
bool names_an_input(const Invocation& invocation, const std::string& path);

/// For the -o of a command that writes one kind of file. The first of `extensions` is the one to suggest.
std::string output_misuse(const Invocation& invocation, const std::string& output,
                          std::initializer_list<std::string_view> extensions);

/// A baked file cannot be baked again, so with one only --strict, --allow and --deny can have any effect.
std::string settings_misuse(const Invocation& invocation);

std::string format_misuse(const Invocation& invocation, FindingsFormat format);

}  // namespace rigbake
