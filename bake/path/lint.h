#pragma once

#include "bake/path/spline.h"

namespace rigbake {

/// Points out cusps and kinks. A corner between two straight lines is plainly meant, and is only a note.
void lint_spline(const Spline& spline, Diagnostics& diagnostics);

}  // namespace rigbake
