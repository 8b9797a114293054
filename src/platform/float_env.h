/* The floating-point environment of a thread: its rounding mode, traps, treatment of denormals, and
 * exception flags.
 *
 * The library computes in the default environment, whatever the host has set, and gives the host's
 * back unchanged. So a public call that reaches floating-point arithmetic or comparisons starts
 * with SL_DEFAULT_FLOAT_ENV. The pool runs jobs and tasks in the environment of their owner.
 * Reading the environment takes a few cycles, and the slower write happens only if it differs. */
#ifndef SL_PLATFORM_FLOAT_ENV_H
#define SL_PLATFORM_FLOAT_ENV_H

#include <stdint.h>

/* Each processor defines sl_float_env and these functions:
 *   sl_float_env_get       returns this thread's environment;
 *   sl_float_env_change    replaces it, given the result of sl_float_env_get;
 *   sl_float_env_default   returns the default modes, with the flags of `current` or with none.
 * The assembly clobbers memory, so that the compiler moves no load or call across it. */
#if defined(__x86_64__)

/* The library uses only SSE, but the host's callbacks and <fenv.h> also use the x87 unit. */
typedef struct sl_float_env {
    uint32_t mxcsr;
    uint16_t x87_control;
} sl_float_env;

enum { SL_X86_EXCEPTION_FLAGS = 0x3F, SL_DEFAULT_MXCSR = 0x1F80, SL_DEFAULT_X87_CONTROL = 0x37F };

static inline sl_float_env sl_float_env_get(void)
{
    uint32_t mxcsr;
    uint16_t x87_control;
    __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(mxcsr), "=m"(x87_control) : : "memory");
    return (sl_float_env){mxcsr, x87_control};
}

static inline void sl_float_env_change(sl_float_env current, sl_float_env wanted)
{
    if (current.mxcsr != wanted.mxcsr) {
        uint32_t mxcsr = wanted.mxcsr;
        __asm__ volatile("ldmxcsr %0" : : "m"(mxcsr) : "memory");
    }
    if (current.x87_control != wanted.x87_control) {
        uint16_t control = wanted.x87_control;
        uint16_t status;
        __asm__ volatile("fnstsw %0" : "=m"(status));
        /* The x87 unit would trap on an old flag as soon as its exception is unmasked. */
        if (status & ~(control & current.x87_control) & SL_X86_EXCEPTION_FLAGS) {
            __asm__ volatile("fnclex");
        }
        __asm__ volatile("fldcw %0" : : "m"(control) : "memory");
    }
}

static inline sl_float_env sl_float_env_default(sl_float_env current)
{
    return (sl_float_env){SL_DEFAULT_MXCSR | (current.mxcsr & SL_X86_EXCEPTION_FLAGS),
                          SL_DEFAULT_X87_CONTROL};
}

#elif defined(__aarch64__)

typedef struct sl_float_env {
    uint64_t fpcr, fpsr;
} sl_float_env;

static inline sl_float_env sl_float_env_get(void)
{
    sl_float_env env;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(env.fpcr), "=r"(env.fpsr) : : "memory");
    return env;
}

static inline void sl_float_env_change(sl_float_env current, sl_float_env wanted)
{
    if (current.fpcr != wanted.fpcr) {
        __asm__ volatile("msr fpcr, %0" : : "r"(wanted.fpcr) : "memory");
    }
    if (current.fpsr != wanted.fpsr) {
        __asm__ volatile("msr fpsr, %0" : : "r"(wanted.fpsr) : "memory");
    }
}

static inline sl_float_env sl_float_env_default(sl_float_env current)
{
    return (sl_float_env){0, current.fpsr};
}

#elif defined(__wasm__)

/* WebAssembly has the default modes only, and no flags. C allows no empty struct. */
typedef struct sl_float_env {
    char unused;
} sl_float_env;

static inline sl_float_env sl_float_env_get(void)
{
    return (sl_float_env){0};
}

static inline void sl_float_env_change(sl_float_env current, sl_float_env wanted)
{
    (void)current;
    (void)wanted;
}

static inline sl_float_env sl_float_env_default(sl_float_env current)
{
    return current;
}

#else

#include <fenv.h>

typedef fenv_t sl_float_env;

static inline sl_float_env sl_float_env_get(void)
{
    fenv_t env;
    fegetenv(&env);
    return env;
}

static inline void sl_float_env_change(sl_float_env current, sl_float_env wanted)
{
    (void)current;
    fesetenv(&wanted);
}

static inline sl_float_env sl_float_env_default(sl_float_env current)
{
    fesetenv(FE_DFL_ENV);
    fenv_t env = sl_float_env_get();
    fesetenv(&current);
    return env;
}

#endif

/* Gives this thread the environment, and returns the one that it had. */
static inline sl_float_env sl_float_env_swap(const sl_float_env *wanted)
{
    sl_float_env before = sl_float_env_get();
    sl_float_env_change(before, *wanted);
    return before;
}

/* Gives this thread the default modes, and returns the environment that it had. */
static inline sl_float_env sl_float_env_swap_default(void)
{
    sl_float_env before = sl_float_env_get();
    sl_float_env_change(before, sl_float_env_default(before));
    return before;
}

/* Switches to the default modes until the enclosing block ends, by whichever return. The variable
 * `host_env` holds the environment that then comes back. */
#define SL_DEFAULT_FLOAT_ENV(host_env)                                                \
    const sl_float_env host_env __attribute__((cleanup(sl_float_env_swap), unused)) = \
        sl_float_env_swap_default()

#endif
