/* A window's pictures go to the compositor in a few shared buffers, each of which it holds until it has read it. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wayland-egl-backend.h>

#include "winsys/wayland/client.h"

#define MAX_BUFFERS 4
#define PIXEL_BYTES 4

typedef struct shared_buffer {
    struct wl_buffer *proxy;
    void *memory;
    unsigned width;
    unsigned height;
    bool is_held;
} shared_buffer;

typedef struct wayland_presenter {
    presenter base;
    struct wl_display *display;
    struct wl_event_queue *queue;
    struct wl_shm *shm;
    struct wl_surface *surface;
    /* NULL once the program has destroyed it. */
    struct wl_egl_window *window;
    bool has_alpha;

    shared_buffer buffers[MAX_BUFFERS];
    shared_buffer *next;
    /* Set until the compositor wants another frame. */
    struct wl_callback *frame_callback;
} wayland_presenter;

static bool measure(presenter *base, unsigned *width, unsigned *height)
{
    const struct wl_egl_window *window = ((wayland_presenter *)base)->window;
    if (window) {
        *width = window->width;
        *height = window->height;
    }
    return window;
}

static void free_buffer(shared_buffer *buffer)
{
    if (!buffer->proxy)
        return;
    wl_buffer_destroy(buffer->proxy);
    munmap(buffer->memory, (size_t)buffer->width * buffer->height * PIXEL_BYTES);
    *buffer = (shared_buffer){0};
}

static void release_buffer(void *data, UNUSED struct wl_buffer *proxy)
{
    ((shared_buffer *)data)->is_held = false;
}

static bool allocate_buffer(const wayland_presenter *self, shared_buffer *buffer, unsigned width, unsigned height)
{
    static const struct wl_buffer_listener listener = {.release = release_buffer};

    size_t size = (size_t)width * height * PIXEL_BYTES;
    void *memory;
    int descriptor = presenter_map_shared(size, &memory);
    if (descriptor < 0)
        return false;

    struct wl_shm_pool *pool = wl_shm_create_pool(self->shm, descriptor, (int32_t)size);
    close(descriptor);
    if (pool) {
        buffer->proxy =
            wl_shm_pool_create_buffer(pool, 0, (int32_t)width, (int32_t)height, (int32_t)width * PIXEL_BYTES,
                                      self->has_alpha ? WL_SHM_FORMAT_ARGB8888 : WL_SHM_FORMAT_XRGB8888);
        wl_shm_pool_destroy(pool);
    }
    if (!buffer->proxy) {
        munmap(memory, size);
        return false;
    }
    buffer->memory = memory;
    buffer->width = width;
    buffer->height = height;
    wl_buffer_add_listener(buffer->proxy, &listener, buffer);
    return true;
}

/* Waits until the compositor wants a frame and has let go of a buffer. NULL if the connection broke. */
static shared_buffer *wait_for_buffer(wayland_presenter *self)
{
    int status = wayland.wl_display_dispatch_queue_pending(self->display, self->queue);
    for (; status >= 0; status = wayland.wl_display_dispatch_queue(self->display, self->queue)) {
        for (size_t i = 0; !self->frame_callback && i < MAX_BUFFERS; i++) {
            if (!self->buffers[i].is_held)
                return &self->buffers[i];
        }
    }
    return NULL;
}

static bool begin(presenter *base, unsigned width, unsigned height, pixel_rows *rows)
{
    wayland_presenter *self = (wayland_presenter *)base;
    shared_buffer *buffer = self->window ? wait_for_buffer(self) : NULL;
    if (buffer && (buffer->width != width || buffer->height != height))
        free_buffer(buffer);
    if (!buffer || (!buffer->proxy && !allocate_buffer(self, buffer, width, height)))
        return false;

    ptrdiff_t stride = (ptrdiff_t)width * PIXEL_BYTES;
    *rows = (pixel_rows){
        .format = self->has_alpha ? FORMAT_B8G8R8A8_UNORM : FORMAT_B8G8R8X8_UNORM,
        .data = (char *)buffer->memory + stride * (height - 1),
        .stride = -stride,
    };
    self->next = buffer;
    return true;
}

static void finish_frame(void *data, struct wl_callback *callback, UNUSED uint32_t time)
{
    ((wayland_presenter *)data)->frame_callback = NULL;
    wl_callback_destroy(callback);
}

static bool show(presenter *base)
{
    static const struct wl_callback_listener listener = {.done = finish_frame};

    wayland_presenter *self = (wayland_presenter *)base;
    if (base->swap_interval > 0)
        self->frame_callback = wl_surface_frame(self->surface);
    if (self->frame_callback)
        wl_callback_add_listener(self->frame_callback, &listener, self);

    struct wl_egl_window *window = self->window;
    wl_surface_attach(self->surface, self->next->proxy, window->dx, window->dy);
    wl_surface_damage(self->surface, 0, 0, INT32_MAX, INT32_MAX);
    wl_surface_commit(self->surface);
    self->next->is_held = true;
    window->attached_width = (int)self->next->width;
    window->attached_height = (int)self->next->height;
    window->dx = 0;
    window->dy = 0;
    wayland.wl_display_flush(self->display);
    return true;
}

static void forget_window(void *data)
{
    ((wayland_presenter *)data)->window = NULL;
}

static void destroy(presenter *base)
{
    wayland_presenter *self = (wayland_presenter *)base;
    if (self->window) {
        self->window->driver_private = NULL;
        self->window->destroy_window_callback = NULL;
    }
    for (size_t i = 0; i < MAX_BUFFERS; i++)
        free_buffer(&self->buffers[i]);
    if (self->frame_callback)
        wl_callback_destroy(self->frame_callback);
    if (self->surface)
        wayland.wl_proxy_wrapper_destroy(self->surface);
    if (self->shm)
        wayland.wl_proxy_wrapper_destroy(self->shm);
    if (self->queue)
        wayland.wl_event_queue_destroy(self->queue);
    free(self);
}

presenter *wayland_create_presenter(wayland_connection *connection, struct wl_egl_window *window, bool has_alpha)
{
    wayland_presenter *self = malloc(sizeof(*self));
    if (!self)
        return NULL;

    struct wl_event_queue *queue = wayland.wl_display_create_queue(connection->display);
    *self = (wayland_presenter){
        .base = {.measure = measure, .begin = begin, .show = show, .destroy = destroy, .swap_interval = 1},
        .display = connection->display,
        .queue = queue,
        .shm = wayland_wrap(connection->shm, queue),
        .surface = wayland_wrap(window->surface, queue),
        .window = window,
        .has_alpha = has_alpha,
    };
    window->driver_private = self;
    window->destroy_window_callback = forget_window;
    if (self->shm && self->surface)
        return &self->base;
    destroy(&self->base);
    return NULL;
}
