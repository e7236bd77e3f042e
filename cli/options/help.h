// The text of --help.
#pragma once

#include <span>

#include "cli/options/flags.h"

namespace rigbake {

inline constexpr std::string_view kToolSummary =
    "bakes rigged meshes, clips, paths and physics into one file that a game plays in place";
inline constexpr std::string_view kExitCodes =
    "0 success, 1 a bad asset or a failed check, 2 bad usage, 3 an I/O or internal failure";

std::string overview_help(std::span<const Command> commands);
std::string command_help(const Command& command);
/// "-o, --output FILE"
std::string flag_synopsis(const Flag& flag);

}  // namespace rigbake
