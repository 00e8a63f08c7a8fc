/* Displays, errors and strings (GLX 1.4, 3.1 to 3.3.2). */
#include <stdlib.h>

#include "winsys/glx/glx.h"

#define GLX_EXTENSION_NAMES                                                                                            \
    "GLX_ARB_context_flush_control "                                                                                   \
    "GLX_ARB_create_context "                                                                                          \
    "GLX_ARB_create_context_no_error "                                                                                 \
    "GLX_ARB_create_context_profile "                                                                                  \
    "GLX_ARB_create_context_robustness "                                                                               \
    "GLX_ARB_framebuffer_sRGB "                                                                                        \
    "GLX_ARB_get_proc_address "                                                                                        \
    "GLX_ARB_multisample "                                                                                             \
    "GLX_EXT_buffer_age "                                                                                              \
    "GLX_EXT_create_context_es2_profile "                                                                              \
    "GLX_EXT_create_context_es_profile "                                                                               \
    "GLX_EXT_framebuffer_sRGB "                                                                                        \
    "GLX_EXT_no_config_context "                                                                                       \
    "GLX_EXT_swap_control "                                                                                            \
    "GLX_EXT_visual_info "                                                                                             \
    "GLX_EXT_visual_rating "                                                                                           \
    "GLX_MESA_copy_sub_buffer "                                                                                        \
    "GLX_MESA_query_renderer "                                                                                         \
    "GLX_MESA_swap_control "                                                                                           \
    "GLX_SGIS_multisample "                                                                                            \
    "GLX_SGI_make_current_read "                                                                                       \
    "GLX_SGI_swap_control "

static list_link displays = {&displays, &displays};

Display *glx_lock(Display *native)
{
    Display *locked = native && x11_load_xlib() ? native : NULL;
    if (locked)
        xlib.XLockDisplay(locked);
    winsys_lock();
    return locked;
}

void glx_unlock(Display *const *locked)
{
    winsys_unlock(NULL);
    if (*locked)
        xlib.XUnlockDisplay(*locked);
}

static glx_display *find_display(const Display *native)
{
    list_foreach (glx_display, display, &displays, link) {
        if (display->native == native)
            return display;
    }
    return NULL;
}

static int close_display(Display *native, UNUSED XExtCodes *codes)
{
    WINSYS_LOCK_SCOPE();
    glx_display *display = find_display(native);
    glx_destroy_contexts(display);
    glx_destroy_drawables(display);
    for (int i = 0; i < ScreenCount(native); i++) {
        free(display->screens[i].configs);
        free(display->screens[i].visuals);
    }
    list_remove(&display->link);
    free(display);
    return 0;
}

glx_display *glx_get_display(Display *native)
{
    glx_display *display = find_display(native);
    if (display || !native || !x11_load_xlib() || !winsys_screen())
        return display;

    XExtCodes *hooks = xlib.XAddExtension(native);
    display = hooks ? calloc(1, sizeof(*display) + ScreenCount(native) * sizeof(glx_screen)) : NULL;
    if (!display)
        return NULL;

    xlib.XESetCloseDisplay(native, hooks->extension, close_display);
    display->native = native;
    display->connection = xlib_xcb.XGetXCBConnection(native);
    list_init(&display->drawables);
    list_append(&displays, &display->link);
    return display;
}

glx_screen *glx_get_screen(Display *native, int screen_number)
{
    glx_display *display = glx_get_display(native);
    if (!display || screen_number < 0 || screen_number >= ScreenCount(native))
        return NULL;

    glx_screen *screen = &display->screens[screen_number];
    return screen->configs || glx_screen_init(screen, display->connection, screen_number) ? screen : NULL;
}

static const glx_display *get_display_with_codes(Display *native)
{
    glx_display *display = glx_get_display(native);
    if (display && !display->knows_codes) {
        /* Eka works on a server without GLX too. Its errors then take the last numbers, which no extension has. */
        if (!xlib.XQueryExtension(native, GLX_EXTENSION_NAME, &display->major_opcode, &display->first_event,
                                  &display->first_error))
            display->first_error = UINT8_MAX - GLXBadProfileARB;
        display->knows_codes = true;
    }
    return display;
}

bool glx_raise_x_error(Display *native, int error, int request, XID resource)
{
    const glx_display *display = get_display_with_codes(native);
    if (!display)
        return false;

    /* Xlib dates an error by the last request that the server answered. Programs that trap errors compare dates. */
    xlib.XSync(native, False);
    LockDisplay(native);
    xError packet = {
        .type = X_Error,
        .errorCode = error,
        .sequenceNumber = native->request,
        .resourceID = resource,
        .minorCode = request,
        .majorCode = display->major_opcode,
    };
    xlib._XError(native, &packet);
    UnlockDisplay(native);
    return false;
}

bool glx_raise_error(Display *native, int error, int request, XID resource)
{
    const glx_display *display = get_display_with_codes(native);
    return display && glx_raise_x_error(native, display->first_error + error, request, resource);
}

Bool glXQueryExtension(Display *native, int *first_error, int *first_event)
{
    GLX_LOCK_SCOPE(native);
    const glx_display *display = get_display_with_codes(native);
    if (display && first_error)
        *first_error = display->first_error;
    if (display && first_event)
        *first_event = display->first_event;
    return display != NULL;
}

Bool glXQueryVersion(Display *native, int *major, int *minor)
{
    GLX_LOCK_SCOPE(native);
    if (major)
        *major = 1;
    if (minor)
        *minor = 4;
    return glx_get_display(native) != NULL;
}

const char *glXGetClientString(UNUSED Display *native, int name)
{
    switch (name) {
    case GLX_VENDOR:
        return "Eka";
    case GLX_VERSION:
        return "1.4";
    case GLX_EXTENSIONS:
        return GLX_EXTENSION_NAMES;
    default:
        return NULL;
    }
}

const char *glXQueryServerString(Display *native, UNUSED int screen_number, int name)
{
    return glXGetClientString(native, name);
}

const char *glXQueryExtensionsString(UNUSED Display *native, UNUSED int screen_number)
{
    return GLX_EXTENSION_NAMES;
}
