#include "winsys/surface.h"

#include <stdlib.h>

#include "winsys/context.h"
#include "winsys/screenshot.h"

static bool present(winsys_surface *surface, gl_drawable_buffer buffer, presenter *output)
{
    bool is_own = output == surface->output;
    if (is_own)
        gl_drawable_lend_picture(surface->drawable, NULL);
    pixel_rows rows;
    if (!output->begin(output, surface->width, surface->height, &rows))
        return false;

    /* A display ignores the padding, so alpha may go there. That makes this a plain copy, and the picture whole. */
    if (rows.format == FORMAT_B8G8R8X8_UNORM && format_linear(surface->visual.color) == FORMAT_B8G8R8A8_UNORM)
        rows.format = FORMAT_B8G8R8A8_UNORM;
    if (!gl_drawable_read(context_current_gl(), surface->drawable, buffer, &rows))
        return false;
    if (is_own && buffer == GL_DRAWABLE_BACK)
        gl_drawable_lend_picture(surface->drawable, &rows);
    return output->show(output);
}

static void resize(winsys_surface *surface, unsigned width, unsigned height)
{
    unsigned limit = surface->screen->caps.max_texture_size;
    width = MIN(width, limit);
    height = MIN(height, limit);
    if (width == surface->width && height == surface->height)
        return;

    surface->width = width;
    surface->height = height;
    surface->buffer_age = 0;
    gl_drawable_resize(surface->drawable, width, height);
}

void surface_show_front(winsys_surface *surface)
{
    pthread_mutex_lock(&surface->mutex);
    if (surface->output)
        present(surface, GL_DRAWABLE_FRONT, surface->output);
    pthread_mutex_unlock(&surface->mutex);
}

static void show_front(void *owner)
{
    winsys_surface *surface = owner;
    surface_show_front(surface);
    if (!surface->visual.double_buffered)
        screenshot_count_frame(surface, GL_DRAWABLE_FRONT);
}

static void check_size(void *owner)
{
    surface_update_size(owner);
}

static void free_surface(void *owner)
{
    winsys_surface *surface = owner;
    pthread_mutex_destroy(&surface->mutex);
    free(surface);
}

void *surface_create(size_t size, pipe_screen *screen, const gl_visual *visual, unsigned width, unsigned height,
                     presenter *output)
{
    const gl_drawable_hooks hooks = {
        .show_front = show_front,
        .check_size = check_size,
        .destroyed = free_surface,
        .lends_picture = output != NULL,
    };

    winsys_surface *surface = calloc(1, size);
    if (surface) {
        *surface = (winsys_surface){
            .screen = screen,
            .visual = *visual,
            /* Reading a buffer may flush, and a flush may show the front buffer. */
            .mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
            .output = output,
            .width = MIN(width, screen->caps.max_texture_size),
            .height = MIN(height, screen->caps.max_texture_size),
        };
        refcount_init(&surface->references);
        surface->drawable = gl_drawable_create(screen, visual, surface->width, surface->height, &hooks, surface);
        if (surface->drawable)
            return surface;
    }

    if (output)
        output->destroy(output);
    free(surface);
    return NULL;
}

void surface_disconnect(winsys_surface *surface)
{
    pthread_mutex_lock(&surface->mutex);
    gl_drawable_lend_picture(surface->drawable, NULL);
    if (surface->output)
        surface->output->destroy(surface->output);
    surface->output = NULL;
    pthread_mutex_unlock(&surface->mutex);
}

void surface_release(winsys_surface *surface)
{
    if (!surface || !refcount_release(&surface->references))
        return;
    surface_disconnect(surface);
    gl_drawable_release(surface->drawable);
}

bool surface_update_size(winsys_surface *surface)
{
    pthread_mutex_lock(&surface->mutex);
    unsigned width = surface->width;
    unsigned height = surface->height;
    bool exists = !surface->output || surface->output->measure(surface->output, &width, &height);
    resize(surface, width, height);
    pthread_mutex_unlock(&surface->mutex);
    return exists;
}

void surface_fetch(winsys_surface *surface)
{
    if (!surface->mirrors_native)
        return;

    gl_context_flush(context_current_gl(), NULL);
    pthread_mutex_lock(&surface->mutex);
    pixel_rows rows;
    if (surface->output && surface->output->fetch(surface->output, surface->width, surface->height, &rows))
        gl_drawable_write(context_current_gl(), surface->drawable, &rows);
    pthread_mutex_unlock(&surface->mutex);
}

void surface_set_swap_interval(winsys_surface *surface, int interval)
{
    pthread_mutex_lock(&surface->mutex);
    if (surface->output)
        surface->output->swap_interval = interval;
    pthread_mutex_unlock(&surface->mutex);
}

/* A single buffer's frames end when it is flushed, whether or not the program swaps. */
static void count_swap(winsys_surface *surface)
{
    if (surface->visual.double_buffered)
        screenshot_count_frame(surface, GL_DRAWABLE_BACK);
}

void surface_end_frame(winsys_surface *surface)
{
    count_swap(surface);
    gl_end_frame(context_current_gl());
}

bool surface_swap(winsys_surface *surface)
{
    count_swap(surface);
    pthread_mutex_lock(&surface->mutex);
    bool done = gl_drawable_swap(context_current_gl(), surface->drawable);
    surface->buffer_age = 1;
    presenter *output = surface->output;
    if (done && output) {
        /* Asked now, the server answers while the frame renders. The new size holds from the next frame on. */
        unsigned width = surface->width;
        unsigned height = surface->height;
        done = output->measure(output, &width, &height) && present(surface, GL_DRAWABLE_BACK, output);
        resize(surface, width, height);
    }
    pthread_mutex_unlock(&surface->mutex);
    return done;
}

bool surface_copy_to(winsys_surface *surface, gl_drawable_buffer buffer, presenter *destination)
{
    pthread_mutex_lock(&surface->mutex);
    bool done = present(surface, buffer, destination);
    pthread_mutex_unlock(&surface->mutex);
    return done;
}
