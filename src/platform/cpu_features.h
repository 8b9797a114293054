/* The instruction sets for which this build has kernels. The Makefile compiles the files named
 * *_avx2.c and *_neon.c only for their own processors, so code that refers to such a kernel tests
 * the macro for it. Whether the processor can run the kernel is sightline_simd_available(). */
#ifndef SL_PLATFORM_CPU_FEATURES_H
#define SL_PLATFORM_CPU_FEATURES_H

#if defined(__x86_64__)
#define SL_HAS_AVX2_KERNELS
#elif defined(__aarch64__)
#define SL_HAS_NEON_KERNELS
#endif

#endif
