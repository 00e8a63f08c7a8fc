/* libEGL_eka.so.0: Eka as an EGL vendor of libglvnd. */
#include <glvnd/libeglabi.h>

#include "targets/vendor_stubs.h"
#include "winsys/egl/extensions.h"

static const __EGLapiExports *glvnd;

static __EGLvendorInfo *of_display(EGLDisplay display)
{
    glvnd->threadInit();
    __EGLvendorInfo *vendor = glvnd->getVendorFromDisplay(display);
    if (!vendor)
        glvnd->setEGLError(EGL_BAD_DISPLAY);
    return vendor;
}

static __EGLvendorInfo *of_device(EGLDeviceEXT device)
{
    glvnd->threadInit();
    __EGLvendorInfo *vendor = glvnd->getVendorFromDevice(device);
    if (!vendor)
        glvnd->setEGLError(EGL_BAD_DEVICE_EXT);
    return vendor;
}

static eka_function fetch_function(__EGLvendorInfo *vendor, int index)
{
    if (!vendor)
        return NULL;
    eka_function function = glvnd->fetchDispatchEntry(vendor, index);
    if (!function)
        glvnd->setEGLError(EGL_BAD_DISPLAY);
    return function && glvnd->setLastVendor(vendor) ? function : NULL;
}

// clang-format off
#define EXTENSION_STUBS(STUB) \
    STUB(EGLint, eglClientWaitSyncKHR, EGL_FALSE, (EGLDisplay display, EGLSyncKHR sync, EGLint flags, EGLTimeKHR timeout), \
         (display, sync, flags, timeout), of_display(display)) \
    STUB(EGLImageKHR, eglCreateImageKHR, NULL, \
         (EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer, const EGLint *attributes), \
         (display, context, target, buffer, attributes), of_display(display)) \
    STUB(EGLSurface, eglCreatePlatformPixmapSurfaceEXT, NULL, \
         (EGLDisplay display, EGLConfig config, void *pixmap, const EGLint *attributes), \
         (display, config, pixmap, attributes), of_display(display)) \
    STUB(EGLSurface, eglCreatePlatformWindowSurfaceEXT, NULL, \
         (EGLDisplay display, EGLConfig config, void *window, const EGLint *attributes), \
         (display, config, window, attributes), of_display(display)) \
    STUB(EGLSyncKHR, eglCreateSyncKHR, NULL, (EGLDisplay display, EGLenum type, const EGLint *attributes), \
         (display, type, attributes), of_display(display)) \
    STUB(EGLBoolean, eglDestroyImageKHR, EGL_FALSE, (EGLDisplay display, EGLImageKHR image), \
         (display, image), of_display(display)) \
    STUB(EGLBoolean, eglDestroySyncKHR, EGL_FALSE, (EGLDisplay display, EGLSyncKHR sync), \
         (display, sync), of_display(display)) \
    STUB(char *, eglGetDisplayDriverConfig, NULL, (EGLDisplay display), (display), of_display(display)) \
    STUB(const char *, eglGetDisplayDriverName, NULL, (EGLDisplay display), (display), of_display(display)) \
    STUB(EGLBoolean, eglGetSyncAttribKHR, EGL_FALSE, (EGLDisplay display, EGLSyncKHR sync, EGLint name, EGLint *value), \
         (display, sync, name, value), of_display(display)) \
    STUB(EGLBoolean, eglQueryDeviceAttribEXT, EGL_FALSE, (EGLDeviceEXT device, EGLint name, EGLAttrib *value), \
         (device, name, value), of_device(device)) \
    STUB(const char *, eglQueryDeviceStringEXT, NULL, (EGLDeviceEXT device, EGLint name), \
         (device, name), of_device(device)) \
    STUB(EGLint, eglWaitSyncKHR, EGL_FALSE, (EGLDisplay display, EGLSyncKHR sync, EGLint flags), \
         (display, sync, flags), of_display(display))
// clang-format on

EXTENSION_STUBS(DEFINE_STUB)
static const vendor_stub stubs[] = {EXTENSION_STUBS(LIST_STUB)};

static void *get_dispatch_address(const char *name)
{
    const vendor_stub *stub = vendor_stub_find(stubs, ARRAY_SIZE(stubs), name);
    return stub ? (void *)stub->function : NULL;
}

static void set_dispatch_index(const char *name, int index)
{
    const vendor_stub *stub = vendor_stub_find(stubs, ARRAY_SIZE(stubs), name);
    if (stub)
        *stub->index = index;
}

static void *get_proc_address(const char *name)
{
    return (void *)eka_get_proc_address(name);
}

static EGLDisplay get_platform_display(EGLenum platform, void *native, const EGLAttrib *attributes)
{
    if (platform == EGL_NONE)
        return ((PFNEGLGETDISPLAYPROC)eka_get_proc_address("eglGetDisplay"))(native);
    return ((PFNEGLGETPLATFORMDISPLAYPROC)eka_get_proc_address("eglGetPlatformDisplay"))(platform, native, attributes);
}

static EGLBoolean supports_api(EGLenum api)
{
    return api == EGL_OPENGL_API || api == EGL_OPENGL_ES_API;
}

static const char *get_vendor_string(int name)
{
    return name == __EGL_VENDOR_STRING_PLATFORM_EXTENSIONS ? EGL_PLATFORM_EXTENSIONS : NULL;
}

EXPORT EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports *exports, UNUSED __EGLvendorInfo *vendor,
                             __EGLapiImports *imports)
{
    if (EGL_VENDOR_ABI_GET_MAJOR_VERSION(version) != EGL_VENDOR_ABI_MAJOR_VERSION)
        return EGL_FALSE;

    glvnd = exports;
    imports->getPlatformDisplay = get_platform_display;
    imports->getSupportsAPI = supports_api;
    imports->getVendorString = get_vendor_string;
    imports->getProcAddress = get_proc_address;
    imports->getDispatchAddress = get_dispatch_address;
    imports->setDispatchIndex = set_dispatch_index;
    return EGL_TRUE;
}
