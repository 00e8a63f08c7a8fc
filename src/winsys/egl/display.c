/* Displays: choosing a platform, initialising and terminating (EGL 1.5, 3.2 and 3.3). */
#include <stdlib.h>

#include "winsys/egl/egl.h"
#include "winsys/egl/extensions.h"
#include "winsys/wayland/wayland.h"

static const egl_platform headless_platform;

static const struct {
    EGLenum name;
    /* As the EGL_PLATFORM variable spells it. */
    const char *word;
    const egl_platform *platform;
} platforms[] = {
    {EGL_PLATFORM_X11_KHR, "x11", &egl_xlib_platform},
    {EGL_PLATFORM_XCB_EXT, "xcb", &egl_xcb_platform},
    {EGL_PLATFORM_WAYLAND_KHR, "wayland", &egl_wayland_platform},
    {EGL_PLATFORM_SURFACELESS_MESA, "surfaceless", &headless_platform},
    {EGL_PLATFORM_DEVICE_EXT, "device", &headless_platform},
};

static egl_display *displays;

static const egl_platform *find_platform(EGLenum name)
{
    for (size_t i = 0; i < ARRAY_SIZE(platforms); i++) {
        if (platforms[i].name == name)
            return platforms[i].platform;
    }
    return NULL;
}

static EGLDisplay get_display(EGLenum platform_name, void *native, EGLAttrib screen_number)
{
    WINSYS_LOCK_SCOPE();
    egl_result(EGL_SUCCESS);
    for (egl_display *display = displays; display; display = display->next) {
        if (display->platform_name == platform_name && display->native == native &&
            display->screen_number == screen_number)
            return display;
    }

    egl_display *display = malloc(sizeof(*display));
    if (!display)
        return egl_no_object(EGL_BAD_ALLOC);
    *display = (egl_display){
        .next = displays,
        .platform_name = platform_name,
        .native = native,
        .screen_number = screen_number,
    };
    list_init(&display->handles);
    displays = display;
    return display;
}

static EGLDisplay get_platform_display(EGLenum platform_name, void *native, egl_attributes attributes)
{
    const egl_platform *platform = find_platform(platform_name);
    if (!platform || (platform_name == EGL_PLATFORM_SURFACELESS_MESA && native) ||
        (platform_name == EGL_PLATFORM_DEVICE_EXT && native != egl_device()))
        return egl_no_object(EGL_BAD_PARAMETER);

    EGLAttrib screen_number = -1;
    for (EGLAttrib name, value; egl_next_attribute(&attributes, &name, &value);) {
        if (!platform->screen_attribute || name != platform->screen_attribute)
            return egl_no_object(EGL_BAD_ATTRIBUTE);
        screen_number = value;
    }
    return get_display(platform_name, native, screen_number);
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void *native, const EGLAttrib *attributes)
{
    return get_platform_display(platform, native, (egl_attributes){.wide = attributes});
}

EGLDisplay eglGetPlatformDisplayEXT(EGLenum platform, void *native, const EGLint *attributes)
{
    return get_platform_display(platform, native, (egl_attributes){.narrow = attributes});
}

static EGLenum guess_platform(const void *native)
{
    const char *word = getenv("EGL_PLATFORM");
    for (size_t i = 0; word && i < ARRAY_SIZE(platforms); i++) {
        if (strcmp(word, platforms[i].word) == 0)
            return platforms[i].name;
    }
    if (native == egl_device())
        return EGL_PLATFORM_DEVICE_EXT;
    return native && wayland_is_display(native) ? EGL_PLATFORM_WAYLAND_KHR : EGL_PLATFORM_X11_KHR;
}

EGLDisplay eglGetDisplay(EGLNativeDisplayType native)
{
    WINSYS_LOCK_SCOPE();
    egl_display *display = get_display(guess_platform(native), native, -1);
    if (display && !native)
        display->may_be_headless = true;
    return display;
}

static egl_display *find_any_display(EGLDisplay handle)
{
    for (egl_display *display = displays; display; display = display->next) {
        if (display == handle)
            return display;
    }
    return egl_no_object(EGL_BAD_DISPLAY);
}

egl_display *egl_find_display(EGLDisplay handle)
{
    egl_display *display = find_any_display(handle);
    return display && !display->initialized ? egl_no_object(EGL_NOT_INITIALIZED) : display;
}

static bool connect_platform(egl_display *display, const egl_platform *platform)
{
    display->platform = platform;
    display->config_count = 0;
    if (platform->connect)
        return platform->connect(display);

    gl_visual visuals[CONFIG_MAX_COUNT];
    unsigned count = config_list_visuals(winsys_screen(), visuals);
    for (unsigned i = 0; i < count; i++)
        egl_add_config(display, &visuals[i]);
    return true;
}

static bool connect_display(egl_display *display)
{
    /* Without a server's name there is no need to load X's libraries, which may not be installed. */
    const char *server = getenv("DISPLAY");
    bool is_hopeless = display->platform_name == EGL_PLATFORM_X11_KHR && !display->native && !(server && *server);
    return (!is_hopeless && connect_platform(display, find_platform(display->platform_name))) ||
           (display->may_be_headless && connect_platform(display, &headless_platform));
}

EGLBoolean eglInitialize(EGLDisplay handle, EGLint *major, EGLint *minor)
{
    WINSYS_LOCK_SCOPE();
    egl_display *display = find_any_display(handle);
    if (!display)
        return EGL_FALSE;

    if (!display->configs)
        display->configs = malloc(CONFIG_MAX_COUNT * sizeof(*display->configs));
    if (!display->initialized)
        display->initialized = display->configs && winsys_screen() && connect_display(display);
    if (!display->initialized)
        return egl_result(EGL_NOT_INITIALIZED);

    if (major)
        *major = 1;
    if (minor)
        *minor = 5;
    return egl_result(EGL_SUCCESS);
}

EGLBoolean eglTerminate(EGLDisplay handle)
{
    WINSYS_LOCK_SCOPE();
    egl_display *display = find_any_display(handle);
    if (!display)
        return EGL_FALSE;

    list_foreach (egl_handle, owned, &display->handles, link) {
        list_remove(&owned->link);
        owned->release(owned->object);
    }
    if (display->initialized && display->platform->disconnect)
        display->platform->disconnect(display);
    display->initialized = false;
    return egl_result(EGL_SUCCESS);
}

const char *eglQueryString(EGLDisplay handle, EGLint name)
{
    WINSYS_LOCK_SCOPE();
    bool asks_about_client = handle == EGL_NO_DISPLAY && (name == EGL_EXTENSIONS || name == EGL_VERSION);
    if (!asks_about_client && !egl_find_display(handle))
        return NULL;

    egl_result(EGL_SUCCESS);
    switch (name) {
    case EGL_CLIENT_APIS:
        return gl_highest_version(winsys_screen(), GL_API_COMPATIBILITY) ? "OpenGL OpenGL_ES" : "OpenGL_ES";
    case EGL_EXTENSIONS:
        return asks_about_client ? EGL_CLIENT_EXTENSIONS " " EGL_PLATFORM_EXTENSIONS : EGL_DISPLAY_EXTENSIONS;
    case EGL_VENDOR:
        return "Eka";
    case EGL_VERSION:
        return "1.5 Eka " EKA_VERSION;
    default:
        return egl_no_object(EGL_BAD_PARAMETER);
    }
}

const char *eglGetDisplayDriverName(EGLDisplay handle)
{
    WINSYS_LOCK_SCOPE();
    return egl_find_display(handle) && egl_result(EGL_SUCCESS) ? "eka" : NULL;
}

/* Lists the options that drirc files may set, of which Eka has none. The caller frees the text. */
char *eglGetDisplayDriverConfig(EGLDisplay handle)
{
    if (!eglGetDisplayDriverName(handle))
        return NULL;
    char *text = strdup("<?xml version=\"1.0\" standalone=\"yes\"?>\n<driinfo>\n</driinfo>\n");
    return text ? text : egl_no_object(EGL_BAD_ALLOC);
}

EGLBoolean eglQueryDisplayAttribEXT(EGLDisplay handle, EGLint attribute, EGLAttrib *value)
{
    WINSYS_LOCK_SCOPE();
    if (!egl_find_display(handle))
        return EGL_FALSE;
    if (attribute != EGL_DEVICE_EXT)
        return egl_result(EGL_BAD_ATTRIBUTE);
    if (!value)
        return egl_result(EGL_BAD_PARAMETER);

    *value = (EGLAttrib)egl_device();
    return egl_result(EGL_SUCCESS);
}
