/*
 * What EGL, GLX and OSMesa have in common: the screens, one lock, and the look-up of entry points.
 */
#pragma once

#include "gl/embed.h"
#include "winsys/drm/device.h"

/* Defined by src/targets, which alone names drivers. It prints why when it returns NULL. */
pipe_screen *target_create_screen(void);

/* Made on first use and never destroyed. NULL if the settings name no usable driver or device. */
pipe_screen *winsys_screen(void);

/*
 * Holds the lock until the enclosing block ends. It guards every handle and binding, and is never held while a frame
 * is presented or a fence is waited for. It is recursive, since Xlib's error handlers may call back.
 */
#define WINSYS_LOCK_SCOPE() UNUSED __attribute__((cleanup(winsys_unlock))) const bool lock_held = winsys_lock()
bool winsys_lock(void);
void winsys_unlock(const bool *held);

/* A table of entry points ends with a NULL name. */
typedef struct named_function {
    const char *name;
    gl_function function;
} named_function;

// clang-format off
#define NAMED_FUNCTION(function) {#function, (gl_function)(function)}
#define NAMED_ALIAS(alias, function) {#alias, (gl_function)(function)}
// clang-format on

extern const named_function egl_functions[];
extern const named_function glx_functions[];
extern const named_function osmesa_functions[];

/* Any GL, EGL, GLX or OSMesa entry point, or NULL. */
gl_function winsys_get_proc_address(const char *name);
