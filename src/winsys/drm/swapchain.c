#include "winsys/drm/swapchain.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "util/log.h"
#include "util/refcount.h"
#include "winsys/drm/backend.h"
#include "winsys/drm/buffer.h"

/* One on the display, one waiting for a flip, one waiting to be locked, and one being filled. */
#define MAX_BUFFERS 4

typedef struct slot {
    /* Made on first use. */
    drm_buffer *buffer;
    bool is_locked;
} slot;

/* The program is one owner, and each presenter another: the last picture is lent to GL until the presenter goes. */
typedef struct swapchain {
    struct gbm_surface base;
    refcount references;

    /* Guards the rest. */
    pthread_mutex_t mutex;
    bool is_destroyed;
    slot slots[MAX_BUFFERS];
    /* The last frame, until the program locks it. */
    slot *front;
} swapchain;

typedef struct swapchain_presenter {
    presenter base;
    swapchain *chain;
    slot *next;
} swapchain_presenter;

static struct gbm_surface *create_surface(struct gbm_device *device, uint32_t width, uint32_t height, uint32_t fourcc,
                                          uint32_t usage, const uint64_t *modifiers, unsigned modifier_count)
{
    if (!drm_buffer_is_possible(width, height, fourcc, usage, modifiers, modifier_count))
        return NULL;
    swapchain *chain = malloc(sizeof(*chain));
    if (!chain)
        return NULL;

    *chain = (swapchain){
        .base.device = device,
        .base.width = width,
        .base.height = height,
        .base.fourcc = drm_canonical_fourcc(fourcc),
        /* gbm_surface_create_with_modifiers gives the program no way to ask for rendering. */
        .base.usage = usage | (modifier_count ? GBM_BO_USE_RENDERING : 0),
        .mutex = PTHREAD_MUTEX_INITIALIZER,
    };
    refcount_init(&chain->references);
    return &chain->base;
}

static void release_swapchain(swapchain *chain)
{
    if (!refcount_release(&chain->references))
        return;
    for (size_t i = 0; i < MAX_BUFFERS; i++)
        drm_buffer_free(chain->slots[i].buffer);
    pthread_mutex_destroy(&chain->mutex);
    free(chain);
}

/* All that needs the device happens here, since the program may destroy that next. */
static void destroy_surface(struct gbm_surface *surface)
{
    swapchain *chain = (swapchain *)surface;
    pthread_mutex_lock(&chain->mutex);
    chain->is_destroyed = true;
    pthread_mutex_unlock(&chain->mutex);

    for (size_t i = 0; i < MAX_BUFFERS; i++) {
        drm_buffer *buffer = chain->slots[i].buffer;
        if (!buffer)
            continue;
        if (buffer->base.destroy_user_data)
            buffer->base.destroy_user_data(&buffer->base, buffer->base.user_data);
        drm_buffer_close(buffer);
    }
    release_swapchain(chain);
}

static struct gbm_bo *lock_front_buffer(struct gbm_surface *surface)
{
    swapchain *chain = (swapchain *)surface;
    pthread_mutex_lock(&chain->mutex);
    slot *front = chain->front;
    chain->front = NULL;
    if (front)
        front->is_locked = true;
    pthread_mutex_unlock(&chain->mutex);
    return front ? &front->buffer->base : NULL;
}

static void release_buffer(struct gbm_surface *surface, struct gbm_bo *buffer)
{
    swapchain *chain = (swapchain *)surface;
    pthread_mutex_lock(&chain->mutex);
    for (size_t i = 0; i < MAX_BUFFERS; i++) {
        if (chain->slots[i].buffer == (drm_buffer *)buffer)
            chain->slots[i].is_locked = false;
    }
    pthread_mutex_unlock(&chain->mutex);
}

/* The caller holds the mutex. */
static slot *find_free_slot(swapchain *chain)
{
    for (size_t i = 0; i < MAX_BUFFERS; i++) {
        if (!chain->slots[i].is_locked && &chain->slots[i] != chain->front)
            return &chain->slots[i];
    }
    return NULL;
}

static int has_free_buffers(struct gbm_surface *surface)
{
    swapchain *chain = (swapchain *)surface;
    pthread_mutex_lock(&chain->mutex);
    bool has_one = find_free_slot(chain) != NULL;
    pthread_mutex_unlock(&chain->mutex);
    return has_one;
}

void drm_init_surface_functions(struct gbm_device *device)
{
    device->create_surface = create_surface;
    device->lock_front_buffer = lock_front_buffer;
    device->release_buffer = release_buffer;
    device->has_free_buffers = has_free_buffers;
    device->destroy_surface = destroy_surface;
}

static bool measure(presenter *base, unsigned *width, unsigned *height)
{
    swapchain *chain = ((swapchain_presenter *)base)->chain;
    *width = chain->base.width;
    *height = chain->base.height;
    pthread_mutex_lock(&chain->mutex);
    bool exists = !chain->is_destroyed;
    pthread_mutex_unlock(&chain->mutex);
    return exists;
}

/* The caller holds the mutex. Returns a free slot that has a buffer, or says why there is none. */
static slot *prepare_slot(swapchain *chain)
{
    slot *next = find_free_slot(chain);
    if (!next) {
        log_message("a GBM surface has no buffer for the next frame: call gbm_surface_release_buffer");
        return NULL;
    }
    if (!next->buffer)
        next->buffer = drm_buffer_create(chain->base.device, chain->base.width, chain->base.height, chain->base.fourcc);
    if (!next->buffer) {
        log_message("cannot make a buffer for a GBM surface: %s", strerror(errno));
        return NULL;
    }
    return next;
}

static bool begin(presenter *base, UNUSED unsigned width, unsigned height, pixel_rows *rows)
{
    swapchain_presenter *self = (swapchain_presenter *)base;
    swapchain *chain = self->chain;
    pthread_mutex_lock(&chain->mutex);
    self->next = chain->is_destroyed ? NULL : prepare_slot(chain);
    pthread_mutex_unlock(&chain->mutex);
    if (!self->next)
        return false;

    const drm_buffer *buffer = self->next->buffer;
    ptrdiff_t stride = buffer->base.stride;
    *rows = (pixel_rows){
        .format = drm_format_of_fourcc(buffer->base.fourcc),
        .data = buffer->memory + stride * (height - 1),
        .stride = -stride,
    };
    return true;
}

static bool show(presenter *base)
{
    swapchain_presenter *self = (swapchain_presenter *)base;
    pthread_mutex_lock(&self->chain->mutex);
    self->chain->front = self->next;
    pthread_mutex_unlock(&self->chain->mutex);
    return true;
}

static void destroy_presenter(presenter *base)
{
    release_swapchain(((swapchain_presenter *)base)->chain);
    free(base);
}

/*
 * EGL_KHR_platform_gbm asks for equal formats. But programs pair XRGB8888 and ARGB8888 freely, since they cannot ask
 * eglChooseConfig for a format, and the two differ only in what a display makes of the last byte.
 */
static uint32_t without_alpha(uint32_t fourcc)
{
    return fourcc == GBM_FORMAT_ARGB8888 ? GBM_FORMAT_XRGB8888 : fourcc;
}

drm_surface_fit drm_check_surface(const struct gbm_surface *surface, pixel_format format)
{
    if (!drm_owns_gbm_device(surface->device))
        return DRM_SURFACE_IS_FOREIGN;
    bool has_same_colors = without_alpha(surface->fourcc) == without_alpha(drm_fourcc_of_format(format));
    return has_same_colors && (surface->usage & GBM_BO_USE_RENDERING) ? DRM_SURFACE_FITS : DRM_SURFACE_DIFFERS;
}

presenter *drm_create_presenter(struct gbm_surface *surface)
{
    swapchain_presenter *self = malloc(sizeof(*self));
    if (!self)
        return NULL;

    *self = (swapchain_presenter){
        .base = {.measure = measure, .begin = begin, .show = show, .destroy = destroy_presenter},
        .chain = (swapchain *)surface,
    };
    refcount_acquire(&self->chain->references);
    return &self->base;
}
