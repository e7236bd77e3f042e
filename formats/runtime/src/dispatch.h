// A kernel is written once, in kernels/, and compiled into one namespace for each back end.
#pragma once

#include "../include/rbk/core.h"

#if defined(__x86_64__) || defined(_M_X64) || defined(__i386__) || defined(_M_IX86)
#define RBK_X86 1
#else
#define RBK_X86 0
#endif
#if defined(__x86_64__) || defined(_M_X64)
#define RBK_AVX512 1
#else
#define RBK_AVX512 0
#endif
#if RBK_X86 || defined(__aarch64__) || defined(_M_ARM64) || defined(__wasm_simd128__)
#define RBK_SIMD128 1
#else
#define RBK_SIMD128 0
#endif

/// Declares a kernel for every back end. Use it inside `rbk::detail`.
#define RBK_DECLARE_KERNEL(...) \
    namespace scalar {          \
    __VA_ARGS__;                \
    }                           \
    namespace simd128 {         \
    __VA_ARGS__;                \
    }                           \
    namespace avx2 {            \
    __VA_ARGS__;                \
    }                           \
    namespace avx512 {          \
    __VA_ARGS__;                \
    }

/// The kernel `name` of a handle's back end: `RBK_KERNEL(file.backend, sample)(arguments)`.
#if RBK_X86
#define RBK_KERNEL(backend, name) \
    ((backend) >= RBK_BACKEND_AVX2 ? avx2::name : (backend) == RBK_BACKEND_SIMD128 ? simd128::name : scalar::name)
#elif RBK_SIMD128 && defined(RBK_ONLY_SIMD)  // for a small download; the bits are the same
#define RBK_KERNEL(backend, name) (static_cast<void>(backend), simd128::name)
#elif RBK_SIMD128
#define RBK_KERNEL(backend, name) ((backend) == RBK_BACKEND_SIMD128 ? simd128::name : scalar::name)
#else
#define RBK_KERNEL(backend, name) (static_cast<void>(backend), scalar::name)
#endif

/// The same for a kernel that wide/ has too. For the rest, the AVX-512 back end runs those of AVX2.
#if RBK_AVX512
#define RBK_WIDE_KERNEL(backend, name) ((backend) == RBK_BACKEND_AVX512 ? avx512::name : RBK_KERNEL(backend, name))
#else
#define RBK_WIDE_KERNEL(backend, name) RBK_KERNEL(backend, name)
#endif

namespace rbk::detail {

/// The CPU also runs every back end below this one.
rbk_backend best_backend();

}  // namespace rbk::detail
