// The kernels for SSE 4.1, NEON or WebAssembly SIMD.
#include "../kernels/declarations.h"

#if RBK_SIMD128
#if RBK_X86
#include <smmintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#else
#include <arm_neon.h>
#endif

RBK_BEGIN_TARGET("sse4.1")
namespace rbk::detail::simd128 {
// clang-format off
#if RBK_X86
#include "sse.h"
#elif defined(__wasm_simd128__)
#include "wasm.h"
#else
#include "neon.h"
#endif
#include "halves.h"
#include "../kernels/all.h"
// clang-format on
}  // namespace rbk::detail::simd128
RBK_END_TARGET
#endif
