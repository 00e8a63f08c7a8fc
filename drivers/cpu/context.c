#include "drivers/cpu/context.h"

#include <stdlib.h>

#include "drivers/cpu/blit.h"
#include "drivers/cpu/handles.h"
#include "drivers/cpu/scheduler.h"
#include "pipe/bindings.h"

cpu_scene *cpu_open_scene(cpu_context *ctx)
{
    if (!ctx->scene) {
        ctx->scene = scene_create(ctx->screen, &ctx->framebuffer);
        ctx->stale |= STALE_IN_NEW_SCENE;
        if (ctx->scene)
            ctx->scene->watchdog = ctx->watchdog;
    }
    return ctx->scene;
}

void cpu_submit_scene(cpu_context *ctx)
{
    if (ctx->parked_scene)
        scheduler_submit(cpu_unpark_scene(ctx));
    if (ctx->scene)
        scheduler_submit(ctx->scene);
    ctx->scene = NULL;
    ctx->stale |= STALE_IN_NEW_SCENE;
}

static void flush(pipe_context *pipe, pipe_fence **fence)
{
    cpu_context *ctx = cpu_context_of(pipe);
    cpu_submit_scene(ctx);
    if (fence && (*fence = malloc(sizeof(**fence))))
        (*fence)->scene_number = atomic_load(&ctx->screen->submitted_scenes);
}

void cpu_finish(pipe_context *pipe)
{
    cpu_context *ctx = cpu_context_of(pipe);
    cpu_submit_scene(ctx);
    scheduler_wait(ctx->screen, atomic_load(&ctx->screen->submitted_scenes), THREAD_POOL_FOREVER);
    ctx->has_pending_stores = false;
}

static void barrier(pipe_context *pipe, uint32_t kinds)
{
    cpu_context *ctx = cpu_context_of(pipe);
    if ((kinds & PIPE_BARRIER_SHADER_WRITES) && ctx->has_pending_stores)
        cpu_finish(pipe);
    if (kinds & PIPE_BARRIER_FRAMEBUFFER_WRITES)
        cpu_submit_scene(ctx);
}

static bool limit_time(pipe_context *pipe, uint64_t nanoseconds)
{
    cpu_context *ctx = cpu_context_of(pipe);
    cpu_finish(pipe);
    watchdog_destroy(ctx->watchdog);
    ctx->watchdog = watchdog_create(ctx->screen->workers, nanoseconds);
    return ctx->watchdog;
}

static bool was_reset(pipe_context *pipe)
{
    return watchdog_has_tripped(cpu_context_of(pipe)->watchdog);
}

static void bind_blend(pipe_context *pipe, pipe_blend *blend)
{
    cpu_context *ctx = cpu_context_of(pipe);
    if (ctx->blend == blend)
        return;
    ctx->blend = pipe_object_exchange(ctx->blend, blend);
    ctx->stale |= STALE_FRAGMENT_VARIANT;
}

static void bind_depth_stencil(pipe_context *pipe, pipe_depth_stencil *depth_stencil)
{
    cpu_context *ctx = cpu_context_of(pipe);
    if (ctx->depth_stencil == depth_stencil)
        return;
    ctx->depth_stencil = pipe_object_exchange(ctx->depth_stencil, depth_stencil);
    ctx->stale |= STALE_FRAGMENT_VARIANT;
}

static void bind_rasterizer(pipe_context *pipe, pipe_rasterizer *rasterizer)
{
    cpu_context *ctx = cpu_context_of(pipe);
    if (ctx->rasterizer == rasterizer)
        return;
    ctx->rasterizer = pipe_object_exchange(ctx->rasterizer, rasterizer);
    ctx->stale |= STALE_FRAGMENT_VARIANT;
}

static void bind_vertex_layout(pipe_context *pipe, pipe_vertex_layout *layout)
{
    cpu_context *ctx = cpu_context_of(pipe);
    if (ctx->vertex_layout == layout)
        return;
    ctx->vertex_layout = pipe_object_exchange(ctx->vertex_layout, layout);
    ctx->stale |= STALE_VERTEX_VARIANT | STALE_ATTRIBUTES;
}

static uint32_t variant_of_stage(shader_stage stage)
{
    return stage == STAGE_FRAGMENT ? STALE_FRAGMENT_VARIANT : STALE_VERTEX_VARIANT;
}

static void bind_shader(pipe_context *pipe, shader_stage stage, pipe_shader *shader)
{
    cpu_context *ctx = cpu_context_of(pipe);
    stage_bindings *bindings = &ctx->stages[stage];
    if (bindings->shader == shader)
        return;
    bindings->shader = pipe_object_exchange(bindings->shader, shader);
    bool stores = shader && cpu_shader_usage(shader)->has_side_effects;
    ctx->bound_stages = (ctx->bound_stages & ~BIT(stage)) | (shader ? BIT(stage) : 0);
    ctx->storing_stages = (ctx->storing_stages & ~BIT(stage)) | (stores ? BIT(stage) : 0);
    ctx->stale |= variant_of_stage(stage) | (STALE_CONSTANTS | STALE_RESOURCES) << stage;
    if (stage == STAGE_VERTEX)
        ctx->stale |= STALE_ATTRIBUTES;
}

static void update_key(cpu_context *ctx, shader_stage stage, sampler_key *bound, sampler_key key)
{
    ctx->stale |= STALE_RESOURCES << stage;
    if (memcmp(&key, bound, sizeof(key)) != 0) {
        *bound = key;
        ctx->stale |= variant_of_stage(stage);
    }
}

static void bind_texture(pipe_context *pipe, shader_stage stage, unsigned unit, pipe_view *view, pipe_sampler *sampler)
{
    cpu_context *ctx = cpu_context_of(pipe);
    stage_bindings *bindings = &ctx->stages[stage];
    if (bindings->views[unit] == view && bindings->samplers[unit] == sampler)
        return;
    cpu_resource_use(pipe, view ? view->resource : NULL);
    bindings->views[unit] = pipe_object_exchange(bindings->views[unit], view);
    bindings->samplers[unit] = pipe_object_exchange(bindings->samplers[unit], sampler);
    update_key(ctx, stage, &bindings->sampler_keys[unit], make_sampler_key(view, sampler));
}

static void bind_image(pipe_context *pipe, shader_stage stage, unsigned unit, pipe_view *view)
{
    cpu_context *ctx = cpu_context_of(pipe);
    stage_bindings *bindings = &ctx->stages[stage];
    if (bindings->images[unit] == view)
        return;
    cpu_resource_use(pipe, view ? view->resource : NULL);
    bindings->images[unit] = pipe_object_exchange(bindings->images[unit], view);
    update_key(ctx, stage, &bindings->image_keys[unit], make_sampler_key(view, NULL));
}

static void set_constants(pipe_context *pipe, shader_stage stage, const void *data, uint32_t size)
{
    cpu_context *ctx = cpu_context_of(pipe);
    ctx->stages[stage].constants = data;
    ctx->stages[stage].constants_size = data ? size : 0;
    ctx->stale |= STALE_CONSTANTS << stage;
}

static void bind_range(pipe_context *pipe, shader_stage stage, pipe_buffer_range *bound, const pipe_buffer_range *range)
{
    pipe_range_assign(bound, range);
    cpu_resource_use(pipe, bound->buffer);
    cpu_context_of(pipe)->stale |= STALE_RESOURCES << stage;
}

static void set_constant_buffer(pipe_context *pipe, shader_stage stage, unsigned index, const pipe_buffer_range *range)
{
    bind_range(pipe, stage, &cpu_context_of(pipe)->stages[stage].buffers[index], range);
}

static void set_storage_buffer(pipe_context *pipe, shader_stage stage, unsigned index, const pipe_buffer_range *range)
{
    bind_range(pipe, stage, &cpu_context_of(pipe)->stages[stage].storage[index], range);
}

static void set_vertex_buffers(pipe_context *pipe, const pipe_vertex_buffer *buffers, unsigned count)
{
    cpu_context *ctx = cpu_context_of(pipe);
    uint32_t constant_buffers = 0;
    for (unsigned i = 0; i < MAX(count, ctx->vertex_buffer_count); i++) {
        pipe_vertex_buffer wanted = i < count ? buffers[i] : (pipe_vertex_buffer){0};
        cpu_resource_use(pipe, wanted.buffer);
        pipe_resource_assign(&ctx->vertex_buffers[i].buffer, wanted.buffer);
        ctx->vertex_buffers[i] = wanted;
        constant_buffers |= (uint32_t)(i < count && wanted.stride == 0) << i;
    }
    ctx->stale |= STALE_ATTRIBUTES | (constant_buffers != ctx->constant_vertex_buffers ? STALE_VERTEX_VARIANT : 0);
    ctx->vertex_buffer_count = count;
    ctx->constant_vertex_buffers = constant_buffers;
}

static void set_viewport(pipe_context *pipe, unsigned index, const pipe_viewport *viewport, const pipe_rect *scissor)
{
    cpu_context *ctx = cpu_context_of(pipe);
    ctx->viewports[index] = *viewport;
    ctx->scissors[index] = *scissor;
    ctx->stale |= STALE_GEOMETRY_STATE | STALE_FRAGMENT_STATE;
}

static void set_dynamic_state(pipe_context *pipe, const pipe_dynamic_state *state)
{
    cpu_context *ctx = cpu_context_of(pipe);
    ctx->dynamic = *state;
    ctx->stale |= STALE_FRAGMENT_STATE | (ctx->bound_stages & BIT(STAGE_TESS_EVALUATION) ? STALE_GEOMETRY_STATE : 0);
}

static void release_stage(stage_bindings *bindings)
{
    pipe_object_release(bindings->shader);
    for (unsigned i = 0; i < PIPE_MAX_CONSTANT_BUFFERS; i++)
        pipe_resource_release(bindings->buffers[i].buffer);
    for (unsigned i = 0; i < PIPE_MAX_STORAGE_BUFFERS; i++)
        pipe_resource_release(bindings->storage[i].buffer);
    for (unsigned unit = 0; unit < PIPE_MAX_SAMPLERS; unit++) {
        pipe_object_release(bindings->views[unit]);
        pipe_object_release(bindings->samplers[unit]);
    }
    for (unsigned unit = 0; unit < PIPE_MAX_IMAGES; unit++)
        pipe_object_release(bindings->images[unit]);
}

static void destroy_context(pipe_context *pipe)
{
    cpu_context *ctx = cpu_context_of(pipe);
    cpu_finish(pipe);
    cpu_set_framebuffer(pipe, &(pipe_framebuffer){0});
    set_vertex_buffers(pipe, NULL, 0);
    cpu_bind_stream_targets(pipe, NULL, 0, NULL);
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++)
        release_stage(&ctx->stages[stage]);
    for (unsigned type = 0; type < PIPE_QUERY_TYPE_COUNT; type++)
        pipe_object_release(ctx->counters[type]);
    pipe_object_release(ctx->blend);
    pipe_object_release(ctx->depth_stencil);
    pipe_object_release(ctx->rasterizer);
    pipe_object_release(ctx->vertex_layout);
    pipe_object_release(ctx->handles);
    watchdog_destroy(ctx->watchdog);
    work_area_release(&ctx->jit_area);
    free(ctx);
}

pipe_context *cpu_context_create(pipe_screen *screen)
{
    cpu_context *ctx = calloc(1, sizeof(*ctx));
    if (!ctx)
        return NULL;

    ctx->base = (pipe_context){
        .screen = screen,
        .destroy = destroy_context,
        .bind_blend = bind_blend,
        .bind_depth_stencil = bind_depth_stencil,
        .bind_rasterizer = bind_rasterizer,
        .bind_vertex_layout = bind_vertex_layout,
        .bind_shader = bind_shader,
        .bind_texture = bind_texture,
        .bind_image = bind_image,
        .set_handle = cpu_set_handle,
        .set_constants = set_constants,
        .set_constant_buffer = set_constant_buffer,
        .set_storage_buffer = set_storage_buffer,
        .set_vertex_buffers = set_vertex_buffers,
        .set_framebuffer = cpu_set_framebuffer,
        .set_viewport = set_viewport,
        .set_dynamic_state = set_dynamic_state,
        .bind_stream_targets = cpu_bind_stream_targets,
        .draw = cpu_draw,
        .dispatch = cpu_dispatch,
        .barrier = barrier,
        .clear = cpu_clear,
        .blit = cpu_blit,
        .generate_mipmaps = cpu_generate_mipmaps,
        .read_pixels = cpu_read_pixels,
        .flush = flush,
        .finish = cpu_finish,
        .limit_time = limit_time,
        .was_reset = was_reset,
    };
    cpu_init_transfer_functions(&ctx->base);
    cpu_init_query_functions(&ctx->base);
    ctx->screen = cpu_screen_of(screen);
    ctx->framebuffer = (pipe_framebuffer){.layers = 1, .samples = 1};
    ctx->dynamic.sample_mask = UINT32_MAX;
    ctx->stale = STALE_EVERYTHING;
    return &ctx->base;
}
