/* For code so short that entering Eka's floating-point mode would cost more than it does. */
#pragma once

#include <stdbool.h>

#include "util/float_mode.h"

/* Whether the host rounds to nearest and masks all traps. Only denormals may then differ from Eka's own mode. */
static inline bool float_mode_is_usual(void)
{
#if defined(__x86_64__)
    return (_mm_getcsr() & (_MM_ROUND_MASK | _MM_MASK_MASK)) == (_MM_ROUND_NEAREST | _MM_MASK_MASK);
#elif defined(__aarch64__)
    float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return !(mode & ~FPCR_FLUSH_TO_ZERO);
#else
    return fegetround() == FE_TONEAREST && !fegetexcept();
#endif
}
