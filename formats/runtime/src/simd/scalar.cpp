// The kernels for any CPU.
#include "../kernels/declarations.h"

namespace rbk::detail::scalar {
// clang-format off
#include "scalar.h"
#include "halves.h"
#include "../kernels/all.h"
// clang-format on
}  // namespace rbk::detail::scalar
