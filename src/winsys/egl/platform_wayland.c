/* EGL_KHR_platform_wayland. */
#include "winsys/egl/egl.h"
#include "winsys/wayland/wayland.h"

static bool connect(egl_display *display)
{
    display->connection = wayland_connect(display->native);
    if (!display->connection)
        return false;

    gl_visual visuals[CONFIG_MAX_COUNT];
    unsigned count = config_list_visuals(display->screen, visuals);
    for (unsigned i = 0; i < count; i++)
        egl_add_config(display, &visuals[i])->surface_types |= EGL_WINDOW_BIT;
    return true;
}

static void disconnect(egl_display *display)
{
    wayland_disconnect(display->connection);
}

static EGLint open_native(egl_display *display, const egl_config *config, UNUSED EGLint type, uintptr_t handle,
                          egl_native *native)
{
    native->output =
        wayland_create_presenter(display->connection, (struct wl_egl_window *)handle, config->bits.color[3] > 0);
    if (!native->output)
        return EGL_BAD_ALLOC;
    native->output->measure(native->output, &native->width, &native->height);
    return EGL_SUCCESS;
}

const egl_platform egl_wayland_platform = {
    .connect = connect,
    .disconnect = disconnect,
    .open_native = open_native,
};
