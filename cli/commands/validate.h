#pragma once

#include "cli/command.h"

namespace rigbake {

Command validate_command();

}  // namespace rigbake
