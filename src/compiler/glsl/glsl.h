/*
 * The GLSL front end: source text in, unlinked NIR out.
 *
 * It has no global state, so any number of threads may compile at once, each into its own arena.
 *
 * What the linker gets:
 * - Every global that the source declares is a variable, used or not. Those of NIR_MODE_GLOBAL and NIR_MODE_UNIFORM
 *   carry a constant initialiser in `initializer`, and no instruction stores it.
 * - Initialisers that are not constant run in the function GLSL_INITIALIZER_FUNCTION, which exists only if there are
 *   some, and which nothing calls: the linker calls each shader's own before main().
 * - A built-in variable exists only if the source names it. Its `location` is its slot or system value. Built-in
 *   uniforms are ordinary uniforms with their GLSL names and types, `is_builtin` set and no location.
 * - A function that is declared and not defined has no body. Built-in functions are already expanded.
 * - An array that was never given a size has length 0, and its `highest_index`. Its length() is a deref_array_length.
 * - A `location` that the source gives is the number that it wrote. Each member of a block has its own location,
 *   stream and place in transform feedback, written or inherited; those of an array of blocks are the first element's.
 * - A member of a uniform or storage block has an `offset` only if layout(offset) or layout(align) moved it.
 * - Each member of gl_in and gl_out is a variable of its own: an array with an element for each vertex.
 * - A call through a subroutine uniform calls a function that `dispatches` its type.
 */
#pragma once

#include "compiler/glsl/extension_table.h"
#include "compiler/nir/nir.h"

#define GLSL_INITIALIZER_FUNCTION "@initialize()"

typedef enum glsl_extension {
    GLSL_NO_EXTENSION,
#define GLSL_EXTENSION_ENUM(name, ...) GLSL_##name,
    GLSL_EXTENSION_TABLE(GLSL_EXTENSION_ENUM)
#undef GLSL_EXTENSION_ENUM
    GLSL_EXTENSION_COUNT,
} glsl_extension;

/* As `#extension` spells it: "GL_ARB_texture_rectangle". */
const char *glsl_extension_name(glsl_extension extension);

/* The values of the gl_Max... constants. Those that count vectors are derived from these. */
typedef struct glsl_limits {
    int32_t max_lights;
    int32_t max_clip_planes;
    int32_t max_texture_units;
    int32_t max_texture_coords;
    int32_t max_vertex_attribs;
    int32_t max_varying_components;
    int32_t max_combined_texture_image_units;
    int32_t max_draw_buffers;
    int32_t max_dual_source_draw_buffers;
    int32_t min_program_texel_offset;
    int32_t max_program_texel_offset;
    int32_t max_geometry_output_vertices;
    int32_t max_geometry_total_output_components;
    int32_t max_geometry_invocations;
    int32_t max_uniform_buffer_bindings;
    int32_t max_uniform_locations;
    int32_t max_viewports;
    int32_t max_samples;
    int32_t max_sample_mask_words;
    int32_t max_cull_distances;
    int32_t max_combined_clip_and_cull_distances;
    int32_t min_program_texture_gather_offset;
    int32_t max_program_texture_gather_offset;
    int32_t max_vertex_streams;
    int32_t max_transform_feedback_buffers;
    int32_t max_transform_feedback_interleaved_components;
    int32_t max_patch_vertices;
    int32_t max_tess_gen_level;
    int32_t max_tess_patch_components;
    int32_t max_tess_control_total_output_components;
    int32_t max_compute_work_group_count[3];
    int32_t max_compute_work_group_size[3];
    int32_t max_compute_work_group_invocations;
    int32_t max_shader_storage_buffer_bindings;
    int32_t max_image_units;
    int32_t max_image_samples;
    int32_t max_combined_image_uniforms;
    int32_t max_combined_shader_output_resources;
    int32_t max_atomic_counter_bindings;
    int32_t max_atomic_counter_buffer_size;
    int32_t max_combined_atomic_counters;
    int32_t max_combined_atomic_counter_buffers;
    int32_t max_subroutines;
    int32_t max_subroutine_uniform_locations;
    struct {
        int32_t max_uniform_components;
        int32_t max_texture_image_units;
        int32_t max_input_components;
        int32_t max_output_components;
        int32_t max_image_uniforms;
        int32_t max_atomic_counters;
        int32_t max_atomic_counter_buffers;
    } stages[STAGE_COUNT];
} glsl_limits;

typedef enum glsl_api {
    GLSL_API_COMPATIBILITY,
    GLSL_API_CORE,
    GLSL_API_ES,
} glsl_api;

/* Where #include finds its text (ARB_shading_language_include). */
typedef struct glsl_includes {
    /*
     * Returns the named string, or NULL. `path` begins with "/", and has no "." or ".." parts. The text must stay as it
     * is until the compile ends, and need not be terminated. If this is NULL, no string exists.
     */
    const char *(*find)(void *data, const char *path, size_t *length);
    void *data;
    /* The absolute paths under which a relative name is looked for, in order. */
    const char *const *search_paths;
    size_t search_path_count;
} glsl_includes;

typedef struct glsl_options {
    glsl_api api;
    /* The highest versions that #version may name, as 120 and 100; or 0 to accept none of that kind. */
    uint16_t max_desktop_version;
    uint16_t max_es_version;
    /* Those that a shader may enable. */
    bool extensions[GLSL_EXTENSION_COUNT];
    glsl_limits limits;
    /* The invocations over which a cooperative matrix is spread. */
    uint32_t subgroup_size;
    glsl_includes includes;
} glsl_options;

/* All that the front end implements, with limits that are typical of OpenGL 4.6: for tools and tests. */
glsl_options glsl_default_options(glsl_api api);

typedef struct glsl_result {
    /* NULL if the compile failed. */
    nir_shader *shader;
    /* Never NULL. Each line reads "0:12(7): error: cause", with the source string, line and column. */
    const char *log;
    /* The compile failed for lack of memory, and not through the source's fault. */
    bool out_of_memory;
} glsl_result;

/*
 * The result lives in `pool`, and does not refer to `source`, which need not be terminated. This runs its own
 * arena_guard(), and expects Eka's floating-point mode.
 */
glsl_result glsl_compile(arena *pool, shader_stage stage, const char *source, size_t length,
                         const glsl_options *options);
