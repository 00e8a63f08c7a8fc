/* The user's settings, read from the environment once. A bad value gets a message, and is ignored. */
#pragma once

#include "util/macros.h"

#define SETTINGS_MAX_THREADS 64

/* The words of EKA_DEBUG. */
typedef enum debug_flag {
    DEBUG_INTERP = BIT(0),
    DEBUG_ERRORS = BIT(1),
    DEBUG_NIR = BIT(2),
    DEBUG_LIR = BIT(3),
    DEBUG_NO_DEFER = BIT(4),
} debug_flag;

typedef struct settings {
    /* NULL when not set. */
    const char *driver;
    const char *device;
    /* All rendering threads, the caller's included; 0 leaves it to the machine. */
    unsigned threads;
    uint32_t debug;
} settings;

const settings *settings_get(void);

static inline bool debug_enabled(debug_flag flag)
{
    return settings_get()->debug & flag;
}
