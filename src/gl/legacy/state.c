/* The initial values of the compatibility profile's state (GL 2.1, 6.2). */
#include "gl/legacy/attrib_stack.h"
#include "gl/legacy/display_list.h"
#include "gl/legacy/evaluator.h"
#include "gl/legacy/lighting.h"
#include "gl/legacy/texture_unit.h"

static void init_current_values(gl_legacy_state *legacy)
{
    for (unsigned i = 0; i < CURRENT_VALUE_COUNT; i++)
        legacy->current[i].f[3] = 1;
    for (unsigned i = CURRENT_WIDE0; i < CURRENT_MATERIAL0; i++)
        memcpy(&legacy->current[i], (const double[]){0, 1}, sizeof(legacy->current[i]));
    legacy->current[ATTRIBUTE_NORMAL].f[2] = 1;
    legacy->current[ATTRIBUTE_COLOR0] = (color_value){.f = {1, 1, 1, 1}};
    legacy->current[ATTRIBUTE_COLOR_INDEX].f[0] = 1;
    legacy->current[ATTRIBUTE_EDGE_FLAG].f[0] = 1;
    legacy->current[ATTRIBUTE_POINT_SIZE].f[0] = 1;

    legacy->raster = (gl_raster_position){
        .window = {0, 0, 0, 1},
        .color = {1, 1, 1, 1},
        .secondary_color = {0, 0, 0, 1},
        .index = 1,
        .valid = true,
    };
    for (unsigned unit = 0; unit < GL_LEGACY_TEXTURE_UNITS; unit++)
        legacy->raster.texcoords[unit][3] = 1;
}

bool gl_legacy_init(gl_context *ctx)
{
    gl_legacy_state *legacy = &ctx->legacy;
    init_current_values(legacy);
    gl_lighting_init(ctx);
    gl_legacy_texture_units_init(ctx);
    for (unsigned i = 0; gl_has_fixed_function(ctx) && i < MATRIX_COUNT; i++)
        legacy->matrices[i].top = matrix_identity;

    legacy->transform.matrix_mode = GL_MODELVIEW;
    legacy->fog = (gl_fog_state){
        .density = 1,
        .end = 1,
        .mode = GL_EXP,
        .coordinate_source = GL_FRAGMENT_DEPTH,
        .distance_mode = GL_EYE_PLANE_ABSOLUTE_NV,
    };
    legacy->point = (gl_legacy_point_state){.max_size = ctx->caps->max_point_size, .attenuation = {1, 0, 0}};
    legacy->color_index.write_mask = UINT32_MAX;
    legacy->alpha_test.function = GL_ALWAYS;
    legacy->clamp_fragment_color = gl_has_fixed_function(ctx) ? GL_FIXED_ONLY : GL_FALSE;
    memset(legacy->polygon_stipple, 0xff, sizeof(legacy->polygon_stipple));

    const gl_evaluator_axis unit_axis = {.count = 1, .first = 0, .last = 1};
    legacy->evaluator = (gl_evaluator_state){.line_grid = unit_axis, .surface_grid = {unit_axis, unit_axis}};
    legacy->feedback.render_mode = GL_RENDER;
    legacy->feedback.feedback_type = GL_2D;
    gl_set_detours(ctx, 0);
    return true;
}

void gl_legacy_free(gl_context *ctx)
{
    gl_lists_free(ctx);
    gl_attrib_stack_free(ctx);
    gl_client_attrib_stack_free(ctx);
    gl_evaluators_free(ctx);
    batch_free(&ctx->legacy.immediate.batch);
}
