#include "drivers/vulkan/draw/polygons.h"

#include "drivers/vulkan/draw/polygon_shaders.h"
#include "pipe/primitive.h"

/* GL 4.6 compatibility, 10.1.17. */
static bool has_edge_flags(const vulkan_context *ctx, primitive_mode mode)
{
    return ctx->bound.shaders[STAGE_VERTEX]->nir->usage.outputs[VARYING_EDGE_FLAG] &&
           (mode == PRIMITIVE_TRIANGLES || mode == PRIMITIVE_QUADS || mode == PRIMITIVE_POLYGON);
}

static uint32_t triangles_per_polygon(const vulkan_draw_plan *plan)
{
    if (plan->given->mode == PRIMITIVE_POLYGON)
        return MAX(plan->draw.count / 3, 1);
    return primitive_shape_of(plan->given->mode).corners == 4 ? 2 : 1;
}

bool vulkan_shows_polygons(const vulkan_context *ctx)
{
    const uint8_t *fill_modes = ctx->bound.rasterizer->desc.fill_modes;
    return fill_modes[PIPE_FACE_FRONT] != PIPE_FILL_SOLID || fill_modes[PIPE_FACE_BACK] != PIPE_FILL_SOLID ||
           vulkan_fragments_read_primitive_id(ctx);
}

bool vulkan_restores_polygons(const vulkan_context *ctx, const vulkan_draw_plan *plan)
{
    if (plan->draw.mode != PRIMITIVE_TRIANGLES || vulkan_shaders_make_primitives(ctx) ||
        !ctx->bound.shaders[STAGE_FRAGMENT] || ctx->bound.rasterizer->desc.discard_all ||
        !ctx->screen->features.core.geometryShader)
        return false;
    bool is_split = plan->given->mode != PRIMITIVE_TRIANGLES;
    if (plan->run.fill_mode != PIPE_FILL_SOLID)
        return is_split || has_edge_flags(ctx, plan->given->mode);
    return is_split && vulkan_fragments_read_primitive_id(ctx);
}

void vulkan_set_polygon_constants(const vulkan_context *ctx, const vulkan_draw_plan *plan, vk_push_constants *constants)
{
    constants->first_polygon = plan->first_polygon;
    constants->polygon_triangles = triangles_per_polygon(plan);
    constants->polygon_flags = (vulkan_provokes_first(ctx) ? VULKAN_POLYGON_HUB_FIRST : 0) |
                               (has_edge_flags(ctx, plan->given->mode) ? VULKAN_POLYGON_HAS_EDGE_FLAGS : 0) |
                               (plan->run.fill_mode == PIPE_FILL_POINTS ? VULKAN_POLYGON_AS_POINTS : 0);
}
