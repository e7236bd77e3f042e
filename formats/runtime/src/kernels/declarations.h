// What the kernels need from outside the back ends' namespaces.
#pragma once

#include "../clip/kernels.h"
#include "../file.h"
#include "../matrix.h"
#include "../scalar_math.h"
#include "../simd.h"
#include "blend_declarations.h"
#include "skin_declarations.h"
