#pragma once

#include "cli/command.h"

namespace rigbake {

Command sample_command();

}  // namespace rigbake
