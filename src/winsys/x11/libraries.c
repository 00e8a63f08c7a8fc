#include "winsys/x11/libraries.h"

#include <pthread.h>

struct xcb_library xcb;
struct xcb_shm_library xcb_shm;
struct xlib_library xlib;
struct xlib_xcb_library xlib_xcb;

static bool has_xcb;
static bool has_shm;
static bool has_xlib;

static void load_xcb(void)
{
    has_xcb = library_load("libxcb.so.1", XCB_SYMBOLS(LIBRARY_NAME), &xcb);
}

static void load_shm(void)
{
    has_shm = library_load("libxcb-shm.so.0", XCB_SHM_SYMBOLS(LIBRARY_NAME), &xcb_shm);
}

static void load_xlib(void)
{
    has_xlib = library_load("libX11.so.6", XLIB_SYMBOLS(LIBRARY_NAME), &xlib) &&
               library_load("libX11-xcb.so.1", XLIB_XCB_SYMBOLS(LIBRARY_NAME), &xlib_xcb);
}

bool x11_load_xcb(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_xcb);
    return has_xcb;
}

bool x11_load_shm(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_shm);
    return has_shm;
}

bool x11_load_xlib(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_xlib);
    return has_xlib && x11_load_xcb();
}
