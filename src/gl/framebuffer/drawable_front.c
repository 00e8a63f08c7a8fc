/* How a window system changes a drawable's front buffer. */
#include "gl/framebuffer/drawable.h"
#include "gl/program/trace/trace.h"
#include "gl/state_tracker/images.h"
#include "util/stats.h"

static gl_context *context_for(gl_context *ctx, const gl_drawable *drawable)
{
    return ctx && ctx->screen == drawable->screen ? ctx : NULL;
}

void gl_drawable_lend_picture(gl_drawable *drawable, const pixel_rows *picture)
{
    pthread_mutex_lock(&drawable->lock);
    drawable->lent_picture = picture ? *picture : (pixel_rows){0};
    pthread_mutex_unlock(&drawable->lock);
}

bool gl_drawable_write(gl_context *ctx, gl_drawable *drawable, const pixel_rows *source)
{
    gl_surface front = {0};
    bool written = gl_drawable_hold_buffer(drawable, GL_DRAWABLE_FRONT, &front) &&
                   st_write_drawable(context_for(ctx, drawable), front.pipe.texture, source);
    pipe_resource_release(front.pipe.texture);
    return written;
}

bool gl_drawable_copy_to_front(gl_context *ctx, gl_drawable *drawable, const pipe_rect *rect)
{
    if (ctx)
        gl_context_flush(ctx, NULL);
    gl_surface back = {0};
    gl_surface front = {0};
    bool copied = gl_drawable_hold_buffer(drawable, GL_DRAWABLE_BACK, &back) &&
                  gl_drawable_hold_buffer(drawable, GL_DRAWABLE_FRONT, &front) &&
                  st_copy_drawable(context_for(ctx, drawable), front.pipe.texture, back.pipe.texture, rect);
    pipe_resource_release(back.pipe.texture);
    pipe_resource_release(front.pipe.texture);
    return copied;
}

void gl_end_frame(gl_context *ctx)
{
    if (ctx)
        gl_context_flush(ctx, NULL);
    gl_trace_end_frame();
    stats_note_swap();
}

bool gl_drawable_swap(gl_context *ctx, gl_drawable *drawable)
{
    gl_end_frame(ctx);
    pthread_mutex_lock(&drawable->lock);
    for (unsigned slot = 0; slot < DRAWABLE_SLOT_COUNT; slot++)
        pipe_resource_assign(&drawable->resized_buffers[slot], NULL);
    bool has_front = drawable->buffers[GL_DRAWABLE_FRONT] || !drawable->hooks.lends_picture;
    pipe_rect whole = {0, 0, (int32_t)drawable->width, (int32_t)drawable->height};
    pthread_mutex_unlock(&drawable->lock);
    return !drawable->visual.double_buffered || !has_front || gl_drawable_copy_to_front(ctx, drawable, &whole);
}
