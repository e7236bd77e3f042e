#pragma once

#include "cli/command.h"

namespace rigbake {

Command export_command();

}  // namespace rigbake
