/*
 * Contexts and their binding to threads. Each API's context begins with a winsys_context.
 *
 * A context is counted: its handle is one owner, and the thread that has it current is another. A thread has at most
 * one, of whichever API, and lets go of it when it ends. Callers hold the window-system lock, except to read their own
 * thread's context.
 */
#pragma once

#include "winsys/surface.h"

typedef enum winsys_api {
    WINSYS_EGL,
    WINSYS_GLX,
    WINSYS_OSMESA,
} winsys_api;

typedef struct winsys_context {
    refcount references;
    winsys_api owner;
    gl_context *gl;
    gl_context_config config;
    bool is_current;
    /* Both NULL unless it is current with a default framebuffer. */
    winsys_surface *draw;
    winsys_surface *read;
} winsys_context;

/* What a program asked for. `config.api` is left to context_resolve(). */
typedef struct context_request {
    bool is_es;
    /* It matters only from version 3.2 on. */
    bool core_profile;
    int major;
    int minor;
    gl_context_config config;
} context_request;

typedef enum request_status {
    REQUEST_OK,
    /* No specification defines the version, or the version with these flags. */
    REQUEST_UNDEFINED,
    REQUEST_UNSUPPORTED,
} request_status;

/* Chooses the API whose highest version serves the request. `share` is a context to share objects with, or NULL. */
request_status context_resolve(const pipe_screen *screen, context_request *request, const winsys_context *share);

/* Allocates `size` zeroed bytes that begin with a context, or returns NULL. */
void *context_create(size_t size, winsys_api owner, pipe_screen *screen, const gl_context_config *config,
                     winsys_context *share);
/* Takes NULL too. */
void context_release(winsys_context *context);

/* Called without the lock, before context_make_current(), so that other threads do not wait for this one's frame. */
void context_prepare_release(void);

/* `context` is NULL, or is not current in another thread. Returns false when out of memory, with nothing changed. */
bool context_make_current(winsys_context *context, winsys_surface *draw, winsys_surface *read);

/* Takes in what others drew to the calling thread's pixmaps. Binding them does so too. */
void context_fetch_surfaces(void);

/* The calling thread's context, if it belongs to that API. */
void *context_current(winsys_api owner);
gl_context *context_current_gl(void);

bool context_is_current_elsewhere(const winsys_context *context);
bool context_is_surface_bound_elsewhere(const winsys_surface *surface);
