// Scripts that complete commands, flags and their choices.
#pragma once

#include <string>

namespace rigbake {

std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

}  // namespace rigbake
