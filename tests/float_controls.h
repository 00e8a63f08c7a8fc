/* All that sets the thread's floating-point mode. On x86-64, fegetround() and fegetexcept() see only the x87 unit's. */
#pragma once

#include <fenv.h>
#include <stdint.h>

#if defined(__x86_64__)

#include <pmmintrin.h>

static inline uint64_t float_controls(void)
{
    return (uint64_t)(_mm_getcsr() & ~_MM_EXCEPT_MASK) << 32 | (uint32_t)(fegetround() | fegetexcept());
}

/* As a host that was built with -ffast-math does. */
static inline void flush_denormals(void)
{
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
}

#else

static inline uint64_t float_controls(void)
{
    return (uint64_t)fegetround() << 32 | (uint32_t)fegetexcept();
}

static inline void flush_denormals(void)
{
}

#endif
