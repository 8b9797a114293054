/* The compiler extensions that the code uses, each behind a name of its own. No file outside
 * platform/ spells an attribute, a builtin or a pragma. These definitions serve gcc and clang. */
#ifndef SL_PLATFORM_COMPILER_H
#define SL_PLATFORM_COMPILER_H

/* Data that different threads write is kept this many bytes apart. */
enum { SL_CACHE_LINE = 64 };

/* SL_INLINE declares a kernel, or a function in a hot loop, that must be inlined. */
#define SL_INLINE static inline __attribute__((always_inline))
#define SL_NOINLINE __attribute__((noinline))

/* SL_COLD declares a function that runs only on a rare path, such as that of an error. */
#define SL_COLD __attribute__((cold))

#define SL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define SL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* SL_UNROLL asks the compiler to unroll the loop that follows it up to `times` times. */
#define SL_UNROLL(times) SL_PRAGMA(GCC unroll times)
#define SL_PRAGMA(text) _Pragma(#text)

/* A prefetch starts to load a cache line. It never faults, so the address may be invalid. */
#define SL_PREFETCH(address) __builtin_prefetch(address)
#define SL_PREFETCH_FOR_WRITE(address) __builtin_prefetch(address, 1)

/* SL_PREFETCHER declares a function that only prefetches. Such a function must be inlined, because
 * gcc takes a call of it to have no effect, and drops the call. */
#define SL_PREFETCHER SL_INLINE void

/* SL_MAY_ALIAS lets a struct be read and written in memory that has another type. */
#define SL_MAY_ALIAS __attribute__((may_alias))

/* SL_VECTOR makes a typedef a vector of that many bytes, which may alias any other type. */
#define SL_VECTOR(bytes) __attribute__((vector_size(bytes), may_alias))

/* SL_CONVERT_VECTOR converts each element's value, whereas a cast of a vector keeps its bits. */
#define SL_CONVERT_VECTOR(vector, type) __builtin_convertvector(vector, type)

/* SL_PRINTF_LIKE has the compiler check the format, which is parameter `index` counted from 1.
 * MinGW supplies a standard printf, but its gcc takes `printf` here to mean Microsoft's older one.
 */
#if defined(__MINGW32__) && !defined(__clang__)
#define SL_PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#else
#define SL_PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#endif

#endif
