// The kernels of a character's frame for x86-64 CPUs with AVX-512 and VBMI2: Ice Lake, Zen 4 and later.
#include "../kernels/declarations.h"

#if RBK_AVX512
#if defined(__GNUC__) && !defined(__clang__)  // GCC 12 warns of the undefined vectors in its own header
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>

RBK_BEGIN_TARGET("avx2,bmi,bmi2,avx512f,avx512dq,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512vnni")
namespace rbk::detail::avx512 {
// clang-format off
#include "avx512.h"
#include "../kernels/pose_math.h"
#include "../kernels/clip_targets.h"
#include "../kernels/batch.h"
#include "../wide/clip_rows.h"
#include "../wide/clip_tracks.h"
#include "../wide/blend.h"
#include "../wide/model.h"
// clang-format on
}  // namespace rbk::detail::avx512
RBK_END_TARGET
#endif
