/* libGLX_eka.so.0: Eka as a GLX vendor of libglvnd. */
#include <glvnd/libglxabi.h>

#include "targets/vendor_stubs.h"

static const __GLXapiExports *glvnd;

static eka_function fetch_function(__GLXvendorInfo *vendor, int index)
{
    return vendor ? glvnd->fetchDispatchEntry(vendor, index) : NULL;
}

// clang-format off
#define EXTENSION_STUBS(STUB) \
    STUB(void, glXCopySubBufferMESA, 0, (Display *display, GLXDrawable drawable, int x, int y, int width, int height), \
         (display, drawable, x, y, width, height), glvnd->vendorFromDrawable(display, drawable)) \
    STUB(int, glXGetSwapIntervalMESA, 0, (void), (), glvnd->getCurrentDynDispatch()) \
    STUB(Bool, glXQueryCurrentRendererIntegerMESA, False, (int name, unsigned *value), (name, value), \
         glvnd->getCurrentDynDispatch()) \
    STUB(const char *, glXQueryCurrentRendererStringMESA, NULL, (int name), (name), glvnd->getCurrentDynDispatch()) \
    STUB(Bool, glXQueryRendererIntegerMESA, False, (Display *display, int screen, int renderer, int name, unsigned *value), \
         (display, screen, renderer, name, value), glvnd->getDynDispatch(display, screen)) \
    STUB(const char *, glXQueryRendererStringMESA, NULL, (Display *display, int screen, int renderer, int name), \
         (display, screen, renderer, name), glvnd->getDynDispatch(display, screen)) \
    STUB(void, glXSwapIntervalEXT, 0, (Display *display, GLXDrawable drawable, int interval), \
         (display, drawable, interval), glvnd->vendorFromDrawable(display, drawable)) \
    STUB(int, glXSwapIntervalMESA, GLX_BAD_CONTEXT, (unsigned interval), (interval), glvnd->getCurrentDynDispatch()) \
    STUB(int, glXSwapIntervalSGI, GLX_BAD_CONTEXT, (int interval), (interval), glvnd->getCurrentDynDispatch())
// clang-format on

EXTENSION_STUBS(DEFINE_STUB)

static int unused_index;

/* libglvnd must see every change of context, so GLX_SGI_make_current_read is its own GLX 1.3 functions. */
static const vendor_stub stubs[] = {
    {"glXGetCurrentReadDrawableSGI", (eka_function)glXGetCurrentReadDrawable, &unused_index},
    {"glXMakeCurrentReadSGI", (eka_function)glXMakeContextCurrent, &unused_index},
    EXTENSION_STUBS(LIST_STUB)};

static void *get_dispatch_address(const GLubyte *name)
{
    const vendor_stub *stub = vendor_stub_find(stubs, ARRAY_SIZE(stubs), (const char *)name);
    return stub ? (void *)stub->function : NULL;
}

static void set_dispatch_index(const GLubyte *name, int index)
{
    const vendor_stub *stub = vendor_stub_find(stubs, ARRAY_SIZE(stubs), (const char *)name);
    if (stub)
        *stub->index = index;
}

static void *get_proc_address(const GLubyte *name)
{
    return (void *)eka_get_proc_address((const char *)name);
}

/* Turning a screen down would hand it to another vendor without a word. Eka says what is wrong when it is called. */
static Bool is_screen_supported(UNUSED Display *display, UNUSED int screen)
{
    return True;
}

EXPORT Bool __glx_Main(uint32_t version, const __GLXapiExports *exports, UNUSED __GLXvendorInfo *vendor,
                       __GLXapiImports *imports)
{
    if (GLX_VENDOR_ABI_GET_MAJOR_VERSION(version) != GLX_VENDOR_ABI_MAJOR_VERSION)
        return False;

    glvnd = exports;
    imports->isScreenSupported = is_screen_supported;
    imports->getProcAddress = get_proc_address;
    imports->getDispatchAddress = get_dispatch_address;
    imports->setDispatchIndex = set_dispatch_index;
    return True;
}
