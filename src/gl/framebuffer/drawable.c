#include "gl/framebuffer/drawable.h"

#include <stdlib.h>

#include "gl/state_tracker/images.h"

gl_drawable *gl_drawable_create(pipe_screen *screen, const gl_visual *visual, unsigned width, unsigned height,
                                const gl_drawable_hooks *hooks, void *owner)
{
    gl_drawable *drawable = malloc(sizeof(*drawable));
    if (!drawable)
        return NULL;
    *drawable = (gl_drawable){
        .screen = screen,
        .visual = *visual,
        .hooks = hooks ? *hooks : (gl_drawable_hooks){0},
        .owner = owner,
        .width = width,
        .height = height,
    };
    refcount_init(&drawable->references);
    pthread_mutex_init(&drawable->lock, NULL);
    return drawable;
}

static void drop_buffers(pipe_resource *buffers[DRAWABLE_SLOT_COUNT])
{
    for (unsigned slot = 0; slot < DRAWABLE_SLOT_COUNT; slot++)
        pipe_resource_assign(&buffers[slot], NULL);
}

void gl_drawable_release(gl_drawable *drawable)
{
    if (!drawable || !refcount_release(&drawable->references))
        return;
    drop_buffers(drawable->buffers);
    drop_buffers(drawable->resized_buffers);
    if (drawable->hooks.destroyed)
        drawable->hooks.destroyed(drawable->owner);
    pthread_mutex_destroy(&drawable->lock);
    free(drawable);
}

void gl_drawable_resize(gl_drawable *drawable, unsigned width, unsigned height)
{
    pthread_mutex_lock(&drawable->lock);
    if (width != drawable->width || height != drawable->height) {
        drawable->width = width;
        drawable->height = height;
        drawable->lent_picture.data = NULL;
        for (unsigned slot = 0; slot < DRAWABLE_SLOT_COUNT; slot++) {
            if (drawable->buffers[slot])
                pipe_resource_assign(&drawable->resized_buffers[slot], drawable->buffers[slot]);
        }
        drop_buffers(drawable->buffers);
        gl_images_changed();
    }
    pthread_mutex_unlock(&drawable->lock);
}

pixel_format gl_drawable_format(const gl_drawable *drawable, unsigned slot)
{
    const gl_visual *visual = &drawable->visual;
    if (slot == DRAWABLE_DEPTH_STENCIL || slot == DRAWABLE_ACCUMULATION)
        return slot == DRAWABLE_DEPTH_STENCIL ? visual->depth_stencil : visual->accumulation;
    return slot == GL_DRAWABLE_FRONT || visual->double_buffered ? visual->color : FORMAT_NONE;
}

static pipe_resource *create_buffer(const gl_drawable *drawable, unsigned slot, pixel_format format)
{
    pipe_screen *screen = drawable->screen;
    pipe_resource_desc desc = {
        .target = PIPE_TARGET_2D,
        .format = format,
        .width = CLAMP(drawable->width, 1, screen->caps.max_texture_size),
        .height = CLAMP(drawable->height, 1, screen->caps.max_texture_size),
        .depth = 1,
        .levels = 1,
        .samples = slot == DRAWABLE_ACCUMULATION ? 1 : drawable->visual.samples,
        /* Only a surface that is not shown can be bound to a texture. */
        .usage = (drawable->hooks.lends_picture ? 0 : PIPE_USAGE_SAMPLED) | gl_format_target_usage(format),
    };
    pipe_resource *buffer = screen->create_resource(screen, &desc);
    if (buffer && slot == GL_DRAWABLE_FRONT && drawable->lent_picture.data &&
        !st_write_drawable(NULL, buffer, &drawable->lent_picture))
        pipe_resource_assign(&buffer, NULL);
    return buffer;
}

bool gl_drawable_get_surface(gl_context *ctx, gl_drawable *drawable, unsigned slot, gl_surface *surface)
{
    pixel_format format = gl_drawable_format(drawable, slot);
    if (format == FORMAT_NONE)
        return true;
    if (!drawable->buffers[slot])
        drawable->buffers[slot] = create_buffer(drawable, slot, format);
    if (!drawable->buffers[slot])
        return false;
    if (ctx && drawable->resized_buffers[slot])
        st_copy_overlap(ctx, drawable->buffers[slot], drawable->resized_buffers[slot]);
    pipe_resource_assign(&drawable->resized_buffers[slot], NULL);
    *surface = (gl_surface){.pipe = {.format = format, .layer_count = 1}, .format = gl_internal_format_like(format)};
    pipe_resource_assign(&surface->pipe.texture, drawable->buffers[slot]);
    return true;
}

bool gl_drawable_hold_buffer(gl_drawable *drawable, gl_drawable_buffer buffer, gl_surface *surface)
{
    bool is_only_buffer = buffer == GL_DRAWABLE_BACK && !drawable->visual.double_buffered;
    pthread_mutex_lock(&drawable->lock);
    bool exists = gl_drawable_get_surface(NULL, drawable, is_only_buffer ? GL_DRAWABLE_FRONT : buffer, surface);
    pthread_mutex_unlock(&drawable->lock);
    return exists;
}

bool gl_drawable_read(gl_context *ctx, gl_drawable *drawable, gl_drawable_buffer buffer, const pixel_rows *destination)
{
    if (ctx)
        gl_context_flush(ctx, NULL);
    pthread_mutex_lock(&drawable->lock);
    bool is_empty = !drawable->width || !drawable->height;
    pthread_mutex_unlock(&drawable->lock);

    gl_surface surface = {0};
    bool exists = gl_drawable_hold_buffer(drawable, buffer, &surface);
    gl_context *reader = ctx && ctx->screen == drawable->screen ? ctx : NULL;
    bool succeeded = is_empty || (exists && st_read_drawable(reader, surface.pipe.texture, destination));
    pipe_resource_release(surface.pipe.texture);
    return succeeded;
}

/* ES calls the only buffer of a single-buffered drawable GL_BACK too. */
static void bind_drawable(gl_context *ctx, gl_framebuffer *framebuffer, gl_drawable *drawable)
{
    gl_drawable *previous = framebuffer->drawable;
    if (drawable)
        refcount_acquire(&drawable->references);
    framebuffer->drawable = drawable;
    if (!framebuffer->has_chosen_buffers) {
        bool has_back = drawable && (gl_is_es(ctx) || drawable->visual.double_buffered);
        framebuffer->draw_buffers[0] = framebuffer->read_buffer = has_back ? GL_BACK : drawable ? GL_FRONT : GL_NONE;
    }
    gl_framebuffer_changed(ctx, framebuffer);
    gl_drawable_release(previous);
}

void gl_bind_drawables(gl_context *ctx, gl_drawable *draw, gl_drawable *read)
{
    bind_drawable(ctx, ctx->framebuffers.default_draw, draw);
    bind_drawable(ctx, ctx->framebuffers.default_read, read);
    if (!draw)
        return;
    pthread_mutex_lock(&draw->lock);
    gl_viewport_adopt_size(ctx, draw->width, draw->height);
    pthread_mutex_unlock(&draw->lock);
}

void gl_framebuffer_flushed(gl_context *ctx)
{
    gl_drawable *drawable = ctx->framebuffers.default_draw->drawable;
    bool is_stale = ctx->framebuffers.is_front_stale;
    ctx->framebuffers.is_front_stale = false;
    if (is_stale && drawable && drawable->hooks.show_front)
        drawable->hooks.show_front(drawable->owner);
}

void gl_framebuffer_check_size(gl_context *ctx)
{
    gl_drawable *drawable = ctx->framebuffers.draw->drawable;
    if (drawable && drawable->hooks.check_size)
        drawable->hooks.check_size(drawable->owner);
}
