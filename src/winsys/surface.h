/*
 * A surface joins a default framebuffer to the presenter that shows it. Each API's surface begins with one.
 *
 * It is counted: its handle is one owner, and each binding to a context is another. Any thread may call it.
 */
#pragma once

#include <pthread.h>

#include "util/refcount.h"
#include "winsys/presenter.h"
#include "winsys/winsys.h"

typedef struct winsys_surface {
    refcount references;
    pipe_screen *screen;
    gl_drawable *drawable;
    gl_visual visual;
    /* Its front buffer stands for a pixmap, which others may draw to as well. */
    bool mirrors_native;
    /* How many contexts have it bound. Guarded by the window-system lock. */
    unsigned bindings;

    /* Guards the rest. */
    pthread_mutex_t mutex;
    /* NULL for a pbuffer, and once the connection to the display has closed. */
    presenter *output;
    unsigned width;
    unsigned height;
    /* EXT_buffer_age: 1 if the back buffer holds the last frame, and 0 before the first swap at this size. */
    int buffer_age;
} winsys_surface;

/*
 * Allocates `size` zeroed bytes that begin with a surface, or returns NULL. It owns `output`, or NULL, even when it
 * fails.
 */
void *surface_create(size_t size, pipe_screen *screen, const gl_visual *visual, unsigned width, unsigned height,
                     presenter *output);
/* Takes NULL too. */
void surface_release(winsys_surface *surface);

/* Destroys the presenter, before its connection closes. A context may go on drawing to the surface. */
void surface_disconnect(winsys_surface *surface);

/* Takes on the native object's size. Returns false if that has gone. */
bool surface_update_size(winsys_surface *surface);

void surface_show_front(winsys_surface *surface);

/* For a surface of the calling thread's context: takes in what others drew to the native object, if it mirrors that. */
void surface_fetch(winsys_surface *surface);

void surface_set_swap_interval(winsys_surface *surface, int interval);

/* Ends a frame and shows it. Returns false if the native object has gone, or memory ran out. */
bool surface_swap(winsys_surface *surface);

/* For a swap that changes no buffer, such as a pbuffer's. */
void surface_end_frame(winsys_surface *surface);

/* Shows a colour buffer on another presenter, of the same size. */
bool surface_copy_to(winsys_surface *surface, gl_drawable_buffer buffer, presenter *destination);
