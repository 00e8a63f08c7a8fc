/*
 * What EGL, GLX and OSMesa have in common: the screens, one lock, and the look-up of entry points.
 */
#pragma once

#include "gl/embed.h"
#include "winsys/drm/device.h"

/* These four are defined by src/targets, which alone names drivers. Those that create say why when they return NULL. */
pipe_screen *target_create_screen(void);
/* Whether the settings name a driver for GPUs. */
bool target_uses_gpus(void);
/* That driver's number for a DRM device, or -1 if the default screen should stand in. */
int target_find_gpu(const drm_device *device);
pipe_screen *target_create_gpu_screen(int gpu);

/* The default screen. It is made on first use and never destroyed. NULL if the settings name no usable driver or
 * device. */
pipe_screen *winsys_screen(void);
/* Likewise, the screen that renders for a DRM device: its own, or else the default, as for NULL. */
pipe_screen *winsys_screen_for(const drm_device *device);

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
