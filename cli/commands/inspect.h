#pragma once

#include "cli/command.h"

namespace rigbake {

Command inspect_command();

}  // namespace rigbake
