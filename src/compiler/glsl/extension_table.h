/*
 * The extensions that a shader can name. A row gives the name without "GL_", then the lowest desktop version and the
 * lowest ES version in which it exists (0 for none), then flags.
 */
#pragma once

/* It is on until the shader disables it. */
#define GLSL_EXTENSION_STARTS_ENABLED 1
/* Later versions of GLSL ES have the feature built in, and do not know the name. */
#define GLSL_EXTENSION_ES_100_ONLY 2

#define GLSL_EXTENSION_TABLE(ROW)                                                                                      \
    ROW(AMD_conservative_depth, 110, 0, 0)                                                                             \
    ROW(AMD_shader_trinary_minmax, 110, 0, 0)                                                                          \
    ROW(AMD_vertex_shader_layer, 110, 0, 0)                                                                            \
    ROW(AMD_vertex_shader_viewport_index, 110, 0, 0)                                                                   \
    ROW(ARB_arrays_of_arrays, 110, 0, 0)                                                                               \
    ROW(ARB_compatibility, 140, 0, 0)                                                                                  \
    ROW(ARB_conservative_depth, 110, 0, 0)                                                                             \
    ROW(ARB_draw_buffers, 110, 0, 0)                                                                                   \
    ROW(ARB_draw_instanced, 110, 0, 0)                                                                                 \
    ROW(ARB_explicit_attrib_location, 110, 0, 0)                                                                       \
    ROW(ARB_explicit_uniform_location, 110, 0, 0)                                                                      \
    ROW(ARB_fragment_coord_conventions, 110, 0, 0)                                                                     \
    ROW(ARB_fragment_layer_viewport, 130, 0, 0)                                                                        \
    ROW(ARB_gpu_shader_fp64, 110, 0, 0)                                                                                \
    ROW(ARB_gpu_shader_int64, 110, 0, 0)                                                                               \
    ROW(ARB_sample_shading, 110, 0, 0)                                                                                 \
    ROW(ARB_shader_bit_encoding, 110, 0, 0)                                                                            \
    ROW(ARB_shader_texture_lod, 110, 0, 0)                                                                             \
    ROW(ARB_shading_language_420pack, 110, 0, 0)                                                                       \
    ROW(ARB_shading_language_packing, 110, 0, 0)                                                                       \
    ROW(ARB_texture_cube_map_array, 110, 0, 0)                                                                         \
    ROW(ARB_texture_gather, 110, 0, 0)                                                                                 \
    ROW(ARB_texture_multisample, 110, 0, 0)                                                                            \
    ROW(ARB_texture_query_levels, 110, 0, 0)                                                                           \
    ROW(ARB_texture_query_lod, 110, 0, 0)                                                                              \
    ROW(ARB_texture_rectangle, 110, 0, GLSL_EXTENSION_STARTS_ENABLED)                                                  \
    ROW(ARB_uniform_buffer_object, 110, 0, 0)                                                                          \
    ROW(ARB_vertex_attrib_64bit, 110, 0, 0)                                                                            \
    ROW(ARB_viewport_array, 110, 0, 0)                                                                                 \
    ROW(EXT_blend_func_extended, 0, 100, 0)                                                                            \
    ROW(EXT_draw_buffers, 0, 100, GLSL_EXTENSION_ES_100_ONLY)                                                          \
    ROW(EXT_draw_instanced, 110, 100, 0)                                                                               \
    ROW(EXT_frag_depth, 0, 100, GLSL_EXTENSION_ES_100_ONLY)                                                            \
    ROW(EXT_shader_framebuffer_fetch, 110, 100, 0)                                                                     \
    ROW(EXT_shader_framebuffer_fetch_non_coherent, 110, 100, 0)                                                        \
    ROW(EXT_shader_integer_mix, 130, 300, 0)                                                                           \
    ROW(EXT_shader_texture_lod, 0, 100, GLSL_EXTENSION_ES_100_ONLY)                                                    \
    ROW(EXT_shadow_samplers, 0, 100, GLSL_EXTENSION_ES_100_ONLY)                                                       \
    ROW(EXT_texture_array, 110, 0, 0)                                                                                  \
    ROW(KHR_blend_equation_advanced, 150, 300, 0)                                                                      \
    ROW(MESA_shader_integer_functions, 130, 300, 0)                                                                    \
    ROW(OES_standard_derivatives, 0, 100, GLSL_EXTENSION_ES_100_ONLY)                                                  \
    ROW(OES_texture_3D, 0, 100, GLSL_EXTENSION_ES_100_ONLY)
