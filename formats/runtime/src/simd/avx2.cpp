// The kernels for x86 CPUs with AVX2 and BMI2.
#include "../kernels/declarations.h"

#if RBK_X86
#include <immintrin.h>

RBK_BEGIN_TARGET("avx2,bmi,bmi2")
namespace rbk::detail::avx2 {
// clang-format off
#include "avx2.h"
#include "../kernels/all.h"
// clang-format on
}  // namespace rbk::detail::avx2
RBK_END_TARGET
#endif
