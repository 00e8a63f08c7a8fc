/*
 * What EGL and GLX both ask of an X server. It all goes through xcb, where an error comes back to its caller, and never
 * reaches the program's error handler.
 */
#pragma once

#include "winsys/presenter.h"
#include "winsys/x11/libraries.h"

#define X11_ARGB_DEPTH 32

/* NULL if there is no such screen. */
const xcb_screen_t *x11_find_screen(xcb_connection_t *connection, int number);

/*
 * Lists up to `capacity` of the TrueColor visuals of a depth, the root's first, and returns their count. They all have
 * the same masks.
 */
unsigned x11_list_visuals(const xcb_screen_t *screen, unsigned depth, const xcb_visualtype_t **visuals,
                          unsigned capacity);

/* How the server lays out images of that depth; FORMAT_NONE if Eka cannot write them. */
pixel_format x11_image_format(xcb_connection_t *connection, const xcb_screen_t *screen, unsigned depth);

/* Whether a colour buffer with these bits suits the visuals of a depth. */
bool x11_depth_suits(unsigned depth, const int color_bits[4]);

typedef struct x11_drawable {
    xcb_connection_t *connection;
    xcb_drawable_t id;
    const xcb_screen_t *screen;
    int screen_number;
    unsigned width;
    unsigned height;
    unsigned depth;
    /* XCB_NONE for a pixmap. */
    xcb_visualid_t visual;
} x11_drawable;

/* Returns false if there is no such window or pixmap. */
bool x11_describe_drawable(xcb_connection_t *connection, xcb_drawable_t id, x11_drawable *drawable);

/* NULL if the drawable's pixels cannot be written, or memory ran out. */
presenter *x11_create_presenter(const x11_drawable *drawable);
