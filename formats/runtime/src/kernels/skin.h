// Compiled once for each back end, inside its namespace; see dispatch.h.

// clang-format off
#include "skin_palette.h"
#include "skin_decode.h"
#include "skin_linear.h"
#include "skin_dual.h"
// clang-format on
