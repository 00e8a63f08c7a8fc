/* The address space and the CPU time within which the tests of safety must pass. Children get as much again. */
#pragma once

#include <stdbool.h>
#include <sys/resource.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED true
#else
#define IS_SANITIZED false
#endif

/* A sanitizer reserves terabytes, and a build with asserts validates the shader after each pass. */
static inline bool limit_resources(void)
{
#ifdef NDEBUG
    const struct rlimit bytes = {(rlim_t)4 << 30, (rlim_t)4 << 30};
    const struct rlimit seconds = {20, 20};
    return IS_SANITIZED || (setrlimit(RLIMIT_AS, &bytes) == 0 && setrlimit(RLIMIT_CPU, &seconds) == 0);
#else
    return true;
#endif
}
