/*
 * The user's settings, read once: from the system's file, the user's file, then the environment.
 * Each overrides those before it. A bad value gets a message, and is ignored.
 */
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
    DEBUG_PERF = BIT(5),
    DEBUG_STATS = BIT(6),
    DEBUG_STAGING = BIT(12),
    DEBUG_SPIRV = BIT(13),
    DEBUG_UNFINISHED = BIT(15),
} debug_flag;

/* Of uniform tracing. */
typedef struct trace_settings {
    bool logs_calls;
    bool warns;
    bool is_json;
    /* Each of these may be NULL. Patterns of names, between commas; the trace's file, in place of stderr. */
    const char *patterns;
    const char *path;
    /* A file that gets a byte for each warning, from which `eka run` makes its exit status. */
    const char *verdict_path;
    const char *shader_folder;
    /* Both count from 1. A draw of 0 means each of the frame; a frame of 0, none. */
    uint64_t dump_frame;
    uint64_t dump_draw;
} trace_settings;

typedef struct cache_settings {
    bool is_on;
    /* NULL if the user has no home. */
    const char *folder;
    uint64_t megabytes;
} cache_settings;

/* How `eka run --screenshot` asks for a frame. See winsys/screenshot.h. */
typedef struct screenshot_settings {
    /* NULL for none. */
    const char *path;
    /* From 1. */
    uint64_t frame;
} screenshot_settings;

typedef struct settings {
    /* NULL when not set. */
    const char *driver;
    const char *device;
    const char *gpu;
    const char *gpu_without;
    /* All rendering threads, the caller's included; 0 leaves it to the machine. */
    unsigned threads;
    uint32_t debug;
    trace_settings trace;
    cache_settings cache;
    screenshot_settings screenshot;
    /* How long a shader may run in a context that asked to be reset. */
    uint64_t reset_seconds;
    /* The highest versions to offer, as major * 10 + minor; 0 for no limit. */
    unsigned gl_version;
    unsigned es_version;
    /* A list of extensions not to offer, or NULL. */
    const char *hidden_extensions;
} settings;

const settings *settings_get(void);

static inline bool debug_enabled(debug_flag flag)
{
    return settings_get()->debug & flag;
}
