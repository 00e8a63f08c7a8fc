/*
 * The variants and the pipeline are chosen, if state has changed. Then all that the run touches is declared, which may
 * end the render pass. From there on, nothing may start a batch or end the pass until the draw has been recorded.
 */
#include "drivers/vulkan/draw/record.h"

#include "drivers/vulkan/draw/dynamic_state.h"
#include "drivers/vulkan/draw/fallbacks.h"
#include "drivers/vulkan/draw/indirect.h"
#include "drivers/vulkan/draw/pipeline.h"
#include "drivers/vulkan/draw/polygons.h"
#include "drivers/vulkan/draw/render_pass.h"
#include "drivers/vulkan/draw/shader_keys.h"
#include "drivers/vulkan/draw/target_copies.h"
#include "pipe/primitive.h"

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

static bool choose_pipeline(vulkan_context *ctx, const vulkan_draw_plan *plan)
{
    vulkan_primitive_setup primitive = {
        .topology = topologies[primitive_input_class(plan->draw.mode)],
        .patch_vertices = plan->draw.mode == PRIMITIVE_PATCHES ? plan->draw.patch_vertices : 0,
        .fill_mode = plan->run.fill_mode,
        .rasterized = plan->rasterized,
        .restores_polygons = vulkan_restores_polygons(ctx, plan),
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

static void push_constants(vulkan_context *ctx, const vulkan_draw_plan *plan)
{
    vk_push_constants constants = {
        .base_vertex = plan->given->index_size ? plan->given->base_vertex : 0,
        .vertex_shift = plan->fetch.shift,
        .base_instance = plan->draw.base_instance,
        .draw_id = plan->draw.draw_id,
        .point_size = ctx->bound.rasterizer->desc.point_size,
        .raster = vulkan_raster_constants(ctx),
    };
    if (ctx->primitive.restores_polygons)
        vulkan_set_polygon_constants(ctx, plan, &constants);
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

static bool plan_capture(vulkan_context *ctx, const vulkan_draw_plan *plan, vulkan_capture *capture)
{
    const pipe_draw *draw = &plan->draw;
    capture->corners = primitive_shape_of(plan->rasterized).corners;
    capture->is_counted_by_device = vulkan_shaders_make_primitives(ctx) || draw->primitive_restart || plan->indirect;
    capture->primitive_count =
        (uint64_t)primitive_count_of(primitive_shape_of(draw->mode), draw->count) * draw->instance_count;
    return vulkan_plan_capture(ctx, plan->run.is_repeat ? NULL : ctx->last_vertex_shader->stream_layout, capture);
}

static uint32_t counting_queries(const vulkan_context *ctx, const vulkan_draw_plan *plan, const vulkan_capture *capture)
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

static draw_buffers declare_draw_buffers(vulkan_context *ctx, const vulkan_draw_plan *plan)
{
    draw_buffers buffers = {.condition = vulkan_declare_condition(ctx)};
    if (plan->draw.index_size)
        buffers.indices = vulkan_use_resource(&ctx->recorder, plan->draw.index_buffer, VULKAN_READ)->buffer;
    if (plan->indirect)
        buffers.indirect = vulkan_declare_indirect(ctx, plan->indirect);
    return buffers;
}

static void record_draw_command(vulkan_context *ctx, const vulkan_draw_plan *plan, const draw_buffers *buffers)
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

bool vulkan_record_run(vulkan_context *ctx, vulkan_draw_plan *plan)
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
