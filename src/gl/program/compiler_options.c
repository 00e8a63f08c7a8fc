#include "gl/program/compiler_options.h"

#include "compiler/spirv/spirv.h"
#include "gl/availability.h"
#include "gl/context.h"
#include "gl/program/program_limits.h"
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

/* Those that other modules define. */
static void query_glsl_limits(gl_context *ctx, glsl_limits *limits)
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
        {GL_MIN_PROGRAM_TEXTURE_GATHER_OFFSET, &limits->min_program_texture_gather_offset},
        {GL_MAX_PROGRAM_TEXTURE_GATHER_OFFSET, &limits->max_program_texture_gather_offset},
        {GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS, &limits->max_transform_feedback_interleaved_components},
        {GL_MAX_IMAGE_UNITS, &limits->max_image_units},
        {GL_MAX_IMAGE_SAMPLES, &limits->max_image_samples},
        {GL_MAX_UNIFORM_BUFFER_BINDINGS, &limits->max_uniform_buffer_bindings},
        {GL_MAX_VIEWPORTS, &limits->max_viewports},
        {GL_MAX_SAMPLES, &limits->max_samples},
        {GL_MAX_SAMPLE_MASK_WORDS, &limits->max_sample_mask_words},
    };
    for (size_t i = 0; i < ARRAY_SIZE(queries); i++)
        *queries[i].limit = query_limit(ctx, queries[i].name, *queries[i].limit);
}

static void set_glsl_stage_limits(const gl_context *ctx, shader_stage stage, glsl_limits *limits)
{
    const pipe_stage_caps *caps = &ctx->caps->stages[stage];
    limits->stages[stage].max_uniform_components = caps->max_uniform_components;
    limits->stages[stage].max_texture_image_units = caps->max_samplers;
    limits->stages[stage].max_input_components = caps->max_input_components;
    limits->stages[stage].max_output_components = caps->max_output_components;
    limits->stages[stage].max_image_uniforms = gl_stage_limit(ctx, stage, STAGE_IMAGE_UNIFORMS);
    limits->stages[stage].max_atomic_counters = gl_stage_limit(ctx, stage, STAGE_ATOMIC_COUNTERS);
    limits->stages[stage].max_atomic_counter_buffers = gl_stage_limit(ctx, stage, STAGE_ATOMIC_COUNTER_BUFFERS);
}

static void set_glsl_limits(gl_context *ctx, glsl_limits *limits)
{
    const pipe_caps *caps = ctx->caps;
    query_glsl_limits(ctx, limits);
    limits->max_varying_components = gl_max_varying_components(ctx);
    limits->min_program_texel_offset = MIN_TEXEL_OFFSET;
    limits->max_program_texel_offset = MAX_TEXEL_OFFSET;
    limits->max_geometry_output_vertices = caps->max_emitted_vertices;
    limits->max_geometry_total_output_components = MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS;
    limits->max_geometry_invocations = caps->max_geometry_invocations;
    limits->max_uniform_locations = MAX_UNIFORM_LOCATIONS;
    limits->max_cull_distances = caps->max_clip_distances;
    limits->max_combined_clip_and_cull_distances = caps->max_clip_distances;
    limits->max_vertex_streams = caps->max_streams;
    limits->max_transform_feedback_buffers = MAX_FEEDBACK_BUFFERS;
    limits->max_patch_vertices = MAX_PATCH_VERTICES;
    limits->max_tess_gen_level = caps->max_tess_level;
    limits->max_tess_patch_components = MAX_TESS_PATCH_COMPONENTS;
    limits->max_tess_control_total_output_components = MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS;
    limits->max_compute_work_group_invocations = caps->max_workgroup_size;
    limits->max_shader_storage_buffer_bindings = MAX_STORAGE_BUFFER_BINDINGS;
    limits->max_combined_image_uniforms = gl_combined_limit(ctx, STAGE_IMAGE_UNIFORMS);
    limits->max_combined_shader_output_resources = gl_max_combined_output_resources(ctx);
    limits->max_atomic_counter_bindings = MAX_ATOMIC_COUNTER_BUFFER_BINDINGS;
    limits->max_atomic_counter_buffer_size = MAX_ATOMIC_COUNTER_BUFFER_SIZE;
    limits->max_combined_atomic_counters = gl_combined_limit(ctx, STAGE_ATOMIC_COUNTERS);
    limits->max_combined_atomic_counter_buffers = gl_combined_limit(ctx, STAGE_ATOMIC_COUNTER_BUFFERS);
    limits->max_subroutines = LINK_MAX_SUBROUTINES;
    limits->max_subroutine_uniform_locations = LINK_MAX_SUBROUTINE_LOCATIONS;
    for (size_t axis = 0; axis < ARRAY_SIZE(limits->max_compute_work_group_size); axis++) {
        limits->max_compute_work_group_count[axis] = MAX_WORK_GROUP_COUNT;
        limits->max_compute_work_group_size[axis] = pipe_workgroup_limit(caps, axis);
    }
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        set_glsl_stage_limits(ctx, stage, limits);
}

static unsigned highest_es_language(const gl_context *ctx)
{
    if (gl_is_es(ctx))
        return ctx->glsl_version;
    if (gl_has(ctx, ARB_ES3_2_compatibility))
        return 320;
    if (gl_has(ctx, ARB_ES3_1_compatibility) || ctx->version >= 45)
        return 310;
    if (gl_has(ctx, ARB_ES3_compatibility) || ctx->version >= 43)
        return 300;
    return gl_has(ctx, ARB_ES2_compatibility) || ctx->version >= 41 ? 100 : 0;
}

/* Extensions of the language that go by another name in a context's list. */
static const struct {
    glsl_extension language;
    gl_extension listed;
} unlisted_extensions[] = {
#define LISTED_AS(language, listed)                                                                                    \
    {                                                                                                                  \
        GLSL_##language, EXTENSION_##listed                                                                            \
    }
    /* For shaders in GLSL ES that a desktop context compiles. */
    LISTED_AS(OES_sample_variables, ARB_ES3_1_compatibility),
    LISTED_AS(OES_shader_image_atomic, ARB_ES3_1_compatibility),

    LISTED_AS(KHR_shader_subgroup_basic, KHR_shader_subgroup),
    LISTED_AS(KHR_shader_subgroup_vote, KHR_shader_subgroup),
    LISTED_AS(KHR_shader_subgroup_ballot, KHR_shader_subgroup),
    LISTED_AS(KHR_shader_subgroup_shuffle, KHR_shader_subgroup),
    LISTED_AS(KHR_shader_subgroup_shuffle_relative, KHR_shader_subgroup),
    LISTED_AS(KHR_shader_subgroup_arithmetic, KHR_shader_subgroup),
    LISTED_AS(KHR_shader_subgroup_clustered, KHR_shader_subgroup),
    LISTED_AS(KHR_shader_subgroup_quad, KHR_shader_subgroup),

    LISTED_AS(EXT_shader_explicit_arithmetic_types, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_explicit_arithmetic_types_int8, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_explicit_arithmetic_types_int16, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_explicit_arithmetic_types_int32, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_explicit_arithmetic_types_int64, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_explicit_arithmetic_types_float16, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_explicit_arithmetic_types_float32, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_explicit_arithmetic_types_float64, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_8bit_storage, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_16bit_storage, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_subgroup_extended_types_int8, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_subgroup_extended_types_int16, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_subgroup_extended_types_int64, EKA_explicit_arithmetic_types),
    LISTED_AS(EXT_shader_subgroup_extended_types_float16, EKA_explicit_arithmetic_types),

    LISTED_AS(KHR_cooperative_matrix, EKA_cooperative_matrix),
    LISTED_AS(KHR_memory_scope_semantics, EKA_cooperative_matrix),
#undef LISTED_AS
};

glsl_options gl_glsl_options(gl_context *ctx)
{
    glsl_api desktop_api = ctx->api == GL_API_CORE ? GLSL_API_CORE : GLSL_API_COMPATIBILITY;
    glsl_options options = glsl_default_options(gl_is_es(ctx) ? GLSL_API_ES : desktop_api);
    options.max_desktop_version = gl_is_es(ctx) ? 0 : ctx->glsl_version;
    options.max_es_version = highest_es_language(ctx);
    for (glsl_extension extension = GLSL_NO_EXTENSION + 1; extension < GLSL_EXTENSION_COUNT; extension++)
        options.extensions[extension] = gl_has_extension_named(ctx, glsl_extension_name(extension));
    for (size_t i = 0; i < ARRAY_SIZE(unlisted_extensions); i++)
        options.extensions[unlisted_extensions[i].language] |= ctx->extensions[unlisted_extensions[i].listed];
    set_glsl_limits(ctx, &options.limits);
    options.subgroup_size = ctx->caps->subgroup_size;
    return options;
}

static link_stage_options stage_options(const gl_context *ctx, shader_stage stage)
{
    const pipe_stage_caps *caps = &ctx->caps->stages[stage];
    return (link_stage_options){
        .abilities = pipe_stage_abilities(caps),
        .max_uniform_components = caps->max_uniform_components,
        .max_input_components = caps->max_input_components,
        .max_output_components = caps->max_output_components,
        .max_samplers = caps->max_samplers,
        .max_images = gl_stage_limit(ctx, stage, STAGE_IMAGE_UNIFORMS),
        .max_uniform_blocks = gl_stage_limit(ctx, stage, STAGE_UNIFORM_BLOCKS),
        .max_storage_blocks = gl_stage_limit(ctx, stage, STAGE_SHADER_STORAGE_BLOCKS),
        .max_atomic_counters = gl_stage_limit(ctx, stage, STAGE_ATOMIC_COUNTERS),
        .max_atomic_buffers = gl_stage_limit(ctx, stage, STAGE_ATOMIC_COUNTER_BUFFERS),
    };
}

link_options gl_link_options(gl_context *ctx)
{
    uint32_t side = ctx->caps->max_workgroup_size;
    link_options options = {
        .true_bits = true_bits[ctx->caps->true_value],
        .counts_builtin_varyings = ctx->caps->counts_builtin_varyings,
        .is_es = gl_is_es(ctx),
        .traces_dead_outputs = ctx->program.is_traced,
        .max_attributes = query_limit(ctx, GL_MAX_VERTEX_ATTRIBS, 0),
        .max_draw_buffers = ctx->caps->max_color_targets,
        .max_dual_source_draw_buffers = query_limit(ctx, GL_MAX_DUAL_SOURCE_DRAW_BUFFERS, 0),
        .max_clip_distances = ctx->caps->max_clip_distances,
        .max_cull_distances = ctx->caps->max_clip_distances,
        .max_combined_clip_and_cull_distances = ctx->caps->max_clip_distances,
        .max_combined_samplers = gl_texture_unit_count(ctx),
        .max_combined_images = gl_combined_limit(ctx, STAGE_IMAGE_UNIFORMS),
        .max_combined_uniform_blocks = gl_combined_limit(ctx, STAGE_UNIFORM_BLOCKS),
        .max_combined_storage_blocks = gl_combined_limit(ctx, STAGE_SHADER_STORAGE_BLOCKS),
        .max_combined_atomic_counters = gl_combined_limit(ctx, STAGE_ATOMIC_COUNTERS),
        .max_combined_atomic_buffers = gl_combined_limit(ctx, STAGE_ATOMIC_COUNTER_BUFFERS),
        .max_combined_output_resources = gl_max_combined_output_resources(ctx),
        .max_uniform_block_size = ctx->caps->max_uniform_block_size,
        .max_storage_block_size = ctx->caps->max_storage_block_size,
        .max_shared_size = ctx->caps->max_shared_size,
        .max_uniform_locations = MAX_UNIFORM_LOCATIONS,
        .max_patch_vertices = MAX_PATCH_VERTICES,
        .max_patch_components = MAX_TESS_PATCH_COMPONENTS,
        .max_tess_control_total_output_components = MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS,
        .max_geometry_output_vertices = ctx->caps->max_emitted_vertices,
        .max_geometry_invocations = ctx->caps->max_geometry_invocations,
        .max_workgroup_sides = {side, side, pipe_workgroup_limit(ctx->caps, 2)},
        .max_workgroup_invocations = ctx->caps->max_workgroup_size,
        .texture_units = gl_texture_unit_count(ctx),
        .image_units = query_limit(ctx, GL_MAX_IMAGE_UNITS, 0),
        .uniform_buffer_bindings = query_limit(ctx, GL_MAX_UNIFORM_BUFFER_BINDINGS, MAX_UNIFORM_BUFFER_BINDINGS),
        .storage_buffer_bindings = MAX_STORAGE_BUFFER_BINDINGS,
        .atomic_buffer_bindings = MAX_ATOMIC_COUNTER_BUFFER_BINDINGS,
        .max_geometry_total_output_components = MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS,
        .max_interleaved_feedback_components = query_limit(ctx, GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS, 0),
        .max_separate_feedback_components = query_limit(ctx, GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS, 0),
        .matrix_products = ctx->caps->matrix_products,
        .subgroup_size = ctx->caps->subgroup_size,
    };
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        options.stages[stage] = stage_options(ctx, stage);
    return options;
}

uint32_t gl_missing_spirv_features(const gl_context *ctx)
{
    /* A feature comes with any of its extensions. */
    static const struct {
        uint32_t features;
        gl_extension extension;
    } sources[] = {
        {SPIRV_DOUBLES, EXTENSION_ARB_gpu_shader_fp64},
        {SPIRV_INT64, EXTENSION_ARB_gpu_shader_int64},
        {SPIRV_FLOAT16, EXTENSION_AMD_gpu_shader_half_float},
        {SPIRV_INT16, EXTENSION_AMD_gpu_shader_int16},
        {SPIRV_FLOAT16 | SPIRV_INT16 | SPIRV_INT8, EXTENSION_EKA_explicit_arithmetic_types},
        {SPIRV_SUBGROUPS, EXTENSION_KHR_shader_subgroup},
        {SPIRV_COOPERATIVE_MATRICES, EXTENSION_EKA_cooperative_matrix},
        {SPIRV_DEMOTE, EXTENSION_EXT_demote_to_helper_invocation},
        {SPIRV_IMAGE_LOD, EXTENSION_AMD_shader_image_load_store_lod},
    };
    uint32_t missing = UINT32_MAX;
    for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
        missing &= ctx->extensions[sources[i].extension] ? ~sources[i].features : UINT32_MAX;
    return missing;
}

typedef struct language_name {
    const char *text;
    unsigned version;
    glsl_api api;
} language_name;

#define BOTH_PROFILES(version)                                                                                         \
    {#version " core", version, GLSL_API_CORE},                                                                        \
    {                                                                                                                  \
#version " compatibility", version, GLSL_API_COMPATIBILITY                                                     \
    }

/* As #version spells them. The empty one stands for a shader without that line (GL 4.6, 22.2). */
static const language_name language_names[] = {
    BOTH_PROFILES(460),
    BOTH_PROFILES(450),
    BOTH_PROFILES(440),
    BOTH_PROFILES(430),
    BOTH_PROFILES(420),
    BOTH_PROFILES(410),
    BOTH_PROFILES(400),
    BOTH_PROFILES(330),
    BOTH_PROFILES(150),
    {"140", 140, GLSL_API_CORE},
    {"130", 130, GLSL_API_COMPATIBILITY},
    {"120", 120, GLSL_API_COMPATIBILITY},
    {"110", 110, GLSL_API_COMPATIBILITY},
    {"", 110, GLSL_API_COMPATIBILITY},
    {"320 es", 320, GLSL_API_ES},
    {"310 es", 310, GLSL_API_ES},
    {"300 es", 300, GLSL_API_ES},
    {"100", 100, GLSL_API_ES},
};

static bool has_language(const gl_context *ctx, const language_name *name)
{
    if (name->api == GLSL_API_ES)
        return name->version <= highest_es_language(ctx);
    return name->version <= ctx->glsl_version && (name->api == GLSL_API_CORE || ctx->api == GL_API_COMPATIBILITY);
}

static const char *language_string(const gl_context *ctx, GLuint index)
{
    for (size_t i = 0; i < ARRAY_SIZE(language_names); i++) {
        if (has_language(ctx, &language_names[i]) && index-- == 0)
            return language_names[i].text;
    }
    return NULL;
}

const char *gl_indexed_program_string(const gl_context *ctx, GLenum name, GLuint index)
{
    return name == GL_SHADING_LANGUAGE_VERSION ? language_string(ctx, index)
                                               : spirv_offered_extension(gl_missing_spirv_features(ctx), index);
}

uint32_t gl_program_string_count(const gl_context *ctx, GLenum name)
{
    uint32_t count = 0;
    while (gl_indexed_program_string(ctx, name, count))
        count++;
    return count;
}
