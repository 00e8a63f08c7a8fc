/* Makes a draw into runs that the device can take. The host rewrites the indices and vertices that it cannot. */
#include "drivers/vulkan/draw/draw.h"

#include "drivers/vulkan/draw/indices.h"
#include "drivers/vulkan/draw/indirect.h"
#include "drivers/vulkan/draw/polygons.h"
#include "drivers/vulkan/draw/record.h"
#include "pipe/primitive.h"

static primitive_mode rasterized_class(const vulkan_context *ctx, primitive_mode mode)
{
    const pipe_shader *geometry = ctx->bound.shaders[STAGE_GEOMETRY];
    const pipe_shader *evaluation = ctx->bound.shaders[STAGE_TESS_EVALUATION];
    const pipe_shader *last = geometry ? geometry : evaluation;
    return last ? shaded_primitive_class(last->nir) : primitive_class(mode);
}

static bool run_all(vulkan_context *ctx, vulkan_draw_plan *plan)
{
    vulkan_runs runs;
    vulkan_plan_runs(ctx, &plan->draw, plan->given->mode, plan->rasterized, &runs);
    while (vulkan_next_run(&runs, &plan->run, &plan->draw)) {
        if (!vulkan_record_run(ctx, plan))
            return false;
    }
    return true;
}

static void start_plan(const vulkan_context *ctx, const pipe_draw *draw, const pipe_indirect *indirect,
                       vulkan_draw_plan *plan)
{
    plan->given = draw;
    plan->indirect = indirect;
    plan->first_polygon = 0;
    plan->draw = *draw;
    plan->rasterized = rasterized_class(ctx, draw->mode);
    vulkan_trim_indices(&plan->draw);
}

static bool draw_directly(vulkan_context *ctx, vulkan_draw_plan *plan)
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

/* The shader that restores polygons takes all those of a draw to be of one size. */
static bool draw_each_polygon(vulkan_context *ctx, vulkan_draw_plan *plan)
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
    vulkan_draw_plan plan;
    start_plan(ctx, draw, NULL, &plan);
    if (!plan.draw.count || !draw->instance_count)
        return true;
    if (draw->mode == PRIMITIVE_POLYGON && plan.draw.primitive_restart && vulkan_shows_polygons(ctx))
        return draw_each_polygon(ctx, &plan);
    return draw_directly(ctx, &plan);
}

bool vulkan_draw_indirect(pipe_context *pipe, const pipe_draw *draw, const pipe_indirect *indirect)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    vulkan_draw_plan plan;
    start_plan(ctx, draw, indirect, &plan);
    if (!vulkan_takes_indirect(ctx, &plan.draw, indirect))
        return false;
    bool succeeded = vulkan_plan_vertex_fetch(ctx, &plan.draw, indirect, &plan.fetch) && run_all(ctx, &plan);
    vulkan_release_vertex_fetch(&plan.fetch);
    return succeeded;
}
