/*
 * What libeka.so.0 exports to the thin libraries around it, beside an `eka_gl...` symbol for each GL function.
 * It is all private, and changes from one release to the next.
 */
#pragma once

#include "util/macros.h"

struct gbm_backend;

typedef void (*eka_function)(void);

/* Any GL, EGL, GLX or OSMesa entry point, or NULL. */
EXPORT eka_function eka_get_proc_address(const char *name);

EXPORT const struct gbm_backend *eka_get_gbm_backend(void);
