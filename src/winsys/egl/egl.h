/*
 * EGL's objects. A handle is an object's address, which is trusted only once it was found in its display's list.
 * The window-system lock guards them all. A function here that fails has set the thread's error.
 */
#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "util/list.h"
#include "winsys/config.h"
#include "winsys/context.h"

typedef struct egl_display egl_display;

typedef struct egl_config {
    gl_visual visual;
    config_bits bits;
    EGLint max_size;
    EGLint id;
    EGLint surface_types;
    EGLint renderable_types;
    /* 0 and EGL_NONE for a config without windows. */
    EGLint native_visual;
    EGLint native_visual_type;
} egl_config;

/* A native window or pixmap, as a platform opened it. */
typedef struct egl_native {
    presenter *output;
    unsigned width;
    unsigned height;
} egl_native;

/* A platform without windows needs none of these functions. */
typedef struct egl_platform {
    /* The display attribute that chooses a screen, or 0. */
    EGLint screen_attribute;
    bool has_pixmaps;
    /* The DRM device behind a native display, or NULL. */
    const drm_device *(*find_device)(void *native);
    /* Sets `connection`, and adds the configs. */
    bool (*connect)(egl_display *display);
    void (*disconnect)(egl_display *display);
    /* Turns what eglCreatePlatformWindowSurface takes into what eglCreateWindowSurface takes, if they differ. */
    uintptr_t (*unwrap_handle)(const void *pointer);
    /* `type` is EGL_WINDOW_BIT or EGL_PIXMAP_BIT. Returns an EGL error, or EGL_SUCCESS. */
    EGLint (*open_native)(egl_display *display, const egl_config *config, EGLint type, uintptr_t handle,
                          egl_native *native);
} egl_platform;

extern const egl_platform egl_xlib_platform;
extern const egl_platform egl_xcb_platform;
extern const egl_platform egl_wayland_platform;
extern const egl_platform egl_gbm_platform;
extern const egl_platform egl_device_platform;

typedef enum egl_object_kind {
    EGL_OBJECT_CONTEXT,
    EGL_OBJECT_SURFACE,
    EGL_OBJECT_SYNC,
    EGL_OBJECT_IMAGE,
} egl_object_kind;

/* An object's entry in its display's list. */
typedef struct egl_handle {
    list_link link;
    egl_object_kind kind;
    void *object;
    /* Gives up the handle's ownership of the object. */
    void (*release)(void *object);
} egl_handle;

/* Displays last as long as the process (EGL 1.5, 3.2). */
struct egl_display {
    egl_display *next;
    /* What the program named. The default screen is -1, and so is no descriptor. */
    EGLenum platform_name;
    void *native;
    EGLAttrib screen_number;
    EGLAttrib master_descriptor;
    /* The program left the platform to Eka, so the display works without windows if there is no server. */
    bool may_be_headless;

    bool initialized;
    const egl_platform *platform;
    /* NULL for the first EGL device. */
    const drm_device *device;
    pipe_screen *screen;
    void *connection;
    egl_config *configs;
    unsigned config_count;
    list_link handles;
};

typedef struct egl_surface {
    winsys_surface base;
    egl_handle handle;
    /* A copy, since the surface may outlive eglTerminate. */
    egl_config config;
    /* EGL_WINDOW_BIT, EGL_PBUFFER_BIT or EGL_PIXMAP_BIT. */
    EGLint type;
    uintptr_t native;
    EGLint render_buffer;
    EGLint colorspace;
    EGLint swap_behavior;
    EGLint largest_pbuffer;
    EGLint texture_format;
    EGLint texture_target;
    EGLint mipmap_texture;
    EGLint mipmap_level;
    /* The name of the texture that eglBindTexImage last gave it to. */
    uint32_t bound_texture;
    bool is_bound_to_texture;
} egl_surface;

typedef struct egl_context {
    winsys_context base;
    egl_handle handle;
    egl_display *display;
    /* Its ID is 0 for a context without one. */
    egl_config config;
    EGLenum api;
    EGLint client_version;
} egl_context;

/* Sets the thread's error. Returns whether that is EGL_SUCCESS. */
EGLBoolean egl_result(EGLint error);
/* Sets the thread's error, and returns NULL, which is every kind of "no object". */
void *egl_no_object(EGLint error);
EGLenum egl_bound_api(void);

/* An attribute list in either of EGL's two types. At most one is not NULL. */
typedef struct egl_attributes {
    const EGLint *narrow;
    const EGLAttrib *wide;
} egl_attributes;

/* Takes the next pair off the list, or returns false at its end. */
bool egl_next_attribute(egl_attributes *list, EGLAttrib *name, EGLAttrib *value);

/* An initialised display, or NULL. */
egl_display *egl_find_display(EGLDisplay handle);

/* These take a NULL display, for which an error was set already. */
const egl_config *egl_find_config(const egl_display *display, EGLConfig handle);
void *egl_find_object(const egl_display *display, egl_object_kind kind, const void *object);
EGLBoolean egl_destroy_object(EGLDisplay display_handle, egl_object_kind kind, const void *object);

/* Lists an object, and returns it. */
void *egl_add_object(egl_display *display, egl_handle *handle, egl_object_kind kind, void *object,
                     void (*release)(void *object));

/* Adds a config for pbuffers, which the platform may widen. */
egl_config *egl_add_config(egl_display *display, const gl_visual *visual);

/* `format` is EGL_TEXTURE_RGB or EGL_TEXTURE_RGBA. */
bool egl_binds_to_texture(const egl_config *config, EGLint format);

/* For gl_context_config. It looks in the display of the calling thread's context, and sets no error. */
bool egl_find_image(void *handle, gl_shared_image *image);

/* NULL gives the first device, which is whatever the settings choose. */
EGLDeviceEXT egl_device_handle(const drm_device *device);
bool egl_is_device(const void *handle);
