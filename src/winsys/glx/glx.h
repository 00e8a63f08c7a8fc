/*
 * GLX's objects. All rendering is direct, so the server holds none of them, and errors are made up on this side.
 *
 * The window-system lock guards them all. A handle is trusted only once it was found in a list. A function here that
 * takes a `request`, which is a GLX minor opcode, has raised an X error when it fails.
 */
#pragma once

#include <GL/glx.h>

/* It needs the types of the core protocol first. */
#include <X11/Xproto.h>

#include <GL/glxproto.h>

#include "util/list.h"
#include "winsys/config.h"
#include "winsys/context.h"
#include "winsys/x11/server.h"

typedef struct __GLXFBConfigRec {
    gl_visual visual;
    config_bits bits;
    int id;
    int screen_number;
    VisualID native_visual;
} glx_config;

/* An X visual, and the config that it stands for in GLX 1.2's calls. */
typedef struct glx_visual {
    VisualID id;
    const glx_config *config;
} glx_visual;

typedef struct glx_screen {
    glx_config *configs;
    unsigned config_count;
    glx_visual *visuals;
    unsigned visual_count;
} glx_screen;

/* It lasts until XCloseDisplay. */
typedef struct glx_display {
    list_link link;
    Display *native;
    xcb_connection_t *connection;
    /* The server's numbers for its GLX extension, asked for when first needed. */
    bool knows_codes;
    int major_opcode;
    int first_event;
    int first_error;
    list_link drawables;
    glx_screen screens[];
} glx_display;

typedef enum glx_drawable_kind {
    /* An X window that the program used with no GLXWindow. */
    GLX_DRAWABLE_PLAIN_WINDOW,
    GLX_DRAWABLE_WINDOW,
    GLX_DRAWABLE_PIXMAP,
    GLX_DRAWABLE_PBUFFER,
} glx_drawable_kind;

typedef struct glx_drawable {
    winsys_surface base;
    list_link link;
    glx_drawable_kind kind;
    GLXDrawable id;
    /* None for a pbuffer. */
    Drawable native;
    /* A copy, since the drawable may stay current after its display has closed. */
    glx_config config;
    unsigned long event_mask;
    int swap_interval;
    bool preserved_contents;
    bool largest_pbuffer;
} glx_drawable;

typedef struct __GLXcontextRec {
    winsys_context base;
    list_link link;
    /* The display that it was made on, and the one and the drawables that it was last made current with. */
    Display *creator;
    Display *display;
    GLXDrawable draw_id;
    GLXDrawable read_id;
    /* Only its screen is set for a context without one. */
    glx_config config;
} glx_context;

/*
 * Holds Xlib's lock on the display, and then the window-system lock, until the enclosing block ends. A program that
 * calls GLX under XLockDisplay takes them in that order, and xcb needs the display's lock to send a request.
 */
#define GLX_LOCK_SCOPE(native) UNUSED __attribute__((cleanup(glx_unlock))) Display *const locked = glx_lock(native)
Display *glx_lock(Display *native);
void glx_unlock(Display *const *locked);

/* NULL if Eka cannot work at all: the X libraries, the driver or memory are lacking. */
glx_display *glx_get_display(Display *native);
/* NULL if there is no such screen. */
glx_screen *glx_get_screen(Display *native, int screen_number);

/* These call the program's error handler, with one of X's errors or of GLX's. They return false. */
bool glx_raise_x_error(Display *native, int error, int request, XID resource);
bool glx_raise_error(Display *native, int error, int request, XID resource);

/* Lists the screen's configs and visuals. Returns false when out of memory. */
bool glx_screen_init(glx_screen *screen, xcb_connection_t *connection, int screen_number);
bool glx_get_config_attribute(const void *config, int attribute, int *value);
/* These raise no error. */
const glx_config *glx_find_config(Display *native, GLXFBConfig handle);
glx_visual *glx_find_visual(Display *native, int screen_number, VisualID id);

/* A GLX drawable, or an X window, which gets `config` on its first use, or without one its visual's. */
glx_drawable *glx_get_drawable(Display *native, GLXDrawable id, const glx_config *config, int request);

/* What a closing display leaves behind. */
void glx_destroy_drawables(glx_display *display);
void glx_destroy_contexts(const glx_display *display);
