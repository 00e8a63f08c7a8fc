/* Displays: choosing a platform, initialising and terminating (EGL 1.5, 3.2 and 3.3). */
#include <dlfcn.h>
#include <stdlib.h>

#include "winsys/egl/egl.h"
#include "winsys/egl/extensions.h"

static const egl_platform headless_platform;

static const struct {
    EGLenum name;
    /* As the EGL_PLATFORM variable spells it. */
    const char *word;
    const egl_platform *platform;
    /* The symbol whose address a native display begins with, where that tells the platform. */
    const char *signature;
} platforms[] = {
    {EGL_PLATFORM_X11_KHR, "x11", &egl_xlib_platform, NULL},
    {EGL_PLATFORM_XCB_EXT, "xcb", &egl_xcb_platform, NULL},
    {EGL_PLATFORM_WAYLAND_KHR, "wayland", &egl_wayland_platform, "wl_display_interface"},
    {EGL_PLATFORM_GBM_KHR, "gbm", &egl_gbm_platform, "gbm_create_device"},
    {EGL_PLATFORM_GBM_KHR, "drm", &egl_gbm_platform, NULL},
    {EGL_PLATFORM_SURFACELESS_MESA, "surfaceless", &headless_platform, NULL},
    {EGL_PLATFORM_DEVICE_EXT, "device", &egl_device_platform, NULL},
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

static EGLDisplay get_display(EGLenum platform_name, void *native, EGLAttrib screen_number, EGLAttrib master_descriptor)
{
    WINSYS_LOCK_SCOPE();
    egl_result(EGL_SUCCESS);
    for (egl_display *display = displays; display; display = display->next) {
        if (display->platform_name == platform_name && display->native == native &&
            display->screen_number == screen_number && display->master_descriptor == master_descriptor)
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
        .master_descriptor = master_descriptor,
    };
    list_init(&display->handles);
    displays = display;
    return display;
}

static EGLDisplay get_platform_display(EGLenum platform_name, void *native, egl_attributes attributes)
{
    const egl_platform *platform = find_platform(platform_name);
    if (!platform || (platform_name == EGL_PLATFORM_SURFACELESS_MESA && native) ||
        (platform_name == EGL_PLATFORM_DEVICE_EXT && !egl_is_device(native)))
        return egl_no_object(EGL_BAD_PARAMETER);

    EGLAttrib screen_number = -1;
    EGLAttrib master_descriptor = -1;
    for (EGLAttrib name, value; egl_next_attribute(&attributes, &name, &value);) {
        /* EGL_EXT_device_drm. Eka sets no modes, so the descriptor only tells displays apart. */
        if (name == EGL_DRM_MASTER_FD_EXT && drm_is_device(native))
            master_descriptor = value;
        else if (platform->screen_attribute && name == platform->screen_attribute)
            screen_number = value;
        else
            return egl_no_object(EGL_BAD_ATTRIBUTE);
    }
    return get_display(platform_name, native, screen_number, master_descriptor);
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
    if (egl_is_device(native))
        return EGL_PLATFORM_DEVICE_EXT;

    Dl_info symbol;
    bool begins_with_symbol = native && dladdr(*(void *const *)native, &symbol) && symbol.dli_sname;
    for (size_t i = 0; begins_with_symbol && i < ARRAY_SIZE(platforms); i++) {
        if (platforms[i].signature && strcmp(symbol.dli_sname, platforms[i].signature) == 0)
            return platforms[i].name;
    }
    return EGL_PLATFORM_X11_KHR;
}

EGLDisplay eglGetDisplay(EGLNativeDisplayType native)
{
    WINSYS_LOCK_SCOPE();
    egl_display *display = get_display(guess_platform(native), native, -1, -1);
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
    display->device = platform->find_device ? platform->find_device(display->native) : NULL;
    display->screen = winsys_screen_for(display->device);
    if (!display->screen)
        return false;
    if (platform->connect)
        return platform->connect(display);

    gl_visual visuals[CONFIG_MAX_COUNT];
    unsigned count = config_list_visuals(display->screen, visuals);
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
        display->initialized = display->configs && connect_display(display);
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
    const egl_display *display = asks_about_client ? NULL : egl_find_display(handle);
    if (!asks_about_client && !display)
        return NULL;

    egl_result(EGL_SUCCESS);
    switch (name) {
    case EGL_CLIENT_APIS:
        return gl_highest_version(display->screen, GL_API_COMPATIBILITY) ? "OpenGL OpenGL_ES" : "OpenGL_ES";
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
    const egl_display *display = egl_find_display(handle);
    if (!display)
        return EGL_FALSE;
    if (attribute != EGL_DEVICE_EXT)
        return egl_result(EGL_BAD_ATTRIBUTE);
    if (!value)
        return egl_result(EGL_BAD_PARAMETER);

    *value = (EGLAttrib)egl_device_handle(display->device);
    return egl_result(EGL_SUCCESS);
}
