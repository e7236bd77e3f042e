#pragma once

#include "cli/command.h"

namespace rigbake {

Command generate_command();

}  // namespace rigbake
