/* EGL_KHR_platform_x11 and EGL_EXT_platform_xcb. Both work through xcb. */
#include <stdlib.h>

#include "winsys/egl/egl.h"
#include "winsys/x11/server.h"

static bool add_configs(egl_display *display, int screen_number)
{
    const xcb_screen_t *screen = x11_find_screen(display->connection, screen_number);
    if (!screen)
        return false;

    gl_visual visuals[CONFIG_MAX_COUNT];
    unsigned count = config_list_visuals(display->screen, visuals);
    /* Configs for the ARGB visual come last, since a compositor makes their windows translucent. */
    const unsigned depths[] = {screen->root_depth, X11_ARGB_DEPTH};
    for (size_t d = 0; d < ARRAY_SIZE(depths); d++) {
        const xcb_visualtype_t *native = NULL;
        if (x11_image_format(display->connection, screen, depths[d]) != FORMAT_NONE)
            x11_list_visuals(screen, depths[d], &native, 1);

        for (unsigned i = 0; i < count; i++) {
            bool has_windows = native && x11_depth_suits(depths[d], config_measure(&visuals[i]).color);
            if (!has_windows && (native || d > 0))
                continue;
            egl_config *config = egl_add_config(display, &visuals[i]);
            if (has_windows) {
                config->surface_types |= EGL_WINDOW_BIT | (config->bits.samples ? 0 : EGL_PIXMAP_BIT);
                config->native_visual = (EGLint)native->visual_id;
                config->native_visual_type = native->_class;
            }
        }
    }
    return true;
}

static void disconnect(egl_display *display)
{
    if (!display->native)
        xcb.xcb_disconnect(display->connection);
}

/* `connection` is NULL for the default display, which gets one of its own. */
static bool use_connection(egl_display *display, xcb_connection_t *connection, int screen_number)
{
    display->connection = connection ? connection : xcb.xcb_connect(NULL, &screen_number);
    if (display->screen_number >= 0)
        screen_number = (int)display->screen_number;
    if (!xcb.xcb_connection_has_error(display->connection) && add_configs(display, screen_number))
        return true;
    disconnect(display);
    return false;
}

static bool connect_xcb(egl_display *display)
{
    return x11_load_xcb() && use_connection(display, display->native, 0);
}

static bool connect_xlib(egl_display *display)
{
    Display *native = display->native;
    if (!native)
        return connect_xcb(display);
    return x11_load_xlib() && use_connection(display, xlib_xcb.XGetXCBConnection(native), DefaultScreen(native));
}

static uintptr_t unwrap_xlib_handle(const void *pointer)
{
    return *(const Drawable *)pointer;
}

static uintptr_t unwrap_xcb_handle(const void *pointer)
{
    return *(const xcb_drawable_t *)pointer;
}

static EGLint open_native(egl_display *display, UNUSED const egl_config *config, EGLint type, uintptr_t handle,
                          egl_native *native)
{
    x11_drawable drawable;
    bool wants_window = type == EGL_WINDOW_BIT;
    if (!x11_describe_drawable(display->connection, handle, &drawable) || (drawable.visual != XCB_NONE) != wants_window)
        return wants_window ? EGL_BAD_NATIVE_WINDOW : EGL_BAD_NATIVE_PIXMAP;
    /* Presenting converts, so any drawable with colour serves. */
    if (x11_image_format(display->connection, drawable.screen, drawable.depth) == FORMAT_NONE)
        return EGL_BAD_MATCH;

    *native =
        (egl_native){.output = x11_create_presenter(&drawable), .width = drawable.width, .height = drawable.height};
    return native->output ? EGL_SUCCESS : EGL_BAD_ALLOC;
}

const egl_platform egl_xlib_platform = {
    .screen_attribute = EGL_PLATFORM_X11_SCREEN_KHR,
    .has_pixmaps = true,
    .connect = connect_xlib,
    .disconnect = disconnect,
    .unwrap_handle = unwrap_xlib_handle,
    .open_native = open_native,
};

const egl_platform egl_xcb_platform = {
    .screen_attribute = EGL_PLATFORM_XCB_SCREEN_EXT,
    .has_pixmaps = true,
    .connect = connect_xcb,
    .disconnect = disconnect,
    .unwrap_handle = unwrap_xcb_handle,
    .open_native = open_native,
};
