/* Presenting to a Wayland compositor, through wl_shm. Eka's objects have event queues of their own. */
#pragma once

#include "winsys/presenter.h"

struct wl_display;
struct wl_egl_window;

typedef struct wayland_connection wayland_connection;

/* `display` is NULL for the default one. Returns NULL if there is no compositor, or it lacks wl_shm. */
wayland_connection *wayland_connect(struct wl_display *display);
/* Its presenters must have been destroyed. */
void wayland_disconnect(wayland_connection *connection);

/* NULL when out of memory. */
presenter *wayland_create_presenter(wayland_connection *connection, struct wl_egl_window *window, bool has_alpha);
