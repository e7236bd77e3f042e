#include "dispatch.h"

#if RBK_X86 && defined(_MSC_VER)
#include <intrin.h>
#endif

rbk_backend rbk::detail::best_backend() {
#if RBK_X86 && defined(_MSC_VER)
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    constexpr int kSse41 = 1 << 19, kSavesAvx = 1 << 27 | 1 << 28, kAvx2AndBmi = 1 << 3 | 1 << 5 | 1 << 8;
    const bool has_avx = (basic[2] & kSavesAvx) == kSavesAvx && (_xgetbv(0) & 6) == 6;
    if (has_avx && (extended[1] & kAvx2AndBmi) == kAvx2AndBmi) {
        constexpr unsigned kFDqBwVl = 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31,
                           kVbmisAndVnni = 1 << 1 | 1 << 6 | 1 << 11;
        const bool has_avx512 = (_xgetbv(0) & 0xE0) == 0xE0 && (extended[1] & kFDqBwVl) == kFDqBwVl &&
                                (extended[2] & kVbmisAndVnni) == kVbmisAndVnni;
        return RBK_AVX512 && has_avx512 ? RBK_BACKEND_AVX512 : RBK_BACKEND_AVX2;
    }
    return basic[2] & kSse41 ? RBK_BACKEND_SIMD128 : RBK_BACKEND_SCALAR;
#elif RBK_X86
    __builtin_cpu_init();
#if !defined(_WIN32) || defined(__clang__)  // GCC for Windows does not align the stack for 32-byte spills
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) {
        const bool has_avx512 = __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                                __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
                                __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vnni");
        return RBK_AVX512 && has_avx512 ? RBK_BACKEND_AVX512 : RBK_BACKEND_AVX2;
    }
#endif
    return __builtin_cpu_supports("sse4.1") ? RBK_BACKEND_SIMD128 : RBK_BACKEND_SCALAR;
#else
    return RBK_SIMD128 ? RBK_BACKEND_SIMD128 : RBK_BACKEND_SCALAR;
#endif
}

rbk_backend rbk_get_backend(const rbk_asset* asset) { return asset->private_.backend; }

rbk_status rbk_set_backend(rbk_asset* asset, rbk_backend backend) {
    if (backend > rbk::detail::best_backend()) return RBK_ERROR_ARGUMENT;
    asset->private_.backend = backend;
    return RBK_OK;
}
