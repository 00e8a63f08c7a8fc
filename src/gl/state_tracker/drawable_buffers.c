/* Moves whole pictures in and out of a drawable's buffers, for a window system that may have no context at hand. */
#include "gl/state_tracker/images.h"
#include "gl/state_tracker/state_tracker.h"
#include "util/float_mode.h"

typedef struct borrowed_pipe {
    /* NULL when out of memory. */
    pipe_context *pipe;
    bool is_own;
    float_mode saved_mode;
} borrowed_pipe;

static borrowed_pipe borrow_pipe(gl_context *ctx, pipe_screen *screen)
{
    float_mode saved_mode = float_mode_enter();
    return (borrowed_pipe){ctx ? ctx->st->pipe : screen->create_context(screen), !ctx, saved_mode};
}

/* Other contexts that have the drawable bound must see the work. */
static void return_pipe(const borrowed_pipe *borrowed)
{
    if (borrowed->pipe && borrowed->is_own)
        borrowed->pipe->destroy(borrowed->pipe);
    else if (borrowed->pipe)
        borrowed->pipe->flush(borrowed->pipe, NULL);
    float_mode_leave(borrowed->saved_mode);
}

static pipe_surface surface_of(pipe_resource *buffer)
{
    return (pipe_surface){.texture = buffer, .format = format_linear(buffer->desc.format), .layer_count = 1};
}

static pipe_rect whole_of(const pipe_resource *buffer)
{
    return (pipe_rect){0, 0, (int32_t)buffer->desc.width, (int32_t)buffer->desc.height};
}

bool st_read_drawable(gl_context *ctx, pipe_resource *buffer, const pixel_rows *destination)
{
    pipe_surface surface = surface_of(buffer);
    pipe_rect rect = whole_of(buffer);
    borrowed_pipe borrowed = borrow_pipe(ctx, buffer->screen);
    bool succeeded = borrowed.pipe && borrowed.pipe->read_pixels(borrowed.pipe, &surface, &rect, destination);
    return_pipe(&borrowed);
    return succeeded;
}

static bool copy(pipe_context *pipe, pipe_resource *destination, pipe_resource *source, const pipe_rect *rect)
{
    const pipe_blit blit = {
        .source = surface_of(source),
        .destination = surface_of(destination),
        .source_rect = *rect,
        .destination_rect = *rect,
        .scissor = *rect,
        .aspects = PIPE_ASPECT_COLOR,
    };
    return pipe->blit(pipe, &blit);
}

bool st_copy_drawable(gl_context *ctx, pipe_resource *destination, pipe_resource *source, const pipe_rect *rect)
{
    borrowed_pipe borrowed = borrow_pipe(ctx, source->screen);
    bool succeeded = borrowed.pipe && copy(borrowed.pipe, destination, source, rect);
    return_pipe(&borrowed);
    return succeeded;
}

static bool fill(pipe_context *pipe, pipe_resource *texture, const pixel_rows *source)
{
    pipe_mapping mapping = {
        .resource = texture, .box = pipe_level_box(texture, 0), .flags = PIPE_MAP_WRITE | PIPE_MAP_DISCARD_BOX};
    if (!pipe->map(pipe, &mapping))
        return false;
    pixel_rows rows = st_mapped_rows(&(gl_image){.resource = texture}, &mapping, 0);
    format_convert(&rows, source, mapping.box.width, mapping.box.height);
    return pipe->unmap(pipe, &mapping);
}

/* It goes through a texture of one sample, since only those can be mapped. */
bool st_write_drawable(gl_context *ctx, pipe_resource *buffer, const pixel_rows *source)
{
    pipe_resource_desc desc = buffer->desc;
    desc.samples = 1;
    pipe_resource *staging = buffer->screen->create_resource(buffer->screen, &desc);
    pipe_rect rect = whole_of(buffer);

    borrowed_pipe borrowed = borrow_pipe(ctx, buffer->screen);
    pipe_context *pipe = borrowed.pipe;
    bool succeeded = pipe && staging && fill(pipe, staging, source) && copy(pipe, buffer, staging, &rect);
    return_pipe(&borrowed);
    pipe_resource_release(staging);
    return succeeded;
}
