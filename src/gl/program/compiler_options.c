#include "gl/program/compiler_options.h"

#include "gl/availability.h"
#include "gl/context.h"
#include "gl/state/lookup.h"
#include "gl/texture/texture.h"
#include "pipe/abilities.h"

#define FLOAT_ONE_BITS 0x3f800000u

static const uint32_t true_bits[] = {
    [PIPE_TRUE_IS_ONE] = 1,
    [PIPE_TRUE_IS_ALL_ONES] = UINT32_MAX,
    [PIPE_TRUE_IS_FLOAT_ONE] = FLOAT_ONE_BITS,
};

/* A limit as the application would be told it, so that the two cannot differ; `absent` where the API lacks it. */
static int32_t query_limit(gl_context *ctx, GLenum name, int32_t absent)
{
    gl_value value = {0};
    return gl_lookup_query(ctx, name, false, 0, &value) == LOOKUP_FOUND ? value.integers[0] : absent;
}

uint32_t gl_max_varying_components(const gl_context *ctx)
{
    return MIN(ctx->caps->stages[STAGE_VERTEX].max_output_components,
               ctx->caps->stages[STAGE_FRAGMENT].max_input_components);
}

uint32_t gl_max_combined_uniform_blocks(const gl_context *ctx)
{
    uint32_t count = 0;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        count += ctx->caps->stages[stage].max_uniform_blocks;
    return MIN(count, MAX_UNIFORM_BUFFER_BINDINGS);
}

uint64_t gl_max_combined_uniform_components(const gl_context *ctx, shader_stage stage)
{
    const pipe_stage_caps *caps = &ctx->caps->stages[stage];
    return caps->max_uniform_components + (uint64_t)caps->max_uniform_blocks * ctx->caps->max_uniform_block_size / 4;
}

static void set_glsl_limits(gl_context *ctx, glsl_limits *limits)
{
    const struct {
        GLenum name;
        int32_t *limit;
    } queries[] = {
        {GL_MAX_LIGHTS, &limits->max_lights},
        {GL_MAX_CLIP_PLANES, &limits->max_clip_planes},
        {GL_MAX_TEXTURE_UNITS, &limits->max_texture_units},
        {GL_MAX_TEXTURE_COORDS, &limits->max_texture_coords},
        {GL_MAX_VERTEX_ATTRIBS, &limits->max_vertex_attribs},
        {GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &limits->max_combined_texture_image_units},
        {GL_MAX_DRAW_BUFFERS, &limits->max_draw_buffers},
        {GL_MAX_DUAL_SOURCE_DRAW_BUFFERS, &limits->max_dual_source_draw_buffers},
        {GL_MIN_PROGRAM_TEXEL_OFFSET, &limits->min_program_texel_offset},
        {GL_MAX_PROGRAM_TEXEL_OFFSET, &limits->max_program_texel_offset},
        {GL_MAX_UNIFORM_BUFFER_BINDINGS, &limits->max_uniform_buffer_bindings},
        {GL_MAX_VIEWPORTS, &limits->max_viewports},
        {GL_MAX_SAMPLES, &limits->max_samples},
        {GL_MAX_SAMPLE_MASK_WORDS, &limits->max_sample_mask_words},
    };
    for (size_t i = 0; i < ARRAY_SIZE(queries); i++)
        *queries[i].limit = query_limit(ctx, queries[i].name, *queries[i].limit);

    limits->max_varying_components = gl_max_varying_components(ctx);
    limits->max_geometry_output_vertices = MAX_GEOMETRY_OUTPUT_VERTICES;
    limits->max_geometry_total_output_components = MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS;
    limits->max_uniform_locations = MAX_UNIFORM_LOCATIONS;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        const pipe_stage_caps *caps = &ctx->caps->stages[stage];
        limits->stages[stage].max_uniform_components = caps->max_uniform_components;
        limits->stages[stage].max_texture_image_units = caps->max_samplers;
        limits->stages[stage].max_input_components = caps->max_input_components;
        limits->stages[stage].max_output_components = caps->max_output_components;
    }
}

static unsigned highest_es_language(const gl_context *ctx)
{
    if (gl_is_es(ctx))
        return ctx->glsl_version;
    if (gl_has_extension_named(ctx, "GL_ARB_ES3_compatibility"))
        return 300;
    return gl_has_extension_named(ctx, "GL_ARB_ES2_compatibility") ? 100 : 0;
}

glsl_options gl_glsl_options(gl_context *ctx)
{
    glsl_api desktop_api = ctx->api == GL_API_CORE ? GLSL_API_CORE : GLSL_API_COMPATIBILITY;
    glsl_options options = glsl_default_options(gl_is_es(ctx) ? GLSL_API_ES : desktop_api);
    options.max_desktop_version = gl_is_es(ctx) ? 0 : ctx->glsl_version;
    options.max_es_version = highest_es_language(ctx);
    for (glsl_extension extension = GLSL_NO_EXTENSION + 1; extension < GLSL_EXTENSION_COUNT; extension++)
        options.extensions[extension] = gl_has_extension_named(ctx, glsl_extension_name(extension));
    set_glsl_limits(ctx, &options.limits);
    return options;
}

static link_stage_options stage_options(const pipe_stage_caps *caps)
{
    return (link_stage_options){
        .abilities = pipe_stage_abilities(caps),
        .max_uniform_components = caps->max_uniform_components,
        .max_input_components = caps->max_input_components,
        .max_output_components = caps->max_output_components,
        .max_samplers = caps->max_samplers,
        .max_uniform_blocks = caps->max_uniform_blocks,
    };
}

link_options gl_link_options(gl_context *ctx)
{
    link_options options = {
        .true_bits = true_bits[ctx->caps->true_value],
        .is_es = gl_is_es(ctx),
        .traces_dead_outputs = ctx->program.is_traced,
        .max_attributes = query_limit(ctx, GL_MAX_VERTEX_ATTRIBS, 0),
        .max_draw_buffers = ctx->caps->max_color_targets,
        .max_dual_source_draw_buffers = query_limit(ctx, GL_MAX_DUAL_SOURCE_DRAW_BUFFERS, 0),
        .max_clip_distances = ctx->caps->max_clip_distances,
        .max_combined_samplers = gl_texture_unit_count(ctx),
        .max_combined_uniform_blocks = gl_max_combined_uniform_blocks(ctx),
        .max_uniform_block_size = ctx->caps->max_uniform_block_size,
        .max_uniform_locations = MAX_UNIFORM_LOCATIONS,
        .max_geometry_total_output_components = MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS,
        .max_interleaved_feedback_components = query_limit(ctx, GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS, 0),
        .max_separate_feedback_components = query_limit(ctx, GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS, 0),
    };
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        options.stages[stage] = stage_options(&ctx->caps->stages[stage]);
    return options;
}
