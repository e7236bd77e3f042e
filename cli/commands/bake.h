#pragma once

#include "cli/command.h"

namespace rigbake {

Command bake_command();

}  // namespace rigbake
