/* Brings the pipe context up to date, and draws, dispatches or clears. */
#include "gl/state_tracker/capture.h"
#include "gl/state_tracker/images.h"
#include "gl/state_tracker/render_state.h"
#include "gl/state_tracker/state_tracker.h"
#include "pipe/primitive.h"

#define DIRTY_RENDER_STATE                                                                                             \
    (DIRTY_FRAMEBUFFER | DIRTY_SHADER_INTERFACE | DIRTY_TEXTURES | DIRTY_IMAGES | DIRTY_BLEND | DIRTY_DEPTH_STENCIL |  \
     DIRTY_RASTERIZER | DIRTY_VIEWPORT | DIRTY_PROGRAM | DIRTY_DYNAMIC)

/* What is translated after the shaders, and what it depends on. */
static const struct {
    gl_dirty groups;
    bool (*update)(gl_context *ctx);
} translations[] = {
    {DIRTY_TEXTURES | DIRTY_IMAGES | DIRTY_SHADER_INTERFACE, st_update_textures},
    {DIRTY_BLEND | DIRTY_FRAMEBUFFER, st_update_blend},
    {DIRTY_DEPTH_STENCIL | DIRTY_FRAMEBUFFER, st_update_depth_stencil},
    {DIRTY_RASTERIZER | DIRTY_FRAMEBUFFER | DIRTY_SHADER_INTERFACE, st_update_rasterizer},
    {DIRTY_VIEWPORT | DIRTY_PROGRAM, st_update_viewports},
    {DIRTY_DYNAMIC | DIRTY_FRAMEBUFFER, st_update_dynamic_state},
};

static bool translate_render_state(gl_context *ctx)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < ARRAY_SIZE(translations); i++) {
        if (ctx->dirty & translations[i].groups && !translations[i].update(ctx))
            return false;
    }
    return true;
}

/* A clear needs only the framebuffer. Its dirty bit stays, for the state that depends on it. */
static void bind_framebuffer(gl_context *ctx)
{
    if (ctx->dirty & DIRTY_FRAMEBUFFER)
        st_update_framebuffer(ctx);
}

static ALWAYS_INLINE bool prepare(gl_context *ctx, primitive_mode mode)
{
    st_context *st = ctx->st;
    if (st->primitive_class != primitive_class(mode)) {
        st->primitive_class = primitive_class(mode);
        ctx->dirty |= DIRTY_PRIMITIVE_CLASS;
    }

    bind_framebuffer(ctx);
    if (!st_update_shaders(ctx, ctx->dirty))
        return false;
    if (ctx->dirty & DIRTY_PROGRAM)
        st_update_wide_inputs(ctx);
    if (ctx->dirty & DIRTY_RENDER_STATE && !translate_render_state(ctx))
        return false;
    st->vertices.stale |= ctx->dirty & DIRTY_VERTEX_INPUT;
    ctx->dirty = 0;
    return true;
}

bool st_prepare(gl_context *ctx, primitive_mode mode)
{
    return st_check_memory(ctx, prepare(ctx, mode));
}

static bool upload_indices(st_context *st, pipe_draw *draw, const void *indices)
{
    pipe_buffer_range range;
    if (!pipe_upload(&st->uploader, indices, (size_t)draw->count * draw->index_size, &range))
        return false;
    draw->index_buffer = range.buffer;
    draw->index_offset = range.offset;
    return true;
}

static bool has_vertex_shader(const st_context *st)
{
    return st->shaders.stage_mask & BIT(STAGE_VERTEX);
}

static ALWAYS_INLINE bool submit(gl_context *ctx, const pipe_draw *draw)
{
    if (UNLIKELY(ctx->legacy.feedback.render_mode != GL_RENDER))
        return st_capture_draw(ctx, draw);
    return ctx->st->pipe->draw(ctx->st->pipe, draw);
}

void st_draw_arrays(gl_context *ctx, pipe_draw *draw, const void *client_indices)
{
    st_context *st = ctx->st;
    if (ctx->queries.condition_discards || !st_check_memory(ctx, prepare(ctx, draw->mode)) || !has_vertex_shader(st))
        return;
    bool is_ready = (!st->vertices.stale || st_bind_arrays(ctx, draw, client_indices)) &&
                    (!client_indices || upload_indices(st, draw, client_indices));
    st_check_memory(ctx, is_ready && submit(ctx, draw));
}

bool st_draw_indirect(gl_context *ctx, const pipe_draw *draw, const pipe_indirect *indirect)
{
    st_context *st = ctx->st;
    if (!st->pipe->draw_indirect || ctx->legacy.feedback.render_mode != GL_RENDER)
        return false;
    if (ctx->queries.condition_discards || !st_prepare(ctx, draw->mode) || !has_vertex_shader(st))
        return true;
    return (!st->vertices.stale || st_bind_arrays(ctx, draw, NULL)) &&
           st->pipe->draw_indirect(st->pipe, draw, indirect);
}

void st_draw_vertices(gl_context *ctx, const pipe_vertex_layout_desc *layout, const pipe_vertex_buffer *buffer,
                      const pipe_draw *draws, unsigned draw_count)
{
    st_context *st = ctx->st;
    if (ctx->queries.condition_discards)
        return;

    /* The buffer may be the uploader's, which lets go of it if the current values no longer fit. */
    pipe_resource *streamed = NULL;
    pipe_resource_assign(&streamed, st->uploader.mapping.resource);
    bool succeeded = true;
    for (unsigned i = 0; succeeded && i < draw_count; i++) {
        if (i == 0 || primitive_class(draws[i].mode) != primitive_class(draws[i - 1].mode))
            succeeded = prepare(ctx, draws[i].mode) && st_bind_vertices(ctx, layout, buffer);
        pipe_draw draw = draws[i];
        draw.patch_vertices = ctx->patch.vertex_count;
        if (succeeded && has_vertex_shader(st))
            succeeded = submit(ctx, &draw);
    }
    pipe_resource_release(streamed);
    st_check_memory(ctx, succeeded);
}

/* A dispatch binds all that it reads, and leaves the dirty bits to draws, which so pay nothing for compute. */
void st_dispatch(gl_context *ctx, const uint32_t group_counts[3])
{
    pipe_context *pipe = ctx->st->pipe;
    st_check_memory(ctx, st_update_compute_shader(ctx) && st_update_compute_textures(ctx) &&
                             pipe->dispatch(pipe, group_counts));
}

bool st_dispatch_indirect(gl_context *ctx, pipe_resource *buffer, uint32_t offset)
{
    pipe_context *pipe = ctx->st->pipe;
    return pipe->dispatch_indirect && st_update_compute_shader(ctx) && st_update_compute_textures(ctx) &&
           pipe->dispatch_indirect(pipe, buffer, offset);
}

void st_clear(gl_context *ctx, const pipe_clear *clear)
{
    bind_framebuffer(ctx);
    st_check_memory(ctx, ctx->st->pipe->clear(ctx->st->pipe, clear) && st_clear_extra_layers(ctx, clear));
}
