/*
 * Presents through MIT-SHM where the server is on this machine, and through PutImage elsewhere.
 *
 * A frame costs one round trip. The reply that gives the window's size also proves that the server has read the last
 * frame out of the shared segment.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "winsys/x11/server.h"

typedef struct x11_presenter {
    presenter base;
    xcb_connection_t *connection;
    xcb_drawable_t drawable;
    xcb_gcontext_t graphics;
    unsigned depth;
    pixel_format format;
    bool tries_sharing;

    void *memory;
    size_t capacity;
    /* XCB_NONE if `memory` came from malloc. */
    xcb_shm_seg_t segment;
    bool server_may_be_reading;

    /* Of the picture in `memory`, whose top row comes first. */
    unsigned width;
    unsigned height;
    size_t stride;
} x11_presenter;

/* An unchecked request's error would reach the program's handler, which by default exits. */
static void ignore_error(const x11_presenter *self, xcb_void_cookie_t cookie)
{
    xcb.xcb_discard_reply(self->connection, cookie.sequence);
}

static bool measure(presenter *base, unsigned *width, unsigned *height)
{
    x11_presenter *self = (x11_presenter *)base;
    xcb_generic_error_t *error = NULL;
    xcb_get_geometry_reply_t *geometry =
        xcb.xcb_get_geometry_reply(self->connection, xcb.xcb_get_geometry(self->connection, self->drawable), &error);
    self->server_may_be_reading = false;
    free(error);
    if (!geometry)
        return false;

    *width = geometry->width;
    *height = geometry->height;
    free(geometry);
    return true;
}

/* Sending a descriptor over any other socket would close the connection. */
static bool can_share_memory(xcb_connection_t *connection)
{
    int domain = 0;
    socklen_t size = sizeof(domain);
    if (getsockopt(xcb.xcb_get_file_descriptor(connection), SOL_SOCKET, SO_DOMAIN, &domain, &size) != 0 ||
        domain != AF_UNIX || !x11_load_shm())
        return false;

    const xcb_query_extension_reply_t *extension = xcb.xcb_get_extension_data(connection, xcb_shm.xcb_shm_id);
    return extension && extension->present;
}

static bool attach_segment(x11_presenter *self, size_t size)
{
    void *memory;
    int descriptor = presenter_map_shared(size, &memory);
    if (descriptor < 0)
        return false;

    /* xcb closes the descriptor. */
    xcb_shm_seg_t segment = xcb.xcb_generate_id(self->connection);
    xcb_generic_error_t *error = xcb.xcb_request_check(
        self->connection, xcb_shm.xcb_shm_attach_fd_checked(self->connection, segment, descriptor, false));
    if (error) {
        free(error);
        munmap(memory, size);
        return false;
    }
    self->memory = memory;
    self->segment = segment;
    return true;
}

static void free_memory(x11_presenter *self)
{
    if (self->segment) {
        ignore_error(self, xcb_shm.xcb_shm_detach_checked(self->connection, self->segment));
        munmap(self->memory, self->capacity);
    } else {
        free(self->memory);
    }
    self->memory = NULL;
    self->capacity = 0;
    self->segment = XCB_NONE;
}

static bool reserve_memory(x11_presenter *self, size_t size)
{
    if (size <= self->capacity)
        return true;

    free_memory(self);
    self->tries_sharing = self->tries_sharing && can_share_memory(self->connection) && attach_segment(self, size);
    if (!self->tries_sharing)
        self->memory = malloc(size);
    self->capacity = self->memory ? size : 0;
    return self->memory;
}

static bool begin(presenter *base, unsigned width, unsigned height, pixel_rows *rows)
{
    x11_presenter *self = (x11_presenter *)base;
    unsigned unused;
    if (self->server_may_be_reading && !measure(base, &unused, &unused))
        return false;

    self->width = width;
    self->height = height;
    self->stride = ALIGN_UP((size_t)width * format_describe(self->format)->block_bytes, 4);
    if (!reserve_memory(self, self->stride * height))
        return false;

    *rows = (pixel_rows){
        .format = self->format,
        .data = (char *)self->memory + self->stride * (height - 1),
        .stride = -(ptrdiff_t)self->stride,
    };
    return true;
}

static void put_in_strips(const x11_presenter *self)
{
    /* A big request's header is a word longer. */
    size_t room =
        (size_t)xcb.xcb_get_maximum_request_length(self->connection) * 4 - sizeof(xcb_put_image_request_t) - 4;
    unsigned strip_height = CLAMP(room / self->stride, 1, self->height);
    for (unsigned y = 0; y < self->height; y += strip_height) {
        unsigned height = MIN(strip_height, self->height - y);
        ignore_error(self,
                     xcb.xcb_put_image_checked(self->connection, XCB_IMAGE_FORMAT_Z_PIXMAP, self->drawable,
                                               self->graphics, self->width, height, 0, (int16_t)y, 0, self->depth,
                                               height * self->stride, (uint8_t *)self->memory + y * self->stride));
    }
}

static bool show(presenter *base)
{
    x11_presenter *self = (x11_presenter *)base;
    if (self->segment) {
        ignore_error(self,
                     xcb_shm.xcb_shm_put_image_checked(self->connection, self->drawable, self->graphics, self->width,
                                                       self->height, 0, 0, self->width, self->height, 0, 0, self->depth,
                                                       XCB_IMAGE_FORMAT_Z_PIXMAP, false, self->segment, 0));
        self->server_may_be_reading = true;
    } else {
        put_in_strips(self);
    }
    return xcb.xcb_flush(self->connection) > 0;
}

static bool fetch(presenter *base, unsigned width, unsigned height, pixel_rows *rows)
{
    x11_presenter *self = (x11_presenter *)base;
    if (!begin(base, width, height, rows))
        return false;

    xcb_get_image_cookie_t cookie =
        xcb.xcb_get_image(self->connection, XCB_IMAGE_FORMAT_Z_PIXMAP, self->drawable, 0, 0, width, height, UINT32_MAX);
    xcb_generic_error_t *error = NULL;
    xcb_get_image_reply_t *image = xcb.xcb_get_image_reply(self->connection, cookie, &error);
    size_t size = self->stride * height;
    bool complete = image && (size_t)xcb.xcb_get_image_data_length(image) >= size;
    if (complete)
        memcpy(self->memory, xcb.xcb_get_image_data(image), size);
    free(image);
    free(error);
    return complete;
}

static void destroy(presenter *base)
{
    x11_presenter *self = (x11_presenter *)base;
    free_memory(self);
    ignore_error(self, xcb.xcb_free_gc_checked(self->connection, self->graphics));
    xcb.xcb_flush(self->connection);
    free(self);
}

presenter *x11_create_presenter(const x11_drawable *drawable)
{
    pixel_format format = x11_image_format(drawable->connection, drawable->screen, drawable->depth);
    x11_presenter *self = format == FORMAT_NONE ? NULL : malloc(sizeof(*self));
    if (!self)
        return NULL;

    *self = (x11_presenter){
        .base = {.measure = measure, .begin = begin, .show = show, .fetch = fetch, .destroy = destroy},
        .connection = drawable->connection,
        .drawable = drawable->id,
        .graphics = xcb.xcb_generate_id(drawable->connection),
        .depth = drawable->depth,
        .format = format,
        .tries_sharing = true,
    };
    const uint32_t no_exposures = 0;
    ignore_error(self, xcb.xcb_create_gc_checked(self->connection, self->graphics, self->drawable,
                                                 XCB_GC_GRAPHICS_EXPOSURES, &no_exposures));
    return &self->base;
}
