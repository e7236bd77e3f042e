#pragma once

#include "cli/command.h"

namespace rigbake {

Command init_command();

}  // namespace rigbake
