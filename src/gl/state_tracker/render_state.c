/* State that has no effect is left at zero, so that the driver sees, and compiles for, few distinct objects. */
#include "gl/state_tracker/render_state.h"

#include <math.h>

#include "gl/framebuffer/framebuffer.h"
#include "gl/state/setters.h"
#include "gl/state_tracker/state_tracker.h"

static bool is_multisampling(gl_context *ctx)
{
    return ctx->multisample.enabled && gl_draw_setup(ctx)->samples > 0;
}

/* An intensity buffer has only a red channel, which is its alpha too. */
static uint8_t translate_factor(GLenum factor, const gl_surface *target)
{
    if (target->format->base == GL_INTENSITY && (factor == GL_DST_ALPHA || factor == GL_ONE_MINUS_DST_ALPHA))
        factor += GL_DST_COLOR - GL_DST_ALPHA;
    return gl_blend_factor_to_pipe(factor);
}

static pipe_blend_equation translate_equation(const gl_blend_function *function, const gl_surface *target)
{
    bool has_factors = gl_blend_equation_to_pipe(function->equation) < PIPE_BLEND_MIN;
    return (pipe_blend_equation){
        .op = gl_blend_equation_to_pipe(function->equation),
        .source_factor = has_factors ? translate_factor(function->source, target) : PIPE_FACTOR_ONE,
        .target_factor = has_factors ? translate_factor(function->destination, target) : PIPE_FACTOR_ONE,
    };
}

static bool only_replaces(const gl_blend_function *function)
{
    return function->equation == GL_FUNC_ADD && function->source == GL_ONE && function->destination == GL_ZERO;
}

bool st_update_blend(gl_context *ctx)
{
    const gl_blend_state *blend = &ctx->blend;
    const gl_framebuffer_setup *setup = gl_draw_setup(ctx);
    bool alpha_counts = is_multisampling(ctx) && !(setup->integer_mask & BIT(0));
    bool has_logic_op = blend->logic_op_enabled && blend->logic_op != GL_COPY;
    pipe_blend_desc desc = {
        .logic_op_enabled = has_logic_op,
        /* GL numbers its logic operations by their truth tables. */
        .logic_op = has_logic_op ? blend->logic_op - GL_CLEAR : 0,
        .alpha_to_coverage = alpha_counts && ctx->multisample.alpha_to_coverage,
        .alpha_to_one = alpha_counts && ctx->multisample.alpha_to_one,
    };

    bits_foreach (i, setup->color_mask) {
        unsigned draw_buffer = setup->is_front_and_back ? 0 : i;
        const gl_target_blend *source = &blend->targets[draw_buffer];
        pipe_target_blend *target = &desc.targets[i];
        target->write_mask = gl_write_mask_bits(source);
        target->enabled = blend->enabled & BIT(draw_buffer) && !blend->logic_op_enabled && target->write_mask &&
                          !(setup->integer_mask & BIT(i)) &&
                          !(only_replaces(&source->color) && only_replaces(&source->alpha));
        if (target->enabled) {
            target->color = translate_equation(&source->color, &setup->colors[i]);
            target->alpha = translate_equation(&source->alpha, &setup->colors[i]);
        }
    }

    pipe_blend *object = pipe_cached_blend(&ctx->st->cache, &desc);
    if (object)
        ctx->st->pipe->bind_blend(ctx->st->pipe, object);
    return object != NULL;
}

bool st_update_depth_stencil(gl_context *ctx)
{
    const gl_framebuffer_setup *setup = gl_draw_setup(ctx);
    pipe_depth_stencil_desc desc = {0};
    if (ctx->depth.test && setup->depth_bits) {
        desc.depth_test = true;
        desc.depth_write = ctx->depth.write;
        desc.depth_compare = gl_compare_to_pipe(ctx->depth.function);
    }
    desc.stencil_test = ctx->stencil.test && setup->stencil_bits;
    for (unsigned i = 0; desc.stencil_test && i < PIPE_FACE_COUNT; i++) {
        const gl_stencil_face *face = gl_stencil_face_in_use(&ctx->stencil, i);
        desc.stencil[i] = (pipe_stencil_face){
            .compare = gl_compare_to_pipe(face->function),
            .fail_op = gl_stencil_op_to_pipe(face->fail),
            .depth_fail_op = gl_stencil_op_to_pipe(face->depth_fail),
            .pass_op = gl_stencil_op_to_pipe(face->pass),
            .compare_mask = (uint8_t)face->value_mask,
            .write_mask = (uint8_t)face->write_mask,
        };
    }

    pipe_depth_stencil *object = pipe_cached_depth_stencil(&ctx->st->cache, &desc);
    if (object)
        ctx->st->pipe->bind_depth_stencil(ctx->st->pipe, object);
    return object != NULL;
}

static void translate_points(const gl_context *ctx, pipe_rasterizer_desc *desc)
{
    const gl_point_state *point = &ctx->raster.point;
    const st_shader_interface *shaders = &ctx->st->shaders.interface;
    float size = point->size;
    if (gl_has_fixed_function(ctx))
        size = CLAMP(size, ctx->legacy.point.min_size, ctx->legacy.point.max_size);
    desc->point_size = MIN(size, ctx->caps->max_point_size);
    desc->point_size_from_shader = shaders->point_size_from_shader;
    desc->point_sprite = point->sprite || shaders->smooths_points || desc->multisample;
    desc->point_coord_from_top = point->sprite_origin == GL_UPPER_LEFT;
}

static void translate_lines(const gl_context *ctx, pipe_rasterizer_desc *desc)
{
    const gl_line_state *line = &ctx->raster.line;
    /* GL 4.6, 14.5.2.2: only aliased lines have whole widths. */
    float width = line->smooth || desc->multisample ? line->width : MAX(roundf(line->width), 1.0f);
    desc->line_width = MIN(width, ctx->caps->max_line_width);
    desc->line_smooth = ctx->st->shaders.interface.smooths_lines;
    if (line->stipple && line->stipple_pattern != UINT16_MAX) {
        desc->line_stipple_pattern = line->stipple_pattern;
        desc->line_stipple_factor = line->stipple_factor;
    }
}

static void translate_polygons(const gl_context *ctx, pipe_rasterizer_desc *desc)
{
    const gl_polygon_state *polygon = &ctx->raster.polygon;
    desc->cull_faces = polygon->cull ? gl_face_mask(polygon->cull_face) : 0;
    /* With the origin at the top, the viewport mirrors the picture, and faces are not to change (ARB_clip_control). */
    desc->front_is_clockwise = (polygon->front_face == GL_CW) != (ctx->raster.clip_origin == GL_UPPER_LEFT);
    for (unsigned face = 0; face < PIPE_FACE_COUNT; face++) {
        /* GL_POINT, GL_LINE and GL_FILL are the pipe's modes in reverse. */
        pipe_fill_mode mode = GL_FILL - polygon->modes[face];
        desc->fill_modes[face] = mode;
        if (polygon->offset_enabled[mode] && (polygon->offset_factor != 0 || polygon->offset_units != 0))
            desc->offset_modes |= BIT(mode);
    }
    if (desc->offset_modes) {
        desc->offset_factor = polygon->offset_factor;
        desc->offset_units = polygon->offset_units;
        desc->offset_clamp = polygon->offset_clamp;
    }
}

/* GL 4.6, 14.3.1.1 sets only a minimum, so any share that is more than one sample means all. */
static bool shades_samples(gl_context *ctx)
{
    const gl_multisample_state *multisample = &ctx->multisample;
    return multisample->sample_shading && multisample->min_shaded * (float)gl_draw_setup(ctx)->samples > 1;
}

bool st_update_rasterizer(gl_context *ctx)
{
    const gl_raster_state *raster = &ctx->raster;
    pipe_rasterizer_desc desc = {
        .clip_distances = ctx->st->shaders.interface.clip_distances,
        .provoking_first = raster->provoking_vertex == GL_FIRST_VERTEX_CONVENTION,
        .scissor_test = ctx->scissor.enabled != 0,
        .multisample = is_multisampling(ctx),
        .sample_shading = shades_samples(ctx),
        .depth_clamp = raster->depth_clamp,
        .depth_zero_to_one = raster->clip_depth_mode == GL_ZERO_TO_ONE,
        /* ES 3.2, 13.5 clips points and lines only at the near and far planes. */
        .cuts_to_viewport = ctx->api == GL_API_ES2,
        .discard_all = raster->discard,
    };
    translate_points(ctx, &desc);
    translate_lines(ctx, &desc);
    translate_polygons(ctx, &desc);

    pipe_rasterizer *object = pipe_cached_rasterizer(&ctx->st->cache, &desc);
    if (object)
        ctx->st->pipe->bind_rasterizer(ctx->st->pipe, object);
    return object != NULL;
}

/* GL 4.6, 13.8.1. */
static pipe_viewport translate_viewport(const gl_context *ctx, unsigned index)
{
    const float *rect = ctx->viewport.rects[index];
    float x = CLAMP(rect[0], MIN_VIEWPORT_ORIGIN, MAX_VIEWPORT_ORIGIN);
    float y = CLAMP(rect[1], MIN_VIEWPORT_ORIGIN, MAX_VIEWPORT_ORIGIN);
    double near = ctx->viewport.depth_ranges[index][0];
    double far = ctx->viewport.depth_ranges[index][1];
    bool is_flipped = ctx->raster.clip_origin == GL_UPPER_LEFT;
    bool is_zero_to_one = ctx->raster.clip_depth_mode == GL_ZERO_TO_ONE;
    return (pipe_viewport){
        .scale = {rect[2] / 2, (is_flipped ? -rect[3] : rect[3]) / 2,
                  (float)(is_zero_to_one ? far - near : (far - near) / 2)},
        .translate = {x + rect[2] / 2, y + rect[3] / 2, (float)(is_zero_to_one ? near : (near + far) / 2)},
    };
}

static int32_t clamp_to_target(const gl_context *ctx, int64_t coordinate)
{
    return (int32_t)CLAMP(coordinate, 0, (int64_t)ctx->caps->max_texture_size);
}

/* Programs set a scissor box for each draw, so only shaders that choose a viewport pay for the others. */
static unsigned reachable_viewports(const gl_context *ctx)
{
    const nir_shader *last = gl_stage_shader(&ctx->program, gl_last_vertex_stage(&ctx->program));
    return last && last->usage.output_slots & BIT64(VARYING_VIEWPORT) ? gl_viewport_count(ctx) : 1;
}

bool st_update_viewports(gl_context *ctx)
{
    unsigned count = reachable_viewports(ctx);
    for (unsigned i = 0; i < count; i++) {
        const GLint everything[4] = {0, 0, INT32_MAX, INT32_MAX};
        const GLint *box = ctx->scissor.enabled & BIT(i) ? ctx->scissor.rects[i] : everything;
        pipe_viewport viewport = translate_viewport(ctx, i);
        pipe_rect scissor = {
            .x0 = clamp_to_target(ctx, box[0]),
            .y0 = clamp_to_target(ctx, box[1]),
            .x1 = clamp_to_target(ctx, (int64_t)box[0] + box[2]),
            .y1 = clamp_to_target(ctx, (int64_t)box[1] + box[3]),
        };
        ctx->st->pipe->set_viewport(ctx->st->pipe, i, &viewport, &scissor);
    }
    return true;
}

/* GL 4.6, 14.9.3. */
static uint32_t translate_sample_mask(gl_context *ctx)
{
    const gl_multisample_state *multisample = &ctx->multisample;
    if (!is_multisampling(ctx))
        return UINT32_MAX;
    uint32_t mask = multisample->mask_enabled ? multisample->mask : UINT32_MAX;
    if (multisample->coverage_enabled) {
        uint32_t covered = low_bits(lroundf(multisample->coverage * (float)gl_draw_setup(ctx)->samples));
        mask &= multisample->coverage_inverted ? ~covered : covered;
    }
    return mask;
}

bool st_update_dynamic_state(gl_context *ctx)
{
    pipe_dynamic_state state = {.sample_mask = translate_sample_mask(ctx)};
    memcpy(state.blend_color, ctx->blend.color, sizeof(state.blend_color));
    memcpy(state.outer_tess_levels, ctx->patch.outer_levels, sizeof(state.outer_tess_levels));
    memcpy(state.inner_tess_levels, ctx->patch.inner_levels, sizeof(state.inner_tess_levels));
    for (unsigned face = 0; face < PIPE_FACE_COUNT; face++)
        state.stencil_reference[face] = gl_stencil_reference(gl_stencil_face_in_use(&ctx->stencil, face));
    ctx->st->pipe->set_dynamic_state(ctx->st->pipe, &state);
    return true;
}
