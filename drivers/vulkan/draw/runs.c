#include "drivers/vulkan/draw/runs.h"

#include "drivers/vulkan/draw/blend.h"
#include "drivers/vulkan/draw/fallbacks.h"
#include "pipe/primitive.h"

#define BOTH_FACES (BIT(PIPE_FACE_FRONT) | BIT(PIPE_FACE_BACK))
/* Each piece may cost a copy of the targets, so a large draw would seem to hang if every primitive were one. */
#define MAX_PIECES 256

static void plan_faces(const pipe_rasterizer_desc *raster, primitive_mode rasterized, vulkan_runs *runs)
{
    const uint8_t *modes = raster->fill_modes;
    unsigned cull_faces = raster->cull_faces & BOTH_FACES;
    runs->face_count = 1;
    runs->faces[0] = (vulkan_run){.fill_mode = PIPE_FILL_SOLID, .cull_faces = cull_faces};
    if (rasterized != PRIMITIVE_TRIANGLES || raster->discard_all)
        return;

    runs->faces[0].fill_mode = modes[cull_faces & BIT(PIPE_FACE_FRONT) ? PIPE_FACE_BACK : PIPE_FACE_FRONT];
    if (cull_faces || modes[PIPE_FACE_FRONT] == modes[PIPE_FACE_BACK])
        return;
    runs->face_count = PIPE_FACE_COUNT;
    for (pipe_face face = 0; face < PIPE_FACE_COUNT; face++)
        runs->faces[face] = (vulkan_run){.fill_mode = modes[face], .cull_faces = BOTH_FACES & ~BIT(face)};
}

static bool shaders_write_memory(const vulkan_context *ctx)
{
    for (shader_stage stage = 0; stage < STAGE_COMPUTE; stage++) {
        const pipe_shader *shader = ctx->bound.shaders[stage];
        if (shader && (shader->nir->usage.written_storage_buffers || shader->nir->usage.written_image_units))
            return true;
    }
    return false;
}

static unsigned count_sample_runs(const vulkan_context *ctx, bool draws_lines)
{
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    if (ctx->bound.framebuffer.samples <= 1 || raster->multisample || raster->discard_all ||
        !ctx->screen->features.core.sampleRateShading || shaders_write_memory(ctx))
        return 1;
    /* In these two modes the device itself takes every sample to be at the centre. */
    VkLineRasterizationModeEXT mode = vulkan_choose_line_method(ctx).mode;
    bool covers_pixels =
        mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT || mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_EXT;
    return draws_lines && covers_pixels ? 1 : ctx->bound.framebuffer.samples;
}

/* A piece would count its primitives and its stipple from 0, and would have all instances before the next piece. */
static bool can_be_cut(const vulkan_context *ctx, const pipe_draw *draw, primitive_mode given_mode)
{
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    if (vulkan_shaders_make_primitives(ctx) || !ctx->bound.shaders[STAGE_FRAGMENT] ||
        vulkan_fragments_read_primitive_id(ctx) || raster->discard_all)
        return false;
    if (draw->mode == PRIMITIVE_LINE_STRIP)
        return !raster->line_stipple_factor && !draw->primitive_restart;
    return draw->mode <= PRIMITIVE_TRIANGLE_STRIP && given_mode != PRIMITIVE_POLYGON && !draw->primitive_restart;
}

static void plan_pieces(const pipe_draw *draw, primitive_mode given_mode, vulkan_runs *runs)
{
    primitive_shape shape = primitive_shape_of(draw->mode);
    if (draw->count < shape.first_elements)
        return;
    /* A quad's two triangles stay together, and a strip must start with an even one to keep its winding. */
    bool has_pairs = primitive_shape_of(given_mode).corners == 4 || draw->mode == PRIMITIVE_TRIANGLE_STRIP;
    uint32_t unit = has_pairs ? 2 * shape.step : shape.step;
    runs->piece_overlap = shape.first_elements - shape.step;
    uint32_t unit_count = (draw->count - runs->piece_overlap - 1) / unit + 1;
    uint32_t units_per_piece = (unit_count - 1) / MAX_PIECES + 1;
    runs->piece_step = units_per_piece * unit;
    runs->piece_count = (unit_count - 1) / units_per_piece + 1;
}

void vulkan_plan_runs(const vulkan_context *ctx, const pipe_draw *draw, primitive_mode given_mode,
                      primitive_mode rasterized, vulkan_runs *runs)
{
    *runs = (vulkan_runs){.piece_count = 1, .whole = *draw};
    plan_faces(&ctx->bound.rasterizer->desc, rasterized, runs);
    for (unsigned i = 0; i < runs->face_count; i++) {
        bool draws_lines = rasterized == PRIMITIVE_LINES || runs->faces[i].fill_mode == PIPE_FILL_LINES;
        runs->sample_counts[i] = count_sample_runs(ctx, draws_lines);
    }
    if ((runs->face_count > 1 || vulkan_blending_needs_order(ctx)) && draw->instance_count == 1 &&
        can_be_cut(ctx, draw, given_mode))
        plan_pieces(draw, given_mode, runs);
}

static void narrow_to_piece(const vulkan_runs *runs, pipe_draw *draw)
{
    const pipe_draw *whole = &runs->whole;
    uint32_t skipped = runs->piece * runs->piece_step;
    draw->count = MIN(whole->count - skipped, runs->piece_step + runs->piece_overlap);
    draw->first = whole->first + skipped;
    draw->index_offset = whole->index_offset + skipped * whole->index_size;
}

bool vulkan_next_run(vulkan_runs *runs, vulkan_run *run, pipe_draw *draw)
{
    if (runs->piece == runs->piece_count)
        return false;
    unsigned sample_count = runs->sample_counts[runs->face];
    *run = runs->faces[runs->face];
    run->only_sample = sample_count > 1 ? BIT(runs->sample) : 0;
    run->is_repeat = runs->face || runs->sample;
    if (runs->piece_count > 1)
        narrow_to_piece(runs, draw);

    if (++runs->sample < sample_count)
        return true;
    runs->sample = 0;
    if (++runs->face < runs->face_count)
        return true;
    runs->face = 0;
    runs->piece++;
    return true;
}
