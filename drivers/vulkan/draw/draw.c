/*
 * A draw has three steps. The host rewrites the indices and vertices that the device cannot take. Then the variants and
 * the pipeline are chosen, if state has changed. Last, all that the draw touches is declared, and it is recorded.
 */
#include "drivers/vulkan/draw/draw.h"

#include "drivers/vulkan/draw/dynamic_state.h"
#include "drivers/vulkan/draw/fallbacks.h"
#include "drivers/vulkan/draw/indices.h"
#include "drivers/vulkan/draw/indirect.h"
#include "drivers/vulkan/draw/pipeline.h"
#include "drivers/vulkan/draw/polygon_shaders.h"
#include "drivers/vulkan/draw/render_pass.h"
#include "drivers/vulkan/draw/runs.h"
#include "drivers/vulkan/draw/shader_keys.h"
#include "drivers/vulkan/draw/target_copies.h"
#include "pipe/primitive.h"

typedef struct draw_plan {
    const pipe_draw *given;
    /* Or NULL. */
    const pipe_indirect *indirect;
    /* Of a polygon that follows a restart. */
    uint32_t first_polygon;
    /* As the device takes it. */
    pipe_draw draw;
    vulkan_vertex_fetch fetch;
    /* Points, lines or triangles. */
    primitive_mode rasterized;
    vulkan_run run;
} draw_plan;

static const VkPrimitiveTopology topologies[PRIMITIVE_MODE_COUNT] = {
    [PRIMITIVE_POINTS] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
    [PRIMITIVE_LINES] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
    [PRIMITIVE_LINE_STRIP] = VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,
    [PRIMITIVE_TRIANGLES] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    [PRIMITIVE_TRIANGLE_STRIP] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
    [PRIMITIVE_TRIANGLE_FAN] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN,
    [PRIMITIVE_LINES_ADJACENCY] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY,
    [PRIMITIVE_LINE_STRIP_ADJACENCY] = VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY,
    [PRIMITIVE_TRIANGLES_ADJACENCY] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY,
    [PRIMITIVE_TRIANGLE_STRIP_ADJACENCY] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY,
    [PRIMITIVE_PATCHES] = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST,
};

static bool shaders_make_primitives(const vulkan_context *ctx)
{
    return ctx->bound.shaders[STAGE_GEOMETRY] || ctx->bound.shaders[STAGE_TESS_EVALUATION];
}

static primitive_mode rasterized_class(const vulkan_context *ctx, primitive_mode mode)
{
    const pipe_shader *geometry = ctx->bound.shaders[STAGE_GEOMETRY];
    const pipe_shader *evaluation = ctx->bound.shaders[STAGE_TESS_EVALUATION];
    const pipe_shader *last = geometry ? geometry : evaluation;
    return last ? shaded_primitive_class(last->nir) : primitive_class(mode);
}

/* GL 4.6 compatibility, 10.1.17. */
static bool has_edge_flags(const vulkan_context *ctx, primitive_mode mode)
{
    return ctx->bound.shaders[STAGE_VERTEX]->nir->usage.outputs[VARYING_EDGE_FLAG] &&
           (mode == PRIMITIVE_TRIANGLES || mode == PRIMITIVE_QUADS || mode == PRIMITIVE_POLYGON);
}

static uint32_t triangles_per_polygon(const draw_plan *plan)
{
    if (plan->given->mode == PRIMITIVE_POLYGON)
        return MAX(plan->draw.count / 3, 1);
    return primitive_shape_of(plan->given->mode).corners == 4 ? 2 : 1;
}

static bool restores_polygons(const vulkan_context *ctx, const draw_plan *plan)
{
    const pipe_shader *fragment = ctx->bound.shaders[STAGE_FRAGMENT];
    if (plan->draw.mode != PRIMITIVE_TRIANGLES || shaders_make_primitives(ctx) || !fragment ||
        ctx->bound.rasterizer->desc.discard_all || !ctx->screen->features.core.geometryShader)
        return false;
    bool is_split = plan->given->mode != PRIMITIVE_TRIANGLES;
    if (plan->run.fill_mode != PIPE_FILL_SOLID)
        return is_split || has_edge_flags(ctx, plan->given->mode);
    return is_split && fragment->nir->usage.input_slots & BIT64(VARYING_PRIMITIVE_ID);
}

static bool choose_pipeline(vulkan_context *ctx, const draw_plan *plan)
{
    vulkan_primitive_setup primitive = {
        .topology = topologies[primitive_input_class(plan->draw.mode)],
        .patch_vertices = plan->draw.mode == PRIMITIVE_PATCHES ? plan->draw.patch_vertices : 0,
        .fill_mode = plan->run.fill_mode,
        .rasterized = plan->rasterized,
        .restores_polygons = restores_polygons(ctx, plan),
        .only_sample = plan->run.only_sample,
    };
    if (memcmp(&primitive, &ctx->primitive, sizeof(primitive)) != 0) {
        ctx->primitive = primitive;
        ctx->stale |= VULKAN_STALE_PROGRAM | VULKAN_STALE_RASTERIZER;
    }
    if (ctx->stale & VULKAN_STALE_PROGRAM) {
        ctx->program = vulkan_choose_graphics_program(ctx);
        if (!ctx->program)
            return false;
    }
    if (ctx->stale & (VULKAN_STALE_PROGRAM | VULKAN_STALE_PIPELINE)) {
        vulkan_pipeline_key key;
        vulkan_make_pipeline_key(ctx, &key);
        ctx->pipeline = vulkan_graphics_pipeline(ctx->program, &key);
    }
    return ctx->pipeline != VK_NULL_HANDLE;
}

static void push_constants(vulkan_context *ctx, const draw_plan *plan)
{
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    vk_push_constants constants = {
        .base_vertex = plan->given->index_size ? plan->given->base_vertex : 0,
        .vertex_shift = plan->fetch.shift,
        .base_instance = plan->draw.base_instance,
        .draw_id = plan->draw.draw_id,
        .first_polygon = plan->first_polygon,
        .point_size = raster->point_size,
        .polygon_triangles = triangles_per_polygon(plan),
        .polygon_flags = (vulkan_provokes_first(ctx) ? VULKAN_POLYGON_HUB_FIRST : 0) |
                         (has_edge_flags(ctx, plan->given->mode) ? VULKAN_POLYGON_HAS_EDGE_FLAGS : 0) |
                         (plan->run.fill_mode == PIPE_FILL_POINTS ? VULKAN_POLYGON_AS_POINTS : 0),
        .raster = vulkan_raster_constants(ctx),
    };
    memcpy(constants.outer_tess_levels, ctx->bound.dynamic.outer_tess_levels, sizeof(constants.outer_tess_levels));
    memcpy(constants.inner_tess_levels, ctx->bound.dynamic.inner_tess_levels, sizeof(constants.inner_tess_levels));

    vulkan_recorded_state *recorded = &ctx->recorded;
    if (recorded->has_push_constants && memcmp(&recorded->push_constants, &constants, sizeof(constants)) == 0)
        return;
    recorded->has_push_constants = true;
    recorded->push_constants = constants;
    ctx->screen->vk.CmdPushConstants(ctx->recorder.commands, ctx->program->layout, VK_SHADER_STAGE_ALL_GRAPHICS, 0,
                                     sizeof(constants), &constants);
}

static bool plan_capture(vulkan_context *ctx, const draw_plan *plan, vulkan_capture *capture)
{
    const pipe_draw *draw = &plan->draw;
    capture->corners = primitive_shape_of(plan->rasterized).corners;
    capture->is_counted_by_device = shaders_make_primitives(ctx) || draw->primitive_restart || plan->indirect;
    capture->primitive_count =
        (uint64_t)primitive_count_of(primitive_shape_of(draw->mode), draw->count) * draw->instance_count;
    return vulkan_plan_capture(ctx, plan->run.is_repeat ? NULL : ctx->last_vertex_shader->stream_layout, capture);
}

static uint32_t counting_queries(const vulkan_context *ctx, const draw_plan *plan, const vulkan_capture *capture)
{
    if (plan->run.is_repeat)
        return VULKAN_FRAGMENT_QUERIES;
    return ~(capture->generated_types | (ctx->bound.shaders[STAGE_GEOMETRY] ? 0 : VULKAN_GEOMETRY_SHADER_QUERIES));
}

static bool enter_render_pass(vulkan_context *ctx)
{
    if (!ctx->recorder.pass_start && !vulkan_begin_render_pass(ctx, &(vulkan_attachment_clear){0}))
        return false;
    ctx->recorded.pass_has_draws = true;
    ctx->recorded.provoking_first = vulkan_pipeline_provokes_first(ctx);
    return true;
}

static void bind_pipeline(vulkan_context *ctx)
{
    vulkan_recorded_state *recorded = &ctx->recorded;
    if (recorded->pipeline == ctx->pipeline)
        return;
    ctx->screen->vk.CmdBindPipeline(ctx->recorder.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, ctx->pipeline);
    recorded->pipeline = ctx->pipeline;
    recorded->has_push_constants = false;
    recorded->vertices.count = 0;
}

/* What the draw command itself reads. */
typedef struct draw_buffers {
    VkBuffer indices;
    VkBuffer condition;
    vulkan_indirect_buffers indirect;
} draw_buffers;

static draw_buffers declare_draw_buffers(vulkan_context *ctx, const draw_plan *plan)
{
    draw_buffers buffers = {.condition = vulkan_declare_condition(ctx)};
    if (plan->draw.index_size)
        buffers.indices = vulkan_use_resource(&ctx->recorder, plan->draw.index_buffer, VULKAN_READ)->buffer;
    if (plan->indirect)
        buffers.indirect = vulkan_declare_indirect(ctx, plan->indirect);
    return buffers;
}

static void record_draw_command(vulkan_context *ctx, const draw_plan *plan, const draw_buffers *buffers)
{
    static const VkIndexType index_types[] = {
        [1] = VK_INDEX_TYPE_UINT8_EXT, [2] = VK_INDEX_TYPE_UINT16, [4] = VK_INDEX_TYPE_UINT32};
    const vulkan_functions *vk = &ctx->screen->vk;
    VkCommandBuffer commands = ctx->recorder.commands;
    const pipe_draw *draw = &plan->draw;
    if (buffers->indices)
        vk->CmdBindIndexBuffer(commands, buffers->indices, draw->index_offset, index_types[draw->index_size]);

    vulkan_begin_condition(ctx, buffers->condition);
    if (plan->indirect) {
        vulkan_record_indirect(ctx, draw, plan->indirect, &buffers->indirect);
    } else if (buffers->indices) {
        vk->CmdDrawIndexed(commands, draw->count, draw->instance_count, 0,
                           (int32_t)((uint32_t)draw->base_vertex - plan->fetch.shift), 0);
    } else {
        vk->CmdDraw(commands, draw->count, draw->instance_count, draw->first - plan->fetch.shift, 0);
    }
    vulkan_end_condition(ctx, buffers->condition);
}

static bool run(vulkan_context *ctx, draw_plan *plan)
{
    vulkan_recorder *recorder = &ctx->recorder;
    const pipe_draw *draw = &plan->draw;
    if (!choose_pipeline(ctx, plan) || !vulkan_copy_targets(ctx))
        return false;
    if (ctx->recorded.pass_has_draws && ctx->recorded.provoking_first != vulkan_pipeline_provokes_first(ctx))
        vulkan_end_rendering(recorder);
    if (!vulkan_begin_command(recorder))
        return false;

    uint32_t attributes = ctx->program->stages[STAGE_VERTEX]->code->attributes;
    draw_buffers buffers = declare_draw_buffers(ctx, plan);
    vulkan_declare_vertex_buffers(ctx, &plan->fetch, attributes);
    vulkan_declare_attachments(ctx);
    vulkan_capture capture;
    if (!vulkan_prepare_descriptors(ctx, ctx->program) || !plan_capture(ctx, plan, &capture) ||
        !vulkan_prepare_queries(ctx, counting_queries(ctx, plan, &capture)) || !vulkan_order_command(recorder) ||
        !enter_render_pass(ctx))
        return false;

    bind_pipeline(ctx);
    vulkan_record_dynamic_state(ctx, topologies[draw->mode], draw->primitive_restart, plan->run.cull_faces);
    vulkan_bind_descriptors(ctx, ctx->program, VK_PIPELINE_BIND_POINT_GRAPHICS);
    vulkan_bind_vertex_buffers(ctx, &plan->fetch, attributes);
    if (ctx->program->uses_push_constants)
        push_constants(ctx, plan);
    vulkan_resume_queries(ctx);
    vulkan_begin_capture(ctx, &capture);
    record_draw_command(ctx, plan, &buffers);
    return vulkan_end_capture(ctx, &capture);
}

static bool run_all(vulkan_context *ctx, draw_plan *plan)
{
    vulkan_runs runs;
    vulkan_plan_runs(ctx, &plan->draw, plan->given->mode, plan->rasterized, &runs);
    while (vulkan_next_run(&runs, &plan->run, &plan->draw)) {
        if (!run(ctx, plan))
            return false;
    }
    return true;
}

static void start_plan(const vulkan_context *ctx, const pipe_draw *draw, const pipe_indirect *indirect, draw_plan *plan)
{
    plan->given = draw;
    plan->indirect = indirect;
    plan->first_polygon = 0;
    plan->draw = *draw;
    plan->rasterized = rasterized_class(ctx, draw->mode);
    vulkan_trim_indices(&plan->draw);
}

static bool draw_directly(vulkan_context *ctx, draw_plan *plan)
{
    bool is_rewritten = false;
    bool succeeded = vulkan_plan_vertex_fetch(ctx, &plan->draw, NULL, &plan->fetch);
    if (succeeded && !vulkan_takes_indices(ctx, &plan->draw))
        succeeded = is_rewritten = vulkan_rewrite_indices(ctx, &plan->draw);
    if (succeeded && plan->draw.count)
        succeeded = run_all(ctx, plan);
    if (is_rewritten)
        pipe_resource_release(plan->draw.index_buffer);
    vulkan_release_vertex_fetch(&plan->fetch);
    return succeeded;
}

/* Whether anything but its pixels tells a polygon from the triangles that it is drawn as. */
static bool shows_polygons(const vulkan_context *ctx)
{
    const uint8_t *fill_modes = ctx->bound.rasterizer->desc.fill_modes;
    const pipe_shader *fragment = ctx->bound.shaders[STAGE_FRAGMENT];
    return fill_modes[PIPE_FACE_FRONT] != PIPE_FILL_SOLID || fill_modes[PIPE_FACE_BACK] != PIPE_FILL_SOLID ||
           (fragment && fragment->nir->usage.input_slots & BIT64(VARYING_PRIMITIVE_ID));
}

/* The shader that restores polygons takes all those of a draw to be of one size. */
static bool draw_each_polygon(vulkan_context *ctx, draw_plan *plan)
{
    const pipe_draw whole = plan->draw;
    pipe_mapping mapping = vulkan_index_mapping(&whole);
    if (!ctx->base.map(&ctx->base, &mapping))
        return false;
    bool succeeded = true;
    for (uint32_t first = 0, length; succeeded && first < whole.count; first += length + 1) {
        length = pipe_run_length(&whole, mapping.data, first, whole.count);
        if (!primitive_count_of(primitive_shape_of(PRIMITIVE_POLYGON), length))
            continue;
        plan->draw = whole;
        plan->draw.index_offset += first * whole.index_size;
        plan->draw.count = length;
        succeeded = draw_directly(ctx, plan);
        plan->first_polygon++;
    }
    ctx->base.unmap(&ctx->base, &mapping);
    return succeeded;
}

bool vulkan_draw(pipe_context *pipe, const pipe_draw *draw)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    draw_plan plan;
    start_plan(ctx, draw, NULL, &plan);
    if (!plan.draw.count || !draw->instance_count)
        return true;
    if (draw->mode == PRIMITIVE_POLYGON && plan.draw.primitive_restart && shows_polygons(ctx))
        return draw_each_polygon(ctx, &plan);
    return draw_directly(ctx, &plan);
}

bool vulkan_draw_indirect(pipe_context *pipe, const pipe_draw *draw, const pipe_indirect *indirect)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    draw_plan plan;
    start_plan(ctx, draw, indirect, &plan);
    if (!vulkan_takes_indirect(ctx, &plan.draw, indirect))
        return false;
    bool succeeded = vulkan_plan_vertex_fetch(ctx, &plan.draw, indirect, &plan.fetch) && run_all(ctx, &plan);
    vulkan_release_vertex_fetch(&plan.fetch);
    return succeeded;
}
