/* Windows for the clients, and what the server shows in them. */
#pragma once

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include "tests/integration/client.h"

#define WINDOW_SIZE 32

static inline Window open_window(Display *display, const XVisualInfo *visual)
{
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone),
        /* So that other tests' windows may cover it. */
        .backing_store = Always,
    };
    Window window = XCreateWindow(display, root, 900, 900, WINDOW_SIZE, WINDOW_SIZE, 0, visual->depth, InputOutput,
                                  visual->visual, CWColormap | CWBorderPixel | CWBackingStore, &attributes);
    XMapWindow(display, window);
    XSync(display, False);
    return window;
}

/* X counts rows from the top. */
static inline uint32_t shown_color(Display *display, Drawable drawable, int x, int y)
{
    XImage *image = XGetImage(display, drawable, x, y, 1, 1, AllPlanes, ZPixmap);
    assert_non_null(image);
    uint32_t color = XGetPixel(image, 0, 0) & 0xffffff;
    XDestroyImage(image);
    return color;
}

static inline void assert_corner_shows(Display *display, Drawable drawable, int size)
{
    assert_int_equal(shown_color(display, drawable, 0, size - 1), RED);
    assert_int_equal(shown_color(display, drawable, 0, 0), GREEN);
    assert_int_equal(shown_color(display, drawable, size - 1, size - 1), GREEN);
}
