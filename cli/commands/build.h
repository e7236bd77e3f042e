#pragma once

#include "cli/command.h"

namespace rigbake {

Command build_command();

}  // namespace rigbake
