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
    ROW(AMD_gpu_shader_half_float, 110, 0, 0)                                                                          \
    ROW(AMD_gpu_shader_int16, 110, 0, 0)                                                                               \
    ROW(AMD_gpu_shader_int64, 110, 0, 0)                                                                               \
    ROW(AMD_shader_image_load_store_lod, 110, 0, 0)                                                                    \
    ROW(AMD_shader_stencil_export, 110, 0, 0)                                                                          \
    ROW(AMD_shader_trinary_minmax, 110, 0, 0)                                                                          \
    ROW(AMD_texture_texture4, 110, 0, 0)                                                                               \
    ROW(AMD_vertex_shader_layer, 110, 0, 0)                                                                            \
    ROW(AMD_vertex_shader_viewport_index, 110, 0, 0)                                                                   \
    ROW(ANDROID_extension_pack_es31a, 0, 310, 0)                                                                       \
    ROW(ARB_ES3_1_compatibility, 110, 0, 0)                                                                            \
    ROW(ARB_ES3_2_compatibility, 110, 0, 0)                                                                            \
    ROW(ARB_arrays_of_arrays, 110, 0, 0)                                                                               \
    ROW(ARB_bindless_texture, 110, 0, 0)                                                                               \
    ROW(ARB_compatibility, 140, 0, 0)                                                                                  \
    ROW(ARB_compute_shader, 110, 0, 0)                                                                                 \
    ROW(ARB_conservative_depth, 110, 0, 0)                                                                             \
    ROW(ARB_cull_distance, 110, 0, 0)                                                                                  \
    ROW(ARB_derivative_control, 110, 0, 0)                                                                             \
    ROW(ARB_draw_buffers, 110, 0, 0)                                                                                   \
    ROW(ARB_draw_instanced, 110, 0, 0)                                                                                 \
    ROW(ARB_enhanced_layouts, 110, 0, 0)                                                                               \
    ROW(ARB_explicit_attrib_location, 110, 0, 0)                                                                       \
    ROW(ARB_explicit_uniform_location, 110, 0, 0)                                                                      \
    ROW(ARB_fragment_coord_conventions, 110, 0, 0)                                                                     \
    ROW(ARB_fragment_layer_viewport, 130, 0, 0)                                                                        \
    ROW(ARB_gpu_shader5, 110, 0, 0)                                                                                    \
    ROW(ARB_gpu_shader_fp64, 110, 0, 0)                                                                                \
    ROW(ARB_gpu_shader_int64, 110, 0, 0)                                                                               \
    ROW(ARB_post_depth_coverage, 110, 0, 0)                                                                            \
    ROW(ARB_sample_shading, 110, 0, 0)                                                                                 \
    ROW(ARB_separate_shader_objects, 110, 0, 0)                                                                        \
    ROW(ARB_shader_atomic_counter_ops, 110, 0, 0)                                                                      \
    ROW(ARB_shader_atomic_counters, 110, 0, 0)                                                                         \
    ROW(ARB_shader_ballot, 110, 0, 0)                                                                                  \
    ROW(ARB_shader_bit_encoding, 110, 0, 0)                                                                            \
    ROW(ARB_shader_clock, 110, 0, 0)                                                                                   \
    ROW(ARB_shader_draw_parameters, 110, 0, 0)                                                                         \
    ROW(ARB_shader_group_vote, 110, 0, 0)                                                                              \
    ROW(ARB_shader_image_load_store, 110, 0, 0)                                                                        \
    ROW(ARB_shader_image_size, 110, 0, 0)                                                                              \
    ROW(ARB_shader_precision, 110, 0, 0)                                                                               \
    ROW(ARB_shader_stencil_export, 110, 0, 0)                                                                          \
    ROW(ARB_shader_storage_buffer_object, 110, 0, 0)                                                                   \
    ROW(ARB_shader_subroutine, 110, 0, 0)                                                                              \
    ROW(ARB_shader_texture_image_samples, 110, 0, 0)                                                                   \
    ROW(ARB_shader_texture_lod, 110, 0, 0)                                                                             \
    ROW(ARB_shader_viewport_layer_array, 110, 0, 0)                                                                    \
    ROW(ARB_shading_language_420pack, 110, 0, 0)                                                                       \
    ROW(ARB_shading_language_include, 110, 0, 0)                                                                       \
    ROW(ARB_shading_language_packing, 110, 0, 0)                                                                       \
    ROW(ARB_tessellation_shader, 110, 0, 0)                                                                            \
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
    ROW(EXT_clip_cull_distance, 0, 300, 0)                                                                             \
    ROW(EXT_conservative_depth, 0, 300, 0)                                                                             \
    ROW(EXT_demote_to_helper_invocation, 140, 310, 0)                                                                  \
    ROW(EXT_draw_buffers, 0, 100, 0)                                                                                   \
    ROW(EXT_draw_instanced, 110, 100, 0)                                                                               \
    ROW(EXT_frag_depth, 0, 100, GLSL_EXTENSION_ES_100_ONLY)                                                            \
    ROW(EXT_geometry_point_size, 0, 310, 0)                                                                            \
    ROW(EXT_geometry_shader, 0, 310, 0)                                                                                \
    ROW(EXT_gpu_shader4, 110, 0, 0)                                                                                    \
    ROW(EXT_gpu_shader5, 0, 310, 0)                                                                                    \
    ROW(EXT_primitive_bounding_box, 0, 310, 0)                                                                         \
    ROW(EXT_separate_shader_objects, 0, 100, 0)                                                                        \
    ROW(EXT_shader_16bit_storage, 140, 310, 0)                                                                         \
    ROW(EXT_shader_8bit_storage, 140, 310, 0)                                                                          \
    ROW(EXT_shader_explicit_arithmetic_types, 140, 310, 0)                                                             \
    ROW(EXT_shader_explicit_arithmetic_types_float16, 140, 310, 0)                                                     \
    ROW(EXT_shader_explicit_arithmetic_types_float32, 140, 310, 0)                                                     \
    ROW(EXT_shader_explicit_arithmetic_types_float64, 140, 310, 0)                                                     \
    ROW(EXT_shader_explicit_arithmetic_types_int16, 140, 310, 0)                                                       \
    ROW(EXT_shader_explicit_arithmetic_types_int32, 140, 310, 0)                                                       \
    ROW(EXT_shader_explicit_arithmetic_types_int64, 140, 310, 0)                                                       \
    ROW(EXT_shader_explicit_arithmetic_types_int8, 140, 310, 0)                                                        \
    ROW(EXT_shader_framebuffer_fetch, 110, 100, 0)                                                                     \
    ROW(EXT_shader_framebuffer_fetch_non_coherent, 110, 100, 0)                                                        \
    ROW(EXT_shader_group_vote, 0, 300, 0)                                                                              \
    ROW(EXT_shader_implicit_conversions, 0, 310, 0)                                                                    \
    ROW(EXT_shader_integer_mix, 130, 300, 0)                                                                           \
    ROW(EXT_shader_io_blocks, 0, 310, 0)                                                                               \
    ROW(EXT_shader_subgroup_extended_types_float16, 140, 310, 0)                                                       \
    ROW(EXT_shader_subgroup_extended_types_int16, 140, 310, 0)                                                         \
    ROW(EXT_shader_subgroup_extended_types_int64, 140, 310, 0)                                                         \
    ROW(EXT_shader_subgroup_extended_types_int8, 140, 310, 0)                                                          \
    ROW(EXT_shader_texture_lod, 0, 100, GLSL_EXTENSION_ES_100_ONLY)                                                    \
    ROW(EXT_shadow_samplers, 0, 100, GLSL_EXTENSION_ES_100_ONLY)                                                       \
    ROW(EXT_tessellation_point_size, 0, 310, 0)                                                                        \
    ROW(EXT_tessellation_shader, 0, 310, 0)                                                                            \
    ROW(EXT_texture_array, 110, 0, 0)                                                                                  \
    ROW(EXT_texture_buffer, 0, 310, 0)                                                                                 \
    ROW(EXT_texture_cube_map_array, 0, 310, 0)                                                                         \
    ROW(EXT_texture_norm16, 0, 310, GLSL_EXTENSION_STARTS_ENABLED)                                                     \
    ROW(EXT_texture_query_lod, 0, 300, 0)                                                                              \
    ROW(EXT_texture_shadow_lod, 130, 300, 0)                                                                           \
    ROW(INTEL_shader_atomic_float_minmax, 110, 0, 0)                                                                   \
    ROW(KHR_blend_equation_advanced, 150, 300, 0)                                                                      \
    ROW(KHR_cooperative_matrix, 140, 310, 0)                                                                           \
    ROW(KHR_memory_scope_semantics, 140, 310, 0)                                                                       \
    ROW(KHR_shader_subgroup_arithmetic, 140, 310, 0)                                                                   \
    ROW(KHR_shader_subgroup_ballot, 140, 310, 0)                                                                       \
    ROW(KHR_shader_subgroup_basic, 140, 310, 0)                                                                        \
    ROW(KHR_shader_subgroup_clustered, 140, 310, 0)                                                                    \
    ROW(KHR_shader_subgroup_quad, 140, 310, 0)                                                                         \
    ROW(KHR_shader_subgroup_shuffle, 140, 310, 0)                                                                      \
    ROW(KHR_shader_subgroup_shuffle_relative, 140, 310, 0)                                                             \
    ROW(KHR_shader_subgroup_vote, 140, 310, 0)                                                                         \
    ROW(MESA_shader_integer_functions, 130, 300, 0)                                                                    \
    ROW(NV_image_formats, 0, 310, 0)                                                                                   \
    ROW(NV_shader_atomic_float, 110, 0, 0)                                                                             \
    ROW(NV_shader_noperspective_interpolation, 0, 300, 0)                                                              \
    ROW(OES_EGL_image_external, 0, 100, 0)                                                                             \
    ROW(OES_EGL_image_external_essl3, 0, 300, 0)                                                                       \
    ROW(OES_geometry_point_size, 0, 310, 0)                                                                            \
    ROW(OES_geometry_shader, 0, 310, 0)                                                                                \
    ROW(OES_gpu_shader5, 0, 310, 0)                                                                                    \
    ROW(OES_primitive_bounding_box, 0, 310, 0)                                                                         \
    ROW(OES_sample_variables, 0, 300, 0)                                                                               \
    ROW(OES_shader_image_atomic, 0, 310, 0)                                                                            \
    ROW(OES_shader_io_blocks, 0, 310, 0)                                                                               \
    ROW(OES_shader_multisample_interpolation, 0, 300, 0)                                                               \
    ROW(OES_standard_derivatives, 0, 100, 0)                                                                           \
    ROW(OES_tessellation_point_size, 0, 310, 0)                                                                        \
    ROW(OES_tessellation_shader, 0, 310, 0)                                                                            \
    ROW(OES_texture_3D, 0, 100, GLSL_EXTENSION_ES_100_ONLY)                                                            \
    ROW(OES_texture_buffer, 0, 310, 0)                                                                                 \
    ROW(OES_texture_cube_map_array, 0, 310, 0)                                                                         \
    ROW(OES_texture_storage_multisample_2d_array, 0, 310, 0)                                                           \
    ROW(OES_viewport_array, 0, 310, 0)

/*
 * Enabling the first of a pair also enables the second. So a condition names only the OES form of an extension whose
 * EXT form is the same. The pairs are applied in order.
 */
#define GLSL_IMPLICATION_TABLE(ROW)                                                                                    \
    ROW(AMD_gpu_shader_int64, ARB_gpu_shader_int64)                                                                    \
    ROW(ANDROID_extension_pack_es31a, KHR_blend_equation_advanced)                                                     \
    ROW(ANDROID_extension_pack_es31a, OES_sample_variables)                                                            \
    ROW(ANDROID_extension_pack_es31a, OES_shader_image_atomic)                                                         \
    ROW(ANDROID_extension_pack_es31a, OES_shader_multisample_interpolation)                                            \
    ROW(ANDROID_extension_pack_es31a, OES_texture_storage_multisample_2d_array)                                        \
    ROW(ANDROID_extension_pack_es31a, EXT_geometry_shader)                                                             \
    ROW(ANDROID_extension_pack_es31a, EXT_gpu_shader5)                                                                 \
    ROW(ANDROID_extension_pack_es31a, EXT_primitive_bounding_box)                                                      \
    ROW(ANDROID_extension_pack_es31a, EXT_tessellation_shader)                                                         \
    ROW(ANDROID_extension_pack_es31a, EXT_texture_buffer)                                                              \
    ROW(ANDROID_extension_pack_es31a, EXT_texture_cube_map_array)                                                      \
    ROW(EXT_geometry_point_size, OES_geometry_point_size)                                                              \
    ROW(EXT_geometry_shader, OES_geometry_shader)                                                                      \
    ROW(EXT_gpu_shader5, OES_gpu_shader5)                                                                              \
    ROW(EXT_shader_io_blocks, OES_shader_io_blocks)                                                                    \
    ROW(EXT_tessellation_point_size, OES_tessellation_point_size)                                                      \
    ROW(EXT_tessellation_shader, OES_tessellation_shader)                                                              \
    ROW(EXT_texture_buffer, OES_texture_buffer)                                                                        \
    ROW(EXT_texture_cube_map_array, OES_texture_cube_map_array)                                                        \
    ROW(OES_geometry_point_size, OES_geometry_shader)                                                                  \
    ROW(OES_tessellation_point_size, OES_tessellation_shader)                                                          \
    ROW(OES_geometry_shader, OES_shader_io_blocks)                                                                     \
    ROW(OES_tessellation_shader, OES_shader_io_blocks)                                                                 \
    ROW(EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_float16)                            \
    ROW(EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_float32)                            \
    ROW(EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_float64)                            \
    ROW(EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_int16)                              \
    ROW(EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_int32)                              \
    ROW(EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_int64)                              \
    ROW(EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_int8)                               \
    ROW(EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64)                                              \
    ROW(EXT_shader_explicit_arithmetic_types_float64, ARB_gpu_shader_fp64)                                             \
    ROW(KHR_shader_subgroup_arithmetic, KHR_shader_subgroup_basic)                                                     \
    ROW(KHR_shader_subgroup_ballot, KHR_shader_subgroup_basic)                                                         \
    ROW(KHR_shader_subgroup_clustered, KHR_shader_subgroup_basic)                                                      \
    ROW(KHR_shader_subgroup_quad, KHR_shader_subgroup_basic)                                                           \
    ROW(KHR_shader_subgroup_shuffle, KHR_shader_subgroup_basic)                                                        \
    ROW(KHR_shader_subgroup_shuffle_relative, KHR_shader_subgroup_basic)                                               \
    ROW(KHR_shader_subgroup_vote, KHR_shader_subgroup_basic)                                                           \
    ROW(KHR_cooperative_matrix, KHR_memory_scope_semantics)
