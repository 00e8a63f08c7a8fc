/* Notes what is bound, and what that makes stale. */
#include "pipe/bindings.h"
#include "drivers/vulkan/context.h"

/* Makes `owner` hold `object`, and tells whether it held another. */
#define REPLACE(owner, object) ((owner) != (object) && ((owner) = pipe_object_exchange(owner, object), true))

static void bind_blend(pipe_context *pipe, pipe_blend *blend)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    if (REPLACE(ctx->bound.blend, blend))
        ctx->stale |= VULKAN_STALE_PROGRAM;
}

static void bind_depth_stencil(pipe_context *pipe, pipe_depth_stencil *depth_stencil)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    if (REPLACE(ctx->bound.depth_stencil, depth_stencil))
        ctx->stale |= VULKAN_STALE_DEPTH_STENCIL;
}

static void bind_rasterizer(pipe_context *pipe, pipe_rasterizer *rasterizer)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    if (REPLACE(ctx->bound.rasterizer, rasterizer))
        ctx->stale |= VULKAN_STALE_PROGRAM | VULKAN_STALE_RASTERIZER | VULKAN_STALE_VIEWPORTS;
}

/* Each draw looks at the layout and the buffers anew. */
static void bind_vertex_layout(pipe_context *pipe, pipe_vertex_layout *layout)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    ctx->bound.vertex_layout = pipe_object_exchange(ctx->bound.vertex_layout, layout);
}

static void set_vertex_buffers(pipe_context *pipe, const pipe_vertex_buffer *buffers, unsigned count)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    for (unsigned i = 0; i < MAX(count, ctx->vertex_buffer_count); i++) {
        pipe_vertex_buffer wanted = i < count ? buffers[i] : (pipe_vertex_buffer){0};
        pipe_resource_assign(&ctx->vertex_buffers[i].buffer, wanted.buffer);
        ctx->vertex_buffers[i] = wanted;
    }
    ctx->vertex_buffer_count = count;
}

/* A dispatch chooses its program each time. */
static void touch_stage(vulkan_context *ctx, shader_stage stage)
{
    if (stage != STAGE_COMPUTE)
        ctx->stale |= VULKAN_STALE_PROGRAM;
}

static void bind_shader(pipe_context *pipe, shader_stage stage, pipe_shader *shader)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    if (REPLACE(ctx->bound.shaders[stage], shader))
        touch_stage(ctx, stage);
}

static void bind_texture(pipe_context *pipe, shader_stage stage, unsigned index, pipe_view *view, pipe_sampler *sampler)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    if (vulkan_bind_texture_unit(&ctx->resources[stage].textures[index], view, sampler))
        touch_stage(ctx, stage);
}

static void bind_image(pipe_context *pipe, shader_stage stage, unsigned unit, pipe_view *view)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    if (REPLACE(ctx->resources[stage].images[unit], view))
        touch_stage(ctx, stage);
}

/* The screen does not have the cap texture_handles. */
static bool set_handle(UNUSED pipe_context *pipe, UNUSED uint32_t handle, pipe_view *view, UNUSED pipe_sampler *sampler,
                       UNUSED bool is_written)
{
    return view == NULL;
}

static void set_constants(pipe_context *pipe, shader_stage stage, const void *data, uint32_t size)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    ctx->bound.constants[stage] = (vulkan_constants){data, size};
    ctx->descriptors.copied_stages &= ~BIT(stage);
}

/* Shaders are compiled for which buffers are bound, and for how far a range is from `alignment`. */
static void set_range(vulkan_context *ctx, shader_stage stage, pipe_buffer_range *bound, const pipe_buffer_range *range,
                      VkDeviceSize alignment)
{
    pipe_buffer_range wanted = {0};
    if (range && pipe_range_size(range))
        wanted = (pipe_buffer_range){range->buffer, range->offset, pipe_range_size(range)};
    if (!wanted.buffer != !bound->buffer || wanted.offset % alignment != bound->offset % alignment)
        touch_stage(ctx, stage);
    pipe_range_assign(bound, &wanted);
}

static void set_constant_buffer(pipe_context *pipe, shader_stage stage, unsigned index, const pipe_buffer_range *range)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    set_range(ctx, stage, &ctx->resources[stage].constant_buffers[index], range, 1);
}

static void set_storage_buffer(pipe_context *pipe, shader_stage stage, unsigned index, const pipe_buffer_range *range)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    set_range(ctx, stage, &ctx->resources[stage].storage_buffers[index], range,
              ctx->screen->properties.core.limits.minStorageBufferOffsetAlignment);
}

static void set_framebuffer(pipe_context *pipe, const pipe_framebuffer *framebuffer)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    if (memcmp(&ctx->bound.framebuffer, framebuffer, sizeof(*framebuffer)) == 0)
        return;
    vulkan_end_rendering(&ctx->recorder);
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++)
        ctx->target_views[i] = pipe_object_exchange(ctx->target_views[i], NULL);
    pipe_framebuffer_assign(&ctx->bound.framebuffer, framebuffer);
    ctx->stale |= VULKAN_STALE_PROGRAM | VULKAN_STALE_VIEWPORTS;
}

static void set_viewport(pipe_context *pipe, unsigned index, const pipe_viewport *viewport, const pipe_rect *scissor)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    ctx->bound.viewports[index] = *viewport;
    ctx->bound.scissors[index] = *scissor;
    ctx->stale |= VULKAN_STALE_VIEWPORTS;
}

static void set_dynamic_state(pipe_context *pipe, const pipe_dynamic_state *state)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    if (state->sample_mask != ctx->bound.dynamic.sample_mask)
        ctx->stale |= VULKAN_STALE_PIPELINE;
    ctx->bound.dynamic = *state;
    ctx->stale |= VULKAN_STALE_BLEND_COLOR | VULKAN_STALE_DEPTH_STENCIL;
}

void vulkan_init_binding_functions(pipe_context *pipe)
{
    pipe->bind_blend = bind_blend;
    pipe->bind_depth_stencil = bind_depth_stencil;
    pipe->bind_rasterizer = bind_rasterizer;
    pipe->bind_vertex_layout = bind_vertex_layout;
    pipe->bind_shader = bind_shader;
    pipe->bind_texture = bind_texture;
    pipe->bind_image = bind_image;
    pipe->set_handle = set_handle;
    pipe->set_constants = set_constants;
    pipe->set_constant_buffer = set_constant_buffer;
    pipe->set_storage_buffer = set_storage_buffer;
    pipe->set_vertex_buffers = set_vertex_buffers;
    pipe->set_framebuffer = set_framebuffer;
    pipe->set_viewport = set_viewport;
    pipe->set_dynamic_state = set_dynamic_state;
}

/* Makes `copy` hold all that `state` holds, in place of what it held. */
static void copy_draw_state(vulkan_draw_state *copy, const vulkan_draw_state *state)
{
    pipe_object_exchange(copy->blend, state->blend);
    pipe_object_exchange(copy->depth_stencil, state->depth_stencil);
    pipe_object_exchange(copy->rasterizer, state->rasterizer);
    pipe_object_exchange(copy->vertex_layout, state->vertex_layout);
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        pipe_object_exchange(copy->shaders[stage], state->shaders[stage]);
    pipe_framebuffer_assign(&copy->framebuffer, &state->framebuffer);
    *copy = *state;
}

static const vulkan_draw_state nothing_bound;

void vulkan_unbind_all(pipe_context *pipe)
{
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        for (unsigned i = 0; i < PIPE_MAX_SAMPLERS; i++)
            bind_texture(pipe, stage, i, NULL, NULL);
        for (unsigned i = 0; i < PIPE_MAX_IMAGES; i++)
            bind_image(pipe, stage, i, NULL);
        for (unsigned i = 0; i < PIPE_MAX_CONSTANT_BUFFERS; i++)
            set_constant_buffer(pipe, stage, i, NULL);
        for (unsigned i = 0; i < PIPE_MAX_STORAGE_BUFFERS; i++)
            set_storage_buffer(pipe, stage, i, NULL);
    }
    set_vertex_buffers(pipe, NULL, 0);
    pipe_resource_release(vulkan_bind_stream_targets(pipe, NULL, 0, NULL).counters);
    set_framebuffer(pipe, &nothing_bound.framebuffer);
    copy_draw_state(&vulkan_context_of(pipe)->bound, &nothing_bound);
}

void vulkan_save_state(pipe_context *pipe, vulkan_saved_state *saved)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    const vulkan_texture_unit *unit = &ctx->resources[STAGE_FRAGMENT].textures[0];
    *saved = (vulkan_saved_state){
        .view = pipe_object_acquire(unit->view),
        .sampler = pipe_object_acquire(unit->sampler),
        .was_internal = ctx->is_internal,
    };
    copy_draw_state(&saved->state, &ctx->bound);

    vulkan_pause_queries(ctx);
    ctx->is_internal = true;
    for (shader_stage stage = STAGE_TESS_CONTROL; stage <= STAGE_GEOMETRY; stage++)
        bind_shader(pipe, stage, NULL);
}

void vulkan_restore_state(pipe_context *pipe, vulkan_saved_state *saved)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    bind_texture(pipe, STAGE_FRAGMENT, 0, saved->view, saved->sampler);
    set_framebuffer(pipe, &saved->state.framebuffer);
    copy_draw_state(&ctx->bound, &saved->state);
    ctx->stale = VULKAN_STALE_ALL;
    ctx->descriptors.copied_stages = 0;
    ctx->is_internal = saved->was_internal;

    pipe_object_release(saved->view);
    pipe_object_release(saved->sampler);
    copy_draw_state(&saved->state, &nothing_bound);
}
