#pragma once

#include "cli/command.h"

namespace rigbake {

Command diff_command();

}  // namespace rigbake
