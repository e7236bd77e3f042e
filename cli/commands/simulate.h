#pragma once

#include "cli/command.h"

namespace rigbake {

Command simulate_command();

}  // namespace rigbake
