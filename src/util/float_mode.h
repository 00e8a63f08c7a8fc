/*
 * Eka computes with rounding to nearest, traps masked and denormals flushed, whatever its host has chosen.
 * Code that computes runs between float_mode_enter() and float_mode_leave().
 */
#pragma once

#include <stdint.h>

#if defined(__x86_64__)

#include <xmmintrin.h>

typedef uint32_t float_mode;

#define MXCSR_EKA_MODE (_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | 0x0040u /* denormals are zero */)

/* Returns the caller's mode, for float_mode_leave(). */
static inline float_mode float_mode_enter(void)
{
    float_mode saved = _mm_getcsr();
    /* The sticky exception flags stay as they are: changing them is the slow part of a switch. */
    _mm_setcsr(MXCSR_EKA_MODE | (saved & _MM_EXCEPT_MASK));
    return saved;
}

static inline void float_mode_leave(float_mode saved)
{
    _mm_setcsr(saved);
}

#elif defined(__aarch64__)

typedef uint64_t float_mode;

#define FPCR_FLUSH_TO_ZERO (UINT64_C(1) << 24)

static inline void float_mode_leave(float_mode saved)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(saved) : "memory");
}

static inline float_mode float_mode_enter(void)
{
    float_mode saved;
    __asm__ volatile("mrs %0, fpcr" : "=r"(saved));
    float_mode_leave(FPCR_FLUSH_TO_ZERO);
    return saved;
}

#else

#include <fenv.h>

/* C has no portable way to flush denormals, so these CPUs keep them. */
typedef fenv_t float_mode;

static inline float_mode float_mode_enter(void)
{
    float_mode saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

static inline void float_mode_leave(float_mode saved)
{
    fesetenv(&saved);
}

#endif
