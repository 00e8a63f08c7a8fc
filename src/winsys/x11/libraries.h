/* The X libraries. Each loader may be called from any thread, and its table is valid once it returned true. */
#pragma once

#include <X11/Xlib-xcb.h>
#include <X11/Xlibint.h>
#include <X11/Xutil.h>
#include <xcb/shm.h>
#include <xcb/xcb.h>

#include "util/library.h"

#define XCB_SYMBOLS(SYMBOL)                                                                                            \
    SYMBOL(xcb_connect)                                                                                                \
    SYMBOL(xcb_connection_has_error)                                                                                   \
    SYMBOL(xcb_create_gc_checked)                                                                                      \
    SYMBOL(xcb_depth_next)                                                                                             \
    SYMBOL(xcb_depth_visuals)                                                                                          \
    SYMBOL(xcb_discard_reply)                                                                                          \
    SYMBOL(xcb_disconnect)                                                                                             \
    SYMBOL(xcb_flush)                                                                                                  \
    SYMBOL(xcb_free_gc_checked)                                                                                        \
    SYMBOL(xcb_generate_id)                                                                                            \
    SYMBOL(xcb_get_extension_data)                                                                                     \
    SYMBOL(xcb_get_file_descriptor)                                                                                    \
    SYMBOL(xcb_get_geometry)                                                                                           \
    SYMBOL(xcb_get_geometry_reply)                                                                                     \
    SYMBOL(xcb_get_image)                                                                                              \
    SYMBOL(xcb_get_image_data)                                                                                         \
    SYMBOL(xcb_get_image_data_length)                                                                                  \
    SYMBOL(xcb_get_image_reply)                                                                                        \
    SYMBOL(xcb_get_maximum_request_length)                                                                             \
    SYMBOL(xcb_get_setup)                                                                                              \
    SYMBOL(xcb_get_window_attributes)                                                                                  \
    SYMBOL(xcb_get_window_attributes_reply)                                                                            \
    SYMBOL(xcb_put_image_checked)                                                                                      \
    SYMBOL(xcb_request_check)                                                                                          \
    SYMBOL(xcb_screen_allowed_depths_iterator)                                                                         \
    SYMBOL(xcb_screen_next)                                                                                            \
    SYMBOL(xcb_setup_pixmap_formats)                                                                                   \
    SYMBOL(xcb_setup_roots_iterator)

#define XCB_SHM_SYMBOLS(SYMBOL)                                                                                        \
    SYMBOL(xcb_shm_attach_fd_checked)                                                                                  \
    SYMBOL(xcb_shm_detach_checked)                                                                                     \
    SYMBOL(xcb_shm_id)                                                                                                 \
    SYMBOL(xcb_shm_put_image_checked)

#define XLIB_SYMBOLS(SYMBOL)                                                                                           \
    SYMBOL(_XError)                                                                                                    \
    SYMBOL(XAddExtension)                                                                                              \
    SYMBOL(XCreateGC)                                                                                                  \
    SYMBOL(XCreatePixmap)                                                                                              \
    SYMBOL(XDrawString16)                                                                                              \
    SYMBOL(XESetCloseDisplay)                                                                                          \
    SYMBOL(XFillRectangle)                                                                                             \
    SYMBOL(XFreeFontInfo)                                                                                              \
    SYMBOL(XFreeGC)                                                                                                    \
    SYMBOL(XFreePixmap)                                                                                                \
    SYMBOL(XGetImage)                                                                                                  \
    SYMBOL(XGetVisualInfo)                                                                                             \
    SYMBOL(XLockDisplay)                                                                                               \
    SYMBOL(XQueryExtension)                                                                                            \
    SYMBOL(XQueryFont)                                                                                                 \
    SYMBOL(XSetForeground)                                                                                             \
    SYMBOL(XSync)                                                                                                      \
    SYMBOL(XTextExtents16)                                                                                             \
    SYMBOL(XUnlockDisplay)

#define XLIB_XCB_SYMBOLS(SYMBOL) SYMBOL(XGetXCBConnection)

extern struct xcb_library {
    XCB_SYMBOLS(LIBRARY_POINTER)
} xcb;

extern struct xcb_shm_library {
    XCB_SHM_SYMBOLS(LIBRARY_POINTER)
} xcb_shm;

extern struct xlib_library {
    XLIB_SYMBOLS(LIBRARY_POINTER)
} xlib;

extern struct xlib_xcb_library {
    XLIB_XCB_SYMBOLS(LIBRARY_POINTER)
} xlib_xcb;

bool x11_load_xcb(void);
bool x11_load_shm(void);
/* It loads xcb too. */
bool x11_load_xlib(void);
