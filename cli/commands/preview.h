#pragma once

#include "cli/command.h"

namespace rigbake {

Command preview_command();

}  // namespace rigbake
