#include "platform/cpu_features.h"

#include <sightline/world.h>

bool sightline_simd_available(sightline_simd simd)
{
#if defined(SL_HAS_AVX2_KERNELS)
    if (simd == SIGHTLINE_SIMD_AVX2) {
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    }
#elif defined(SL_HAS_NEON_KERNELS)
    if (simd == SIGHTLINE_SIMD_NEON) {
        return true;
    }
#endif
    return simd == SIGHTLINE_SIMD_AUTO || simd == SIGHTLINE_SIMD_SCALAR;
}
